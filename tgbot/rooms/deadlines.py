"""All that happens because time has passed: computers' moves, reminders, time-outs and closings."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from random import Random

from tgbot.game import Stale, Step
from tgbot.rooms import hosting, play, seating, settings
from tgbot.rooms.room import MENTIONS, Call, Poll, Room, Takeover, Wait, require_member, require_playing

MINUTE, HOUR, DAY = 60, 3600, 86400

REMIND_AFTER = 3 * MINUTE
REMIND_OF_SHOT_AFTER = 7 * MINUTE
# From the reminder: until a seat that still hasn't answered is absent, and until the step may be forced.
ABSENT_AFTER = MINUTE
FORCE_AFTER = 5 * MINUTE
# A call to force the step that no majority joins still goes through in the end: the rest have gone.
FORCE_ANYWAY_AFTER = DAY
# How long someone who has gone quiet still counts towards the majority to cancel.
STILL_COUNTS = HOUR
IDLE_LOBBY = HOUR
ABANDONED = 14 * DAY

# Seconds that a computer takes. They depend on the prompt and the table alone, never on a role.
PACE = 2.5
PACE_OF_TEAM = 4.0
SHOT_TALK = 60.0
SHOT_TALK_ALONE = 20.0

# Short timers leave longer for the steps that people talk over.
_TALK = {"team": 2, "shot": 3}

Effect = Callable[[Room, float, Random], Room]


def next_due(room: Room) -> float | None:
    return min((at for at, _ in _deadlines(room)), default=None)


def elapse(room: Room, now: float, rng: Random) -> Room:
    """Carry out the earliest deadline, if it has come."""
    at, effect = min(_deadlines(room), key=lambda deadline: deadline[0], default=(None, None))
    return room if at is None or effect is None or at > now else effect(room, now, rng)


def follow_up(room: Room, now: float, rng: Random) -> Room:
    """After any change: keep a host, carry out what a majority now wants, and time the new prompt."""
    if room.wait and room.game and (room.game.step is None or room.game.step.id != room.wait.prompt):
        for index in room.wait.returned:
            room = seating.welcome_back(room, index)
    if room.game and room.game.outcome and room.wait:
        return replace(room, wait=None, cancelling=(), takeover=None, active_at=now)
    if not room.open:
        return room
    room = hosting.keep_hosted(room, now)
    if room.cancelling and _carried(hosting.poll_to_cancel(room)):
        return hosting.close(room, "majority", now)
    if room.game is None or room.game.step is None:
        return room
    if room.wait is None or room.wait.prompt != room.game.step.id:
        step = room.game.step
        if room.wait and room.wait.timer != room.setup.timer:
            room = room.noting("timer", value=settings.current(room.setup)["timer"])
        return replace(room, wait=Wait(step.id, now, room.setup.timer))
    if room.wait.forcing and _carried(poll_to_force(room)):
        return follow_up(_force(room, now, rng), now, rng)
    return room


def vote_to_force(room: Room, call: Call) -> Room:
    """`value` is the prompt's id. A spectator has no vote, but can start the clock, in case all have gone."""
    _, wait = require_playing(room)
    seat = room.seat_of(call.person.id)
    if seat is None:
        require_member(room, call)
    if call.value != wait.prompt:
        raise Stale("That has expired: the game has moved on.")
    if wait.stage != "forceable":
        raise Stale("It's too early to force this step: give them five minutes after the reminder.")
    if seat is None and sum(each.present for each in room.seats) <= 1:
        return _force(room, call.now, call.rng)
    forcing = wait.forcing if seat is None else tuple(sorted({*wait.forcing, seat}))
    return replace(room, wait=replace(wait, forcing=forcing, forcing_since=wait.forcing_since or call.now))


