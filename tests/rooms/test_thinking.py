"""Computers think on workers. Here the test is the worker, so it decides what happens in the meantime."""

import logging
import threading
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.club import FIVE, PEOPLE, Club
from tgbot import ai
from tgbot.rooms import log
from tgbot.rooms.rules.clock import MINUTE
from tgbot.rooms.rules.deadlines import PACE
from tgbot.rooms.thinking import GIVE_UP_AFTER, THINKING_TIME
from tgbot.server.logs import Discreet

EARLY = PACE - THINKING_TIME


class Workers(Executor):
    def __init__(self):
        self.jobs = []

    def submit(self, job, /, *args):
        self.jobs.append((future := Future(), job, args))
        return future

    def finish(self, index=0):
        future, job, args = self.jobs.pop(index)
        future.set_result(job(*args))


@pytest.fixture
def workers():
    return Workers()


@pytest.fixture
def club(tmp_path, workers):
    with closing(Club(tmp_path, workers=workers)) as club:
        yield club


def only_the_computer_is_awaited(club):
    return club.game(roles=FIVE).act(4, "leave").propose().vote(without=[4])


@pytest.fixture
def game(club, workers):
    """The computer has begun to think about the last vote, which is seat 4's."""
    game = only_the_computer_is_awaited(club)
    club.wait(EARLY)
    assert len(workers.jobs) == 1
    return game


@pytest.mark.parametrize("takes", [0, 0.25, 0.4375])
def test_a_move_appears_at_the_same_moment_however_long_it_took(club, game, workers, takes):
    club.wait(takes)
    workers.finish()
    club.wait(THINKING_TIME - takes - 0.03125)
    assert game.waiting.kind == "vote"
    club.wait(0.03125)
    assert game.waiting.kind == "card"


def test_a_person_who_comes_back_meanwhile_keeps_their_vote(club, game, workers):
    game.act(4, "take_seat", 4)
    workers.finish()
    club.wait(MINUTE)
    assert (game.waiting.kind, game.waiting.awaited) == ("vote", (4,))


def test_an_answer_is_never_used_for_a_later_prompt(club, game, workers):
    game.act(4, "take_seat", 4).move(4, "approve").cards().propose().act(4, "leave")
    workers.finish()
    club.wait(PACE)
    assert (game.waiting.answered, len(workers.jobs)) == (0, 1)


def test_a_pause_holds_the_answer_and_the_game_goes_on_after_it(club, game, workers):
    game.act(0, "pause")
    workers.finish()
    club.wait(MINUTE)
    assert game.waiting.kind == "vote"
    game.act(0, "resume")
    club.wait(0)
    workers.finish()
    club.wait(THINKING_TIME)
    assert game.waiting.kind == "card"


def test_a_restart_thinks_again(club, game, workers):
    club.restart()
    club.wait(0)
    workers.finish(1)
    club.wait(THINKING_TIME)
    assert game.waiting.kind == "card"


def test_an_instance_that_has_lost_the_lead_plays_nothing(club, game, workers):
    workers.finish()
    club.scheduler.stand_by()
    club.wait(MINUTE)
    assert game.waiting.kind == "vote"


def test_a_player_that_hangs_holds_up_no_other_room_and_is_given_up(club, game, workers):
    other = only_the_computer_is_awaited(club)
    club.wait(EARLY)
    workers.finish(1)
    club.wait(THINKING_TIME)
    assert (game.waiting.kind, other.waiting.kind) == ("vote", "card")
    club.wait(GIVE_UP_AFTER)
    assert game.waiting.kind == "card"


def out_of_time(club):
    game = club.game(roles=FIVE, timer=60).propose().vote(without=[3, 4])
    club.wait(60)
    return game


def test_a_vote_that_comes_during_the_time_out_counts(club, workers):
    game = out_of_time(club).move(3, "reject")
    workers.finish()
    club.wait(THINKING_TIME)
    assert (game.entries(log.Skipped), game.absent) == ([log.Skipped("timed_out", (4,))], {4: "away"})
    assert 3 not in game.table.board.events[-1].approvals


def test_a_minute_added_during_the_time_out_calls_it_off(club, workers):
    game = out_of_time(club).act(3, "more_time")
    workers.finish()
    club.wait(30)
    assert (game.waiting.awaited, game.absent) == ((3, 4), {})


def test_a_carried_poll_survives_a_restart_and_covers_a_vote_taken_back(club, workers):
    game = club.game(roles=FIVE).propose().vote(without=[4])
    club.wait(3 * MINUTE)
    game.act(PEOPLE[9], "force", game.waiting.id, admin=True)
    club.restart()
    club.wait(0)
    game.act(0, "take_back", game.waiting.id)
    for _ in range(2):
        assert game.waiting.kind == "vote"
        workers.finish()
        club.wait(THINKING_TIME)
    assert (game.waiting.kind, game.entries(log.PollLapsed), game.table.polls) == ("card", [], {})


def crash(view, *_, **__):
    raise ValueError(view.secret)


@pytest.mark.parametrize("decide", [crash, lambda *_, **__: ("maybe",)])
def test_a_game_is_finished_with_a_broken_player_and_the_log_has_no_secret(
    tmp_path, monkeypatch, caplog, decide
):
    monkeypatch.setattr(ai, "decide", decide)
    with closing(Club(tmp_path)) as club:
        game = club.game(roles=FIVE)
        for seat in range(1, 5):
            game.act(seat, "leave")
        while game.table.status == "playing":
            if prompt := game.view(0).prompt:
                game.move(0, *prompt.options[: prompt.pick])
            club.wait(30)
        assert game.table.status == "finished"
    logged = "".join(Discreet([]).format(each) for each in caplog.records if each.levelno == logging.ERROR)
    assert "a computer player failed" in logged
    assert [secret for secret in (*FIVE, game.id[:6]) if secret in logged] == []


def test_people_can_act_while_a_real_thread_thinks(tmp_path, monkeypatch):
    begun, go_on = threading.Event(), threading.Event()

    def decide(*_, **__):
        begun.set()
        assert go_on.wait(30)
        return ("reject",)

    monkeypatch.setattr(ai, "decide", decide)
    with ThreadPoolExecutor(1) as workers, closing(Club(tmp_path, workers=workers)) as club:
        game = only_the_computer_is_awaited(club)
        club.wait(PACE)
        assert begun.wait(30)
        game.act(0, "take_back", game.waiting.id).move(0, "reject")
        go_on.set()
        workers.shutdown()
        club.wait(THINKING_TIME)
        assert game.table.board.events[-1].approvals == (1, 2, 3)
