"""Seats that are here, away or vacant."""

from dataclasses import replace

import pytest

from tests.support.club import CHAT, FIVE, PEOPLE
from tgbot.game import Forbidden, Stale
from tgbot.rooms import TooMany, log
from tgbot.rooms.commands import MAX_REQUESTS
from tgbot.rooms.rules.clock import DAY, MINUTE
from tgbot.rooms.rules.moves import Answer, Draft, Suggest
from tgbot.rooms.rules.presence import Arrive

VISITOR, OTHER_VISITOR = PEOPLE[8], PEOPLE[9]


def with_away(club, timed, seat):
    """The seat times out on a vote, and the timer is off from the next step."""
    timed.propose(0, 1).act(0, "set", "timer=off").vote(without=[seat])
    club.wait(MINUTE)
    return timed


def test_being_slow_marks_nobody_away(club, game):
    club.wait(6 * DAY)
    assert (game.absent, game.waiting.id) == ({}, "q1.p1.team")


def test_whoever_times_out_is_away_keeps_their_secrets_and_is_here_again_by_doing_anything(club, timed):
    game = with_away(club, timed, 2)
    assert (game.absent, game.view(2).secret.role) == ({2: "away"}, "servant")
    assert game.cards().do(2, Arrive()).absent == {}
    assert game.entries(log.PresenceChanged)[-1] == log.PresenceChanged("returned", (2,))


def test_the_computer_plays_an_away_seat_and_its_votes_and_teams_are_marked(club, timed):
    game = with_away(club, timed, 2).cards().propose().vote("reject", without=[2])
    club.wait(10)
    marked = [(game.table.board.events[e.event].type, e.by_computer) for _, e in game.table.played]
    assert [each for each in marked if each[1]] == [("voted", (2,)), ("voted", (2,)), ("proposed", (2,))]


def test_a_late_answer_is_told_why_and_takes_the_seat_back(club, timed):
    game = with_away(club, timed, 2).cards()
    with pytest.raises(Stale, match="the computer was playing for you"):
        game.do(2, Answer("q1.p1.vote", ("reject",)))
    assert game.absent == {}


def test_an_away_seat_is_free_after_five_minutes_and_a_vacant_one_at_once(club, timed):
    game = with_away(club, timed, 2).cards()
    club.wait(5 * MINUTE - 1)
    with pytest.raises(Stale, match="isn't free"):
        game.act(VISITOR, "take_seat", 2)
    club.wait(1)
    game.act(VISITOR, "take_seat", 2).act(4, "leave").act(OTHER_VISITOR, "take_seat", 4)
    assert game.table.names == ("Ada", "Ben", "Ivo", "Dev", "Jun")


def test_nobody_who_is_here_can_be_unseated(game):
    with pytest.raises(Stale):
        game.act(VISITOR, "take_seat", 0)


def test_a_vacant_seats_secrets_go_to_nobody_until_it_is_taken(game):
    left = game.act(0, "leave").view(0)
    assert (left.seat, left.prompt, left.secret) == (None, None, None)
    with pytest.raises(Forbidden):
        game.move(0, 0, 1)
    assert game.act(VISITOR, "take_seat", 0).view(VISITOR).secret.role == "merlin"
    assert game.view(0).secret is None


def test_a_seat_that_was_given_up_comes_back_only_on_purpose(club, game):
    assert game.act(0, "leave").do(0, Arrive()).absent == {0: "vacant"}
    game.act(0, "come_back", member=False)
    club.wait(MINUTE)
    assert (game.absent, game.waiting.kind, game.table.all_owners[0]) == ({}, "team", "Ada")


@pytest.mark.parametrize("resigned_first", [False, True])
def test_someone_who_is_out_of_the_group_cannot_come_back_from_the_app(club, game, resigned_first):
    if resigned_first:
        game.act(2, "leave")
    club.service.groups.left(CHAT, PEOPLE[2].id)
    for action in ("come_back", "take_seat"):
        with pytest.raises(Forbidden):
            game.act(2, action, 2, member=False)
    assert game.act(2, "come_back").absent == {}


def test_whoever_has_seen_one_seat_never_gets_another(game):
    game.act(0, "leave").act(1, "leave").act(VISITOR, "take_seat", 0).act(VISITOR, "leave")
    game.act(OTHER_VISITOR, "take_seat", 0)
    for person in (PEOPLE[0], PEOPLE[2], VISITOR, OTHER_VISITOR):
        with pytest.raises(Forbidden, match="another seat's role"):
            game.act(person, "take_seat", 1)


def test_a_seat_that_goes_to_and_fro_logs_each_change_and_names_each_owner_once(game):
    for leaver, taker in ((2, VISITOR), (VISITOR, 2), (2, VISITOR)):
        game.act(leaver, "leave").act(taker, "take_seat", 2)
    assert [entry.people[0].name for entry in game.entries(log.SeatTaken)] == ["Ivo", "Cleo", "Ivo"]
    assert game.table.all_owners[2] == "Cleo / Ivo"


