"""/export is made aside from everything else."""

import json
import threading

import pytest

from tgbot.chat.inbound import exports
from tgbot.storage import Unavailable


@pytest.fixture
def party(hall):
    """It has finished two games, whose ids are in `played`."""
    party = hall.party()
    party.played = []
    for _ in range(2):
        party.start().in_app.quest().quest().quest().play_out()
        party.played.append(party.id)
        hall.wait(120)
    return party


def files(party):
    contents = [message.file.content for message in party.group.bot_messages if message.file]
    return [[json.loads(line)["id"] for line in content.splitlines()] for content in contents]


def test_the_chat_goes_on_during_an_export_and_one_file_answers_all_who_ask(hall, party, monkeypatch):
    records, went_on, made = hall.service.statistics.records, threading.Event(), []

    def slow(group):
        made.append(went_on.wait(5))
        yield from records(group)

    monkeypatch.setattr(hall.service.statistics, "records", slow)
    hall.rooms.watch(lambda room: room.open and went_on.set())
    for person, text in zip(party.people, ["/export", "/export", "/newgame"], strict=False):
        person.say(party.group, text)
    hall.run(handled_in_order(hall))
    hall.wait(60)
    assert (made, files(party)) == ([True], [party.played])


async def handled_in_order(hall):
    for update in hall.telegram.drain():
        await hall.bot.handle(update)


def test_an_export_costs_its_sender_one_reply(hall, party):
    for _ in range(4):
        hall.say(party.people[0], party.group, "/export")
        hall.wait(5)
    assert files(party) == [party.played] * 4


def test_past_telegram_s_limit_the_newest_games_are_sent_and_the_rest_counted(party, monkeypatch):
    whole = len(party.say(0, "/export").group.last.file.content)
    for limit in (whole, whole - 1):
        monkeypatch.setattr(exports, "MAX_FILE", limit)
        party.say(1, "/export")
    assert files(party) == [party.played, party.played, party.played[1:]]
    assert party.text.count("left out") == 1
    assert party.group.last.text.startswith("1 game record\n")
    assert party.group.last.text.endswith("Games left out: 1.")


def test_an_export_that_fails_says_so_and_can_be_asked_for_again(hall, party, monkeypatch):
    def failing(keys):
        raise Unavailable

    with monkeypatch.context() as patch:
        patch.setattr(hall.rooms.repository, "scan", failing)
        assert "Try again" in party.say(0, "/export").group.last.text
    assert files(party.say(0, "/export")) == [party.played]
