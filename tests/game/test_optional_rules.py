from random import Random

import pytest

from tests.support.table import table
from tgbot.game import Illegal, Rules, deal

SWITCH_FIRST = ("switch", "blank", "blank")


def learned(game, who):
    return [(fact.about, fact.value) for fact in game.seen_by(who).secret.learned]


class TestTheLady:
    def test_she_starts_with_the_seat_before_the_first_leader(self):
        assert table(7, leader=0, lady=True).badges == {"lady": 6}

    def test_she_is_used_after_the_second_third_and_fourth_quest(self):
        game = table(7, lady=True).succeed()
        assert game.waiting.kind == "team"
        game = game.fail().answer(0).succeed().answer(1).fail()
        assert (game.waiting.kind, game.waiting.awaited) == ("lady", (1,))

    def test_she_is_not_used_once_a_side_has_three(self):
        assert table(7, lady=True).succeed(2).answer(0).succeed().waiting.kind == "shot"

    def test_her_holder_picks_someone_who_has_never_held_her(self):
        game = table(7, lady=True).succeed(2).answer(2).fail()
        assert game.seen_by(2).prompt.options == (0, 1, 3, 4, 5)

    @pytest.mark.parametrize(("role", "side"), [("oberon", "evil"), ("mordred", "evil"), ("merlin", "good")])
    def test_the_answer_is_the_true_side_and_only_the_holder_keeps_it(self, role, side):
        game = table(10, leader=3, lady=True).succeed(2)
        game = game.answer(game.seat(role)).fail()
        assert [learned(game, seat) for seat in range(10) if seat != 2] == [[]] * 9
        assert learned(game, 2) == [(game.seat(role), side)]

    def test_who_examined_whom_is_public_and_she_passes_on(self):
        game = table(7, lady=True).succeed(2).answer(3)
        assert (game.last.seat, game.last.value, game.badges) == (6, 3, {"lady": 3})

    def test_a_quest_lost_to_rejections_counts_as_played(self):
        assert table(7, lady=True, rule="quest_fails", limit=2).reject(4).waiting.kind == "lady"


class TestTargeting:
    def test_the_leader_picks_an_unplayed_quest_and_that_sets_the_size(self):
        game = table(8, targeting=True).answer(4)
        assert game.waiting.pick == 5
        assert game.succeed().waiting.options == (1, 2, 3)

    def test_quest_five_opens_after_two_successes(self):
        game = table(targeting=True).answer(1).succeed()
        with pytest.raises(Illegal):
            game.answer(5)
        assert game.answer(3).succeed().waiting.options == (2, 4, 5)

    def test_quest_five_is_open_when_it_is_the_only_one_left(self):
        game = table(targeting=True).answer(1).fail().answer(2).fail().answer(3).succeed().answer(4).succeed()
        assert game.waiting.options == (5,)

    def test_quest_four_takes_two_fails_even_when_played_first(self):
        assert table(7, targeting=True).answer(4).fail(6).results == [None, None, None, True, None]

    def test_rejections_count_whichever_quests_were_named(self):
        game = table(targeting=True, limit=2).answer(1).reject().answer(2).reject()
        assert game.outcome.ending == "rejections"

    def test_the_quest_lost_to_rejections_is_the_one_last_named(self):
        game = table(targeting=True, rule="quest_fails", limit=2).answer(1).reject().answer(3).reject()
        assert game.results == [None, None, False, None, None]


class TestExcalibur:
    @pytest.fixture
    def armed(self):
        """Seat 0 leads Percival (1), Morgana (6) and itself, and Percival has the sword."""
        return table(8, excalibur=True).propose(0, 1, 6).answer(1)

    def test_the_leader_publicly_hands_it_to_another_member_before_the_vote(self, armed):
        assert table(8, excalibur=True).propose(0, 1, 6).waiting.options == (1, 6)
        assert (armed.badges, armed.waiting.kind) == ({"sword": 1}, "vote")

    def test_a_forced_team_has_it_too(self):
        game = table(excalibur=True, rule="forced", limit=2).propose(0, 1).answer(1).vote(approving=())
        assert game.propose(0, 1).answer(0).waiting.kind == "card"

    def test_after_the_cards_the_holder_may_flip_one_other_member_or_nobody(self, armed):
        game = armed.vote().cards(failing={6})
        assert game.seen_by(1).prompt.options == (0, 6, "none")
        assert game.answer("none").count == 1

    def test_nothing_of_the_cards_shows_before_the_flip(self, armed):
        assert armed.vote().cards(failing={6}).seen_by(1) == armed.vote().cards().seen_by(1)

    def test_a_flip_turns_fail_into_success_and_whose_card_is_public(self, armed):
        game = armed.vote().cards(failing={6}).answer(6)
        assert (game.count, game.events[-2].value) == (0, 6)

    def test_the_holder_alone_learns_the_card_as_it_counted(self, armed):
        game = armed.vote().cards(failing={0}).answer(0)
        assert (game.count, learned(game, 1), learned(game, 0)) == (1, [(0, "success")], [])

    def test_what_the_holder_learned_is_erased_when_the_game_ends(self):
        game = table(excalibur=True)
        for _ in range(3):
            game = game.propose(3, 4)
            holder = game.waiting.options[0]
            game = game.answer(holder).vote().cards()
            game = game.answer(game.waiting.options[0])
        assert game.outcome is not None
        assert game.state.learned == game.state.failing == game.state.answers == ()


