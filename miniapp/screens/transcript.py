"""A game's talk for the History page, under the events that it followed."""

from itertools import groupby
from typing import NamedTuple

from tgbot.game import Proposed
from tgbot.presenter import Words, talk
from tgbot.presenter.news import describe
from tgbot.rooms import Table


class Exchange(NamedTuple):
    after: str
    lines: list[talk.Line]


def transcript(w: Words, table: Table, quest: int | None) -> list[Exchange]:
    """Newest step first. Talk belongs to the quest of the last team that was named before it."""
    events, played, exchanges = table.board.events if table.board else (), table.played, []
    for count, run in groupby(enumerate(table.statements), lambda each: each[1].events):
        during = next((event.quest for event in events[:count][::-1] if isinstance(event, Proposed)), 1)
        if quest in (None, during):
            after = describe(w, table, played[count - 1][0])[0] if count else w.t("The roles are dealt.")
            exchanges.append(Exchange(after, [talk.line(w, table, index) for index, _ in run]))
    return exchanges[::-1]
