"""What comes from Telegram: commands, taps and changes to a chat."""