class TestTheLancelots:
    @pytest.mark.parametrize(
        ("players", "gone"),
        [
            (5, ["percival", "morgana"]),
            (6, ["servant", "morgana"]),
            (7, ["servant", "oberon"]),
            (8, ["servant", "minion"]),
            (9, ["servant", "morgana"]),
            (10, ["servant", "oberon"]),
        ],
    )
    def test_in_the_standard_mix_they_take_the_first_of_minion_oberon_and_morgana(self, players, gone):
        after = table(players, lancelots="known").roles_in_play
        assert sorted([*after, *gone]) == sorted(
            [*table(players).roles_in_play, "good_lancelot", "evil_lancelot"]
        )

    def test_among_picked_roles_they_take_a_servants_and_a_minions_place(self):
        roles = table(roles=[], lancelots="known").roles_in_play
        assert roles == ("merlin", "good_lancelot", "servant", "assassin", "evil_lancelot")

    def test_merlin_and_evil_but_oberon_see_the_evil_one_who_sees_none_of_them(self):
        game = table(10, roles=["mordred", "oberon"], lancelots="switch", deck=SWITCH_FIRST)
        assert [role for role in game.roles_in_play if "evil_lancelot" in game.knows(role)] == [
            "merlin",
            "assassin",
            "mordred",
        ]
        assert game.knows("evil_lancelot") == game.knows("good_lancelot") == set()

    def test_switch_turns_a_card_before_the_third_fourth_and_fifth_quest(self):
        game, turned = table(7, lancelots="switch", deck=("blank", "switch", "blank")), []
        for step in (
            lambda g: g.succeed(),
            lambda g: g.fail(4),
            lambda g: g.succeed(),
            lambda g: g.fail(4, 5),
        ):
            game = step(game)
            turned.append(game.face_up)
        assert turned == [(), ("blank",), ("blank", "switch"), ("blank", "switch", "blank")]

    def test_the_decks_hold_two_switches_among_five_and_among_seven(self):
        rng = Random(0)
        for variant, size, share in (("switch", 3, 2 / 5), ("announced", 5, 2 / 7)):
            decks = [deal(Rules(lancelots=variant), 7, rng).deck("lancelots") for _ in range(600)]
            assert {(len(deck), deck.count("switch")) for deck in decks} == {(size, 0), (size, 1), (size, 2)}
            assert sum(deck.count("switch") for deck in decks) / (600 * size) == pytest.approx(
                share, abs=0.03
            )

    def test_each_plays_cards_and_wins_as_the_side_he_is_on_now(self):
        game = table(7, lancelots="switch", deck=SWITCH_FIRST).succeed(2)
        good, evil = game.seat("good_lancelot"), game.seat("evil_lancelot")
        assert (game.fail(good).count, game.fail(evil).count) == (1, 0)
        sides = game.succeed().answer(0).reveal.sides
        assert (sides[good], sides[evil], game.seen_by(good).secret.side) == ("evil", "good", "evil")
        assert "evil_lancelot" in game.knows("merlin")

    def test_he_answers_the_lady_as_he_is_now_and_she_comes_before_the_loyalty_card(self):
        game = table(7, leader=1, lady=True, lancelots="switch", deck=SWITCH_FIRST).succeed(2)
        good, evil = game.seat("good_lancelot"), game.seat("evil_lancelot")
        game = game.answer(evil).fail(4).answer(good)
        assert (learned(game, 0), learned(game, evil)) == ([(evil, "evil")], [(good, "evil")])

    def test_announced_cards_lie_face_up_and_the_evil_ones_card_counts_as_fail(self):
        deck = ("blank", "switch", "blank", "blank", "switch")
        game = table(7, lancelots="announced", deck=deck)
        good, evil = game.seat("good_lancelot"), game.seat("evil_lancelot")
        assert game.face_up == deck
        game = game.propose(evil).vote().cards()
        assert game.count == 1
        assert (game.propose(0, 1, evil).vote().cards().count, game.propose(good).vote().cards().count) == (
            0,
            1,
        )

    def test_known_lancelots_know_each_other_and_never_switch(self):
        game = table(7, lancelots="known").succeed(2).fail(4)
        assert (game.knows("good_lancelot"), game.knows("evil_lancelot")) == (
            {"evil_lancelot"},
            {"good_lancelot"},
        )
        assert (game.face_up, game.seen_by("good_lancelot").secret.side) == ((), "good")

    @pytest.mark.parametrize("target", ["good_lancelot", "evil_lancelot"])
    def test_the_assassin_may_name_either(self, target):
        game = table(7, lancelots="known").succeed(3)
        assert game.answer(game.seat(target)).outcome.ending == "merlin_missed"


def test_with_everything_on_the_order_is_lady_loyalty_quest_team_sword_vote_cards_flip():
    game = table(7, lady=True, targeting=True, excalibur=True, lancelots="switch", deck=SWITCH_FIRST)
    order = []
    while len(game.state.results) < 3:
        step, known = game.state.step, len(game.events)
        if len(game.state.results) == 2:
            order.append(step.kind)
        plays = {"team": game.propose, "vote": game.vote, "card": game.cards}
        game = plays[step.kind]() if step.kind in plays else game.answer(step.options[-1])
        order += [event.kind for event in game.events[known:] if getattr(event, "seat", 0) is None][
            : len(order) == 1
        ]
    assert order == ["lady", "loyalty", "quest", "team", "sword", "vote", "card", "flip"]
