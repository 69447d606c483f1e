"""Buttons and their data. Anyone can read or forge the data, so it holds no secret and proves nothing."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from telegram import InlineKeyboardButton as Button
from telegram import WebAppInfo

from tgbot.presenter import Words
from tgbot.presenter.links import Links

Row = Sequence[Button]


class Data(NamedTuple):
    verb: str
    room: str = ""
    key: str = ""
    value: str = ""

    @classmethod
    def read(cls, data: str | None) -> Data:
        return cls(*(data or "").split("|", 3))

    def button(self, label: str) -> Button:
        return Button(label, callback_data="|".join(self).rstrip("|"))


def app_row(links: Links, label: str, start: str, private: bool) -> list[Row]:
    """The button that opens the Mini App, where there is one. A group takes only the URL form."""
    if not links.public_url:
        return []
    if private:
        return [[Button(label, web_app=WebAppInfo(links.web_app(start)))]]
    return [[Button(label, url=links.telegram(start))]]


def choose_practice_row(w: Words, like: str = "") -> Row:
    """It opens the choices for a practice game, starting from those of the room that it is to be `like`."""
    return [Data("command", like, "practice").button(w.t("Choose role, level and rules"))]


def in_rows(buttons: Iterable[Button], width: int) -> list[Row]:
    flat = list(buttons)
    return [flat[first : first + width] for first in range(0, len(flat), width)]
