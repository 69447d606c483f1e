"""Whatever people do, in whatever order, the room keeps its promises. These rooms need no storage."""

from contextlib import suppress
from dataclasses import replace
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from tests.support.club import PEOPLE
from tgbot.game import Refusal, deal
from tgbot.players import Person, is_guest
from tgbot.presenter import offers, words
from tgbot.rooms import Setup, Snapshot, TooMany, log
from tgbot.rooms.actions import ACTIONS, command_for
from tgbot.rooms.commands import Context
from tgbot.rooms.handle import handle
from tgbot.rooms.model import Room, Seat
from tgbot.rooms.rules.clock import DAY, ChatFailing, ChatShowed, ServerBack
from tgbot.rooms.rules.deadlines import Elapse, TakeTurn, first_deadline
from tgbot.rooms.rules.handover import ApproveSeat, AskForSeat
from tgbot.rooms.rules.lobby import Start
from tgbot.rooms.rules.moves import Answer
from tgbot.rooms.rules.presence import LeftGroup
from tgbot.rooms.thinking import Thinking

CROWD = [*(user.person for user in PEOPLE[:7]), Person("guest-1", "Yan"), Person("guest-2", "")]


def changes(seed, kind):
    """Each change of a careless game: the room before, whether time alone made it, and the room after."""
    rng = Random(seed)
    seats = tuple(Seat(key, person) for key, person in enumerate(CROWD[:6]))
    setup = Setup(timer=rng.choice([None, 60, 300]))
    room = Room("id", kind, "group", 0, "en", CROWD[0].id, setup, seats, 0.0, in_chat=kind == "group")
    server = Context(0.0, rng, deal)
    room = handle(room, Start(), replace(server, by=CROWD[0]))
    for turn in range(1000):
        if not room.open:
            return
        before, waiting, luck = room, Snapshot(room).table.waiting, rng.random()
        ctx, action = replace(server, by=rng.choice(CROWD), member=True), rng.choice(list(ACTIONS))
        if luck < 0.15 or turn > 100:
            server = ctx = replace(
                server,
                now=max(
                    server.now, min(first_deadline(room).at, server.now + (DAY if turn <= 100 else 99 * DAY))
                ),
            )
            command = Thinking().command_due(room, ctx.now, rng)
        elif luck < 0.3:
            showed = ChatShowed(waiting.id, len(room.log))
            ctx, command = (
                server,
                rng.choice([*[showed] * 9, ChatFailing(), ServerBack(), LeftGroup(ctx.by.id)]),
            )
        elif luck < 0.4 and kind == "table":
            ctx, command = replace(ctx, by=rng.choice(CROWD[5:])), AskForSeat(rng.randrange(6))
            if room.seat_requests and rng.random() < 0.5:
                host = next((person for person in CROWD if person.id == room.host), ctx.by)
                ctx, command = replace(ctx, by=host), ApproveSeat(rng.choice(room.seat_requests).number)
        elif luck < 0.7:
            command = Answer(waiting.id, tuple(rng.sample(waiting.options, waiting.pick)))
        else:
            value = waiting.id if action in ("force", "take_back") else str(rng.randrange(6))
            command = command_for(action, value)
        with suppress(Refusal):
            room = handle(room, command, ctx)
        yield before, isinstance(command, Elapse | TakeTurn), room
    raise AssertionError("the room never closed")


def seats_of(room):
    return [seat._replace(guest=False) for seat in Snapshot(room).table.seats]


games = given(st.integers(0, 2**32), st.sampled_from(["group", "table"]))


@games
def test_nothing_is_played_for_someone_who_could_not_know_and_no_game_plays_itself(seed, kind):
    for before, by_time, after in changes(seed, kind):
        assert after.log[: len(before.log)] == before.log
        if not by_time or after.game == before.game or after.phase.status == "cancelled":
            continue
        playing, skipped = (
            before.phase,
            [e for e in after.log[len(before.log) :] if isinstance(e, log.Skipped)],
        )
        if not skipped:
            assert any(seat.here for seat in before.seats)
            assert {seat for seat in playing.pending if before.seats[seat].here} <= set(
                after.phase.pending if after.open and after.phase.step == playing.step else ()
            )
        elif skipped[0].why == "timed_out":
            assert (playing.clock.warning, playing.clock.unseen, playing.paused) == ("checked", None, None)
        else:
            assert playing.clock.reminded


@games
def test_presence_never_changes_for_the_table_within_a_secret_step(seed, kind):
    for before, _, after in changes(seed, kind):
        same_step = after.open and before.phase.secret and after.phase.step == before.phase.step
        if same_step and "nobody_here" not in (before.phase.paused, after.phase.paused):
            # A player may change phones, and be a guest on the new one.
            assert seats_of(after) == seats_of(before)


@given(st.integers(0, 2**32))
def test_nobody_sees_two_roles_and_a_guest_gets_a_seat_only_from_the_host(seed):
    for before, _, after in changes(seed, "table"):
        had = [player for seat in after.seats for player in {person.id for person in seat.owners}]
        assert len(had) == len(set(had))
        moved = {e.people[1].id for e in after.log[len(before.log) :] if isinstance(e, log.SeatMoved)}
        for old, new in zip(before.seats, after.seats, strict=True):
            assert new.owner == old.owner or not is_guest(new.owner.id) or new.owner.id in moved


@given(st.integers(0, 2**32))
def test_whatever_a_screen_offers_its_viewer_is_allowed(seed):
    w, rng = words("en"), Random(seed)
    for _, _, room in changes(seed, rng.choice(["group", "table"])):
        person, snapshot = rng.choice(CROWD), Snapshot(room)
        table, may = snapshot.table, offers.rights_of(snapshot.table, snapshot.viewer(person.id))
        offered = [*offers.step_offers(w, table, may), *offers.menu_offers(w, table, may)]
        for offer in (*offered, *(offer for alert in offers.alerts(w, table, may) for offer in alert.offers)):
            with suppress(TooMany):
                handle(room, command_for(offer.action, offer.value), Context(0.0, rng, deal, person))
