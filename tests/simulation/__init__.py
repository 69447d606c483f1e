"""Whole games with careless players and a Telegram that misbehaves, seeded and on simulated time."""
