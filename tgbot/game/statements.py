"""Table talk. A statement is public, may be a lie, and binds nobody, so no rule of play reads one."""

from dataclasses import dataclass
from typing import Literal, get_args

from tgbot.game.refusals import Illegal
from tgbot.game.roles.specs import ROLES, Side

StatementKind = Literal["trust", "suspect", "claim", "report"]

# How many statements one seat may make. They bound a stored room and a record.
STATEMENTS_A_STEP = 5
STATEMENTS_A_GAME = 100

_VALUES = {"claim": ROLES, "report": get_args(Side)}


@dataclass(frozen=True, slots=True)
class Statement:
    """Seat `by` trusts or suspects `seat`, claims the role `value`, or reports that as the side of `seat`."""

    by: int
    kind: StatementKind
    seat: int | None = None
    value: str | None = None
    # This is how many of the game's events came before it. `say` fills it in.
    events: int = 0

    @property
    def topic(self) -> tuple[str, int | None]:
        """A speaker's later statement on the same topic takes the place of their earlier one."""
        return "opinion" if self.kind in ("trust", "suspect") else self.kind, self.seat

    def as_json(self) -> dict[str, object]:
        """As records, the HTTP view and outside players get it."""
        return {
            "by": self.by,
            "kind": self.kind,
            "seat": self.seat,
            "value": self.value,
            "after": self.events,
        }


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
