"""A deadline at which computers must think before the room can change."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from tgbot.rooms.commands import Command
from tgbot.rooms.model import Room

type Think = Callable[[Room, Random], Command]


@dataclass(frozen=True, slots=True)
class Turn:
    """`think` runs on a worker, with a stored copy of the room and no lock. It is the place to call `ai`.

    The command that it returns is applied later, and only if a turn of this name is still due at the same
    prompt. People may have acted in between, so the command must check whatever else it relies on.
    """

    name: str
    think: Think
    # This stands in if `think` raises or never returns. It must be quick, and must not call `ai`.
    fallback: Think
