"""Rebuilds a finished game's positions from its public board, which doesn't say who played which card."""

from dataclasses import replace

from tgbot.game.engine import apply, start
from tgbot.game.events import Option, Proposed, Shot, Voted
from tgbot.game.records.record import Record, write_record
from tgbot.game.records.replay import replay
from tgbot.game.state import State
from tgbot.game.variants.excalibur import Flip
from tgbot.game.views import Board

_PUBLIC_MOVES = ("team", "vote", "shot")


def rewind(board: Board) -> dict[int, State]:
    """The position before each team, vote and shot, by that event's index. Nobody has answered yet."""
    if board.reveal is None:
        raise ValueError("only a finished game can be rewound")
    _, moves = replay(Record.model_validate(write_record(0, board)))
    state = start(board.rules, board.reveal.roles, board.first_leader, board.reveal.deck)
    positions = {}
    for move in moves:
        if state.step and state.step.kind in _PUBLIC_MOVES and not state.answers:
            events = len(state.events)
            # The replay makes up cards that give each count, so what Excalibur showed of them is dropped.
            learned = tuple(fact for fact in state.learned if fact.kind != Flip.kind)
            said = tuple(statement for statement in board.statements if statement.events <= events)
            positions[events] = replace(state, learned=learned, statements=said)
        state = apply(state, move)
    return positions


def answers_given(board: Board, event: int) -> dict[int, tuple[Option, ...]]:
    """By seat, the answers that made the team, the vote or the shot at that index."""
    match board.events[event]:
        case Proposed(leader=leader, team=team):
            return {leader: team}
        case Voted(approvals):
            return {seat: ("approve" if seat in approvals else "reject",) for seat in range(board.players)}
        case Shot(shooter, target):
            return {shooter: (target,)}
    return {}


def left_to(seat: int, board: Board, event: int) -> State:
    """The position in which the seat made that move, with everyone else's vote in as it was cast."""
    others = tuple(answer for answer in answers_given(board, event).items() if answer[0] != seat)
    return replace(rewind(board)[event], answers=others)
