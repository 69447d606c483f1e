"""What the doors get of a room: its public table, and one person's view. Never the game's state."""

from functools import cached_property, lru_cache
from hmac import compare_digest
from typing import Literal, NamedTuple

from tgbot.game import (
    MIN_PLAYERS,
    Board,
    Illegal,
    Option,
    Prompt,
    Role,
    Secret,
    Statement,
    Waiting,
    mix,
    view,
)
from tgbot.players import PlayerId, is_guest
from tgbot.players.names import distinct
from tgbot.rooms.log import CloseReason, Entry, Played, PollKind, SeatTaken, SplitOff
from tgbot.rooms.model import (
    Cancelled,
    Finished,
    Kind,
    Level,
    Playing,
    Practice,
    Room,
    Scoring,
    Seat,
    SeatRequest,
    SeatState,
    Setup,
    Standstill,
)
from tgbot.rooms.rules import clock, handover, polls, splitting

Status = Literal["lobby", "playing", "finished", "cancelled"]


class PublicSeat(NamedTuple):
    """A seat as the table sees it. `name` differs from every other seat's, and is never blank."""

    key: int
    name: str
    computer: bool
    state: SeatState
    free: bool
    left_group: bool
    guest: bool
    removed: bool


class SeatAsked(NamedTuple):
    """A request that waits for the host: its number, the seat, and the asker's name."""

    number: int
    seat: int
    name: str


class PollCount(NamedTuple):
    votes: int
    needed: int


class Table(NamedTuple):
    """Everything public about a room. `host` and `wants_to_host` are seats."""

    id: str
    version: int
    status: Status
    kind: Kind
    language: str
    setup: Setup
    seats: tuple[PublicSeat, ...]
    host: int | None
    wants_to_host: int | None
    # In the lobby: what would be dealt, to five seats if there are fewer; empty where that is illegal.
    roles_in_play: tuple[Role, ...]
    board: Board | None
    log: tuple[Entry, ...]
    # The open polls, and the one to move on as soon as it may be opened.
    polls: dict[PollKind, PollCount]
    votes_to_cancel: int
    seat_requests: tuple[SeatAsked, ...]
    # This step's timer, and when it runs out by `Rooms.now`. That is None while the clock stands still.
    timer: int | None
    times_out_at: float | None
    paused: Standstill | None
    closed: CloseReason | None
    # The bot can't write in the group just now.
    muted: bool
    shared_screen: bool
    rematch: str | None
    # The names in order, and whether any of those people can still claim a seat in this lobby.
    waiting_list: tuple[str, ...]
    claims: bool
    may_split: bool
    # Which of its chat's tables it is, unless it has been the only one.
    number: int | None
    # What a finished game did to the ratings, once it has been counted.
    scoring: Scoring | None
    # How well its computers play, and whether it is the guided first game.
    level: Level
    guided: bool
    # Once the game is over: each seat that picked someone at the shot, and whom.
    guesses: tuple[tuple[int, int], ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.seats)

    @property
    def people(self) -> tuple[PublicSeat, ...]:
        """The seats that aren't computer players'."""
        return tuple(seat for seat in self.seats if not seat.computer)

    @property
    def waiting(self) -> Waiting | None:
        return self.board.waiting if self.board else None

    @property
    def statements(self) -> tuple[Statement, ...]:
        return self.board.statements if self.board else ()

    def numbered(self, seat: int) -> bool:
        """Whether the seat's name needs its number to be told from another's."""
        return self.seats[seat].name.endswith(f"#{seat + 1}")

    def names_at(self, number: int) -> list[str]:
        """Who sat where at that entry of the log, so that no substitute is given another's past."""
        return self._names_before([entry for entry in self.log[number + 1 :] if isinstance(entry, SeatTaken)])

    def names_when_said(self, index: int) -> list[str]:
        """Who sat where when the statement at that index was made."""
        return self._names_before([e for e in self.log if isinstance(e, SeatTaken) and e.statements > index])

    def _names_before(self, changes: list[SeatTaken]) -> list[str]:
        names = list(self.names)
        for entry in reversed(changes):
            names[entry.seat] = entry.people[1].name or names[entry.seat]
        return names

    @property
    def all_owners(self) -> tuple[str, ...]:
        """By seat, a name for the whole game: "Ben / Gus" where Gus took over from Ben."""
        owners = [[name] for name in self.names]
        for entry in reversed(self.log):
            if isinstance(entry, SeatTaken) and entry.people[1].name:
                owners[entry.seat].insert(0, entry.people[1].name)
        return tuple(" / ".join(dict.fromkeys(names)) for names in owners)

    @property
    def played(self) -> list[tuple[int, Played]]:
        """For each of the game's events, its number in the log and its entry."""
        return [(number, entry) for number, entry in enumerate(self.log) if isinstance(entry, Played)]

    @property
    def problem(self) -> Illegal | None:
        """Why the lobby's mix can't be dealt."""
        mixed = _would_deal(self.setup, len(self.seats))
        return mixed if isinstance(mixed, Illegal) else None


