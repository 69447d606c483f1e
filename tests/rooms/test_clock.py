"""The clock of a step: reminders, time-outs and pauses."""

from contextlib import closing

import pytest

from tests.support.clock import Clock
from tests.support.club import FIVE, PEOPLE
from tgbot.game import Forbidden, Stale
from tgbot.rooms import log
from tgbot.rooms.rules.clock import DAY, HOUR, MINUTE, ChatFailing, ChatShowed
from tgbot.rooms.uptime import GAP, Uptime
from tgbot.storage import open_store


def seconds_until(club, happened):
    began = club.clock.now
    while not happened():
        assert club.clock.now - began < 2 * DAY
        club.wait(max(club.scheduler.next_due() - club.clock.now, 0))
    return club.clock.now - began


def show(club, game):
    club.chat_is_up = True
    club.rooms.tell(game.id, ChatShowed(game.waiting.id, len(game.table.log)))


@pytest.mark.parametrize(("timer", "seconds"), [("off", 3 * MINUTE), (300, 3 * MINUTE), (3600, HOUR / 2)])
def test_one_reminder_comes_after_three_minutes_or_at_half_time(club, timer, seconds):
    game = club.game(timer=timer).propose().vote(without=[2])
    assert seconds_until(club, lambda: game.entries(log.Reminded)) == seconds
    club.wait(DAY if timer == "off" else 50)
    assert game.entries(log.Reminded) == [log.Reminded("vote", (2,))]


def test_the_shots_reminder_is_later_and_for_the_whole_table(club, game):
    game.quest().quest().quest()
    assert seconds_until(club, lambda: game.entries(log.Reminded)) == 7 * MINUTE
    assert game.entries(log.Reminded) == [log.Reminded("shot", (0, 1, 2, 3, 4))]


@pytest.mark.parametrize(("timer", "left"), [(60, 20), (300, 60), (3600, 600), (86400, 600)])
def test_everyone_is_warned_before_the_time_runs_out(club, timer, left):
    game = club.game(timer=timer).propose().vote(without=[2])
    club.wait(timer - left)
    assert game.entries(log.Reminded)[-1] == log.Reminded("vote", (2,), left)
    assert seconds_until(club, lambda: game.absent) == left


def test_the_clock_starts_when_the_chat_has_shown_the_step(club, timed):
    club.chat_is_up = False
    timed.propose().vote(without=[2])
    club.wait(DAY)
    club.rooms.tell(timed.id, ChatShowed("q1.p1.team", 99))
    assert (timed.table.times_out_at, timed.entries(log.Reminded)) == (None, [])
    show(club, timed)
    assert seconds_until(club, lambda: timed.absent) == MINUTE


@pytest.mark.parametrize("noticed", [True, False])
def test_it_stands_still_while_the_chat_is_failing_even_if_only_the_warning_shows_that(club, timed, noticed):
    timed.propose().vote(without=[2])
    club.wait(10)
    club.chat_is_up = False
    if noticed:
        club.rooms.tell(timed.id, ChatFailing())
    club.wait(DAY)
    show(club, timed)
    assert seconds_until(club, lambda: timed.absent) == (50 if noticed else 20)


def test_an_outage_that_begins_after_the_warning_times_nobody_out(club, timed):
    timed.propose().vote(without=[2])
    club.wait(45)
    club.chat_is_up = False
    club.wait(HOUR)
    club.rooms.tell(timed.id, ChatFailing())
    show(club, timed)
    assert (seconds_until(club, lambda: timed.absent), len(timed.entries(log.Reminded))) == (20, 2)


@pytest.mark.parametrize("actions", [["pause", "resume"], ["more_time"]])
def test_the_warning_is_repeated_after_a_pause_or_an_added_minute(club, timed, actions):
    timed.propose().vote(without=[2])
    club.wait(55)
    for action in actions:
        timed.act(0, action)
    seconds_until(club, lambda: len(timed.entries(log.Reminded)) == 2)
    assert seconds_until(club, lambda: timed.absent) == 20


def test_computers_play_on_while_the_chat_is_failing(club, game):
    club.chat_is_up = False
    game.act(1, "leave").propose().vote(without=[1])
    club.wait(3)
    assert game.waiting.kind == "card"


