"""A room as it is stored."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, cast

from pydantic import Field

from tgbot.game import MAX_PLAYERS, MIN_PLAYERS, Option, Role, Rules, State, Statement, StatementKind, Step
from tgbot.players import Person, PlayerId
from tgbot.players.names import distinct
from tgbot.rooms.log import CloseReason, Entry, PauseReason, PollKind

# A "table" has no group chat: its players come by invite link. A "practice" game counts for nothing.
Kind = Literal["group", "table", "practice"]
SeatState = Literal["here", "away", "vacant"]
# Why a finished game isn't rated: too few of its seats were people, it came from a backup, or it was voided.
Unrated = Literal["few_people", "restored", "void"]
# How well the computers play. It repeats `ai.Level`, because importing that would load NumPy.
Level = Literal["beginner", "regular", "expert"]
# Why a game stands still. A practice game starts out "reading", until its player has read their role.
Standstill = Literal[PauseReason, "reading"]


@dataclass(frozen=True, slots=True)
class Setup:
    """All that the host chooses. `timer` is the seconds allowed for a move."""

    rules: Rules = field(default_factory=Rules)
    timer: int | None = None
    guide: Literal["screen", "voice"] = "screen"
    seating: Literal["random", "arranged"] = "random"


@dataclass(frozen=True, slots=True)
class Practice:
    """All that someone chooses for a practice game. Without a `role`, they are dealt any."""

    players: int = MIN_PLAYERS
    rules: Rules = field(default_factory=Rules)
    role: Role | None = None
    level: Level = "regular"
    # It is the guided first game, which has a deal and a script of its own.
    guided: bool = False
    # Nothing moves until they have read their role.
    wait: bool = True


@dataclass(frozen=True, slots=True)
class Presence:
    state: SeatState = "here"
    # Until this time, an away seat is kept for its owner.
    kept_until: float | None = None
    # The owner of a vacant seat is no longer in the group.
    left_group: bool = False
    # An admin took the seat from its owner.
    removed: bool = False

    @property
    def free(self) -> bool:
        return self.state != "here" and self.kept_until is None


HERE = Presence()


@dataclass(frozen=True, slots=True)
class Seat:
    # This names the seat while the lobby's order changes.
    key: int
    owner: Person
    computer: bool = False
    presence: Presence = HERE
    # What the table sees of `presence`. It is frozen during a secret step.
    shown: Presence = HERE
    # Earlier owners, first to last. They have seen this seat's secrets, so they can have no other.
    former: tuple[Person, ...] = ()
    # The games that its owner had played in a row before this one, or below zero, had waited through.
    streak: int = 0

    @property
    def owners(self) -> tuple[Person, ...]:
        return (*self.former, self.owner)

    @property
    def here(self) -> bool:
        """Whether a person plays it. If not, the computer does."""
        return not self.computer and self.presence.state == "here"

    @property
    def shown_here(self) -> bool:
        return not self.computer and self.shown.state == "here"

    def is_named_as(self, asker: Person) -> bool:
        """Whether the seat would keep its name if it went to them."""
        return asker.name in ("", self.owner.name)


@dataclass(frozen=True, slots=True)
class Waiter:
    """Someone on a room's waiting list. `streak` is as in `Seat`."""

    person: Person
    since: float
    streak: int = 0
    # Whether they have asked for a seat in this room. Nobody is seated who hasn't.
    asked: bool = True


@dataclass(frozen=True, slots=True)
class Clock:
    """The time that the open step has taken: `used` seconds, and those since `since` if it is running."""

    opened_at: float
    # The timer that was in force when the step opened, and the seconds that it allows for this step.
    timer: int | None
    limit: int | None
    used: float = 0.0
    since: float | None = None
    # The clock stands still until the chat has shown this step, and the log up to this length.
    unseen: int | None = None
    # The clock stands still until this time, because the server was down.
    held_until: float = 0.0
    reminded: bool = False
    # As the time runs out, everyone is warned. When it is up, the chat is checked once more.
    warning: Literal["due", "given", "checked"] = "due"
    extended_by: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Poll:
    kind: PollKind
    needed: int
    # The poll's time runs from here. It is None until the chat has shown the poll.
    opened_at: float | None
    votes: tuple[PlayerId, ...] = ()
    # In a poll for a new host: who asks, and whether the host has done anything since.
    candidate: PlayerId | None = None
    host_acted: bool = False
    # A poll to move on has carried, and stays until the computer has its answers for those who are late.
    carried: bool = False


