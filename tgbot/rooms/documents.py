"""Everything that is stored besides the rooms, and the collections that hold it all."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from tgbot.game import Outcome
from tgbot.rooms.room import NOBODY, Person, Post, Room, Setup
from tgbot.rooms.tally import Score, Tally
from tgbot.storage import Store


@dataclass(frozen=True, slots=True)
class Chat:
    """Leads from a Telegram chat id, which can change, to its group's key, which can't."""

    group: str


@dataclass(frozen=True, slots=True)
class Group:
    """People who play together: a Telegram group, or (`chat` None) those whom one person invites."""

    chat: int | None
    language: str | None = None
    setup: Setup = Setup()  # noqa: RUF009 - frozen
    # The newest room of each forum topic; 0 stands for no topic.
    rooms: dict[int, str] = field(default_factory=dict)
    to_call: tuple[Person, ...] = ()


@dataclass(frozen=True, slots=True)
class Profile:
    language: str | None = None
    wants_notes: bool = False
    # Rooms that may still be open, oldest first.
    rooms: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    tally: Tally = field(default_factory=Tally)
    counted: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Trail:
    """Every room and group that holds a person's id or name, so that they can be forgotten."""

    rooms: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Member:
    """One person's standing in one group. `partners` are their games on the same side, by user id."""

    name: str
    tally: Tally = field(default_factory=Tally)
    mu: float = 25.0
    sigma: float = 25 / 3
    ratings: tuple[int, ...] = ()
    partners: dict[int, Score] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class PastGame:
    id: str
    ended_at: float
    players: int
    outcome: Outcome


@dataclass(frozen=True, slots=True)
class Standings:
    """`balance` holds Good's wins under each setting. Games older than `recent` fill `pages` documents."""

    members: dict[int, Member] = field(default_factory=dict)
    balance: dict[str, Score] = field(default_factory=dict)
    recent: tuple[PastGame, ...] = ()
    pages: int = 0


@dataclass(frozen=True, slots=True)
class Page:
    games: tuple[PastGame, ...]


@dataclass(frozen=True, slots=True)
class Unsettled:
    """Marks a room that start-up must wake, so that it needn't read the finished ones."""

    # Whom to tell if the room can't be read.
    group: str = ""


@dataclass(frozen=True, slots=True)
class Heartbeat:
    seen_at: float
    downtime: float


class Collections:
    def __init__(self, store: Store, now: Callable[[], float] = time.time) -> None:
        self.rooms = store.collection(
            "rooms", Room, keep=lambda room: not room.settled, if_lost=lambda key: self._lost_room(key, now())
        )
        self.unsettled = store.collection("unsettled", Unsettled)
        self.chats = store.collection("chats", Chat)
        self.groups = store.collection("groups", Group)
        self.profiles = store.collection("profiles", Profile)
        self.trails = store.collection("trails", Trail)
        self.standings = store.collection("standings", Standings)
        self.pages = store.collection("pages", Page)

    def _lost_room(self, room_id: str, now: float) -> Room:
        """Closed and empty. It says what happened, and keeps the id from going to another game."""
        key = (self.unsettled.get(room_id) or Unsettled()).group
        group = self.groups.get(key) or Group(None)
        topic = next((topic or None for topic, newest in group.rooms.items() if newest == room_id), None)
        post = Post(group.chat, topic) if group.chat else None
        room = Room(room_id, "group", key, topic, group.language or "en", NOBODY, group.setup, (), now)
        return replace(room, closed="lost", post=post).noting("closed", value="lost")
