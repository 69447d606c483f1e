"""A command that comes with an id is carried out once."""

import pytest

from tests.support.club import PEOPLE
from tgbot.game import Refusal
from tgbot.rooms import receipts
from tgbot.rooms.model import Practice
from tgbot.rooms.rules.clock import Pause, Resume
from tgbot.rooms.rules.hosting import StayHost
from tgbot.rooms.rules.lobby import AddComputer, Configure, Fill, Start
from tgbot.rooms.rules.moves import Draft
from tgbot.rooms.rules.upkeep import SetLanguage

ADA = PEOPLE[0]


def test_a_repeated_command_changes_nothing_and_is_not_refused(club):
    room = club.service.opening.table(ADA, "en")
    sizes = [len(club.service.do(room.id, ADA, AddComputer(), once=once).table.seats) for once in "aaba"]
    assert sizes == [2, 2, 3, 3]


def test_the_id_of_a_refused_command_is_not_kept(club):
    room = club.service.opening.practice(ADA, "en", Practice(wait=False))
    with pytest.raises(Refusal):
        club.service.do(room.id, ADA, Resume(), once="a")
    club.service.do(room.id, ADA, Pause())
    assert not club.service.do(room.id, ADA, Resume(), once="a").table.paused


def test_an_id_costs_no_write_and_no_version(club):
    club.deal.next(None, 0, None)
    room, writes = club.service.opening.table(ADA, "en"), []
    for command in (Configure("seating", "arranged"), Fill(), Start()):
        room = club.service.do(room.id, ADA, command)
    club.store.on_write = writes.append
    drafted = club.service.do(room.id, ADA, Draft(room.prompt, 1), once="a")
    club.service.do(room.id, ADA, StayHost(), once="b")
    assert (drafted.draft(ADA.id), drafted.table, len(writes)) == ((1,), room.table, 1)


def test_only_the_latest_ids_are_kept(club, monkeypatch):
    monkeypatch.setattr(receipts, "KEPT", 2)
    room = club.service.opening.table(ADA, "en")
    for once in "abc":
        club.service.do(room.id, ADA, AddComputer(), once=once)
    assert club.rooms.repository.find(room.id).receipts.ids == ("#b", "#c")


def test_a_listener_can_change_the_room_that_it_hears_of(club):
    room = club.service.opening.table(ADA, "en")
    club.rooms.watch(lambda heard: club.rooms.tell(heard.id, SetLanguage("de")))
    club.service.do(room.id, ADA, AddComputer(), once="a")
    assert club.rooms.get(room.id).table.language == "de"
