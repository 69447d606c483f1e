"""The game record: one JSON object that tells a whole game, but never who played which card."""

from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt

from tgbot.game import variants
from tgbot.game.events import Chose, Ending, Option, Shot
from tgbot.game.history import rounds
from tgbot.game.roles.specs import Role, Side
from tgbot.game.rules import LIMITS, Rules
from tgbot.game.sizes import MAX_PLAYERS, QUESTS
from tgbot.game.statements import STATEMENTS_A_GAME, Occasion, Reason, Statement, StatementKind
from tgbot.game.views import Board


def _tidied(value: Any) -> Any:
    """Someone may type "Merlin " for "merlin", and data tools write 4 as 4.0 in a column that has nulls."""
    if isinstance(value, str):
        return value.strip().lower()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _tidied_within(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _tidied_within(each) for key, each in value.items()}
    return list(map(_tidied_within, value)) if isinstance(value, list) else _tidied(value)


def _checked_id(value: Any) -> Any:
    if not isinstance(value, str) and type(value := _tidied(value)) is not int:
        raise ValueError("must be a whole number or a string")
    return value


type Tidied[T] = Annotated[T, BeforeValidator(_tidied)]
Whole = Tidied[StrictInt]
Seats = Annotated[list[Whole], Field(max_length=MAX_PLAYERS)]
Roles = Annotated[list[Tidied[Role]], Field(max_length=MAX_PLAYERS)]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="allow")

    _LEVEL: ClassVar[str]

    @property
    def answers(self) -> dict[str, Option]:
        """Its further keys that answer optional rules' prompts, each under the prompt's kind."""
        return {
            kind: _tidied(value)
            for kind, value in (self.model_extra or {}).items()
            if value is not None and variants.recorded().get(kind) == self._LEVEL
        }


class ProposalRecord(_Entry):
    _LEVEL = "proposal"

    leader: Whole
    team: Seats
    approvals: Seats | None = None


class QuestRecord(_Entry):
    _LEVEL = "quest"

    proposals: Annotated[list[ProposalRecord], Field(max_length=LIMITS[-1])]
    fails: Whole | None = None
    failed_by: Seats | None = None


class StatementRecord(BaseModel):
    by: Whole
    kind: Tidied[StatementKind]
    seat: Whole | None = None
    value: Tidied[str] | None = None
    after: Whole
    occasion: Occasion | None = None
    reason: Reason | None = None
    by_computer: bool = False

    @property
    def statement(self) -> Statement:
        return Statement(
            self.by,
            self.kind,
            self.seat,
            self.value,
            self.after,
            self.occasion,
            self.reason,
            self.by_computer,
        )


class RecordSoFar(BaseModel):
    """It may stop before the end. While the roles aren't known, it gives the number of `players` instead."""

    id: Annotated[int | str, BeforeValidator(_checked_id)]
    roles: Roles | None = None
    assassin: Whole | None = None
    players: Whole | None = None
    first_leader: Whole
    rules: Annotated[Rules | None, BeforeValidator(_tidied_within)] = None
    loyalty: Annotated[list[Tidied[str]], Field(max_length=QUESTS)] | None = None
    quests: Annotated[list[QuestRecord], Field(max_length=QUESTS)]
    statements: Annotated[list[StatementRecord], Field(max_length=MAX_PLAYERS * STATEMENTS_A_GAME)] | None = (
        None
    )
    shot: Whole | None = None
    winner: Tidied[Side] | None = None
    ending: Tidied[Ending] | None = None


class Record(RecordSoFar):
    roles: Roles
    assassin: Whole


def write_record(game_id: int | str, board: Board) -> dict[str, Any]:
    """The record of a finished game. It is built from the public board, so it can hold no secret."""
    if board.outcome is None or board.reveal is None:
        raise ValueError("only a finished game has a record")
    return {
        "id": game_id,
        "roles": list(board.reveal.roles),
        "assassin": board.reveal.shooter,
        "first_leader": board.first_leader,
        "rules": board.rules.model_dump(mode="json"),
        **({"loyalty": list(board.reveal.deck)} if board.reveal.deck else {}),
        "quests": [
            {
                **_answers(played.choices),
                "proposals": [
                    {
                        "leader": proposal.leader,
                        "team": list(proposal.team),
                        "approvals": None if proposal.approvals is None else list(proposal.approvals),
                        **_answers(proposal.choices),
                    }
                    for proposal in played.proposals
                ],
                "fails": played.result and played.result.fails,
            }
            for played in rounds(board.events)
        ],
        **({"statements": [said.as_json() for said in board.statements]} if board.statements else {}),
        "shot": next((event.target for event in board.events if isinstance(event, Shot)), None),
        "winner": board.outcome.winner,
        "ending": board.outcome.ending,
    }


def _answers(choices: list[Chose]) -> dict[str, Option]:
    return {choice.kind: choice.value for choice in choices if choice.seat is not None}
