"""The kinds of player that can take a seat in the arena. Each gets its seat's view and nothing else."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from time import perf_counter
from typing import NamedTuple

from tgbot import ai
from tgbot.game import Option, Statement, View

type Choice = tuple[Option, ...]


class Reply(NamedTuple):
    choice: Choice
    # What the seat says as it answers.
    statements: tuple[Statement, ...] = ()
    # How long it took, if our player made the choice.
    seconds: float | None = None


class Player:
    # These name it in JSON and in a sentence, where a table of its kind is the baseline.
    key: str = "ours"
    plural: str = "computer players"
    # Our players are told how many seats aren't their own kind's, as they are in a room.
    is_ours: bool = True

    def begin_game(self) -> None:
        """Called before each game in which it has a seat."""

    def answer(self, view: View, rng: Random) -> Reply:
        raise NotImplementedError

    def remarks(self, view: View, rng: Random) -> list[Statement]:
        """What it says after a step."""
        return []


@dataclass(frozen=True)
class Computer(Player):
    """Our own player, as rooms use it."""

    level: ai.Level = "expert"
    talks: bool = True

    def answer(self, view: View, rng: Random) -> Reply:
        started = perf_counter()
        choice = ai.decide(view, rng, level=self.level)
        return Reply(choice, seconds=perf_counter() - started)

    def remarks(self, view: View, rng: Random) -> list[Statement]:
        return ai.remarks(view, rng) if self.talks else []


class Yardstick(Player):
    """A silent player to measure ours against."""

    def __init__(self, key: str, plural: str, decide: Callable[[View, Random], Choice]) -> None:
        self.key, self.plural, self._decide, self.is_ours = key, plural, decide, False

    def answer(self, view: View, rng: Random) -> Reply:
        return Reply(self._decide(view, rng))
