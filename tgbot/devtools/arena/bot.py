"""An outside player: each of its seats' decisions is one JSON line out, and one back."""

import json
from random import Random

from pydantic import BaseModel, ConfigDict
from pydantic_core import to_json

from tgbot.devtools.arena.bot_process import Ask, BotFault, quoted
from tgbot.devtools.arena.players import Computer, Player, Reply
from tgbot.game import (
    STATEMENTS_A_GAME,
    STATEMENTS_A_STEP,
    Board,
    Option,
    Prompt,
    Refusal,
    Statement,
    StatementKind,
    View,
    check_choice,
    check_statement,
    parse,
    statements_left,
)

# The keys are the HTTP view's own. That brings in the web app, which only a match with a bot needs.
lazy from miniapp.routes.views import decision_json


class _Said(BaseModel):
    kind: StatementKind
    seat: int | None = None
    value: str | None = None


class _Line(BaseModel):
    model_config = ConfigDict(strict=True)

    choice: tuple[Option, ...] | None
    say: tuple[_Said, ...] | None = None


class Bot(Player):
    """Our player makes the choices that the bot leaves open, but never speaks for it."""

    def __init__(self, ask: Ask, ours: Computer) -> None:
        self._ask, self._ours = ask, ours
        self._game = -1

    def begin_game(self) -> None:
        self._game += 1

    def answer(self, view: View, rng: Random) -> Reply:
        seat, prompt, board = view.seat, view.prompt, view.board
        assert seat is not None
        assert prompt is not None
        try:
            text = self._ask(decision_json(self._game, view))
            line = _parsed(text)
            _check_choice(line, prompt)
            statements = _statements(line, seat, board)
        except BotFault as fault:
            place = f"game {self._game} ({board.players} players), seat {seat}, prompt {prompt.id}"
            raise BotFault(f"In {place}, the bot {fault}.") from None
        # It is our own player until it makes a choice of its own.
        self.is_ours &= line.choice is None
        reply = self._ours.answer(view, rng) if line.choice is None else Reply(line.choice)
        return reply._replace(statements=statements)


def _parsed(text: bytes) -> _Line:
    try:
        return parse(_Line, text)
    except Refusal as refusal:
        raise BotFault(f'replied {quoted(text)}, which is not {{"choice": [...]}} ({refusal})') from None


def _check_choice(line: _Line, prompt: Prompt) -> None:
    try:
        if line.choice is not None:
            check_choice(line.choice, prompt.options, prompt.pick)
    except Refusal:
        chosen, options = quoted(to_json(line.choice)), json.dumps(prompt.options)
        legal = f"pick {prompt.pick} of {options}, each at most once"
        raise BotFault(f"made the illegal choice {chosen}: {legal}") from None


def _statements(line: _Line, seat: int, board: Board) -> tuple[Statement, ...]:
    statements = tuple(Statement(seat, each.kind, each.seat, each.value) for each in line.say or ())
    if len(statements) > (left := statements_left(board.statements, seat, len(board.events))):
        raise BotFault(
            f"made {len(statements)} statements with {left} left: "
            f"a seat has {STATEMENTS_A_STEP} a step and {STATEMENTS_A_GAME} a game"
        )
    try:
        for statement in statements:
            check_statement(statement, board.players)
    except Refusal as refusal:
        raise BotFault(f"made an illegal statement ({str(refusal).rstrip('.')})") from None
    return statements