class Viewer(NamedTuple):
    """How one person stands in a room. Within a step, their view changes only when this does."""

    seat: int | None = None
    # The seat that they hold or have held.
    own_seat: int | None = None
    # Their own seat waits for them to come back.
    absent: bool = False
    # They have left the group, or were removed, so the seat isn't theirs for the asking.
    shut_out: bool = False
    asked: bool = False
    added_minute: bool = False
    votes: tuple[PollKind, ...] = ()
    # These are for someone without a seat. A guest needs the host's approval to get one after the deal.
    guest: bool = False
    # The number of their request that waits, the seat that they were refused, and the one moved from them.
    request: int | None = None
    refused: int | None = None
    displaced: int | None = None
    # Their place on the waiting list, from 1, and whether joining would add nothing to that.
    place_on_list: int | None = None
    wants_seat: bool = False
    # The room that a split has moved them to.
    moved_to: str | None = None


class RoomView(NamedTuple):
    table: Table
    viewer: Viewer
    prompt: Prompt | None
    secret: Secret | None

    @property
    def seat(self) -> int | None:
        return self.viewer.seat


class Snapshot:
    """One stored version of a room. Its table is built once, however many screens show it."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._playing = room.phase if isinstance(room.phase, Playing) else None
        self.id, self.version, self.open = room.id, room.version, room.open
        self.group, self.slot, self.in_chat, self.restored = (
            room.group,
            room.slot,
            room.in_chat,
            room.restored,
        )
        self.number, self.has_space = room.number, room.has_space
        # The open prompt's id and when it opened, and whether the room waits to hear from its chat.
        self.prompt = self._playing.step.id if self._playing else ""
        self.opened_at = self._playing.clock.opened_at if self._playing else 0.0
        unseen = self._playing is not None and self._playing.clock.unseen is not None
        self.waits_for_chat = unseen or room.muted or any(poll.opened_at is None for poll in room.polls)
        self.uncounted = room.uncounted
        self._viewers: dict[PlayerId | None, Viewer] = {}

    @cached_property
    def table(self) -> Table:
        return table_of(self._room)

    def viewer(self, player: PlayerId | None) -> Viewer:
        if player not in self._viewers:
            self._viewers[player] = self._viewer(player)
        return self._viewers[player]

    def _viewer(self, player: PlayerId | None) -> Viewer:
        room, playing, seat = self._room, self._playing, self._room.seat_of(player)
        own = room.seat_once_of(player) if seat is None else seat
        outside = self._without_seat(player) if seat is None and player else Viewer()
        if own is None:
            return outside
        return outside._replace(
            seat=seat,
            own_seat=own,
            absent=room.seats[own].owner.id == player and not room.seats[own].here,
            shut_out=room.seats[own].presence.left_group or room.seats[own].presence.removed,
            asked=seat in self._pending,
            added_minute=bool(playing and seat in playing.clock.extended_by),
            votes=tuple(poll.kind for poll in room.polls if player in poll.votes),
        )

    def _without_seat(self, player: PlayerId) -> Viewer:
        room = self._room
        request, moved = handover.request_of(room, player), handover.displaced(room).get(player)
        waiter = room.waiter(player)
        return Viewer(
            place_on_list=room.waiting.index(waiter) + 1 if waiter else None,
            wants_seat=waiter is not None and (waiter.asked or room.game is not None),
            moved_to=None if waiter else _moved_to(room, player),
            guest=is_guest(player),
            shut_out=is_guest(player) and player in room.removed,
            request=request.number if request and request.waiting else None,
            refused=room.seat_keyed(request.seat) if request and not request.waiting else None,
            displaced=None if moved is None else room.seat_keyed(moved),
        )

    def view(self, player: PlayerId | None) -> RoomView:
        viewer, game = self.viewer(player), self._room.game
        if viewer.seat is None or game is None:
            return RoomView(self.table, viewer, None, None)
        mine = view(game, viewer.seat, self.table.board)
        return RoomView(self.table, viewer, mine.prompt, mine.secret)

    def draft(self, player: PlayerId) -> tuple[Option, ...]:
        seat = self._room.seat_of(player)
        return dict(self._playing.drafts).get(seat, ()) if self._playing and seat is not None else ()

    def just_said(self, player: PlayerId) -> Statement | None:
        """The statement that the player has just finished by the chat's buttons."""
        seat = self._room.seat_of(player)
        begun = (
            next((each for each in self._playing.begun if each.by == seat), None) if self._playing else None
        )
        return begun.about(begun.finished) if begun and begun.finished is not None else None

    def player_at(self, seat: int) -> PlayerId | None:
        """This is for a mention or a private note. Ids are not for pages."""
        return self._room.seats[seat].owner.id

    def hosted_by(self, player: PlayerId) -> bool:
        return player == self._room.host

    def asked_in_chat_since(self, earlier: Snapshot) -> bool:
        """Whether a player has changed the room from its chat. Only those requests are numbered."""
        return self._room.receipts.latest != earlier._room.receipts.latest

    @property
    def choices(self) -> Practice:
        """What was chosen for a practice game. It may name a role, so it is for its player alone."""
        return self._room.choices

    @property
    def screen(self) -> str | None:
        """The shared screen's secret, which is for the host alone."""
        return self._room.screen

    def admits_screen(self, secret: str) -> bool:
        return self._room.screen is not None and compare_digest(self._room.screen.encode(), secret.encode())

    @cached_property
    def _pending(self) -> tuple[int, ...]:
        return self._playing.pending if self._playing else ()