@dataclass(frozen=True, slots=True)
class SeatRequest:
    """Someone asks the host for the seat with the key `seat`. The number tells two askers' phones apart."""

    number: int
    seat: int
    asker: Person
    waiting: bool = True


@dataclass(frozen=True, slots=True)
class Begun:
    """The statement that seat `by` began in a chat `at` that time, and the seat that it then named."""

    by: int
    kind: StatementKind
    value: str | None
    at: float
    finished: int | None = None

    def about(self, seat: int) -> Statement:
        return Statement(self.by, self.kind, None if self.kind == "claim" else seat, self.value)


@dataclass(frozen=True, slots=True)
class Lobby:
    # As in `Clock`, for a game that is dealt soon after the server was down.
    held_until: float = 0.0
    status: Literal["lobby"] = "lobby"


@dataclass(frozen=True, slots=True)
class Playing:
    game: State
    clock: Clock
    paused: Standstill | None = None
    # This is private, and outlasts the step, which may end between a statement's two taps.
    begun: tuple[Begun, ...] = ()
    # The fields below are private, and are cleared with each step.
    # The seats for whose owners the computer has answered.
    by_computer: tuple[int, ...] = ()
    # By seat: a half-picked team, and whom the seat would shoot.
    drafts: tuple[tuple[int, tuple[Option, ...]], ...] = ()
    suggestions: tuple[tuple[int, int], ...] = ()
    # Someone was removed during the step, and the computer answers for nobody until this time.
    computer_waits_until: float = 0.0
    # Whether the computer players have had their say at this step, and when they answer an accusation.
    remarked: bool = False
    reply_at: float | None = None
    status: Literal["playing"] = "playing"

    @property
    def step(self) -> Step:
        return cast(Step, self.game.step)

    @property
    def secret(self) -> bool:
        """Whether the table mustn't know who is awaited."""
        return self.step.secrecy != "named"

    @property
    def pending(self) -> tuple[int, ...]:
        """The seats that have yet to answer."""
        answered = dict(self.game.answers)
        return tuple(seat for seat in self.step.seats if seat not in answered)


@dataclass(frozen=True, slots=True)
class Scoring:
    """What a game did to the ratings when it was counted, or else why it did nothing."""

    unrated: Unrated | None = None
    # By seat: its first owner's rating before and after, if they were rated.
    ratings: tuple[tuple[int, int] | None, ...] = ()


@dataclass(frozen=True, slots=True)
class Finished:
    game: State
    counted: bool = False
    scoring: Scoring | None = None
    # By seat: whom it picked at the shot. These were private until the game ended.
    guesses: tuple[tuple[int, int], ...] = ()
    status: Literal["finished"] = "finished"


@dataclass(frozen=True, slots=True)
class Cancelled:
    reason: CloseReason
    game: State | None = None
    status: Literal["cancelled"] = "cancelled"


@dataclass(frozen=True, slots=True)
class Receipts:
    """The requests that a room has had, so that none is carried out twice. They are private."""

    # Oldest first.
    ids: tuple[str, ...] = ()
    # By a seat's key: the number of its owner's latest request.
    latest: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, slots=True)
