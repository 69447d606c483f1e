"""Round Table: Avalon for Telegram."""

__version__ = "0.2.0"
