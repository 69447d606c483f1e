import json

import pytest

from tests.support.table import table
from tgbot.game import (
    STATEMENTS_A_STEP,
    BadRecord,
    Illegal,
    Record,
    Stale,
    Statement,
    TooMany,
    parse,
    replay,
    talking,
    write_record,
)


def test_a_statement_is_public_and_changes_nothing_else():
    before = table().propose(0, 1).move(2, "approve")
    game = before.say(3, "claim", value="merlin")
    assert game.statements == (Statement(3, "claim", None, "merlin", events=1),)
    assert (game.waiting, game.events) == (before.waiting, before.events)


def test_a_repeat_within_a_step_is_said_once_but_a_change_of_mind_counts():
    game = table().say(0, "trust", 1).say(0, "suspect", 2).say(0, "trust", 1)
    assert len(game.statements) == 2
    assert len(game.say(0, "suspect", 1).say(0, "trust", 1).statements) == 4
    assert len(game.propose().say(0, "trust", 1).statements) == 3


def test_each_seat_has_its_own_limit_for_a_step_and_for_the_game(monkeypatch):
    monkeypatch.setattr(talking, "STATEMENTS_A_GAME", STATEMENTS_A_STEP + 1)
    game = table()
    for seat in range(STATEMENTS_A_STEP):
        game = game.say(0, "trust", seat)
    with pytest.raises(TooMany, match="5 statements at each step"):
        game.say(0, "suspect", 1)
    game = game.say(0, "trust", 4).say(1, "suspect", 0).propose().say(0, "suspect", 1)
    with pytest.raises(TooMany, match="all 6 of your statements"):
        game.vote().say(0, "suspect", 2)


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ((5, "trust", 1), "by: give one of 0, 1, 2, 3, 4"),
        ((0, "trust"), "seat: give one of"),
        ((0, "suspect", -1), "seat: give one of"),
        ((0, "trust", 1, "good"), "value: this kind"),
        ((0, "claim", 1, "merlin"), "seat: this kind"),
        ((0, "claim", None, "wizard"), "value: give one of merlin"),
        ((0, "report", 1, "merlin"), "value: give one of good, evil"),
    ],
)
def test_a_malformed_statement_is_refused_by_its_field(statement, error):
    with pytest.raises(Illegal, match=error):
        table().say(*statement)


def talked():
    game = table().say(4, "claim", value="percival").fail(4).say(0, "suspect", 4)
    return game.succeed(3).say(1, "report", 2, "evil").answer(0)


def test_nothing_is_said_after_the_end():
    with pytest.raises(Stale):
        talked().say(0, "trust", 1)


def test_a_record_keeps_the_talk():
    game = talked()
    record = write_record(1, game.board)
    assert record["statements"][1] == {"by": 0, "kind": "suspect", "seat": 4, "value": None, "after": 3}
    assert replay(parse(Record, json.dumps(record)))[0].statements == game.statements


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"seat": 5}, "3: seat: give one of"),
        ({"after": 2}, "3: after must be from 3"),
        ({"after": 99}, "to 14"),
    ],
)
def test_a_record_with_impossible_talk_is_refused(change, error):
    record = write_record(1, talked().board)
    record["statements"][2] |= change
    with pytest.raises(BadRecord, match=error):
        replay(Record(**record))
