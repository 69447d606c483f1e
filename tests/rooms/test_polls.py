"""Polls: to move on, to change the host, and to cancel."""

import pytest

from tests.support.club import FIVE, PEOPLE
from tgbot.game import Forbidden, Stale
from tgbot.rooms import log
from tgbot.rooms.rules.clock import DAY, MINUTE, ChatShowed
from tgbot.rooms.rules.presence import Arrive

VISITOR, OTHER_VISITOR = PEOPLE[8], PEOPLE[9]


def lapsed(game):
    return [entry.poll for entry in game.entries(log.PollLapsed)]


def test_after_the_reminder_half_can_move_on_and_the_late_are_then_away(club):
    game = club.game(6).propose().vote(without=[2])
    step = game.waiting.id
    club.wait(3 * MINUTE - 1)
    with pytest.raises(Stale, match="too early"):
        game.act(0, "force", step)
    club.wait(1)
    game.act(0, "force", step).act(0, "force", step).act(1, "force", step)
    assert (game.waiting.id, game.table.polls["move_on"]) == (step, (2, 3))
    game.act(3, "force", step)
    club.wait(0)
    assert (game.waiting.kind, game.absent) == ("card", {2: "away"})


def test_moving_on_past_a_card_marks_nobody(club, game):
    step = game.propose(0, 3).vote().cards(without=[3]).waiting.id
    club.wait(3 * MINUTE)
    for who in range(3):
        game.act(who, "force", step)
    club.wait(0)
    assert (game.entries(log.Skipped), game.absent) == ([log.Skipped("forced", ())], {})


def test_nobody_can_move_on_while_there_is_time_on_the_clock(club):
    game = club.game(timer=3600).propose().move(0, "approve")
    club.wait(59 * MINUTE)
    with pytest.raises(Stale, match="too early"):
        game.act(0, "force", game.waiting.id)
    club.wait(MINUTE)
    assert game.act(0, "force", game.waiting.id).table.polls["move_on"] == (1, 3)


def test_a_lone_vote_to_move_on_carries_after_a_day_but_lapses_with_the_step(club, game):
    club.wait(3 * MINUTE)
    assert lapsed(game.act(1, "force", game.waiting.id).propose()) == ["move_on"]
    game.vote(without=[4])
    club.wait(3 * MINUTE)
    game.act(1, "force", game.waiting.id)
    club.wait(DAY - 1)
    assert game.absent == {}
    club.wait(1)
    assert game.absent == {4: "away"}


def test_more_than_half_change_the_host_whatever_the_host_does(club):
    room = club.lobby().act(1, "ask_to_host").act(0, "stay_host").act(2, "change_host")
    assert (room.table.host, room.table.polls["host"]) == (0, (2, 3))
    assert (room.act(3, "change_host").table.host, room.table.polls) == (1, {})


@pytest.mark.parametrize("answers", [False, True])
def test_without_them_it_carries_after_ninety_seconds_only_if_the_host_did_nothing(club, game, answers):
    game.propose(0, 1).vote().act(4, "ask_to_host")
    club.wait(89)
    if answers:
        game.move(0, "success")
    # The poll doesn't end early, because that would show that the host's card is in.
    assert (game.table.host, game.table.wants_to_host) == (0, 4)
    club.wait(1)
    assert (game.table.host, lapsed(game)) == ((0, ["host"]) if answers else (4, []))


def test_each_change_of_host_is_logged(club):
    room = club.lobby()
    for who in (1, 0, 1):
        room.act(who, "ask_to_host")
        club.wait(90)
    changes = [e.people[0].name for e in room.entries(log.HostNews) if e.what == "host_changed"]
    assert changes == ["Ben", "Ada", "Ben"]


@pytest.mark.parametrize("action", ["keep_host", "leave"])
def test_a_request_to_host_lapses_when_its_maker_withdraws_or_goes(club, action):
    room = club.lobby().act(1, "ask_to_host").act(2, "change_host").act(1, action)
    club.wait(2 * MINUTE)
    assert (room.table.host, lapsed(room)) == (0, ["host"])


def test_asking_and_withdrawing_by_turns_calls_on_the_host_once(club):
    room = club.lobby()
    for _ in range(9):
        room.act(1, "ask_to_host").act(1, "keep_host")
    assert len(room.entries(log.HostNews)) == 1


