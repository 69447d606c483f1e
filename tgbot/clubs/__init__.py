"""One group: its settings, its rooms and its standings. `Service` is all that the doors call."""

from tgbot.clubs.service import Service

__all__ = ["Service"]
