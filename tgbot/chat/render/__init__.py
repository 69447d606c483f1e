"""What the bot's messages, buttons and pop-ups look like."""