def test_no_poll_runs_out_before_the_chat_has_shown_it(club):
    room, club.chat_is_up = club.lobby(), False
    room.act(1, "ask_to_host")
    club.wait(30 * MINUTE)
    club.rooms.tell(room.id, ChatShowed("", 1))
    club.wait(89)
    assert room.table.host == 0
    club.wait(1)
    assert room.table.host == 1


def test_a_vote_to_move_on_does_not_carry_during_a_break_or_just_after_it(club, game):
    club.wait(3 * MINUTE)
    game.act(1, "force", game.waiting.id).act(2, "pause")
    club.wait(2 * DAY)
    game.act(2, "resume")
    club.wait(DAY - 1)
    assert game.absent == {}


def test_someone_who_has_come_back_in_a_secret_step_can_open_a_poll_but_not_carry_it_alone(club):
    game = club.game(roles=FIVE, timer=60).propose(0, 1).vote(without=[3, 4])
    club.wait(MINUTE)
    assert game.do(3, Arrive()).act(3, "cancel").table.polls["cancel"] == (1, 3)


def test_the_host_cannot_ask_to_be_host(club):
    with pytest.raises(Stale, match="already"):
        club.lobby().act(0, "ask_to_host")


def test_the_number_needed_is_fixed_at_the_opening_and_a_vote_stays_when_its_voter_goes(game):
    game.act(0, "cancel").act(1, "cancel").act(1, "leave").act(4, "leave").act(4, "come_back").act(3, "leave")
    assert game.table.polls["cancel"] == (2, 3)
    assert game.act(2, "cancel").table.closed == "majority"


def test_only_the_people_who_are_here_count(game):
    assert game.act(3, "leave").act(4, "leave").act(0, "cancel").table.polls["cancel"] == (1, 2)


def test_a_seat_has_one_vote_however_many_hold_it(game):
    game.act(0, "cancel").act(0, "leave").act(VISITOR, "take_seat", 0).act(VISITOR, "cancel")
    assert game.table.polls["cancel"].votes == 1


def test_each_voter_sees_their_own_vote_and_can_take_it_back(game):
    game.act(0, "cancel").act(1, "cancel").act(0, "carry_on")
    assert [game.view(who).viewer.votes for who in range(3)] == [(), ("cancel",), ()]
    assert (game.act(1, "carry_on").table.polls, lapsed(game)) == ({}, ["cancel"])


def test_votes_to_cancel_lapse_when_a_quest_ends(game):
    assert lapsed(game.act(0, "cancel").act(1, "cancel").propose().vote("reject")) == []
    assert (lapsed(game.quest()), game.act(2, "cancel").table.polls["cancel"].votes) == (["cancel"], 1)


def test_an_away_players_vote_is_not_signed_by_their_return(club, timed):
    timed.propose().vote("reject", without=[3])
    club.wait(MINUTE)
    before = timed.act(0, "cancel").table
    after = timed.act(3, "cancel").table
    assert (after.polls["cancel"].votes, after.seats, after.log) == (2, before.seats, before.log)


def test_an_away_player_is_brought_back_before_opening_a_poll(club, timed):
    timed.propose().vote("reject", without=[3])
    club.wait(MINUTE)
    with pytest.raises(Stale, match="away"):
        timed.act(3, "cancel")
    assert timed.do(3, Arrive()).act(3, "cancel").table.polls["cancel"] == (1, 3)


def test_an_admin_decides_a_poll_alone(club, game):
    assert game.act(2, "ask_to_host", admin=True).table.host == 2
    club.wait(3 * MINUTE)
    game.act(VISITOR, "force", game.waiting.id, admin=True)
    club.wait(0)
    assert game.waiting.kind == "vote"
    assert game.act(VISITOR, "cancel", admin=True).table.closed == "admin"


def test_an_admin_who_has_had_a_seat_cannot_cancel_alone(game):
    assert game.act(0, "cancel", admin=True).table.status == "playing"
    game.act(1, "leave").act(VISITOR, "take_seat", 1)
    for person, admin in ((PEOPLE[1], True), (OTHER_VISITOR, False)):
        with pytest.raises(Forbidden):
            game.act(person, "cancel", admin=admin)


def test_a_cancelled_game_keeps_no_card(club, game):
    game.propose(0, 3).vote().move(3, "fail").act(VISITOR, "cancel", admin=True)
    assert '"fail"' not in (club.folder / "rooms" / f"{game.id}.json").read_text()
