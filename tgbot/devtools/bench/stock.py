"""Fills a data folder with games. The rules play each one, and only its last position is written."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from unittest.mock import patch

from tgbot.devtools import sandbox
from tgbot.devtools.bench.script import NAMES, REFERENCE_PLAYERS, script
from tgbot.game import Move, apply
from tgbot.rooms import Person, Post, Setup, counting, deadlines, lobby
from tgbot.rooms.documents import Collections, Unsettled
from tgbot.rooms.groups import Groups
from tgbot.rooms.people import People
from tgbot.rooms.room import Call, Room, Seat
from tgbot.storage import open_store


@dataclass(frozen=True)
class Party:
    """People in the order of their seats, their group, and the key that it is stored under."""

    people: list[sandbox.Person]
    chat: sandbox.Group
    key: str


@dataclass(frozen=True)
class Game:
    id: str
    party: Party
    # Those still to be made.
    moves: Sequence[Move]


@contextmanager
def unsynced() -> Iterator[None]:
    """Don't wait for the disk. Only for scratch data, and never while anything is timed."""
    with patch.object(os, "fsync", lambda descriptor: None):
        yield


class Stock:
    def __init__(self, collections: Collections, telegram: sandbox.Telegram) -> None:
        self._collections, self._telegram, self._rng = collections, telegram, Random(0)
        self._people = People(collections)
        self._groups = Groups(collections, self._people, self._new_id)

    def party(self, players: int = REFERENCE_PLAYERS) -> Party:
        people = [self._telegram.person(name) for name in NAMES[:players]]
        chat = self._telegram.group(people)
        return Party(people, chat, self._groups.register(chat.id))

    def running(self, party: Party, played: float = 0, spare: int = 0, boards: bool = True) -> Game:
        """A reference game with the share `played` of its moves made, not counting the last `spare`.

        Without `boards` it is a table, which has no chat to post to.
        """
        room = self._dealt(party)
        assert room.game is not None
        state, (moves, _) = room.game, script(room.game, self._rng)
        made = int(played * (len(moves) - spare))
        for move in moves[:made]:
            state = apply(state, move)
        room = deadlines.follow_up(replace(room, game=state), time.time(), self._rng)
        # The chat has heard all but the newest event, as after a restart.
        post = Post(party.chat.id, told=len(state.events)) if boards else None
        room = replace(room, post=post, kind="group" if boards else "table")
        for person in party.people:
            self._people.admit(person.id, room.id, party.key)
        self._groups.change(party.key, lambda group: replace(group, language="en", rooms={0: room.id}))
        self._collections.unsettled.update(room.id, lambda _: Unsettled())
        self._collections.rooms.update(room.id, lambda _: room)
        return Game(room.id, party, moves[made:])

    def finished(self, party: Party, in_statistics: bool = True) -> Game:
        room = self._dealt(party)
        assert room.game is not None
        room = replace(room, game=script(room.game, self._rng)[1], counted=True)
        self._collections.rooms.update(room.id, lambda _: room)
        if in_statistics:
            counting.count(self._collections, room, time.time())
        return Game(room.id, party, ())

    def _dealt(self, party: Party) -> Room:
        seats = tuple(Seat(key, Person(person.id, person.name)) for key, person in enumerate(party.people))
        host, now, setup = seats[0].owner, time.time(), Setup(seating="arranged")
        room = Room(self._new_id(), "group", party.key, None, "en", host.id, setup, seats, now)
        return lobby.start(room, Call(host, now, self._rng))

    def _new_id(self) -> str:
        return self._rng.randbytes(10).hex()


@contextmanager
def stocking(folder: Path, telegram: sandbox.Telegram) -> Iterator[Stock]:
    with unsynced(), closing(open_store(folder)) as store:
        yield Stock(Collections(store), telegram)
    # Otherwise the first timed writes would wait for all of these.
    os.sync()
