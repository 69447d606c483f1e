"""What each of a room's buttons does. They block on storage, and return the tapper's private pop-up."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from tgbot.chat.delivery.deliveries import Deliveries
from tgbot.chat.inbound import talking
from tgbot.chat.inbound.request import Request
from tgbot.chat.render import popups
from tgbot.chat.render.buttons import Data
from tgbot.chat.render.keyboard import SETTINGS_PAGE
from tgbot.chat.render.outgoing import Outgoing
from tgbot.chat.render.popups import Popup
from tgbot.chat.render.replies import export_file
from tgbot.clubs import Service
from tgbot.clubs.exports import as_records
from tgbot.game import Forbidden, Option, Secret, Stale, write_record
from tgbot.presenter import Words, words
from tgbot.presenter.offers import ACKNOWLEDGEMENTS
from tgbot.presenter.prompts import not_the_shot
from tgbot.presenter.settings import explanation, setting_line
from tgbot.presenter.waiting import joined
from tgbot.rooms import Snapshot
from tgbot.rooms.actions import ACTIONS
from tgbot.rooms.commands import Command
from tgbot.rooms.hints import hint_for
from tgbot.rooms.rules.hosting import StayHost
from tgbot.rooms.rules.lobby import Configure, Join
from tgbot.rooms.rules.moves import Answer, Draft, Suggest
from tgbot.rooms.rules.presence import Arrive
from tgbot.storage import Unavailable

TapHandler = Callable[[Snapshot, Request, Data, Words], Popup | Outgoing]

# These decide nothing from the room before their command, so a cached copy will do: the write checks it.
_ONLY_COMMANDS = ("do", "page", "set", "role", "answer", "pick", "say", "about")


class Taps:
    def __init__(self, service: Service, deliveries: Deliveries) -> None:
        self._service, self._deliveries = service, deliveries
        self._verbs: dict[str, TapHandler] = {
            "do": self._act,
            "page": self._turn_page,
            "set": self._set,
            "role": self._role,
            "learned": lambda room, request, data, w: popups.learned(w, room.table, _secret(room, request)),
            "answer": lambda room, request, data, w: self._answer(room, request, data, w, (_option(data),)),
            "hint": lambda room, request, data, w: popups.hint(
                w, room.table, hint_for(room, request.user.id)
            ),
            "pick": self._pick,
            "confirm": self._confirm,
            "say": partial(talking.begin, service),
            "about": partial(talking.finish, service),
            "rematch": self._rematch,
            "record": self._record,
        }

    def run(self, data: Data, request: Request, w: Words) -> Popup | Outgoing:
        """`w` is the tapper's own language, which may not be the board's."""
        rooms, groups = self._service.rooms, self._service.groups
        room = rooms.peek(data.room) if data.verb in _ONLY_COMMANDS else rooms.find(data.room)
        # A room's buttons work in its own chat alone, so a tap shows that the tapper is a member.
        if room is None or data.verb not in self._verbs or room.group != groups.peek_key(request.owner):
            raise Stale("That has expired: this game is over.")
        return self._verbs[data.verb](room, request, data, w)

    def _do(self, room: Snapshot, request: Request, command: Command) -> Snapshot:
        return self._service.do(room.id, request.user, command, member=True, admin=request.admin)

    def _role(self, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
        # The role is shown even while storage is failing.
        with suppress(Unavailable):
            room = self._do(room, request, Arrive())
        return popups.role(w, room.table, room.viewer(request.user.id).seat or 0, _secret(room, request))

    def _act(self, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
        if data.key not in ACTIONS:
            raise Stale("That has expired: the game has moved on.")
        room = self._do(room, request, ACTIONS[data.key](data.value))
        if data.key == "join":
            return _joined(w, room, request)
        my_role = words(room.table.language).t("My role")
        return Popup(w.t(ACKNOWLEDGEMENTS[data.key], button=my_role) if data.key in ACKNOWLEDGEMENTS else "")

    def _turn_page(self, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
        self._do(room, request, StayHost())
        self._deliveries.change(room.id, lambda old: replace(old, page=data.key))
        return Popup()

    def _set(self, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
        self._do(room, request, Configure(data.key, data.value))
        self._deliveries.change(room.id, lambda old: replace(old, page=old.page and SETTINGS_PAGE))
        chosen = setting_line(w, data.key, data.value)
        return Popup(chosen if data.value == "off" else f"{chosen}\n{explanation(w, data.key, data.value)}")

    def _pick(self, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
        room = self._do(room, request, Draft(data.key, _option(data)))
        return popups.picks(w, room.table, room.draft(request.user.id))

    def _confirm(self, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
        picks, waiting = room.draft(request.user.id), room.table.waiting
        if waiting and waiting.secrecy == "covert":
            after = self._do(room, request, Suggest(data.key, picks)).table
            # Everyone whose pick leaves the game running is told the same, so the words give nobody away.
            if after.waiting:
                return Popup(not_the_shot(w, after.setup.rules), alert=True)
            return Popup(w.t("Got it."))
        return self._answer(room, request, data, w, picks)

    def _answer(
        self, room: Snapshot, request: Request, data: Data, w: Words, choice: tuple[Option, ...]
    ) -> Popup:
        before = room.view(request.user.id).secret
        room = self._do(room, request, Answer(data.key, choice))
        after = room.view(request.user.id).secret
        if before and after and len(after.learned) > len(before.learned):
            return popups.learned(w, room.table, replace(after, learned=after.learned[-1:]))
        # The words are the same whatever was chosen, in case a neighbour is looking.
        return Popup(w.t("Got it."))

    def _rematch(self, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
        new = self._service.opening.rematch(room.id, request.user, in_chat=True)
        if new.table.kind == "group":
            return _joined(w, new, request)
        return _joined(w, self._do(new, request, Join()), request) if new.table.status == "lobby" else Popup()

    def _record(self, room: Snapshot, request: Request, data: Data, w: Words) -> Outgoing:
        board = room.table.board
        if board is None or board.outcome is None:
            raise Stale("This game isn't over yet.")
        language = self._service.groups.get(room.group).language or w.language
        export = as_records([write_record(room.id, board)])
        return export_file(words(language), room.id[:8], export, list(export.games))


def _joined(w: Words, room: Snapshot, request: Request) -> Popup:
    viewer = room.viewer(request.user.id)
    return Popup(joined(w, viewer), alert=viewer.place_on_list is not None)


def _secret(room: Snapshot, request: Request) -> Secret:
    if not room.open:
        raise Stale("That has expired: this game is over.")
    secret = room.view(request.user.id).secret
    if secret is None:
        raise Forbidden("You don't have a seat in this game.")
    return secret


def _option(data: Data) -> Option:
    return int(data.value) if data.value.isdecimal() else data.value
