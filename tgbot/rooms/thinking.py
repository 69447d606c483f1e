"""Computers think here: on workers, from a stored copy of the room, and with no lock held."""

import logging
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from random import Random

from tgbot.rooms.commands import Command, require_playing
from tgbot.rooms.model import Room
from tgbot.rooms.rules.deadlines import Deadline, Elapse, TakeTurn, first_deadline
from tgbot.rooms.rules.turns import Turn

log = logging.getLogger(__name__)

WORKERS = 4
# An answer is held until this many seconds have passed, however soon it was ready. Some roles have more to
# think about than others, so the moment at which a move appears could otherwise show one.
THINKING_TIME = 0.5
GIVE_UP_AFTER = 20.0


@dataclass(frozen=True, slots=True)
class _Thought:
    prompt: str
    turn: str
    answer: Future[Command]
    started_at: float
    look_at: float


class Thinking:
    """Nothing here is stored. After a restart, or on another instance, the turn is simply still due."""

    def __init__(self, workers: Executor | None = None) -> None:
        """Without `workers`, thinking is done on the spot and takes no time, as simulated time needs."""
        self._workers, self._takes = workers, THINKING_TIME if workers else 0.0
        self._thoughts: dict[str, _Thought] = {}

    @classmethod
    def on_threads(cls) -> Thinking:
        return cls(ThreadPoolExecutor(WORKERS, "thinking"))

    def starts_at(self, deadline: Deadline) -> float:
        """Thinking starts early, so that the answer is ready when it is due."""
        return deadline.at - self._takes if isinstance(deadline.effect, Turn) else deadline.at

    def look_at(self) -> dict[str, float]:
        """For each room that is being thought about, when to look for the answer."""
        return {room_id: thought.look_at for room_id, thought in self._thoughts.copy().items()}

    def command_due(self, room: Room, now: float, rng: Random) -> Command | None:
        """The command that carries out the room's first deadline, or None while it is being thought out."""
        thought, deadline = self._thoughts.pop(room.id, None), first_deadline(room)
        if (
            deadline is None
            or not isinstance(turn := deadline.effect, Turn)
            or self.starts_at(deadline) > now
        ):
            return Elapse()
        prompt = require_playing(room).step.id
        if thought is None or (thought.prompt, thought.turn) != (prompt, turn.name):
            answer = self._start(turn, room, rng)
            thought = _Thought(prompt, turn.name, answer, now, max(deadline.at, now + self._takes))
        if now >= thought.look_at:
            if thought.answer.done() or now >= thought.started_at + GIVE_UP_AFTER:
                return TakeTurn(prompt, turn.name, _answer_in(thought) or turn.fallback(room, rng))
            thought = replace(thought, look_at=now + self._takes)
        self._thoughts[room.id] = thought
        return None

    def forget(self, room_id: str) -> None:
        if thought := self._thoughts.pop(room_id, None):
            thought.answer.cancel()

    def forget_all(self) -> None:
        for room_id in self._thoughts.copy():
            self.forget(room_id)

    def _start(self, turn: Turn, room: Room, rng: Random) -> Future[Command]:
        if self._workers:
            return self._workers.submit(turn.think, room, rng)
        answer = Future[Command]()
        try:
            answer.set_result(turn.think(room, rng))
        except Exception as error:
            answer.set_exception(error)
        return answer


def _answer_in(thought: _Thought) -> Command | None:
    try:
        return thought.answer.result(timeout=0)
    except Exception:
        thought.answer.cancel()
        # The room and the seat are left out, because the traceback may show which role was thinking.
        log.exception("a computer player failed or took too long, so it made a plain legal move")
        return None
