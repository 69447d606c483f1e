"""`stored/1` is a data folder as format 1 wrote it. Never edit it: later versions must open it whole."""

import json
import shutil
from pathlib import Path

import pytest
from pydantic_core import to_jsonable_python

from tests.support.clock import Clock
from tests.support.club import CHAT, PEOPLE, Club, Seated
from tgbot.rooms.documents import Collections
from tgbot.rooms.uptime import Uptime
from tgbot.storage import open_store
from tgbot.storage.migrations.format_2_game import upgrade_game

STORED = Path(__file__).parent / "stored" / "1"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED, tmp_path / "data")


def holds(loaded, stored):
    """Whether all that was stored is still there. Fields may have been added since."""
    if isinstance(stored, dict):
        return all(key in loaded and holds(loaded[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(loaded) == len(stored) and all(map(holds, loaded, stored))
    return loaded == stored


def test_there_is_an_example_of_each_document_and_it_opens_whole(folder):
    store = open_store(folder)
    collections = vars(Collections(store)) | {"clock": Uptime(store, Clock())._collection}
    assert {path.name for path in STORED.iterdir()} == collections.keys()
    for path in STORED.glob("*/*.json"):
        stored = json.loads(path.read_text())["_default"]["1"]["value"]
        if path.parent.name == "rooms":
            stored["game"] = upgrade_game(stored["game"])
        assert holds(to_jsonable_python(collections[path.parent.name].get(path.stem)), stored), path
    store.close()


def test_a_stored_game_plays_on_and_joins_the_stored_statistics(folder):
    club = Club(folder, Clock(1_800_000_500.0))
    room = Seated(club, club.rooms.groups.room(CHAT, None).id, PEOPLE[:7])
    assert (room.waiting.id, room.waiting.awaited) == ("q2.p1.vote", (5, 6))
    room.play_out()
    club.wait(0)
    assert len(list(club.rooms.statistics.records(club.rooms.groups.key_of(CHAT)))) == 3
    club.close()