def test_it_stands_still_for_two_minutes_after_a_restart_even_into_the_next_step(club, timed):
    club.wait(100)
    club.restart()
    assert timed.table.times_out_at == club.clock.now + 2 * MINUTE + 20
    timed.propose().vote(without=[2])
    assert seconds_until(club, lambda: timed.absent) == 3 * MINUTE


def test_each_player_can_add_a_minute_once_in_a_step(club, timed):
    timed.propose().vote(without=[2]).act(0, "more_time").act(2, "more_time")
    with pytest.raises(Stale, match="already"):
        timed.act(0, "more_time")
    assert seconds_until(club, lambda: timed.absent) == 3 * MINUTE
    assert timed.act(0, "more_time").table.times_out_at == club.clock.now + 2 * MINUTE


def test_a_pause_stops_the_clock_and_the_computers_until_any_player_resumes(club, timed):
    timed.propose().vote(without=[2, 4])
    club.wait(10)
    timed.act(0, "pause").act(4, "leave")
    club.wait(DAY)
    assert (timed.table.paused, timed.waiting.awaited) == ("asked", (2, 4))
    with pytest.raises(Forbidden):
        timed.act(PEOPLE[9], "resume")
    timed.act(3, "resume")
    assert seconds_until(club, lambda: 2 in timed.absent) == 50


def test_a_time_out_that_would_leave_fewer_than_half_pauses_the_game_instead(club):
    games = {late: club.game(7, timer=60).propose().vote(without=range(late)) for late in (3, 4)}
    club.wait(MINUTE)
    assert (len(games[3].absent), games[3].table.paused) == (3, None)
    club.wait(DAY)
    assert (games[4].absent, games[4].table.paused, games[4].waiting.id) == ({}, "time_up", "q1.p1.vote")
    assert games[4].act(0, "resume").table.times_out_at == club.clock.now + MINUTE


def test_that_pause_ends_with_the_step(club, timed):
    timed.propose()
    club.wait(HOUR)
    assert timed.vote().table.paused is None


def test_a_table_that_everyone_has_walked_away_from_never_plays_itself(club):
    game = club.game(7, timer=60)
    club.wait(13 * DAY)
    assert (game.table.paused, [event.type for event in game.table.board.events]) == ("time_up", ["proposed"])


def test_having_nobody_here_pauses_the_game_until_someone_is(club):
    game = club.lobby(1).act(0, "fill").act(0, "start").act(0, "leave")
    club.wait(DAY)
    assert (game.table.paused, game.table.board.events) == ("nobody_here", ())
    assert game.act(0, "come_back").table.paused is None


def test_a_changed_timer_applies_from_the_next_step_and_is_announced_with_it(club, game):
    game.act(0, "set", "timer=60")
    club.wait(DAY)
    assert (game.waiting.kind, game.entries(log.TimerChanged)) == ("team", [])
    assert game.propose().table.times_out_at == club.clock.now + MINUTE
    assert game.entries(log.TimerChanged) == [log.TimerChanged(60)]


def test_an_abandoned_game_closes_after_two_weeks(club):
    game = club.game(roles=FIVE)
    club.wait(14 * DAY - 1)
    assert game.table.status == "playing"
    club.wait(1)
    assert game.table.closed == "abandoned"


@pytest.mark.parametrize("jump", [-HOUR, HOUR])
def test_setting_the_machines_clock_changes_nothing(tmp_path, jump):
    wall, steady = Clock(), Clock(0.0)
    with closing(open_store(tmp_path)) as store:
        uptime = Uptime(store, wall, steady)
        began = uptime()
        for second in range(60):
            assert (uptime.beat(), uptime() - began) == (False, second)
            wall.advance(1 + {7: jump, 27: -jump}.get(second, 0))
            steady.advance(1)


def test_time_stands_still_while_the_server_is_down(tmp_path):
    wall = Clock()
    with closing(open_store(tmp_path)) as store:
        uptime = Uptime(store, wall, wall)
        uptime.beat()
        began = uptime()
    wall.advance(30 * DAY)
    with closing(open_store(tmp_path)) as store:
        assert Uptime(store, wall, Clock(0.0))() == began + GAP


def test_a_game_that_is_dealt_just_after_a_restart_has_its_clock_held_too(club):
    room = club.lobby().act(0, "set", "timer=60")
    club.restart()
    club.wait(10)
    # A team takes twice the timer.
    assert room.act(0, "start").table.times_out_at == club.clock() + 110 + 120
