"""Table talk. A statement is public, may be a lie, and binds nobody, so no rule of play reads one."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Literal, get_args

from tgbot.game.refusals import Illegal
from tgbot.game.roles.specs import ROLES, Side

StatementKind = Literal["trust", "suspect", "claim", "report"]
# Why a computer player speaks. It trusts its own seat to pitch a team, explain a vote or answer back.
Occasion = Literal["opinion", "changed_mind", "approved", "rejected", "team", "defence", "lady"]
# The public facts that it may cite: against a seat, for a seat, and about a team.
Fact = Literal[
    "on_both_failed", "approved_both_failed", "reported_evil", "led_failed", "on_failed", "approved_failed",
    "rejected_passed",
    "on_both_passed", "rejected_both_failed", "reported_good", "rejected_failed", "led_passed", "on_passed",
    "never_failed", "own_report",
    "last_chance", "opening", "proven", "avoiding", "fresh", "tainted", "left_out",
]  # fmt: skip

# How many statements one seat may make. They bound a stored room and a record.
STATEMENTS_A_STEP = 5
STATEMENTS_A_GAME = 100

_VALUES = {"claim": ROLES, "report": get_args(Side)}


@dataclass(frozen=True, slots=True)
class Reason:
    """`number` is the quest that the fact is about, or else the seat that made the report."""

    fact: Fact
    number: int | None = None


@dataclass(frozen=True, slots=True)
class Statement:
    """Seat `by` trusts or suspects `seat`, claims the role `value`, or reports that as the side of `seat`."""

    by: int
    kind: StatementKind
    seat: int | None = None
    value: str | None = None
    # This is how many of the game's events came before it. `say` fills it in.
    events: int = 0
    # Only a computer player's statements have these. `by_computer` marks one made for an absent person.
    occasion: Occasion | None = None
    reason: Reason | None = None
    by_computer: bool = False

    @property
    def accused(self) -> int | None:
        """The other seat that it speaks against, if any."""
        return (
            self.seat if self.seat != self.by and (self.kind == "suspect" or self.value == "evil") else None
        )

    @property
    def topic(self) -> tuple[str, int | None]:
        """A speaker's later statement on the same topic takes the place of their earlier one."""
        return "opinion" if self.kind in ("trust", "suspect") else self.kind, self.seat

    def as_json(self) -> dict[str, object]:
        """As records, the HTTP view and outside players get it."""
        said = {"by": self.by, "kind": self.kind, "seat": self.seat, "value": self.value}
        extras = {
            "occasion": self.occasion,
            "reason": self.reason and asdict(self.reason),
            "by_computer": self.by_computer,
        }
        return {**said, "after": self.events, **{key: value for key, value in extras.items() if value}}


def standing(statements: Iterable[Statement]) -> list[Statement]:
    """Each speaker's newest statement on each topic."""
    return list({(said.by, said.topic): said for said in statements}.values())


def check_statement(statement: Statement, players: int) -> None:
    """Only its form is checked. A refusal that depended on the truth would give the truth away."""
    kind, seats = statement.kind, range(players)
    if statement.by not in seats:
        raise _wrong("by", seats)
    if kind == "claim" and statement.seat is not None:
        raise Illegal("{field}: this kind of statement has none.", field="seat")
    if kind != "claim" and statement.seat not in seats:
        raise _wrong("seat", seats)
    if kind not in _VALUES and statement.value is not None:
        raise Illegal("{field}: this kind of statement has none.", field="value")
    if kind in _VALUES and statement.value not in _VALUES[kind]:
        raise _wrong("value", _VALUES[kind])


def _wrong(field: str, allowed: range | tuple[str, ...]) -> Illegal:
    return Illegal("{field}: give one of {allowed}.", field=field, allowed=", ".join(map(str, allowed)))
