"""What the doors get of a room: its public table, and one person's view. Never the game's state."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from hmac import compare_digest
from itertools import takewhile

from tgbot.game import MIN_PLAYERS, Board, Event, Illegal, Option, Prompt, Role, Secret, mix, view
from tgbot.rooms import deadlines, hosting, play
from tgbot.rooms.names import distinct
from tgbot.rooms.room import Absence, Closing, Kind, Notice, Poll, Post, Room, Seat, Setup, Status


@dataclass(frozen=True, slots=True)
class Player:
    """A seat as the table sees it. `name` differs from every other seat's, and is never blank."""

    key: int
    name: str
    computer: bool
    autopilot: bool
    absent: Absence | None


@dataclass(frozen=True, slots=True)
class Table:
    """Everything public about a room. `host` and `wants_to_host` are seats."""

    id: str
    version: int
    status: Status
    kind: Kind
    language: str
    setup: Setup
    seats: tuple[Player, ...]
    host: int | None
    wants_to_host: int | None
    # In the lobby: what would be dealt, to five seats if there are fewer; empty where that is illegal.
    roles_in_play: tuple[Role, ...]
    board: Board | None
    # On the service's clock: subtract `Rooms.now()`.
    times_out_at: float | None
    # None until the step may be forced.
    force: Poll | None
    cancel: Poll | None
    closed: Closing | None
    notices: tuple[Notice, ...]
    # The bot can't write in the group just now.
    muted: bool
    shared_screen: bool
    rematch: str | None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.seats)

    def numbered(self, seat: int) -> bool:
        """Whether the seat's name needs its number to be told from another's."""
        return self.seats[seat].name.endswith(f"#{seat + 1}")

    @property
    def story(self) -> list[Event | Notice]:
        """The game's events and the room's notices, in order. It only ever grows."""
        events = self.board.events if self.board else ()
        story: list[Event | Notice] = []
        told = 0
        for notice in self.notices:
            story += (*events[told : notice.after], notice)
            told = notice.after
        return [*story, *events[told:]]

    def names_when(self, told: Event | Notice) -> list[str]:
        """Who sat where at that item of this table's story, so that no substitute is given another's past."""
        names = list(self.names)
        if any(notice.kind == "replaced" for notice in self.notices):
            # By identity: the same vote can come out twice in a game.
            for item in takewhile(lambda item: item is not told, reversed(self.story)):
                if isinstance(item, Notice) and item.kind == "replaced":
                    names[item.seats[0]] = item.people[1].name or names[item.seats[0]]
        return names

    @property
    def all_owners(self) -> list[str]:
        """By seat, a name for the whole game: "Ben / Gus" where Gus took over from Ben."""
        names = list(self.names)
        for notice in reversed(self.notices):
            if notice.kind == "replaced" and notice.people[1].name:
                names[notice.seats[0]] = f"{notice.people[1].name} / {names[notice.seats[0]]}"
        return names

    @property
    def problem(self) -> Illegal | None:
        """Why the lobby's mix can't be dealt to this many players, or to five if there are fewer."""
        try:
            mix(self.setup.rules, max(len(self.seats), MIN_PLAYERS))
        except Illegal as refusal:
            return refusal
        return None


@dataclass(frozen=True, slots=True)
class RoomView:
    table: Table
    seat: int | None
    prompt: Prompt | None
    secret: Secret | None


class Snapshot:
    """One stored version of a room. Its table is built once, however many screens show it."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self.id = room.id
        self.version = room.version
        self.open = room.open
        self.group = room.group
        self.topic = room.topic
        self.post: Post | None = room.post
        self.untold = room.untold

    @cached_property
    def table(self) -> Table:
        return public(self._room)

    def view(self, user_id: int | None) -> RoomView:
        seat, game = self._room.seat_of(user_id), self._room.game
        if seat is None or game is None:
            return RoomView(self.table, seat, None, None)
        mine = view(game, seat, self.table.board)
        return RoomView(self.table, seat, mine.prompt, mine.secret)

    def standing(self, user_id: int | None) -> tuple[int | None, bool]:
        """A person's seat, and whether it has a prompt. Within a step, their view changes only with this."""
        seat = self._room.seat_of(user_id)
        return seat, seat in self._pending

    @cached_property
    def _pending(self) -> list[int]:
        return play.pending(self._room)

    def draft(self, user_id: int) -> tuple[Option, ...]:
        seat, wait = self._room.seat_of(user_id), self._room.wait
        return dict(wait.drafts).get(seat, ()) if wait and seat is not None else ()

    def waiting_for(self, now: float) -> float:
        """How long the open prompt has been open."""
        return now - self._room.wait.since if self._room.wait else 0.0

    def user_at(self, seat: int) -> int:
        """For a mention or a private note; 0 for a computer. User ids are not for pages."""
        return self._room.seats[seat].owner.id

    def had_seat(self, user_id: int) -> bool:
        return self._room.had_seat(user_id)

    def screen_secret(self, user_id: int) -> str | None:
        """The shared screen's secret, for the host alone."""
        return self._room.screen if user_id == self._room.host else None

    def admits_screen(self, secret: str) -> bool:
        return self._room.screen is not None and compare_digest(self._room.screen.encode(), secret.encode())


def public(room: Room) -> Table:
    board = view(room.game, None).board if room.game else None
    wait = room.wait
    return Table(
        id=room.id,
        version=room.version,
        status=room.status,
        kind=room.kind,
        language=room.language,
        setup=room.setup,
        seats=_players(room.seats),
        host=room.seat_of(room.host),
        wants_to_host=room.seat_of(room.takeover.by) if room.takeover else None,
        roles_in_play=board.roles_in_play if board else _would_deal(room),
        board=board,
        times_out_at=deadlines.times_out_at(room),
        force=deadlines.poll_to_force(room) if wait and wait.stage == "forceable" else None,
        cancel=hosting.poll_to_cancel(room) if wait else None,
        closed=room.closed,
        notices=room.notices,
        muted=room.muted,
        shared_screen=room.screen is not None,
        rematch=room.rematch,
    )


def _would_deal(room: Room) -> tuple[Role, ...]:
    try:
        return mix(room.setup.rules, max(len(room.seats), MIN_PLAYERS))
    except Illegal:
        return ()


@lru_cache(maxsize=2048)
def _players(seats: tuple[Seat, ...]) -> tuple[Player, ...]:
    names = distinct([seat.owner.name for seat in seats])
    return tuple(
        Player(seat.key, name, seat.computer, seat.autopilot, seat.absent)
        for seat, name in zip(seats, names, strict=True)
    )
