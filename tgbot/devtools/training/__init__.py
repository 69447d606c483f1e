"""Trains the computer players, and searches for ways to exploit them."""
