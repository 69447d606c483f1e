"""New rooms: a group's lobby, a table with an invite link, a practice game, and the rematch of each."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from random import Random

from tgbot.game import Forbidden, Illegal, Stale, mix
from tgbot.rooms import deadlines, hosting, lobby
from tgbot.rooms.documents import Collections, Group, Unsettled
from tgbot.rooms.groups import Groups
from tgbot.rooms.people import People
from tgbot.rooms.refusals import TooMany, no_such_game
from tgbot.rooms.room import MENTIONS, Call, Kind, Person, Post, Room, Seat, Setup
from tgbot.rooms.snapshot import Snapshot


class Opening:
    def __init__(
        self,
        collections: Collections,
        groups: Groups,
        people: People,
        now: Callable[[], float],
        rng: Random,
        new_id: Callable[[], str],
    ) -> None:
        self._collections, self._groups, self._people = collections, groups, people
        self._now, self._rng, self._new_id = now, rng, new_id

    def lobby(self, chat_id: int, topic: int | None, host: Person, language: str) -> Snapshot:
        """Open a group's lobby. `language` becomes the group's if it has none yet."""
        key = self._groups.register(chat_id)
        room, created = self._in_group(key, topic, language, (Seat(0, host),), None)
        if not created:
            raise Stale("A game is already open here.")
        return Snapshot(room)

    def table(self, host: Person, language: str) -> Snapshot:
        """A lobby that people join by its link. Asking again gives the same one until it starts."""
        for mine in self._people.open_rooms(host.id):
            table = mine.table
            if (table.kind, table.status) == ("table", "lobby") and mine.view(host.id).seat == table.host:
                return mine
        key = self._groups.register(host.id)
        room = self._new(
            self._new_id(), "table", key, language, self._groups.get(key).setup, (Seat(0, host),)
        )
        return Snapshot(self._create(room))

    def practice(
        self,
        person: Person,
        language: str,
        players: str = "",
        in_chat: bool = False,
        setup: Setup | None = None,
    ) -> Snapshot:
        """Deal a game against computers at once, in place of the person's last. `in_chat` posts its board."""
        key = self._groups.register(person.id)
        remembered = setup or self._groups.get(key).setup
        call = Call(person, self._now(), self._rng, players)
        room = lobby.fill(
            self._new(self._new_id(), "practice", key, language, remembered, (Seat(0, person),)), call
        )
        try:
            mix(remembered.rules, len(room.seats))
        except Illegal:
            room = replace(room, setup=Setup())
        room = deadlines.follow_up(lobby.start(room, call), call.now, self._rng)
        for old in self._people.open_rooms(person.id):
            if old.table.kind == "practice":
                self._collections.rooms.update(old.id, self._dropped)
        return Snapshot(self._create(replace(room, post=Post(person.id) if in_chat else None)))

    def rematch(self, room_id: str, person: Person, in_chat: bool = False) -> Snapshot:
        """Seat those who saw the game out in a new lobby with its settings. A second tap finds it."""
        old = self._collections.rooms.get(room_id)
        if old is None:
            raise no_such_game()
        if old.open:
            raise Stale("This game isn't over yet.")
        mine = old.seat_of(person.id)
        if mine is None or (old.kind == "group" and old.seats[mine].absent == "left" and not in_chat):
            raise Forbidden("Only someone who played can ask for a rematch.")
        if old.kind == "practice":
            return self.practice(person, old.language, str(len(old.seats)), in_chat, old.setup)
        if old.rematch and (newer := self._collections.rooms.get(old.rematch)):
            if not newer.open:
                raise Stale("That has expired: this game is over.")
            return Snapshot(newer)
        if old.kind == "group" and (old.closed or not self._is_latest(old)):
            # Otherwise someone who has since left the group could make the bot write in it.
            raise Stale("That has expired: this game is over.")
        seats = tuple(
            Seat(index, person if index == mine else seat.owner, seat.computer)
            for index, seat in enumerate(old.seats)
            if index == mine
            or seat.computer
            or (seat.owner.id and seat.absent is None and not seat.autopilot)
        )
        if old.kind == "group":
            room, _ = self._in_group(old.group, old.topic, old.language, seats, old.setup, person)
            self._link(old.id, room.id)
        else:
            new = self._new(
                self._link(old.id, self._new_id()), "table", old.group, old.language, old.setup, seats
            )
            room = self._create(replace(new, host=person.id, screen=old.screen))
        return Snapshot(room)

    def _is_latest(self, room: Room) -> bool:
        """Whether no game has been played in its topic since. An open lobby doesn't count."""
        latest = self._collections.rooms.get(self._groups.get(room.group).rooms.get(room.topic or 0, ""))
        return latest is None or latest.id == room.id or latest.status == "lobby"

    def _in_group(
        self,
        key: str,
        topic: int | None,
        language: str,
        seats: tuple[Seat, ...],
        setup: Setup | None,
        host: Person | None = None,
    ) -> tuple[Room, bool]:
        """The topic's id is reserved first, so that of two requests at once only one creates a room."""

        def reserve(group: Group) -> Group:
            current = self._collections.rooms.get(group.rooms.get(topic or 0, ""))
            if (topic or 0) in group.rooms and (current is None or current.open):
                return group
            rooms = group.rooms | {topic or 0: self._new_id()}
            return replace(group, language=group.language or language, rooms=rooms)

        group = self._groups.change(key, reserve)
        assert group.chat is not None
        room_id = group.rooms[topic or 0]
        if existing := self._collections.rooms.get(room_id):
            return existing, False
        new = self._new(room_id, "group", key, group.language or language, setup or group.setup, seats)
        new = replace(new, topic=topic, post=Post(group.chat, topic), host=host.id if host else new.host)
        called = [person for person in group.to_call if new.seat_of(person.id) is None]
        for person in called:
            self._people.leave_trail(person.id, key, room_id)
        for first in range(0, len(called), MENTIONS):
            new = new.noting("called", people=tuple(called[first : first + MENTIONS]))
        room = self._create(new)
        self._groups.change(
            key, lambda now: replace(now, to_call=tuple(p for p in now.to_call if p not in group.to_call))
        )
        return room, room.host == new.host

    def _new(
        self, room_id: str, kind: Kind, group: str, language: str, setup: Setup, seats: tuple[Seat, ...]
    ) -> Room:
        return Room(room_id, kind, group, None, language, seats[0].owner.id, setup, seats, self._now())

    def _create(self, room: Room) -> Room:
        self._people.admit(room.host, room.id, room.group)
        seats = []
        for seat in room.seats:
            # Someone who is in too many games is left out of a rematch, rather than stopping it.
            with suppress(TooMany):
                if not seat.computer and seat.owner.id != room.host:
                    self._people.admit(seat.owner.id, room.id, room.group)
                seats.append(seat)
        self._collections.unsettled.update(room.id, lambda _: Unsettled(room.group))
        stored = self._collections.rooms.update(room.id, lambda old: old or replace(room, seats=tuple(seats)))
        assert stored is not None
        return stored

    def _link(self, old_id: str, new_id: str) -> str:
        """Point a finished room at its rematch, unless another request got there first."""
        old = self._collections.rooms.update(
            old_id,
            lambda old: (
                replace(old, rematch=new_id, version=old.version + 1) if old and not old.rematch else old
            ),
        )
        assert old is not None
        assert old.rematch is not None
        return old.rematch

    def _dropped(self, room: Room | None) -> Room | None:
        if room is None or not room.open:
            return room
        return replace(hosting.close(room, "host", self._now()), version=room.version + 1)
