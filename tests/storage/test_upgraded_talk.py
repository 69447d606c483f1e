"""`stored/1-computer-lines.json` is a room as format 1 wrote it. Never edit it."""

from pathlib import Path

from tests.storage.released import lay_out
from tests.support.deployment import every_collection
from tgbot.chat.delivery.deliveries import Sent
from tgbot.presenter import talk, words
from tgbot.rooms import Snapshot
from tgbot.storage.backend import Item, Marker

ROOM = "ea7b5eb561a421636369"
STORED = Path(__file__).parent / "stored" / "1-computer-lines.json"


def test_computers_lines_become_statements_and_the_chat_carries_on_where_it_was(files):
    stored = every_collection(
        lay_out(files, [Marker("rooms", 1), Item("rooms", ROOM, STORED.read_bytes())]).open()
    )
    table, delivery = Snapshot(stored["rooms"].get(ROOM)).table, stored["deliveries"].get(ROOM)
    assert [said.events for said in table.statements] == [1, 4, 7]
    assert [talk.line(words("en"), table, index)[1:] for index in range(3)] == [
        (table.names[3], "Here is my team. We have nothing to go on yet."),
        ("Elaine", "I stand by this team. Most of its players have been on a quest that succeeded."),
        ("Bors", "The Lady tells me that Elaine is Good."),
    ]
    # The board had the Lady's check and then the report, and everything had been told.
    assert (len(table.log), delivery.told, delivery.board) == (8, 8, Sent(10, 7, 8))
