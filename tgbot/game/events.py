"""What the whole table has seen happen. Nothing secret is ever an event."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from tgbot.game.roles.specs import Side

Option = int | str
Ending = Literal["three_fails", "rejections", "merlin_shot", "merlin_missed"]


@dataclass(frozen=True, slots=True)
class Outcome:
    winner: Side
    ending: Ending


@dataclass(frozen=True, slots=True)
class Proposed:
    quest: int
    leader: int
    team: tuple[int, ...]
    forced: bool
    type: Literal["proposed"] = "proposed"


@dataclass(frozen=True, slots=True)
class Voted:
    approvals: tuple[int, ...]
    approved: bool
    attempt: int
    type: Literal["voted"] = "voted"


@dataclass(frozen=True, slots=True)
class QuestEnded:
    """`fails` is None where the quest was lost to rejections and no team went."""

    quest: int
    team: tuple[int, ...]
    fails: int | None
    success: bool
    type: Literal["quest_ended"] = "quest_ended"


@dataclass(frozen=True, slots=True)
class Chose:
    """A step of an optional rule: `seat` (None for the deck) answered a prompt of `kind` with `value`."""

    kind: str
    seat: int | None
    value: Option
    type: Literal["chose"] = "chose"


@dataclass(frozen=True, slots=True)
class Shot:
    shooter: int
    target: int
    type: Literal["shot"] = "shot"


@dataclass(frozen=True, slots=True)
class Ended:
    outcome: Outcome
    type: Literal["ended"] = "ended"


Event = Annotated[Proposed | Voted | QuestEnded | Chose | Shot | Ended, Field(discriminator="type")]
