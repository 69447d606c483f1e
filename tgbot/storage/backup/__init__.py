"""The backup file, and the commands that write and load it."""
