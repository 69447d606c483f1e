"""Runs the rooms' deadlines, and sees each room through to being settled."""

import logging
from collections.abc import Callable
from contextlib import suppress

from tgbot.rooms.model import Room, Scoring
from tgbot.rooms.repository import Unsettled
from tgbot.rooms.rules.clock import ServerBack
from tgbot.rooms.rules.deadlines import AT_ONCE, first_deadline
from tgbot.rooms.rules.upkeep import Counted
from tgbot.rooms.service import Rooms
from tgbot.rooms.thinking import Thinking
from tgbot.storage import Invalid, TooNew, Unavailable

log = logging.getLogger(__name__)

RETRY_AFTER = 5.0


class Scheduler:
    def __init__(self, rooms: Rooms, count: Callable[[Room], Scoring | None], thinking: Thinking) -> None:
        """`count` adds a finished game to the statistics. It may be called twice for one game."""
        self._rooms, self._repository, self._count = rooms, rooms.repository, count
        self._thinking = thinking
        self._due: dict[str, float] = {}
        # Each is called with the id of a settled room, to delete what was kept for it.
        self.on_settled: list[Callable[[str], None]] = []
        # Each is called with the id of every unsettled room as this instance takes over.
        self.on_resume: list[Callable[[str], None]] = []
        # Each is called after a tick's deadlines, for work that can wait. It must be quick.
        self.on_tick: list[Callable[[], None]] = []
        self._repository.watch(self._plan)
        self._repository.unsettled.watch(self._marked)

    @property
    def unsettled(self) -> int:
        """How many rooms are open, or still being counted or announced."""
        return len(self._due)

    def next_due(self) -> float | None:
        return min(self._agenda().values(), default=None)

    def resume(self) -> None:
        """Take over the deadlines after the server was down, or after another instance had them."""
        self._thinking.forget_all()
        self._repository.wake_all()
        for room_id in self._due.copy():
            self._rooms.tell(room_id, ServerBack())
            for catch_up in self.on_resume:
                # A document that storage refuses must not keep every other room from going on.
                with suppress(Invalid, TooNew):
                    catch_up(room_id)

    def stand_by(self) -> None:
        """Forget the deadlines, which another instance runs."""
        self._due.clear()
        self._thinking.forget_all()

    def tick(self, check_clock: Callable[[], object] = lambda: None) -> None:
        """Carry out every deadline that has come. One failing room doesn't hold up the others.

        `check_clock` is called once a room is read, because a restore may have put both back in between.
        """
        now = self._rooms.now()
        for room_id in [room_id for room_id, due in self._agenda().items() if due <= now]:
            try:
                room = self._repository.find(room_id)
                check_clock()
                if room is None or room.settled or room.uncounted:
                    self._thinking.forget(room_id)
                    self.settle(room_id)
                else:
                    ctx = self._rooms.context()
                    if command := self._thinking.command_due(room, ctx.now, ctx.rng):
                        self._rooms.tell(room_id, command)
            except Unavailable:
                raise
            except Exception:
                log.exception("a deadline failed in room %.6s", room_id)
                self._thinking.forget(room_id)
                self._due[room_id] = now + RETRY_AFTER
        for chore in self.on_tick:
            try:
                chore()
            except Unavailable:
                raise
            except Exception:
                log.exception("upkeep failed")

    def settle(self, room_id: str) -> None:
        """Count a room and tidy up after it now, if it is ready for that. Any thread or instance may."""
        room = self._repository.find(room_id)
        if room and room.uncounted:
            room = self._repository.commit(room_id, Counted(self._count(room)), self._rooms.context())
        if room is None or room.settled:
            for tidy_up in self.on_settled:
                tidy_up(room_id)
            self._repository.unsettled.update(room_id, lambda _: None)
            self._due.pop(room_id, None)

    def _agenda(self) -> dict[str, float]:
        """When each room needs attention. One that is being thought about waits for the answer."""
        return self._due | self._thinking.look_at()

    def _plan(self, room: Room) -> None:
        deadline = None if room.uncounted else first_deadline(room)
        self._due[room.id] = self._thinking.starts_at(deadline) if deadline else AT_ONCE

    def _marked(self, room_id: str, mark: Unsettled | None) -> None:
        """An instance that runs no deadlines learns in this way that it can forget a room."""
        if mark is None:
            self._due.pop(room_id, None)
