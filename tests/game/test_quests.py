from dataclasses import replace

import pytest

from tests.support.table import Game, table
from tgbot.game import Forbidden, Illegal, Move, Outcome, Stale, apply, take_back


def test_the_leader_may_leave_themselves_out():
    assert table().answer(2, 1).team == (1, 2)


@pytest.mark.parametrize("team", [(0,), (0, 1, 2), (1, 1), (0, 5), (0, -1), (0, True), (0, 1.0), (0, "1")])
def test_a_team_has_the_exact_size_and_each_player_once(team):
    with pytest.raises(Illegal):
        table().answer(*team)


def test_only_the_leader_names_the_team():
    with pytest.raises(Forbidden):
        table().move(1, 0, 1)


def test_a_move_for_another_prompt_is_stale():
    with pytest.raises(Stale):
        apply(table().reject().state, Move(0, "q1.p1.team", (0, 1)))


def test_a_tie_rejects_the_team():
    game = table(players=6).propose(0, 1).vote(approving={0, 1, 2})
    assert (game.rejections, game.leader, game.quest) == (1, 1, 1)


def test_more_than_half_approve_the_team_and_every_vote_is_shown():
    game = table().propose().vote(approving={0, 2, 4})
    assert (game.last.approvals, game.waiting.kind) == ((0, 2, 4), "card")


def test_while_votes_are_out_the_table_sees_who_has_voted_but_not_how():
    game = table().propose()
    assert game.move(2, "approve").board == game.move(2, "reject").board
    assert game.move(2, "approve").waiting.awaited == (0, 1, 3, 4)


def test_while_cards_are_out_the_table_sees_how_many_but_not_whose():
    game = table().propose(0, 4).vote()
    assert game.move(0, "success").board == game.move(4, "fail").board
    assert game.move(4, "fail").waiting.answered == 1


def test_a_seat_cannot_answer_twice():
    voting = table().propose()
    for game, option in ((voting, "approve"), (voting.vote(), "success")):
        with pytest.raises(Stale):
            game.move(0, option).move(0, option)


def test_a_vote_can_be_taken_back_and_cast_again():
    game = table().propose().move(1, "approve")
    again = game.move(0, "approve").take_back(0)
    assert again == game
    for seat in (0, 2, 3, 4):
        again = again.move(seat, "reject")
    assert again.last.approvals == (1,)


def test_taking_back_a_vote_that_was_not_cast_changes_nothing():
    game = table().propose().move(1, "approve")
    assert game.take_back(0).state is game.state


def test_a_vote_is_final_once_the_last_one_is_in():
    with pytest.raises(Stale):
        take_back(table().propose().vote().state, 0, "q1.p1.vote")


@pytest.mark.parametrize("seat", range(5))
def test_no_card_or_shot_can_be_taken_back_and_every_seat_is_told_the_same(seat):
    for game in (table().propose(0, 1).vote().move(0, "success"), table().succeed(3)):
        with pytest.raises(Forbidden, match="Only a vote"):
            game.take_back(seat)


def test_one_fail_sinks_a_quest_and_the_next_seat_leads_with_a_fresh_count():
    game = table().reject(2).fail(4)
    assert (game.results[0], game.count, game.leader, game.rejections, game.quest) == (False, 1, 3, 0, 2)


@pytest.mark.parametrize(("players", "fails", "success"), [(6, 1, False), (7, 1, True), (7, 2, False)])
def test_quest_four_takes_two_fails_with_seven_or_more(players, fails, success):
    game = table(players).succeed().fail().succeed().fail(*range(players - fails, players))
    assert (game.results[3], game.count) == (success, fails)


def test_a_good_players_fail_counts_as_success():
    game = table().propose(0, 1).vote()
    assert set(game.seen_by(0).prompt.options) == {"success", "fail"}
    assert game.cards(failing={0, 1}).results[0] is True


def test_each_seat_gets_its_cards_in_an_order_of_its_own():
    state = table().propose(0, 1).vote().state
    games = [Game(replace(state, salt=salt)) for salt in range(40)]
    assert len({(game.seen_by(0).prompt.options, game.seen_by(1).prompt.options) for game in games}) == 4


def test_once_a_quest_is_resolved_the_state_does_not_know_who_failed_it():
    game = table().propose(3, 4).vote()
    assert game.cards(failing={3}).state == game.cards(failing={4}).state


def test_three_failed_quests_give_evil_the_game():
    assert table().fail().fail().fail().outcome == Outcome("evil", "three_fails")


def test_after_three_successes_roles_stay_hidden_and_nothing_public_names_the_assassin():
    game = table().succeed(3)
    assert game.reveal is None
    assert game.waiting.awaited == game.waiting.options == (0, 1, 2, 3, 4)


@pytest.mark.parametrize(
    ("target", "outcome"),
    [
        ("merlin", Outcome("evil", "merlin_shot")),
        ("percival", Outcome("good", "merlin_missed")),
        ("oberon", Outcome("good", "merlin_missed")),
    ],
)
def test_the_shot_decides_the_game_and_all_roles_are_shown(target, outcome):
    game = table(7).succeed(3)
    game = game.answer(game.seat(target))
    assert (game.outcome, game.reveal.roles, game.waiting) == (outcome, game.state.roles, None)


@pytest.mark.parametrize("target", ["assassin", "morgana"])
def test_the_assassin_may_not_name_someone_known_to_be_evil(target):
    game = table().succeed(3)
    with pytest.raises(Illegal):
        game.answer(game.seat(target))


@pytest.mark.parametrize("limit", [2, 5, 9])
def test_evil_wins_on_rejection_number_limit(limit):
    game = table(limit=limit).reject(limit - 1)
    assert game.outcome is None
    assert game.reject().outcome == Outcome("evil", "rejections")


@pytest.mark.parametrize("limit", [2, 4, 9])
def test_team_number_limit_is_forced_through_without_a_vote(limit):
    game = table(rule="forced", limit=limit).reject(limit - 1).propose()
    assert (game.last.forced, game.waiting.kind) == (True, "card")


def test_rejection_number_limit_fails_the_quest_with_no_cards_and_play_goes_on():
    game = table(rule="quest_fails", limit=3).reject(3)
    assert (game.results[0], game.count, game.quest, game.leader, game.rejections) == (False, None, 2, 3, 0)


def test_a_third_quest_lost_to_rejections_ends_the_game_as_three_fails():
    assert table(rule="quest_fails", limit=2).reject(6).outcome == Outcome("evil", "three_fails")
