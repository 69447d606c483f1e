import json
import re

import pytest
from click.testing import CliRunner

from tests.support.table import table
from tgbot import ai
from tgbot.cli.main import main
from tgbot.devtools.arena.games import Series
from tgbot.devtools.arena.habits import Habits
from tgbot.devtools.arena.players import Computer
from tgbot.devtools.arena.seatings import SEATINGS
from tgbot.game import Rules


def arena(*options):
    return CliRunner().invoke(main, ["arena", *options], catch_exceptions=False)


def results(*options):
    return [json.loads(line) for line in arena("--json", *options).stdout.splitlines()]


def test_a_table_of_one_kind_of_player_is_printed_with_its_habits():
    assert "the leader is on" in arena("--players", "5", "--games", "2", "--match", "logic").stdout


def test_a_seed_fixes_the_games():
    def endings(seed):
        return results("--players", "5", "--games", "12", "--match", "logic", "--seed", seed)

    assert endings("1") == endings("1")
    assert endings("1")[0]["endings"] != endings("2")[0]["endings"]


@pytest.mark.parametrize("match", ["good", "evil", "seat"])
def test_a_match_against_logicbots_is_compared_with_logicbots_alone(match):
    [result] = results("--players", "5", "--games", "4", "--match", match)
    assert result["gain"]["value"] == pytest.approx(result["wins"]["value"] - result["logicbot"]["value"])
    assert result["wins"]["low"] <= result["wins"]["value"] <= result["wins"]["high"]
    assert sum(result["endings"].values()) == 4
    assert set(result["decision_ms"]) == {"p50", "p99"}


def test_the_level_and_the_talk_reach_our_player(monkeypatch):
    levels, decide = set(), ai.decide
    monkeypatch.setattr(ai, "decide", lambda view, rng, level: levels.add(level) or decide(view, rng))
    results("--players", "5", "--games", "1", "--level", "Beginner")
    assert levels == {"beginner"}

    def said(ours):
        series, seating = Series(), SEATINGS["self"].with_ours(ours)
        return [series.play(Rules(lady=True), 5, seating, 0).statements for _ in range(2)]

    assert (any(said(Computer())), any(said(Computer(talks=False)))) == (True, False)


def test_a_seed_deals_the_same_games_whoever_plays():
    def deals(match):
        series = Series()
        boards = [series.play(Rules(), 5, SEATINGS[match], 3) for _ in range(3)]
        return [(board.reveal.roles, board.first_leader) for board in boards]

    assert deals("logic") == deals("seat")
    assert len(set(deals("logic"))) == 3


def test_habits_are_counted_as_they_were_for_people():
    game = table().propose(1, 2).vote(approving={1}).propose(1, 3).vote().cards()
    game = game.propose(1, 2, 3).vote().cards().propose(0, 1).vote().cards().answer(1)
    habits = Habits()
    habits.add(game.board)
    assert habits.seen == {
        "evil_on_passed_quest": [True, False],
        "leader_on_team": [False, True, True, False],
        "leader_approves": [False, True, True, True],
        "merlin_rejects": [True, False],
        "servant_rejects": [True, False],
    }
    [result] = results("--players", "5", "--games", "2", "--match", "logic")
    assert result["habits"]["leader_on_team"]["of"] >= 6


def test_it_prints_for_a_person_without_json():
    title, line = arena("--players", "5", "--games", "2", "--match", "Seat").stdout.splitlines()
    assert title.startswith("One computer player among LogicBots: 2 games a size, seed 0")
    assert re.fullmatch(
        r" 5 players: the seat wins [\d.]+% \[.+\]; with LogicBots alone .+ p99 [\d.]+ ms", line
    )


def test_it_plays_any_rules_at_every_size_that_they_fit():
    rules = {"roles": ["mordred"], "lady": True, "targeting": True, "excalibur": True, "lancelots": "switch"}
    assert [result["players"] for result in results("--games", "1", "--rules", json.dumps(rules))] == [
        7,
        8,
        9,
        10,
    ]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--rules", "{lady"], "Invalid JSON"),
        (["--rules", '{"laddy": true}'], "laddy"),
        (["--rules", '{"shooter": "mordred"}'], "pick the roles yourself"),
        (["--rules", '{"roles": ["mordred", "oberon"]}', "--players", "5"], "Too many Evil roles"),
        (["--players", "4"], "5<=x<=10"),
        (["--bot", "true"], "give both"),
        (["--bot-plays", "good"], "give both"),
        (["--bot", "true", "--bot-plays", "good", "--match", "seat"], "leave --match out"),
        (["--bot", "true", "--bot-plays", "mordred", "--players", "5"], "mordred is not dealt at 5 players"),
        (["--bot", "true", "--bot-plays", "good_lancelot"], "good_lancelot is not dealt"),
        (["--games", "0"], "1<=x"),
    ],
)
def test_bad_input_is_refused_with_the_reason(options, reason):
    result = arena(*options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert reason in result.stderr
