"""The commands that are sent in a private chat with the bot."""

from dataclasses import replace

from tgbot.chat.delivery.room_messages import BotParts
from tgbot.chat.inbound.own_tables import OwnTables
from tgbot.chat.inbound.request import ChatCommand, Request
from tgbot.chat.render import replies, standings
from tgbot.chat.render.buttons import Data, app_row
from tgbot.chat.render.invitation import invitation
from tgbot.chat.render.outgoing import Outgoing
from tgbot.chat.render.replies import said
from tgbot.game import Forbidden
from tgbot.presenter import Words, words
from tgbot.presenter.links import STATISTICS
from tgbot.rooms import Snapshot
from tgbot.rooms.rules.polls import VoteToCancel
from tgbot.rooms.rules.presence import Leave
from tgbot.rooms.rules.upkeep import EndPractice


class InPrivate:
    def __init__(self, parts: BotParts) -> None:
        self._service, self._links, self._tables = parts.service, parts.links, OwnTables(parts)
        self.commands: dict[str, ChatCommand] = {
            "newgame": self._open_table,
            "table": self._open_table,
            "leave": self._leave,
            "cancel": self._cancel,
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
        return invitation(w, self._links, room.id, True)

    def _leave(self, request: Request, w: Words) -> Outgoing:
        """The buttons of a lobby and of a game differ, so that a late tap can't cost a seat in the game."""
        player, (room_id, _, status) = request.user.id, request.argument.partition(":")
        mine = [room for room in self._service.rooms.open_for(player) if room.viewer(player).seat is not None]
        room = next((room for room in mine if room.id == room_id), None)
        if room is None:
            question = w.t("Which game do you want to leave? In one that has started, the computer plays on.")
            return self._ask_which(w, "leave", question, mine)
        if room.table.kind == "practice":
            self._service.rooms.tell(room.id, EndPractice())
        else:
            self._service.do(room.id, request.user, Leave(lobby_only=status == "lobby"))
        return Outgoing(said(w, w.t("You have left.")))

    def _cancel(self, request: Request, w: Words) -> Outgoing | None:
        """A practice game ends at once. Any other has people at it, so it must be picked."""
        mine = self._tables.here(request)
        picked = request.argument.partition(":")[0]
        room = next((r for r in mine if (r.id == picked if picked else r.table.kind == "practice")), None)
        if room is None:
            return self._ask_which(w, "cancel", w.t("Which game do you want to cancel?"), mine)
        on_the_board = self._tables.is_played_here(room, request)
        if room.table.kind == "practice":
            room = self._service.rooms.tell(room.id, EndPractice())
        else:
            room = self._service.do(room.id, request.user, VoteToCancel(), admin=request.admin)
        if on_the_board:
            return None
        return Outgoing(said(w, w.t("Your vote is counted.") if room.open else w.t("The game is cancelled.")))

    def _ask_which(self, w: Words, command: str, question: str, rooms: list[Snapshot]) -> Outgoing:
        if not rooms:
            raise self._tables.none_open()
        rows = [
            [
                Data("command", key=command, value=f"{room.id}:{room.table.status}").button(
                    replies.own_label(w, room)
                )
            ]
            for room in rooms
        ]
        return Outgoing(said(w, question), rows)

    def _notify(self, request: Request, w: Words) -> Outgoing:
        """It is no toggle, so sending it twice can't undo it. A word that we don't know changes nothing."""
        players, player = self._service.players, request.user.id
        wanted = request.yes_or_no
        if wanted is None:
            wanted = players.profile(player).wants_notes
        else:
            language = words(request.language_code).language
            players.change(player, lambda old: replace(old, wants_notes=bool(wanted), app_language=language))
        if wanted:
            text, label = w.t("I'll write here when it's your turn."), w.t("Turn notes off")
        else:
            text, label = w.t("I won't write when it's your turn."), w.t("Turn notes on")
        undo = Data("command", key="notify", value="off" if wanted else "on").button(label)
        return Outgoing(said(w, text), [[undo]])

    def _own_stats(self, request: Request, w: Words) -> Outgoing:
        profile = self._service.players.profile(request.user.id)
        for group in profile.groups:
            self._service.statistics.rename(group, request.user)
        text = standings.personal(w, request.user.name, profile.tally)
        return Outgoing(text, app_row(self._links, w.t("Charts and past games"), STATISTICS, True))

    def _forget(self, request: Request, w: Words) -> Outgoing:
        if request.argument != "confirmed":
            return replies.confirm_forgetting(w)
        self._service.erasure.erase(request.user.id)
        return Outgoing(said(w, w.t("Done. I no longer have your id, name or statistics.")))
