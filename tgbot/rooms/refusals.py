"""Refusals that come from the rooms rather than from the game."""

from tgbot.game import Refusal, Stale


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


class TooMany(Refusal):
    """A stated limit has been reached."""
