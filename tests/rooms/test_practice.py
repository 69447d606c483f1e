from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations, product
from random import Random

import pytest

from tests.support.club import Seated
from tests.support.practising import ADA, finish, learn, practise
from tgbot import ai
from tgbot.game import ROLES, Illegal, Move, Refusal, Rules, Stale, apply, mix, view
from tgbot.rooms import Setup, practice_settings
from tgbot.rooms.model import Practice
from tgbot.rooms.rules import guided
from tgbot.rooms.rules.clock import DAY
from tgbot.rooms.rules.practice import rules_for


@pytest.mark.parametrize("players", range(5, 11))
def test_the_standard_mix_makes_room_for_any_role(players):
    for role in ROLES:
        rules = rules_for(Practice(players, role=role))
        assert role in mix(rules, players)
        assert (rules == Rules()) == (role in mix(Rules(), players))


def test_the_standard_mix_loses_no_more_roles_than_it_must():
    assert rules_for(Practice(5, role="mordred")).roles == ("percival", "mordred")
    assert rules_for(Practice(8, role="oberon")).roles == ("percival", "morgana", "oberon")


def test_picked_roles_never_make_way_and_a_refusal_costs_no_running_game(club):
    running, picked = practise(club), Rules(roles=("morgana",))
    assert rules_for(Practice(7, picked, "oberon")).roles == ("morgana", "oberon")
    for rules, role, why in (
        (picked, "oberon", "no seat for that role"),
        (Rules(roles=("mordred",), shooter="mordred"), "assassin", "no Assassin"),
        (Rules(roles=("percival",)), None, "Percival needs Morgana"),
    ):
        with pytest.raises(Illegal, match=why):
            practise(club, rules=rules, role=role)
    assert running.table.status == "playing"


def test_the_chosen_role_is_dealt_and_the_seat_says_nothing_of_the_others(club):
    places = set()
    for _ in range(20):
        game = practise(club, players=9, role="servant")
        roles, seat = club.rooms.repository.find(game.id).game.roles, game.view(0).seat
        assert roles[seat] == "servant"
        places.add(roles[:seat].count("servant"))
    assert places == {0, 1, 2, 3}


def test_practice_takes_nothing_from_the_last_table_and_leaves_it_nothing(club):
    table = club.table().act(0, "set", "lady=on").act(0, "set", "timer=60").act(0, "start")
    game = practise(club)
    assert game.table.setup == Setup()
    game.act(0, "set", "timer=3600")
    practise(club, rules=Rules(excalibur=True)).act(0, "set", "guide=voice")
    assert club.service.opening.table(ADA, "en").table.setup == table.table.setup


def test_nothing_moves_until_the_role_is_read_even_after_a_restart(club):
    club.deal.next(("merlin", "percival", "servant", "assassin", "morgana"), leader=1)
    game = practise(club, role="merlin").act(0, "set", "timer=60")
    before = game.table
    club.wait(DAY)
    club.restart()
    club.wait(DAY)
    assert (game.table.board, game.table.log, game.table.paused) == (before.board, before.log, "reading")
    game.act(0, "resume")
    assert game.table.log == before.log
    club.wait(5)
    assert game.waiting.kind == "vote"


def test_computers_play_at_the_chosen_level_and_elsewhere_as_experts(club, monkeypatch):
    levels, decide = set(), ai.decide

    def spy(*given, **named):
        levels.add(named.get("level") or given[-1])
        return decide(*given, **named)

    monkeypatch.setattr(ai, "decide", spy)
    finish(practise(club, level="beginner"))
    assert levels == {"beginner"}
    club.deal.next(leader=1)
    club.table(1).act(0, "fill").act(0, "set", "seating=arranged").act(0, "start")
    club.wait(5)
    assert levels == {"beginner", "expert"}


def test_playing_again_keeps_the_choices_and_waits_again(club):
    chosen = {"players": 6, "rules": Rules(lady=True), "role": "mordred", "level": "expert"}
    game = practise(club, **chosen).act(0, "resume").act(0, "cancel")
    again = club.service.opening.rematch(game.id, ADA)
    assert (again.choices, again.table.paused) == (Practice(**chosen), "reading")
    assert (again.view(ADA.id).secret.role, again.table.setup.rules.lady) == ("mordred", True)


def test_taps_at_once_leave_one_game_running(club):
    with ThreadPoolExecutor(4) as pool:
        rooms = list(pool.map(lambda _: practise(club), range(4)))
    assert sum(room.table.status == "playing" for room in rooms) == 1


def test_a_code_gives_back_the_choices_that_it_was_made_from():
    rng, chosen = Random(0), Practice()
    for _ in range(200):
        key = rng.choice(list(practice_settings.current(chosen)))
        try:
            chosen = practice_settings.changed(chosen, key, rng.choice(practice_settings.SETTINGS[key]))
        except Refusal:
            continue
        assert practice_settings.from_code(practice_settings.code(chosen)) == chosen
    for wrong in ("", "z" * len(practice_settings.SETTINGS)):
        with pytest.raises(Stale):
            practice_settings.from_code(wrong)


@pytest.mark.parametrize("seed", [0, 1, 5])
def test_whatever_the_learner_does_they_meet_every_kind_of_move(seed):
    """Every team and card is tried, with every vote an Approve and then a Reject."""
    for team, cards, vote in product(
        combinations(range(5), 3), product(("success", "fail"), repeat=2), ("approve", "reject")
    ):
        state, met = guided.deal(Random(seed)), set()
        while (step := state.step).kind != "shot":
            for seat in step.seats:
                if seat == guided.LEARNER:
                    met.add(step.kind)
                    own = {"team": team, "vote": (vote,), "card": cards[state.quest - 1 : state.quest]}
                    state = apply(state, Move(seat, step.id, own[step.kind]))
                else:
                    state = apply(state, Move(seat, step.id, guided.answer(view(state, seat))))
        assert (met, step.seats) == ({"team", "vote", "card"}, (guided.LEARNER,))
        assert set(guided.GOOD) - set(state.events[1].approvals) == {state.roles.index("merlin")}


def test_the_guided_game_is_resumed_repeated_if_cancelled_and_followed_by_a_plain_one(club):
    opening, game = club.service.opening, learn(club)
    assert learn(club).id == game.id
    again = Seated(club, opening.rematch(game.act(0, "cancel").id, ADA).id, [ADA])
    assert (finish(again).table.guided, again.table.board.statements) == (True, ())
    assert opening.rematch(again.id, ADA).choices == replace(Practice(), level="beginner")
