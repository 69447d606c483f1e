"""The commands that are sent in a group."""

from collections.abc import Callable
from dataclasses import replace

from tgbot.chat.delivery.rate_limits import Allowances
from tgbot.chat.inbound.request import Command, Request
from tgbot.chat.render import standings
from tgbot.chat.render.buttons import Data, app_row
from tgbot.chat.render.keyboard import SETTINGS_PAGE
from tgbot.chat.render.markup import line
from tgbot.chat.render.outgoing import Outgoing
from tgbot.chat.render.replies import records_file
from tgbot.game import Stale
from tgbot.presenter import Words
from tgbot.rooms import Links, Rooms, Snapshot, TooMany
from tgbot.rooms.links import STANDINGS
from tgbot.rooms.tally import Tally


class InGroups:
    def __init__(
        self, rooms: Rooms, links: Links, clock: Callable[[], float], allowed: Callable[[Request], bool]
    ) -> None:
        self._rooms, self._links, self._clock, self._allowed = rooms, links, clock, allowed
        self._lobbies = Allowances()
        self.commands: dict[str, Command] = {
            "newgame": self._open_lobby,
            "join": self._join,
            "leave": self._acting("leave"),
            "startgame": self._acting("start"),
            "host": self._acting("ask_to_host"),
            "cancel": self._cancel,
            "status": self._bring_board_down,
            "settings": self._settings,
            "nextgame": self._call_next_time,
            "stats": self._group_stats,
            "top": self._top,
            "export": self._export,
        }

    def _room(self, request: Request) -> Snapshot:
        room = self._rooms.groups.room(request.chat, request.topic)
        if room is None:
            raise Stale(
                "No game is open here. Start one with {command}", command=self._links.command("newgame")
            )
        return room

    def _acting(self, action: str) -> Command:
        def command(request: Request, w: Words) -> None:
            self._rooms.act(self._room(request).id, request.person, action, in_chat=True, admin=request.admin)

        return command

    def _open_lobby(self, request: Request, w: Words) -> None:
        if self._rooms.groups.room(request.chat, request.topic):
            self._bring_board_down(request, w)
            raise Stale("A game is already open here.")
        # Opening and cancelling games by turns would be a way to make the bot flood the group.
        cancelled = any(room.table.closed for room in self._rooms.groups.rooms(request.chat))
        if cancelled and not self._lobbies.take(request.chat, request.person.id, self._clock()):
            raise TooMany("That's a lot of new games. Try again in a minute.")
        self._rooms.opening.lobby(request.chat, request.topic, request.person, w.language)

    def _join(self, request: Request, w: Words) -> None:
        mine = self._room(request).view(request.person.id)
        if mine.table.status != "lobby" and mine.seat is None:
            raise Stale(
                "The game has started. To be called for the next, send {command}",
                command=self._links.command("nextgame"),
            )
        self._acting("join" if mine.table.status == "lobby" else "come_back")(request, w)

    def _cancel(self, request: Request, w: Words) -> None:
        self._acting("cancel")(request, w)
        if self._rooms.groups.room(request.chat, request.topic):
            self._bring_board_down(request, w)

    def _bring_board_down(self, request: Request, w: Words) -> None:
        room = self._room(request)
        if self._allowed(request):
            self._rooms.change_post(room.id, lambda post: replace(post, buried=True))

    def _settings(self, request: Request, w: Words) -> None:
        show_page(self._rooms, self._room(request), request, SETTINGS_PAGE)
        self._bring_board_down(request, w)

    def _call_next_time(self, request: Request, w: Words) -> Outgoing:
        wanted = request.argument.casefold() not in ("off", "no", "stop", "cancel", "leave")
        self._rooms.groups.call_next_time(request.chat, request.person, wanted)
        if not wanted:
            return Outgoing(
                line(w, w.t("{name} is off the list for the next game.", name=request.person.name))
            )
        undo = Data("command", key="nextgame", value="off").button(w.t("Take me off the list"))
        listed = w.t("I will call {name} when a lobby opens.", name=request.person.name)
        return Outgoing(line(w, listed), [[undo]])

    def _group_stats(self, request: Request, w: Words) -> Outgoing:
        key = self._rooms.groups.register(request.chat)
        report = self._rooms.statistics.report(key, request.person.id)
        text = standings.personal(
            w, request.person.name, report.mine.tally if report.mine else Tally(), report
        )
        return Outgoing(text, app_row(self._links, w.t("Charts and past games"), STANDINGS + key, False))

    def _top(self, request: Request, w: Words) -> Outgoing:
        key = self._rooms.groups.register(request.chat)
        text = standings.top(w, self._rooms.statistics.report(key, request.person.id))
        return Outgoing(text, app_row(self._links, w.t("Charts and past games"), STANDINGS + key, False))

    def _export(self, request: Request, w: Words) -> Outgoing | None:
        # Reading every game is the costly part, so the allowance is asked first.
        if not self._allowed(request):
            return None
        return records_file(
            w, "games", self._rooms.statistics.records(self._rooms.groups.register(request.chat))
        )


def show_page(rooms: Rooms, room: Snapshot, request: Request, page: str) -> None:
    rooms.act(room.id, request.person, "stay_host")
    rooms.change_post(room.id, lambda post: replace(post, page=page))
