"""Finds the command for a name and a kind of chat, and has those that work anywhere."""

from contextlib import suppress
from dataclasses import replace

from telegram import InlineKeyboardButton

from tgbot.chat.delivery.room_messages import BotParts
from tgbot.chat.inbound.at_own_table import AtOwnTable
from tgbot.chat.inbound.for_admins import ForAdmins
from tgbot.chat.inbound.in_groups import InGroups
from tgbot.chat.inbound.in_private import InPrivate
from tgbot.chat.inbound.own_tables import OwnTables
from tgbot.chat.inbound.past_games import PastGames
from tgbot.chat.inbound.practising import Practising
from tgbot.chat.inbound.request import ChatCommand, Request
from tgbot.chat.inbound.tables import Tables, WhichTable
from tgbot.chat.render import replies
from tgbot.chat.render.buttons import app_row
from tgbot.chat.render.outgoing import Outgoing
from tgbot.chat.render.replies import said
from tgbot.presenter import LANGUAGES, Words, words
from tgbot.presenter.admin_acts import language_line
from tgbot.presenter.links import ADMIN, ADMIN_LOG, DEBRIEF, STANDINGS, TELEVISION
from tgbot.rooms.rules.presence import Arrive
from tgbot.storage import Unavailable


class ChatCommands:
    def __init__(self, parts: BotParts) -> None:
        self._service, self._deliveries, self._links = parts.service, parts.deliveries, parts.links
        self._tables = Tables(parts.deliveries, parts.links)
        self._own_tables, self._at_own_table = OwnTables(parts), AtOwnTable(parts)
        self.for_admins = ForAdmins(parts)
        anywhere: dict[str, ChatCommand] = {
            "help": self._help,
            "rules": self._rules,
            "language": self._language,
            "privacy": lambda request, w: replies.privacy(w, parts.links),
        }
        self.in_groups = (
            anywhere
            | InGroups(parts).commands
            | PastGames(parts).commands
            | self.for_admins.commands
            | {"start": self._help}
        )
        self.in_private = (
            anywhere | InPrivate(parts).commands | Practising(parts).commands | self._at_own_table.commands
        )
        self.in_private["start"] = self._start

    def words_for(self, request: Request) -> Words:
        """For a message, which in a group is read by everyone."""
        return words(self._groups_language(request) or self._chosen(request) or request.language_code)

    def own_words(self, request: Request) -> Words:
        """For a pop-up, which only the tapper sees."""
        return words(self._chosen(request) or self._groups_language(request) or request.language_code)

    def run(self, name: str, request: Request, w: Words) -> Outgoing | None:
        here = self.in_private if request.private else self.in_groups
        for room in () if request.private else self._tables.candidates(request):
            # The command is answered even if this can't be stored.
            with suppress(Unavailable):
                self._service.do(room.id, request.user, Arrive())
        if name in here:
            try:
                return here[name](request, w)
            except WhichTable as unclear:
                return replies.which_table(w, unclear.rooms, name, request.argument, request.private)
        if name not in self.in_groups and name not in self.in_private:
            text = w.t(
                "I don't know that command. For the list, send {command}", command=self._links.command("help")
            )
            return Outgoing(said(w, text))
        if request.private:
            return self._at_own_table.why_not(name, request, w)
        button = InlineKeyboardButton(
            w.t("Open a private chat"), url=f"https://t.me/{self._links.bot}?start={name}"
        )
        return Outgoing(said(w, w.t("That command works in a private chat with me.")), [[button]])

    def _chosen(self, request: Request) -> str | None:
        return self._service.players.peek(request.user.id).language

    def _groups_language(self, request: Request) -> str | None:
        return None if request.private else self._service.groups.peek(request.chat).language

    def _help(self, request: Request, w: Words) -> Outgoing:
        return replies.help_text(w, self._links, request.private)

    def _rules(self, request: Request, w: Words) -> Outgoing:
        tables = self._own_tables if request.private else self._tables
        if not tables.here(request):
            return replies.rules(w, self._service.groups.of(request.owner).setup, ())
        room = tables.meant(request)
        return replies.rules(w, room.table.setup, room.table.roles_in_play)

    def _language(self, request: Request, w: Words) -> Outgoing | None:
        asked = request.argument.casefold()
        by_name = {name.casefold(): code for code, name in LANGUAGES.items()}
        code = by_name.get(asked, asked.replace("_", "-").partition("-")[0])
        if code not in LANGUAGES:
            return replies.languages(w)
        if request.private:
            self._service.players.set_language(request.user.id, code)
        elif self._service.lock.set_language(request.chat, code, request.admin):
            return None
        w = words(code)
        return Outgoing(said(w, language_line(w, code)))

    def _start(self, request: Request, w: Words) -> Outgoing | None:
        """Where a link's `start` value arrives: a command to run here, or something to open."""
        value = request.argument
        # Anyone can make a link, so one must not be a way to act on a game.
        if value in self.in_private and value not in ("start", "cancel", *self._at_own_table.commands):
            return self.run(value, replace(request, argument=""), w)
        if value.startswith(ADMIN_LOG):
            return self.for_admins.log(value.removeprefix(ADMIN_LOG), request, w)
        is_page = value.startswith((STANDINGS, TELEVISION, ADMIN))
        known = is_page or self._service.rooms.find(value.removeprefix(DEBRIEF))
        if not (known and self._links.public_url and value.replace("-", "").isalnum() and value.isascii()):
            return self._help(request, w)
        return Outgoing(
            said(w, w.t("Tap the button to go on.")), app_row(self._links, w.t("Open the game"), value, True)
        )
