"""Refusals that come from the rooms rather than from the game."""

from tgbot.game import Forbidden, Refusal, Stale


class NotFound(Refusal):
    """No such room, or none that this caller may know of."""


def no_such_game() -> NotFound:
    return NotFound(
        "There is no such game. Ask for a new link, or start one with {command}.", command="/newgame"
    )


class TooLate(Stale):
    """The computer has answered in the caller's place."""


def too_late() -> TooLate:
    return TooLate("That came too late: the computer was playing for you. The seat is yours again.")


class NeedsAdmin(Forbidden):
    """An admin of the group could do this. A door that meets it asks Telegram, and may try again as one."""

    # Which group, if it may not be that of the chat in which the request was made.
    group: str | None = None


class NotHost(NeedsAdmin):
    """It is the host's to do, or an admin's."""
