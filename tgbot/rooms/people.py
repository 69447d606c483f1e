"""What is kept about one person: their choices, their rooms, and how to forget them."""

from dataclasses import replace
from functools import partial

from tgbot.game import Stale
from tgbot.rooms.documents import Collections, Group, Profile, Standings, Trail
from tgbot.rooms.hosting import close
from tgbot.rooms.refusals import TooMany
from tgbot.rooms.room import NOBODY, Person, Room
from tgbot.rooms.snapshot import Snapshot

MAX_OPEN_ROOMS = 20


class People:
    def __init__(self, collections: Collections) -> None:
        self._collections = collections

    def profile(self, user_id: int) -> Profile:
        return self._collections.profiles.get(str(user_id)) or Profile()

    def set_language(self, user_id: int, language: str) -> None:
        self._collections.profiles.update(
            str(user_id), lambda old: replace(old or Profile(), language=language)
        )

    def set_notes(self, user_id: int, wanted: bool) -> None:
        self._collections.profiles.update(
            str(user_id), lambda old: replace(old or Profile(), wants_notes=wanted)
        )

    def open_rooms(self, user_id: int) -> list[Snapshot]:
        """The lobbies and running games where this person has a seat, newest first."""
        rooms = self._open(self.profile(user_id))
        return [Snapshot(room) for room in reversed(rooms) if room.seat_of(user_id) is not None]

    def admit(self, user_id: int, room_id: str, group: str) -> None:
        """Index a room before the person is written into it, so that a crash can't hide it from `forget`."""

        def add(old: Profile | None) -> Profile:
            old = old or Profile()
            if room_id in old.rooms:
                return old
            rooms = [room.id for room in self._open(old) if room.seat_of(user_id) is not None]
            if len(rooms) >= MAX_OPEN_ROOMS:
                raise TooMany(
                    "You are in {limit} open games, the most allowed. Leave one first.", limit=len(rooms)
                )
            return replace(old, rooms=(*rooms, room_id))

        self._collections.profiles.update(str(user_id), add)
        self.leave_trail(user_id, group, room_id)

    def leave_trail(self, user_id: int, group: str, *room_ids: str) -> None:
        def add(old: Trail | None) -> Trail:
            old = old or Trail()
            new = Trail(*(tuple(dict.fromkeys(ids)) for ids in (old.rooms + room_ids, (*old.groups, group))))
            return old if new == old else new

        self._collections.trails.update(str(user_id), add)

    def forget(self, user_id: int) -> None:
        """Remove a person's id, name and statistics. Their seats in past games stay, without a name."""
        collections, key = self._collections, str(user_id)
        trail = collections.trails.get(key) or Trail()
        for room_id in trail.rooms:
            room = collections.rooms.get(room_id)
            if room is None or room.kind == "practice":
                continue
            if (room.open or not (room.counted or room.closed)) and room.had_seat(user_id):
                raise Stale("You are in an open game. Leave its lobby, or wait until it ends, and ask again.")
        rooms = (
            collections.rooms.update(each, lambda room: room and _room_without(user_id, room))
            for each in trail.rooms
        )
        # A room can have moved to another group since, with a chat that became a supergroup.
        for group in {*trail.groups, *(room.group for room in rooms if room)}:
            collections.groups.update(group, partial(_group_without, user_id))
            collections.standings.update(group, partial(_standings_without, user_id))
        # The trail goes last, so that asking again finishes what a crash cut short.
        collections.chats.update(key, lambda _: None)
        collections.profiles.update(key, lambda _: None)
        collections.trails.update(key, lambda _: None)

    def _open(self, profile: Profile) -> list[Room]:
        rooms = (self._collections.rooms.get(room_id) for room_id in profile.rooms)
        return [room for room in rooms if room and room.open]


def _room_without(user_id: int, room: Room) -> Room:
    def unnamed(person: Person) -> Person:
        return Person(NOBODY, "") if person.id == user_id else person

    if room.kind == "practice" and room.open:
        room = close(room, "host", room.active_at)
    return replace(
        room,
        version=room.version + 1,
        host=NOBODY if room.host == user_id else room.host,
        seats=tuple(
            replace(seat, owner=unnamed(seat.owner), former=tuple(map(unnamed, seat.former)))
            for seat in room.seats
        ),
        notices=tuple(replace(notice, people=tuple(map(unnamed, notice.people))) for notice in room.notices),
        post=None if room.post and room.post.chat == user_id else room.post,
    )


def _group_without(user_id: int, group: Group | None) -> Group | None:
    return group and replace(group, to_call=tuple(each for each in group.to_call if each.id != user_id))


def _standings_without(user_id: int, standings: Standings | None) -> Standings | None:
    if standings is None:
        return None
    members = {
        key: replace(member, partners={k: score for k, score in member.partners.items() if k != user_id})
        for key, member in standings.members.items()
        if key != user_id
    }
    return replace(standings, members=members)
