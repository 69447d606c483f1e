import json
import re

import pytest
from click.testing import CliRunner

from tgbot.cli.main import main


def arena(*options):
    return CliRunner().invoke(main, ["arena", *options], catch_exceptions=False)


def results(*options):
    return [json.loads(line) for line in arena("--json", *options).stdout.splitlines()]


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
        (["--games", "0"], "1<=x"),
    ],
)
def test_bad_input_is_refused_with_the_reason(options, reason):
    result = arena(*options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert reason in result.stderr
