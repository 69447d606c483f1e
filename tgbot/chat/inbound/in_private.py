"""The commands that are sent in a private chat with the bot."""

import re
from dataclasses import replace
from io import BytesIO

import segno

from tgbot.chat.delivery.room_messages import BotParts
from tgbot.chat.inbound.request import ChatCommand, Request
from tgbot.chat.render import replies, standings
from tgbot.chat.render.buttons import app_row
from tgbot.chat.render.outgoing import Outgoing
from tgbot.chat.render.replies import said
from tgbot.game import MIN_PLAYERS, Forbidden, Stale
from tgbot.presenter import Words
from tgbot.rooms import Snapshot
from tgbot.rooms.rules.polls import VoteToCancel
from tgbot.rooms.rules.upkeep import EndPractice


class InPrivate:
    def __init__(self, parts: BotParts) -> None:
        self._service, self._deliveries, self._links = parts.service, parts.deliveries, parts.links
        self.commands: dict[str, ChatCommand] = {
            "newgame": self._open_table,
            "practice": self._practice,
            "status": self._open_games,
            "cancel": self._cancel_in_private,
            "notify": self._notify,
            "stats": self._own_stats,
            "forgetme": self._forget,
        }

    def _open_table(self, request: Request, w: Words) -> Outgoing:
        if not self._links.public_url:
            raise Forbidden(
                "This bot has no Mini App, so it plays in groups only. Add me to a group, or try {command}",
                command=self._links.command("practice"),
            )
        room = self._service.opening.table(request.user, w.language)
        link, picture = self._links.telegram(room.id), BytesIO()
        segno.make(link).save(picture, kind="png", scale=10)
        text = said(
            w, w.t("Your table is ready. The others join by scanning this code, or by this link:"), link
        )
        rows = app_row(self._links, w.t("Open the game"), room.id, True)
        return Outgoing(text, rows, file=("invite.png", picture.getvalue()))

    def _practice(self, request: Request, w: Words) -> Outgoing | None:
        in_chat = not self._links.public_url
        # In any script's digits, and with or without a word for "players".
        number = re.match(r"\d{1,2}(?![\d.,-])", request.argument)
        players = int(number[0]) if number else 0 if request.argument else MIN_PLAYERS
        room = self._service.opening.practice(request.user, w.language, players, in_chat)
        return None if in_chat else self._dealt(w, room)

    def _dealt(self, w: Words, room: Snapshot) -> Outgoing:
        return Outgoing(
            said(w, w.t("The roles are dealt.")), app_row(self._links, w.t("Open the game"), room.id, True)
        )

    def _open_games(self, request: Request, w: Words) -> Outgoing | None:
        mine = self._service.rooms.open_for(request.user.id)
        for room in mine:
            if self._deliveries.chat_of(room.id) == request.chat:
                self._deliveries.ask_for_repost(room.id)
                return None
        rows = [
            row
            for room in mine
            for row in app_row(self._links, ", ".join(room.table.names)[:40], room.id, True)
        ]
        return Outgoing(
            said(w, w.n("You are in {count} open game.", "You are in {count} open games.", len(mine))), rows
        )

    def _cancel_in_private(self, request: Request, w: Words) -> Outgoing | None:
        mine = [room for room in self._service.rooms.open_for(request.user.id) if room.table.kind != "group"]
        if not mine:
            raise Stale(
                "No game is open here. Start one with {command}", command=self._links.command("practice")
            )
        if practice := next((room for room in mine if room.table.kind == "practice"), None):
            room = self._service.rooms.tell(practice.id, EndPractice())
        else:
            room = self._service.do(mine[0].id, request.user, VoteToCancel())
        if room.in_chat:
            return None
        return Outgoing(
            said(w, w.t("Your vote is counted.") if room.open else w.t("The host cancelled the game."))
        )

    def _notify(self, request: Request, w: Words) -> Outgoing:
        said_so = {"on": True, "off": False}.get(request.argument.casefold())
        wanted = (
            not self._service.players.profile(request.user.id).wants_notes if said_so is None else said_so
        )
        self._service.players.change(request.user.id, lambda profile: replace(profile, wants_notes=wanted))
        if not wanted:
            return Outgoing(said(w, w.t("I won't write when it's your turn.")))
        command = self._links.command("notify")
        return Outgoing(
            said(w, w.t("I'll write here when it's your turn. To stop, send {command}", command=command))
        )

    def _own_stats(self, request: Request, w: Words) -> Outgoing:
        text = standings.personal(w, request.user.name, self._service.players.profile(request.user.id).tally)
        return Outgoing(text, app_row(self._links, w.t("Charts and past games"), "", True))

    def _forget(self, request: Request, w: Words) -> Outgoing:
        if request.argument != "confirmed":
            return replies.confirm_forgetting(w)
        self._service.erasure.erase(request.user.id)
        return Outgoing(said(w, w.t("Done. I no longer have your id, name or statistics.")))