class Room:
    id: str
    kind: Kind
    group: str
    # The part of the group's chat that it is in. In a forum, each topic is a slot.
    slot: int
    language: str
    host: PlayerId | None
    setup: Setup
    seats: tuple[Seat, ...]
    # When a person last changed something, or when the room closed.
    active_at: float
    phase: Annotated[Lobby | Playing | Finished | Cancelled, Field(discriminator="status")] = Lobby()
    # This counts public changes only, so that it can't betray a private one.
    version: int = 1
    log: tuple[Entry, ...] = ()
    polls: tuple[Poll, ...] = ()
    seat_requests: tuple[SeatRequest, ...] = ()
    # Who has made a request that adds to the log during this step, once for each request.
    requests: tuple[PlayerId | None, ...] = ()
    # The host or an admin removed these people, so they stay out of this room and its rematches.
    removed: tuple[PlayerId, ...] = ()
    # Those who lost a seat or a place here, or asked for one. Their trails list the room until it is deleted.
    leavers: tuple[PlayerId, ...] = ()
    # The shared screen's secret.
    screen: str | None = None
    rematch: str | None = None
    # Whether a chat follows the room and has not yet been told its end, and whether it refuses our messages.
    in_chat: bool = False
    muted: bool = False
    # The mark of the last restore that put this room back.
    restored: str = ""
    receipts: Receipts = Receipts()
    waiting: tuple[Waiter, ...] = ()
    # Which of its slot's tables it is, and whether it shows that, because there has been another beside it.
    number: int = 1
    numbered: bool = False
    # What was chosen for a practice game. Read it by `choices`.
    practice: Practice | None = None

    @property
    def choices(self) -> Practice:
        """A room for which nothing was chosen, such as any real game, has expert computers."""
        return self.practice or Practice(len(self.seats), self.setup.rules, level="expert")

    @property
    def game(self) -> State | None:
        return None if isinstance(self.phase, Lobby) else self.phase.game

    @property
    def open(self) -> bool:
        return isinstance(self.phase, Lobby | Playing)

    @property
    def people(self) -> int:
        """How many seats aren't computer players'."""
        return sum(not seat.computer for seat in self.seats)

    @property
    def has_space(self) -> bool:
        """Whether it is a lobby in which anyone would get a seat, if need be from a computer."""
        return isinstance(self.phase, Lobby) and self.people < MAX_PLAYERS

    @property
    def uncounted(self) -> bool:
        return isinstance(self.phase, Finished) and not self.phase.counted

    @property
    def settled(self) -> bool:
        """It is over, counted and announced, so nothing will wake it again."""
        return not (self.open or self.uncounted or self.in_chat)

    def seat_of(self, player: PlayerId | None) -> int | None:
        """The seat that a player holds. Whoever has left a seat vacant holds none."""
        for index, seat in enumerate(self.seats):
            if player and seat.owner.id == player and seat.presence.state != "vacant":
                return index
        return None

    def seat_once_of(self, player: PlayerId | None) -> int | None:
        """The seat that a player holds or has held."""
        for index, seat in enumerate(self.seats):
            if player and any(person.id == player for person in seat.owners):
                return index
        return None

    def seat_keyed(self, key: int) -> int | None:
        return next((index for index, seat in enumerate(self.seats) if seat.key == key), None)

    def waiter(self, player: PlayerId | None) -> Waiter | None:
        return next((waiter for waiter in self.waiting if waiter.person.id == player), None)

    @property
    def new_seat_key(self) -> int:
        """Keys grow with the version, so that a newcomer never gets the key of someone who has left."""
        return max(self.version * MAX_PLAYERS, *(seat.key for seat in self.seats), 0) + 1

    def poll(self, kind: PollKind) -> Poll | None:
        return next((poll for poll in self.polls if poll.kind == kind), None)

    def labelled(self, index: int) -> Person:
        """A seat's owner under the name that tells them from the others, for the log to keep."""
        return Person(self.seats[index].owner.id, distinct([seat.owner.name for seat in self.seats])[index])

    def with_seat(self, index: int, seat: Seat) -> Room:
        return replace(self, seats=(*self.seats[:index], seat, *self.seats[index + 1 :]))

    def without_seat(self, seat: Seat) -> Room:
        seats = tuple(other for other in self.seats if other is not seat)
        return replace(self.remembering(seat.owner.id), seats=seats)

    def remembering(self, player: PlayerId | None) -> Room:
        return replace(self, leavers=tuple(dict.fromkeys(filter(None, (*self.leavers, player)))))

    def turning_down(self, *requests: SeatRequest) -> Room:
        answered = (replace(each, waiting=False) if each in requests else each for each in self.seat_requests)
        return replace(self, seat_requests=tuple(answered))

    def without_waiters(self, *players: PlayerId | None) -> Room:
        leavers = tuple(dict.fromkeys((*self.leavers, *(p for p in players if p and self.waiter(p)))))
        waiting = tuple(waiter for waiter in self.waiting if waiter.person.id not in players)
        return replace(self, waiting=waiting, leavers=leavers)

    def logging(self, *entries: Entry) -> Room:
        return replace(self, log=(*self.log, *entries))
