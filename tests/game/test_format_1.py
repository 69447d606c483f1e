"""Format 1 wrote each stored game, the moves that followed it and its record. Never edit them."""

import json
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from tgbot.game import Move, State, apply, halt, view, write_record
from tgbot.storage.migrations.format_2_game import upgrade_game

LINES = (Path(__file__).parent / "stored" / "format_1.jsonl").read_text(encoding="utf-8").splitlines()
EXAMPLES = [json.loads(line) for line in LINES]
STATE = TypeAdapter(State)


def kind_of(example):
    return (example["game"]["step"] or {"kind": "finished" if example["record"] else "cancelled"})["kind"]


def test_there_is_an_example_of_each_kind_of_position():
    kinds = {"lady", "quest", "team", "sword", "vote", "card", "flip", "shot", "finished", "cancelled"}
    assert set(map(kind_of, EXAMPLES)) == kinds


@pytest.mark.parametrize("example", EXAMPLES, ids=kind_of)
def test_a_stored_game_opens_whole_and_plays_on_as_it_did(example):
    upgraded = upgrade_game(example["game"])
    state = STATE.validate_json(json.dumps(upgraded))
    assert STATE.dump_python(state, mode="json", include=set(upgraded)) == upgraded
    for seat, prompt, *choice in example["moves"]:
        state = apply(state, Move(seat, prompt, tuple(choice)))
    assert state == halt(state)
    assert (state.outcome and write_record(1, view(state, None).board)) == example["record"]


def test_an_unknown_key_is_carried_through():
    assert upgrade_game(EXAMPLES[0]["game"] | {"grail": 3})["grail"] == 3
