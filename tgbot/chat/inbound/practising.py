"""/practice and /learn, and the buttons that choose a practice game."""

import re

from tgbot.chat.delivery.room_messages import BotParts
from tgbot.chat.inbound.request import ChatCommand, Request
from tgbot.chat.render import practice as messages
from tgbot.chat.render.buttons import app_row, choose_practice_row
from tgbot.chat.render.outgoing import Outgoing
from tgbot.chat.render.replies import said
from tgbot.game import MAX_PLAYERS, MIN_PLAYERS, Illegal
from tgbot.presenter import Words, practice, words
from tgbot.rooms import Snapshot, practice_settings
from tgbot.rooms.model import Practice


class Practising:
    def __init__(self, parts: BotParts) -> None:
        self._service, self._deliveries, self._links = parts.service, parts.deliveries, parts.links
        self.commands: dict[str, ChatCommand] = {"practice": self._practice, "learn": self._learn}

    @property
    def _in_chat(self) -> bool:
        """Without a Mini App, the game is played on a board in the private chat."""
        return not self._links.public_url

    def _learn(self, request: Request, w: Words) -> Outgoing | None:
        opening = self._service.opening
        running = opening.running_practice(request.user.id)
        room = opening.guided(request.user, w.language, self._in_chat)
        if not self._in_chat:
            return self._dealt(w, room, running)
        if running and running.id == room.id and not request.quiet:
            self._deliveries.ask_for_repost(room.id)
        return None

    def _practice(self, request: Request, w: Words) -> Outgoing | None:
        if request.message is not None:
            return request.in_place(self._tapped(request, w))
        chosen, unknown = _typed(w, request.argument)
        if unknown:
            return messages.choices(w, chosen, w.t("I didn't understand “{words}”.", words=unknown[:40]))
        reply = self._deal(request, w, chosen)
        return None if self._in_chat else reply

    def _tapped(self, request: Request, w: Words) -> Outgoing:
        player = request.user.id
        if not request.argument:
            return messages.choices(w, self._service.practised.choices_like(request.picked_room, player))
        code, *then = request.argument.split(" ")
        chosen = practice_settings.from_code(code)
        match then:
            case [messages.DEAL]:
                return self._deal(request, w, chosen)
            case [messages.GAMES]:
                zone = self._service.groups.zone(self._service.groups.key_of(player))
                return messages.games(w, self._links, chosen, self._service.practised.of(player), zone)
            case [key] if key in practice_settings.current(chosen):
                return messages.options(w, chosen, key)
            case [key, value]:
                chosen = practice_settings.changed(chosen, key, value)
        return messages.choices(w, chosen)

    def _deal(self, request: Request, w: Words, chosen: Practice) -> Outgoing:
        running = self._service.opening.running_practice(request.user.id)
        room = self._service.opening.practice(request.user, w.language, chosen, self._in_chat)
        return self._dealt(w, room, running)

    def _dealt(self, w: Words, room: Snapshot, before: Snapshot | None) -> Outgoing:
        lines = [w.t("Your last practice game has ended.")] if before and before.id != room.id else []
        lines.append(w.t("The roles are dealt."))
        rows = app_row(self._links, w.t("Open the game"), room.id, True)
        if not room.table.guided:
            lines.append(practice.setting_line(w, "level", room.table.level))
            lines += filter(None, [practice.preview(w, room.choices).note])
            rows += [] if self._in_chat else [choose_practice_row(w, room.id)]
        return Outgoing(said(w, *lines), rows)


def _typed(w: Words, argument: str) -> tuple[Practice, str]:
    """A size, a role and a level in any order, in English or the sender's language; and what is left over."""
    chosen, rest = Practice(), argument
    if number := re.search(r"\d+([.,-]\d+)*", rest):
        if not (re.fullmatch(r"\d{1,2}", number[0]) and MIN_PLAYERS <= int(number[0]) <= MAX_PLAYERS):
            raise Illegal("A table has 5 to 10 seats.")
        chosen, rest = Practice(int(number[0])), rest.replace(number[0], " ", 1)
    meanings: dict[str, tuple[str, str] | None] = {}
    for language in (words("en"), w):
        meanings[re.sub(r"\d", "", practice.players_line(language, chosen.players))] = None
        for key in ("role", "level"):
            for value in practice_settings.SETTINGS[key]:
                meanings |= dict.fromkeys((value, practice.value_label(language, value)), (key, value))
    rest = f" {_spaced(rest)} "
    for phrase in sorted(meanings, key=len, reverse=True):
        if (known := f" {_spaced(phrase)} ") in rest:
            rest, meaning = rest.replace(known, " "), meanings[phrase]
            chosen = practice_settings.changed(chosen, *meaning) if meaning else chosen
    return chosen, rest.strip()


def _spaced(text: str) -> str:
    """The words alone, in one case, with a space between each two."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