def test_nobody_can_grow_the_log_without_end(game):
    for _ in range(MAX_REQUESTS):
        game.act(2, "leave").act(2, "come_back")
    with pytest.raises(TooMany):
        game.act(2, "leave")
    assert game.propose().act(2, "leave").absent == {2: "vacant"}


def test_names_follow_their_owners_until_the_deal_and_are_then_fixed(club):
    room = club.lobby().do(replace(PEOPLE[1], name="Benedict"), Arrive()).act(0, "set", "seating=arranged")
    room.act(0, "start").do(replace(PEOPLE[0], name="Benedict"), Arrive())
    assert room.table.names[:2] == ("Ada", "Benedict")


@pytest.mark.parametrize("step", ["card", "shot"])
def test_what_the_table_sees_of_presence_is_frozen_during_a_secret_step(club, timed, step):
    if step == "shot":
        timed.quest(0, 1).quest(0, 1, 2)
    game = with_away(club, timed, 2)
    if step == "shot":
        game.cards()
    before = game.table
    game.do(2, Arrive()).act(4, "leave")
    assert (game.table, game.waiting.kind, game.view(4).secret) == (before, step, None)
    with pytest.raises(Stale, match="secret step"):
        game.act(VISITOR, "take_seat", 4)
    assert (game.cards() if step == "card" else game.move(3, 1)).absent == {4: "vacant"}


def test_when_the_last_person_goes_in_a_secret_step_their_seat_can_be_taken(club):
    game = club.lobby(1).act(0, "fill").act(0, "set", "seating=arranged")
    club.deal.next(FIVE, 0)
    game.act(0, "start").propose(0, 1).move(0, "approve")
    while game.waiting.kind != "card":
        club.wait(1)
        if game.view(0).prompt and game.waiting.kind != "card":
            game.move(0, *game.waiting.options[: game.waiting.pick])
    assert game.act(0, "leave").absent == {0: "vacant"}
    assert game.act(VISITOR, "take_seat", 0).table.paused is None


def test_a_late_card_looks_the_same_whoever_holds_it(club):
    games = [club.game(roles=FIVE, timer=300).propose(0, 3).vote().cards(without=[late]) for late in (0, 3)]
    for _ in range(4):
        club.wait(MINUTE)
        assert games[0].table._replace(id="") == games[1].table._replace(id="", seats=games[0].table.seats)
    club.wait(MINUTE)
    for game in games:
        assert [entry.seats for entry in game.entries(log.Reminded | log.Skipped)] == [(0, 3), (0, 3), ()]
        assert (game.absent, [e.by_computer for _, e in game.table.played]) == ({}, [()] * 3)


def test_a_host_who_gives_up_their_seat_hands_on(game):
    assert game.act(0, "leave").table.host == 1


def test_a_vote_can_be_taken_back_until_the_last_is_in_and_a_card_cannot(game):
    step = game.propose(0, 3).move(0, "reject").waiting.id
    assert 0 in game.act(0, "take_back", step).act(0, "take_back", step).waiting.awaited
    assert game.vote().table.board.events[-1].approvals == (0, 1, 2, 3, 4)
    with pytest.raises(Stale):
        game.act(0, "take_back", step)
    with pytest.raises(Forbidden):
        game.move(3, "fail").act(3, "take_back", game.waiting.id)


def test_someone_who_returns_can_replace_the_computers_vote_with_their_own(club, timed):
    game = with_away(club, timed, 2).cards().propose()
    club.wait(5)
    game.act(2, "leave").act(2, "come_back").move(2, "reject").vote("reject")
    assert (game.table.board.events[-1].approvals, game.table.played[-1][1].by_computer) == ((), ())


def test_a_half_picked_team_changes_nothing_public(club, game):
    before = game.table
    assert game.do(0, Draft(game.waiting.id, 3)).table == before
    assert club.rooms.get(game.id).draft(PEOPLE[0].id) == (3,)


@pytest.mark.parametrize(("suggester", "heeded"), [(4, True), (1, False)])
def test_a_computer_assassin_leaves_time_to_talk_and_heeds_only_an_ally(club, suggester, heeded):
    targets, shots = [0, 1, 2] * 2, []
    for target in targets:
        game = club.game(roles=FIVE).quest().quest().quest().act(3, "leave")
        version = game.table.version
        game.do(suggester, Suggest(game.waiting.id, (target,)))
        club.wait(59)
        assert (game.table.status, game.table.version) == ("playing", version)
        club.wait(1)
        shots.append(game.table.board.events[-2].target)
    assert (shots == targets) == heeded


def test_a_lancelot_who_has_turned_good_cannot_steer_a_computer_assassin(club):
    roles, shots = ("merlin", "good_lancelot", "servant", "assassin", "evil_lancelot"), []
    for target in (0, 1, 2) * 2:
        game = club.game(roles=roles, deck=("switch", "blank", "blank"), lancelots="switch")
        game.quest().quest().quest().act(3, "leave").do(4, Suggest(game.waiting.id, (target,)))
        club.wait(MINUTE)
        shots.append(game.table.board.events[-2].target)
    assert shots != [0, 1, 2] * 2