def poll_to_force(room: Room) -> Poll:
    _, wait = require_playing(room)
    present = {index for index, seat in enumerate(room.seats) if seat.present}
    # Nobody is marked absent over a card or the shot, so of two people, one may be the one who has gone.
    alone = _step(room).secrecy != "named" and len(present) == 2
    return Poll(len(present & {*wait.forcing}), 1 if alone else len(present) // 2 + 1)


def _carried(poll: Poll) -> bool:
    return poll.votes >= poll.needed


def start_again(room: Room, now: float) -> Room:
    """The chat is only now told of this step, so its clock starts again, and its silence doesn't count."""
    if room.wait is None:
        return room
    for index in _addressed(room):
        if room.seats[index].absent == "silent":
            room = seating.welcome_back(room, index)
    return replace(room, wait=room.wait and room.wait.restarted(now))


def times_out_at(room: Room) -> float | None:
    """None while the bot can't give the news: players on the chat's buttons can't know whose turn it is."""
    return None if room.muted and room.untold else _time_up(room)


def _time_up(room: Room) -> float | None:
    if room.wait is None or (timer := room.wait.timer) is None:
        return None
    return room.wait.since + timer * (_TALK.get(_step(room).kind, 1) if timer < HOUR else 1)


def _deadlines(room: Room) -> Iterator[tuple[float, Effect]]:
    if not room.open:
        if room.post:
            yield room.active_at + ABANDONED, lambda room, now, rng: replace(room, post=None)
        return
    if room.takeover and room.takeover.by:
        yield room.takeover.at + hosting.TAKEOVER_SECONDS, _take_over
    if room.wait is None:
        yield room.active_at + IDLE_LOBBY, lambda room, now, rng: hosting.close(room, "idle", now)
        return
    wait, step = room.wait, _step(room)
    yield room.active_at + ABANDONED, lambda room, now, rng: hosting.close(room, "abandoned", now)
    if any(room.seats[seat].automatic for seat in play.pending(room)):
        yield wait.since + _pace(room, step), _play_automatic
    for index, seat in enumerate(room.seats):
        if seat.counts_until:
            yield seat.counts_until, partial(_stop_counting, index)
        if seat.counts_until and seat.absent is None:
            # It timed out before any reminder, and is absent after as long a silence as anyone else.
            yield seat.counts_until - STILL_COUNTS + REMIND_AFTER + ABSENT_AFTER, partial(_still_quiet, index)
    if (time_out := times_out_at(room)) is not None:
        yield time_out, _time_out
    usual = REMIND_OF_SHOT_AFTER if step.secrecy == "covert" else REMIND_AFTER
    reminder = wait.since + max(usual, (wait.timer or 0) / 2)
    # Nobody is absent, and no step is forced, while there is time on the clock.
    late = max(reminder, _time_up(room) or 0)
    if wait.stage == "fresh":
        yield reminder, _remind
    elif wait.stage == "reminded":
        yield late + ABSENT_AFTER, _mark_absent
    elif wait.stage == "overdue":
        yield late + FORCE_AFTER, _allow_forcing
    elif wait.forcing_since is not None:
        yield wait.forcing_since + FORCE_ANYWAY_AFTER, _force


def _step(room: Room) -> Step:
    assert room.game is not None
    assert room.game.step is not None
    return room.game.step


def _pace(room: Room, step: Step) -> float:
    if step.secrecy != "covert":
        return PACE_OF_TEAM if step.kind == "team" else PACE
    people = sum(seat.present for seat in room.seats)
    return SHOT_TALK if people > 1 else SHOT_TALK_ALONE if people else PACE


def _addressed(room: Room) -> tuple[int, ...]:
    """Who may be named as late: nobody, while the table mustn't know who is awaited."""
    if _step(room).secrecy != "named":
        return ()
    return tuple(seat for seat in play.pending(room) if not room.seats[seat].automatic)


def _take_over(room: Room, now: float, rng: Random) -> Room:
    assert room.takeover is not None
    if room.takeover.answered:
        return replace(room, takeover=Takeover(None, now))
    seat = room.seat_of(room.takeover.by)
    assert seat is not None
    return replace(hosting.hand_host_to(room, seat), active_at=now)


def _play_automatic(room: Room, now: float, rng: Random) -> Room:
    return play.play_for(room, [seat for seat in play.pending(room) if room.seats[seat].automatic], rng)


def _remind(room: Room, now: float, rng: Random) -> Room:
    _, wait = require_playing(room)
    room = replace(room, wait=replace(wait, stage="reminded"))
    # Nobody took the seats of those who left the chat, and a reminder can't reach them.
    for index, seat in enumerate(room.seats):
        if seat.absent == "left":
            room = seating.on_autopilot(room, index)
    step = _step(room)
    audience = {"named": _addressed(room), "counted": step.seats, "covert": range(len(room.seats))}
    late = tuple(seat for seat in audience[step.secrecy] if not room.seats[seat].automatic)
    for first in range(0, len(late), MENTIONS):
        some = late[first : first + MENTIONS]
        room = room.noting("reminder", some, tuple(room.seats[seat].owner for seat in some), step.kind)
    return room


def _mark_absent(room: Room, now: float, rng: Random) -> Room:
    _, wait = require_playing(room)
    for index in _addressed(room):
        if index not in wait.awake:
            room = _gone_quiet(room, index, now, absent=True)
    return replace(room, wait=replace(wait, stage="overdue"))


def _gone_quiet(room: Room, index: int, now: float, absent: bool) -> Room:
    seat = room.seats[index]
    if not seat.present:
        return room
    return room.with_seat(
        index, replace(seat, absent="silent" if absent else None, counts_until=now + STILL_COUNTS)
    )


def _still_quiet(index: int, room: Room, now: float, rng: Random) -> Room:
    return room.with_seat(index, replace(room.seats[index], absent="silent"))


def _stop_counting(index: int, room: Room, now: float, rng: Random) -> Room:
    return seating.without_vote(room, index)


def _allow_forcing(room: Room, now: float, rng: Random) -> Room:
    _, wait = require_playing(room)
    return replace(room, wait=replace(wait, stage="forceable"))


def _force(room: Room, now: float, rng: Random) -> Room:
    return play.play_for(room.noting("forced", _addressed(room)), play.pending(room), rng)


def _time_out(room: Room, now: float, rng: Random) -> Room:
    _, wait = require_playing(room)
    late = _addressed(room)
    for index in late:
        room = _gone_quiet(room, index, now, absent=wait.stage != "fresh" and index not in wait.awake)
        room = room.with_seat(index, replace(room.seats[index], autopilot=True))
    return play.play_for(room.noting("timed_out", late), play.pending(room), rng)
