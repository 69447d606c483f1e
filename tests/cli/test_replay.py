import json
from copy import deepcopy
from random import Random

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from tests.support.needs import reference_file
from tests.support.table import positions, table
from tgbot.cli.main import main
from tgbot.game import Rules, deal, view, write_record

GAME = write_record(7, table().reject().fail(4).succeed(3).answer(0).board)
RESULT = {"id": 7, "winner": "evil", "ending": "merlin_shot"}


def replayed(content, *options):
    result = CliRunner().invoke(main, ["replay", "-", *options], input=content, catch_exceptions=False)
    return result.exit_code, [json.loads(line) if options else line for line in result.stdout.splitlines()]


def changed(path, value, record=GAME):
    record = place = deepcopy(record)
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    return json.dumps(record)


def test_it_prints_for_a_person_without_json():
    assert replayed(json.dumps(GAME)) == (0, ["game 7: Evil wins, Merlin was shot", "1 read, 0 refused"])


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + json.dumps(GAME),
        f"\r\n  {json.dumps(GAME)}  \r\n\r\n",
        json.dumps(GAME) + "\r",
        changed(["roles", 0], " Merlin "),
        changed(["winner"], "EVIL"),
        changed(["shot"], 0.0),
        changed(["quests", 0, "failed_by"], [4]),
        changed(["loyalty"], None),
        changed(["quests", 0, "quest"], 1),
        changed(["played_at"], "a key of someone else's"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    assert replayed(saved.encode(), "--json") == (0, [RESULT])


@pytest.mark.parametrize(
    ("line", "error"),
    [
        (
            changed(["quests", 0, "proposals", 1, "leader"], 3),
            "quest 1, proposal 2: seat 1 leads, not seat 3",
        ),
        (changed(["quests", 0, "proposals", 0, "team"], [0]), "must have 2 players, not 1"),
        (changed(["quests", 0, "proposals", 0, "team"], [0, 0]), "at most once"),
        (changed(["quests", 0, "proposals", 0, "approvals"], [9]), "approvals must be seats"),
        (changed(["quests", 0, "proposals", 0, "approvals"], None), 'call for a "vote"'),
        (changed(["quests", 0, "proposals", 0, "sword"], 1), 'no "sword"'),
        (changed(["quests", 1, "fails"], 1), "only Evil players can play Fail"),
        (changed(["quests", 0, "fails"], None), "still waits for a card"),
        (changed(["quests", 0, "failed_by"], [0]), "failed_by must be Evil"),
        (changed(["quests", 0, "failed_by"], []), "failed_by doesn't give a count of 1"),
        (changed(["shot"], None), "waits for a shot"),
        (changed(["shot"], 4), 'the shot: the rules allow a "shot" from [0, 1, 2] here, not 4'),
        (changed(["winner"], "good"), "not as recorded"),
        (changed(["assassin"], 0), "assassin must be the seat"),
        (changed(["first_leader"], 5), "first leader"),
        (changed(["roles", 2], "merlin"), "not a legal mix"),
        (changed(["roles", 2], "jester"), "roles.2"),
        (changed(["rules", "lancelots"], "switch"), "the deal"),
        (json.dumps(GAME)[:-5], "one JSON object a line"),
    ],
)
def test_a_bad_record_is_named_by_line_and_rule_and_the_next_is_still_played(line, error):
    code, (refused, played) = replayed(f"\n{line}\n{json.dumps(GAME)}\n", "--json")
    assert (code, refused["id"], played) == (1, 7, RESULT)
    assert refused["error"].startswith("line 2: ")
    assert error in refused["error"]


@pytest.mark.parametrize("line", ["x" * 300_000, "[" * 50_000, "null", '{"id": true}'], ids=len)
def test_a_line_that_is_no_record_is_refused_without_an_id(line):
    code, (refused, played) = replayed(f"{line}\n{json.dumps(GAME)}", "--json")
    assert (code, refused["id"], played) == (1, None, RESULT)


def paths(value, path=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    return [
        *([path] if path else []),
        *(each for key, child in children for each in paths(child, (*path, key))),
    ]


_RNG = Random(3)
_EVERYTHING = Rules(lady=True, targeting=True, excalibur=True, lancelots="switch")
FULL = write_record(1, view(list(positions(deal(_EVERYTHING, 7, _RNG), _RNG))[-1][0], None).board)
JUNK = st.recursive(st.none() | st.booleans() | st.integers(-1, 10) | st.floats() | st.text(), st.lists)


def test_optional_answers_read_alike_as_floats_and_in_capitals():
    def loosely(entry):
        answers = {key: entry[key] for key in ("lady", "quest", "sword", "flip") if key in entry}
        return entry | {key: v.upper() if isinstance(v, str) else float(v) for key, v in answers.items()}

    quests = [
        loosely(quest) | {"proposals": list(map(loosely, quest["proposals"]))} for quest in FULL["quests"]
    ]
    assert replayed(changed(["quests"], quests, FULL), "--json") == replayed(json.dumps(FULL), "--json")
    assert "id: must be a whole number or a string" in replayed(changed(["id"], 1.5), "--json")[1][0]["error"]


@given(st.lists(st.tuples(st.sampled_from(paths(FULL)), JUNK), min_size=10, max_size=10))
def test_any_damage_gets_one_line_of_answer(damages):
    _, results = replayed("\n".join(changed(*damage, FULL) for damage in damages), "--json")
    assert [bool({"error", "winner"} & result.keys()) for result in results] == [True] * 10


def test_real_games_replay_to_their_recorded_ending(size):
    lines = reference_file("games/train.jsonl").read_text().splitlines()[: size(500, None)]
    games = [json.loads(line) for line in lines]
    endings = [{key: game.pop(key) for key in ("winner", "ending")} | {"id": game["id"]} for game in games]
    assert replayed("\n".join(map(json.dumps, games)), "--json") == (0, endings)
