"""The entries of a room's log. Each is public, and its number is its place in the log, which only grows."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from tgbot.players import Person

CloseReason = Literal["host", "majority", "admin", "idle", "empty", "abandoned", "lost"]
PauseReason = Literal["asked", "time_up", "nobody_here"]
PollKind = Literal["move_on", "host", "cancel"]
PresenceChange = Literal["returned", "away", "resigned", "left", "removed"]


@dataclass(frozen=True, slots=True)
class Played:
    """The game's event at index `event`. The computer made it for the people in the seats `by_computer`."""

    event: int
    by_computer: tuple[int, ...] = ()
    type: Literal["played"] = "played"


@dataclass(frozen=True, slots=True)
class Happened:
    """News that has no details."""

    what: Literal["started", "minute_added", "resumed", "restored", "rematch", "replayed"]
    type: Literal["happened"] = "happened"


@dataclass(frozen=True, slots=True)
class Called:
    """These people asked to hear of the next lobby, or a split has seated them in this one."""

    people: tuple[Person, ...]
    why: Literal["asked", "split"] = "asked"
    type: Literal["called"] = "called"


@dataclass(frozen=True, slots=True)
class SeatPassed:
    """`people` are whoever made way and then who got their seat, or else who got a free one from the list."""

    what: Literal["made_way", "seated"]
    people: tuple[Person, ...]
    type: Literal["seat_passed"] = "seat_passed"


@dataclass(frozen=True, slots=True)
class SplitOff:
    """These people went to table `number`, which is `room`."""

    people: tuple[Person, ...]
    number: int
    room: str
    type: Literal["split"] = "split"


@dataclass(frozen=True, slots=True)
class Reminded:
    """The table is waiting at a step of kind `step`. With `seconds_left`, the timer is about to run out."""

    step: str
    seats: tuple[int, ...]
    seconds_left: int | None = None
    type: Literal["reminded"] = "reminded"


@dataclass(frozen=True, slots=True)
class Skipped:
    """The computer played the missing answers. `seats` is empty where the table mustn't know whose."""

    why: Literal["timed_out", "forced"]
    seats: tuple[int, ...]
    type: Literal["skipped"] = "skipped"


@dataclass(frozen=True, slots=True)
class PresenceChanged:
    change: PresenceChange
    seats: tuple[int, ...]
    type: Literal["presence_changed"] = "presence_changed"


@dataclass(frozen=True, slots=True)
class SeatTaken:
    """`people` are the seat's new owner and its last one. So many `statements` had been made by then."""

    seat: int
    people: tuple[Person, ...]
    statements: int = 0
    type: Literal["seat_taken"] = "seat_taken"


@dataclass(frozen=True, slots=True)
class SeatMoved:
    """The seat with this key went to another device. `people` are the host, its new owner and its last."""

    key: int
    people: tuple[Person, ...]
    type: Literal["seat_moved"] = "seat_moved"


@dataclass(frozen=True, slots=True)
class HostNews:
    """`people` are the one who asks and the host, or else the new host."""

    what: Literal["host_asked", "host_changed"]
    people: tuple[Person, ...]
    type: Literal["host"] = "host"


@dataclass(frozen=True, slots=True)
class PollLapsed:
    poll: PollKind
    type: Literal["poll_lapsed"] = "poll_lapsed"


@dataclass(frozen=True, slots=True)
class TimerChanged:
    seconds: int | None
    type: Literal["timer_changed"] = "timer_changed"


@dataclass(frozen=True, slots=True)
class Paused:
    reason: PauseReason
    seats: tuple[int, ...] = ()
    type: Literal["paused"] = "paused"


@dataclass(frozen=True, slots=True)
class Closed:
    reason: CloseReason
    type: Literal["closed"] = "closed"


# Only these entries hold names, so only they change when someone is erased.
WithPeople = Called | SeatPassed | SplitOff | SeatTaken | SeatMoved | HostNews
Entry = Annotated[
    Played | Happened | Reminded | Skipped | PresenceChanged | PollLapsed
    | TimerChanged | Paused | Closed | WithPeople,
    Field(discriminator="type"),
]  # fmt: skip
