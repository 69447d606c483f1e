import json
import re
from dataclasses import asdict, replace
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cli.test_analyse import analysed
from tests.support.table import positions, table, tables
from tgbot import ai
from tgbot.cli.main import main
from tgbot.game import deal, view, write_record

WON = table().reject().fail(3, 4).succeed(3)


def record_so_far(state, final):
    """What someone who was shown the roles would have written down by then."""
    board, end = view(state, None).board, view(final, None).board
    record = write_record(1, replace(board, outcome=end.outcome, reveal=end.reveal))
    return record | {"winner": None, "ending": None, "loyalty": list(board.face_up)}


def without_roles(record):
    return {key: value for key, value in record.items() if key not in ("roles", "assassin")} | {
        "players": len(record["roles"])
    }


@settings(max_examples=settings().max_examples // 4)
@given(tables, st.integers(0, 2**32))
def test_a_game_cut_anywhere_is_judged_as_the_table_saw_it_whether_or_not_the_roles_are_given(table, seed):
    rng = Random(seed)
    *earlier, final = (state for state, _ in positions(deal(*table, rng), rng))
    for state in rng.sample([each for each in earlier if not each.answers], 3):
        record = record_so_far(state, final)
        code, results = analysed(record, without_roles(record))
        live = json.loads(json.dumps(asdict(ai.analyse(view(state, None).board))))
        assert code == 0, results
        for result in results:
            assert (result["evil"], result["likeliest_evil"]) == (live["evil"], live["likeliest_evil"])
            assert "waiting" in result
        assert results[1]["merlin_guess"] is None
        assert (results[0]["merlin_guess"] is not None) == (state.step.kind == "shot")


def test_before_the_shot_the_guess_is_the_one_that_the_finished_game_has():
    final = WON.answer(1)
    _, [before, after] = analysed(record_so_far(WON.state, final.state), write_record(1, final.board))
    assert before == after | {"waiting": "shot"}


def example():
    manual = (Path(__file__).parents[2] / "docs/records.md").read_text()
    return json.loads(re.search(r'\{"id": "tonight".*', manual)[0])


def test_the_manuals_example_is_analysed_but_not_replayed():
    _, [result] = analysed(example())
    assert (result["waiting"], result["evil"][0] + result["evil"][1] >= 1) == ("vote", True)
    assert "unfinished, waiting for a vote" in str(analysed(example(), options=()))
    with_roles = example() | {
        "roles": ["assassin", "merlin", "percival", "servant", "morgana"],
        "assassin": 0,
    }
    assert analysed(with_roles) == (0, [result])
    for record in (example(), with_roles):
        assert CliRunner().invoke(main, ["replay", "-"], input=json.dumps(record)).exit_code == 1


def test_the_rules_may_be_typed_loosely():
    rules = {"roles": ["Percival", " morgana"], "rejections": {"rule": "Evil_Wins", "limit": 5.0}}
    assert analysed(example() | {"rules": rules}) == analysed(example())


def quest(leader, team, fails):
    return {"proposals": [{"leader": leader, "team": team, "approvals": [0, 1, 2]}], "fails": fails}


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"players": None}, 'or "players"'),
        ({"players": 4}, "5 to 10 players"),
        ({"roles": ["merlin"] * 6}, "players is 5, but there are 6 roles"),
        ({"roles": ["assassin", "merlin", "percival", "servant", "morgana"]}, "assassin must be the seat"),
        ({"winner": "good"}, "can have no winner"),
        ({"shot": 1}, "the shot shows the roles"),
        ({"first_leader": 2}, "seat 2 leads"),
        (
            {"quests": [quest(0, [0, 1], None), quest(1, [1, 2, 3], None)]},
            "quest 1, the cards: fails is null",
        ),
        ({"quests": [quest(0, [0, 1], 2), quest(1, [2, 3, 4], 1)]}, "no deal of these roles"),
        (
            {
                "rules": {"lancelots": "switch"},
                "quests": [quest(0, [0, 1], 0), quest(1, [0, 1, 2], 0), quest(2, [0, 1], None)],
            },
            "loyalty must give the cards turned so far: 1, not 0",
        ),
    ],
)
def test_only_the_end_may_be_missing(changes, reason):
    code, [result] = analysed(example() | changes)
    assert (code, reason in result["error"]) == (1, True), result
