"""Finds the command for a name and a kind of chat, and has those that work anywhere."""

from collections.abc import Callable
from dataclasses import replace

from telegram import InlineKeyboardButton

from tgbot.chat.delivery.rate_limits import Allowances
from tgbot.chat.inbound.in_groups import InGroups
from tgbot.chat.inbound.in_private import InPrivate
from tgbot.chat.inbound.request import Command, Request
from tgbot.chat.render import replies
from tgbot.chat.render.buttons import app_row
from tgbot.chat.render.outgoing import Outgoing
from tgbot.chat.render.replies import said
from tgbot.presenter import LANGUAGES, Words, words
from tgbot.rooms import Links, Rooms
from tgbot.rooms.links import DEBRIEF, STANDINGS


class Commands:
    def __init__(self, rooms: Rooms, links: Links, clock: Callable[[], float]) -> None:
        self._rooms, self._links, self._clock = rooms, links, clock
        self._replies = Allowances()
        anywhere: dict[str, Command] = {
            "help": self._help,
            "rules": self._rules,
            "language": self._language,
            "privacy": lambda request, w: replies.privacy(w, links),
        }
        self.in_groups = (
            anywhere | InGroups(rooms, links, clock, self.allowed).commands | {"start": self._help}
        )
        self.in_private = anywhere | InPrivate(rooms, links).commands | {"start": self._start}

    def allowed(self, request: Request) -> bool:
        """Spend some of a person's allowance for making the bot speak, if any is left."""
        return self._replies.take(request.chat, request.person.id, self._clock())

    def words_for(self, request: Request) -> Words:
        groups_own = None if request.private else self._rooms.groups.of_chat(request.chat).language
        return words(
            groups_own or self._rooms.people.profile(request.person.id).language or request.language_code
        )

    def run(self, name: str, request: Request, w: Words) -> Outgoing | None:
        here = self.in_private if request.private else self.in_groups
        if not request.private and (room := self._rooms.groups.room(request.chat, request.topic)):
            self._rooms.heard_from(room.id, request.person)
        if name in here:
            return here[name](request, w)
        if request.private:
            return Outgoing(said(w, w.t("That command works in a group. Add me to one, and send it there.")))
        button = InlineKeyboardButton(
            w.t("Open a private chat"), url=f"https://t.me/{self._links.bot}?start={name}"
        )
        return Outgoing(said(w, w.t("That command works in a private chat with me.")), [[button]])

    def _help(self, request: Request, w: Words) -> Outgoing:
        return replies.help_text(w, self._links, request.private)

    def _rules(self, request: Request, w: Words) -> Outgoing:
        mine = self._rooms.people.open_rooms(request.person.id) if request.private else []
        room = mine[0] if mine else self._rooms.groups.room(request.chat, request.topic)
        if room is None:
            return replies.rules(w, self._rooms.groups.of_chat(request.chat).setup, ())
        return replies.rules(w, room.table.setup, room.table.roles_in_play)

    def _language(self, request: Request, w: Words) -> Outgoing:
        asked = request.argument.casefold()
        by_name = {name.casefold(): code for code, name in LANGUAGES.items()}
        code = by_name.get(asked, asked.replace("_", "-").partition("-")[0])
        if code not in LANGUAGES:
            return replies.languages(w)
        if request.private:
            self._rooms.people.set_language(request.person.id, code)
        else:
            self._rooms.groups.set_language(request.chat, code)
        w = words(code)
        return Outgoing(said(w, w.t("{label}: {value}", label=w.t("Language"), value=LANGUAGES[code])))

    def _start(self, request: Request, w: Words) -> Outgoing | None:
        """Where a link's `start` value arrives: a command to run here, or something to open."""
        value = request.argument
        if value in self.in_private and value != "start":
            return self.in_private[value](replace(request, argument=""), w)
        known = value.startswith(STANDINGS) or self._rooms.find(value.removeprefix(DEBRIEF))
        if not (known and self._links.public_url and value.replace("-", "").isalnum() and value.isascii()):
            return self._help(request, w)
        return Outgoing(
            said(w, w.t("Tap the button to go on.")), app_row(self._links, w.t("Open the game"), value, True)
        )
