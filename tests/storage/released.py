"""The example that the first release wrote, and ways to put it back as that release left it.

`backup.gz` is its backup of twelve groups. `expected.json` has what its bot had posted in each, what each
player saw, and the figures of the group that had finished two games.
"""

import json
from pathlib import Path

import psycopg

from tests.support.hall import Hall, Party
from tgbot.devtools.sandbox import Button, Group
from tgbot.storage.backend import Marker
from tgbot.storage.backup.archive import read_archive
from tgbot.storage.postgres.schema import TABLES

EXAMPLE = Path(__file__).parent / "stored" / "1-backup"
BACKUP = EXAMPLE / "backup.gz"
EXPECTED = json.loads((EXAMPLE / "expected.json").read_text(encoding="utf-8"))
OLD_INSERT = "INSERT INTO roundtable_documents (shelf, key, body, version) VALUES (%s, %s, %s, 1)"


def lay_out(place, parts=None):
    """Write documents as format 1 kept them. In PostgreSQL, `TABLES` are still that format's tables."""
    parts = [Marker("", 1), *(read_archive(BACKUP) if parts is None else parts)]
    markers = [part for part in parts if isinstance(part, Marker)]
    items = [part for part in parts if not isinstance(part, Marker)]
    if place.url:
        with psycopg.connect(place.url) as connection, connection.cursor() as cursor:
            cursor.execute(TABLES)
            cursor.executemany("INSERT INTO roundtable_formats VALUES (%s, %s)", markers)
            cursor.executemany(OLD_INSERT, items)
        return place
    for collection, format in markers:
        (place.folder / collection).mkdir(parents=True)
        (place.folder / collection / ".format").write_text(f"{format}\n")
    for collection, key, body in items:
        (place.folder / collection / f"{key}.json").write_bytes(body)
    return place


class ResumedParty(Party):
    @property
    def board(self):
        """The reply to /nextgame has a button too, so this looks for the room's own."""
        newest = reversed(self.chat.bot_messages)
        return next(message for message in newest if any(self.id in (b.data or "") for b in message.buttons))


class ResumedHall(Hall):
    """Today's bot, started on stored data, with the chats as the old bot left them."""

    def __init__(self, folder, now, groups):
        self._stored, self.parties = (now, groups), {}
        super().__init__(folder)

    def _open(self):
        if not self.parties:
            self.clock.now, groups = self._stored
            self.parties = {name: self._party(stored) for name, stored in groups.items()}
        super()._open()

    def _party(self, stored):
        telegram = self.telegram
        people = [telegram.person(each["name"], id=each["id"], started=True) for each in stored["people"]]
        group = Group(telegram, {}, "Game night", people[0], stored["kind"])
        group.id, telegram.chats[stored["chat"]] = stored["chat"], group
        group.statuses |= {each["id"]: each["status"] for each in stored["people"]}
        group.statuses[telegram.bot_id] = "member"
        for topic in stored["topics"]:
            group._last_id = topic - 1
            group.topic("Avalon")
        for message in stored["messages"]:
            group._last_id = message["id"] - 1
            keyboard = tuple((Button(*button),) for button in message.get("buttons", ()))
            topic = group.topics.get(message.get("topic"))
            group.post(telegram.bot_user, text=message["text"], keyboard=keyboard, topic=topic)
        group._last_id = stored["last_message"]
        party = ResumedParty(self, people, group, next(iter(group.topics.values()), None))
        party.id = stored["room"]
        return party
