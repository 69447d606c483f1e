"""When each message goes out, within Telegram's limits."""
