"""Plays the arena's games. Only this module holds a state, and it hands out views."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random

from tgbot.devtools.arena.habits import Habits
from tgbot.devtools.arena.players import Computer, Player
from tgbot.devtools.arena.seatings import Seating
from tgbot.game import Board, Move, Rules, State, Step, apply_together, deal, say, view


@dataclass(slots=True)
class Series:
    """By game, whether Good won and whether the seating's place did; and the seconds of our decisions."""

    good_won: list[bool] = field(default_factory=list)
    won: list[bool] = field(default_factory=list)
    endings: Counter[str] = field(default_factory=Counter)
    habits: Habits = field(default_factory=Habits)
    seconds: list[float] = field(default_factory=list)

    def play(self, rules: Rules, players: int, seating: Seating, seed: int) -> Board:
        """Add one game. The same seed gives every seating the same deals, game for game."""
        name = f"{seed} {players} {len(self.won)}"
        state = deal(rules, players, Random(name))
        seated = seating.players(state.roles)
        for player in dict.fromkeys(seated):
            player.begin_game()
        board = view(play_on(state, seated, name, self.seconds.append), None).board
        assert board.outcome is not None
        assert board.reveal is not None
        self.good_won.append(board.outcome.winner == "good")
        self.won.append(seating.place.won(state.roles, board.outcome.winner, board.reveal.sides))
        self.endings[board.outcome.ending] += 1
        self.habits.add(board)
        return board


def play_on(
    state: State, seated: Sequence[Player], seed: str, timed: Callable[[float], None] = lambda seconds: None
) -> State:
    """The final position, from one at the start of a step. `timed` is told how long our choices take."""
    # Each seat has one stream for its moves and one for its talk, so that no draw shifts another's.
    seats = [
        _Seat(seat, player, Random(f"{seed} {seat} moves"), Random(f"{seed} {seat} talk"))
        for seat, player in enumerate(seated)
    ]
    while state.step:
        state = _talked_over(_answered(state, state.step, seats, timed), seats)
    return state


@dataclass(frozen=True, slots=True)
class _Seat:
    number: int
    player: Player
    moves: Random
    talk: Random


def _people(seats: list[_Seat]) -> int:
    return sum(not seat.player.is_ours for seat in seats)


def _answered(state: State, step: Step, seats: list[_Seat], timed: Callable[[float], None]) -> State:
    """Our players answer last, as in a room, so they hear what the others say with their answers."""
    board, moves = view(state, None).board, []
    for seat in sorted((seats[n] for n in step.seats), key=lambda seat: isinstance(seat.player, Computer)):
        reply = seat.player.answer(view(state, seat.number, board, _people(seats)), seat.moves)
        moves.append(Move(seat.number, step.id, reply.choice))
        if reply.seconds is not None:
            timed(reply.seconds)
        for statement in reply.statements:
            state = say(state, statement)
            board = view(state, None).board
    return apply_together(state, moves)


def _talked_over(state: State, seats: list[_Seat]) -> State:
    """A step has ended. Each seat in turn may say something, having heard those before it."""
    if state.step is None:
        return state
    board = view(state, None).board
    for seat in seats:
        for statement in seat.player.remarks(view(state, seat.number, board, _people(seats)), seat.talk):
            state = say(state, statement)
            board = view(state, None).board
    return state