def table_of(room: Room) -> Table:
    phase, game = room.phase, room.game
    board = view(game, None).board if game else None
    playing = phase if isinstance(phase, Playing) else None
    counts = {poll.kind: PollCount(polls.votes(room, poll), poll.needed) for poll in room.polls}
    if playing and clock.may_move_on(playing):
        counts.setdefault("move_on", PollCount(0, polls.needed(room, "move_on")))
    roles = board.roles_in_play if board else _would_deal(room.setup, len(room.seats))
    return Table(
        id=room.id,
        version=room.version,
        status=phase.status,
        kind=room.kind,
        language=room.language,
        setup=room.setup,
        seats=_public_seats(room.seats),
        host=room.seat_once_of(room.host),
        wants_to_host=next((room.seat_once_of(p.candidate) for p in room.polls if p.candidate), None),
        roles_in_play=() if isinstance(roles, Illegal) else roles,
        board=board,
        log=room.log,
        polls=counts,
        votes_to_cancel=counts["cancel"].needed if "cancel" in counts else polls.needed(room, "cancel"),
        seat_requests=tuple(_seat_asked(room, request) for request in room.seat_requests if request.waiting),
        timer=playing.clock.timer if playing else None,
        times_out_at=clock.time_at(playing.clock, playing.clock.limit) if playing else None,
        paused=playing.paused if playing else None,
        closed=phase.reason if isinstance(phase, Cancelled) else None,
        muted=room.muted,
        shared_screen=room.screen is not None,
        rematch=room.rematch,
        scoring=_scoring(room),
        guesses=phase.guesses if isinstance(phase, Finished) else (),
        waiting_list=_waiting_names(room) if room.waiting else (),
        claims=game is None and any(waiter.streak < 0 and not waiter.asked for waiter in room.waiting),
        may_split=splitting.may_split(room),
        number=room.number if room.numbered else None,
        level=room.practice.level if room.practice else "expert",
        guided=room.practice is not None and room.practice.guided,
    )


def _seat_asked(room: Room, request: SeatRequest) -> SeatAsked:
    index = room.seat_keyed(request.seat) or 0
    asker = room.labelled(index) if room.seats[index].is_named_as(request.asker) else request.asker
    return SeatAsked(request.number, index, asker.name)


def _waiting_names(room: Room) -> tuple[str, ...]:
    """They are numbered on from the seats, so that nobody on the list passes for a player."""
    people = (*(seat.owner for seat in room.seats), *(waiter.person for waiter in room.waiting))
    return tuple(distinct([person.name for person in people])[len(room.seats) :])


def _moved_to(room: Room, player: PlayerId) -> str | None:
    splits = (entry for entry in reversed(room.log) if isinstance(entry, SplitOff))
    return next((split.room for split in splits if any(each.id == player for each in split.people)), None)


def _scoring(room: Room) -> Scoring | None:
    """The rating of someone who has since been erased is left out."""
    if not (isinstance(room.phase, Finished) and (scoring := room.phase.scoring)):
        return None
    rated = zip(room.seats, scoring.ratings, strict=False)
    return Scoring(scoring.unrated, tuple(rating if seat.owners[0].id else None for seat, rating in rated))


def _would_deal(setup: Setup, players: int) -> tuple[Role, ...] | Illegal:
    """The mix for this many players, or for five if there are fewer, or else why there is none."""
    try:
        return mix(setup.rules, max(players, MIN_PLAYERS))
    except Illegal as refusal:
        return refusal


@lru_cache(maxsize=2048)
def _public_seats(seats: tuple[Seat, ...]) -> tuple[PublicSeat, ...]:
    names = distinct([seat.owner.name for seat in seats])
    return tuple(
        PublicSeat(
            seat.key,
            name,
            seat.computer,
            seat.shown.state,
            seat.shown.free,
            seat.shown.left_group,
            is_guest(seat.owner.id),
            seat.shown.removed,
        )
        for seat, name in zip(seats, names, strict=True)
    )
