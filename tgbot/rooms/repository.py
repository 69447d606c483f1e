"""Stored rooms. `commit` is the only place where one is changed, and where its version grows."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from tgbot.rooms.commands import Command, Context
from tgbot.rooms.handle import handle
from tgbot.rooms.log import Closed
from tgbot.rooms.model import Cancelled, Room, Setup
from tgbot.rooms.receipts import Attempt
from tgbot.rooms.refusals import no_such_game
from tgbot.rooms.rules.presence import Arrive
from tgbot.rooms.view import table_of
from tgbot.storage import Invalid, Store, TooNew

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Unsettled:
    """Marks a room that start-up must wake. It has what is needed to tell its chat if the room is damaged."""

    group: str = ""
    slot: int = 0
    language: str = "en"
    in_chat: bool = False


class _ThisThread(threading.local):
    attempt: Attempt | None = None


class Repository:
    def __init__(self, store: Store, now: Callable[[], float], while_writing: Callable[[Room], None]) -> None:
        self._now, self._thread = now, _ThisThread()
        self.unsettled = store.collection("unsettled", Unsettled)
        self._rooms = store.collection("rooms", Room, keep=lambda room: not room.settled, if_lost=self._lost)
        self.ids, self.scan, self.peek = self._rooms.keys, self._rooms.scan, self._rooms.peek
        self._rooms.while_writing = while_writing
        self._listeners: list[Callable[[Room], None]] = []
        self._rooms.watch(lambda _, room: self._notify(room))

    def find(self, room_id: str) -> Room | None:
        return self._rooms.get(room_id)

    @contextmanager
    def serving(self, attempt: Attempt | None) -> Iterator[None]:
        """Within this, each room that the thread changes keeps the request's id, or raises `Repeated`."""
        outer, self._thread.attempt = self._thread.attempt, attempt
        try:
            yield
        finally:
            self._thread.attempt = outer

    def add(self, room: Room) -> Room:
        """Store a new room. If its id is taken, return the room that has it."""
        self.unsettled.update(
            room.id, lambda _: Unsettled(room.group, room.slot, room.language, room.in_chat)
        )
        return self._update(room.id, lambda old: old or room, self._thread.attempt)

    def commit(self, room_id: str, command: Command, ctx: Context) -> Room:
        """Check and apply a command under the room's lock, store the result, and notify the listeners."""

        def changed(stored: Room | None) -> Room:
            old = found(stored)
            new = handle(old, command, ctx)
            public = new is not old and (new.game is not old.game or table_of(new) != table_of(old))
            return replace(new, version=old.version + 1) if public else new

        # Arriving is safe to repeat. It may come before a request's own command, so it mustn't count as that.
        return self._update(room_id, changed, None if isinstance(command, Arrive) else self._thread.attempt)

    def delete(self, room_id: str) -> None:
        self._rooms.update(room_id, lambda _: None)

    def watch(self, listener: Callable[[Room], None]) -> None:
        self._listeners.append(listener)

    def wake_all(self) -> None:
        """Tell the listeners of each unsettled room. It is safe while moves are coming in."""
        for room_id in self.unsettled.keys():  # noqa: SIM118 - a collection, not a dict
            # Within the room's lock, so that listeners can't hear of an older version after a newer one.
            try:
                self._rooms.update(room_id, self._wake)
            except (TooNew, Invalid) as refusal:
                log.error("%s", refusal)

    def _update(self, room_id: str, change: Callable[[Room | None], Room], attempt: Attempt | None) -> Room:
        if attempt is None:
            return found(self._rooms.update(room_id, change))

        def once(old: Room | None) -> Room:
            if old:
                attempt.check(old)
            new = change(old)
            return new if new is old else attempt.noted_in(new)

        room = found(self._rooms.update(room_id, once))
        if attempt.is_in(room):
            attempt.changed.add(room_id)
        return room

    def _notify(self, room: Room | None) -> None:
        if room:
            # What a listener writes is no part of the request that it hears of.
            with self.serving(None):
                for listener in self._listeners:
                    listener(room)

    def _wake(self, room: Room | None) -> Room | None:
        self._notify(room)
        return room

    def _lost(self, room_id: str) -> Room:
        """An empty, closed room says what happened, and keeps the id from going to another game."""
        mark = self.unsettled.get(room_id) or Unsettled()
        room = Room(room_id, "group", mark.group, mark.slot, mark.language, None, Setup(), (), self._now())
        return replace(
            room, phase=Cancelled("lost"), log=(Closed("lost"),), in_chat=mark.in_chat, restored="lost"
        )


def found(room: Room | None) -> Room:
    if room is None:
        raise no_such_game()
    return room
