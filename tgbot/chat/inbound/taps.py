"""What each of a room's buttons does. They block on storage, and return the tapper's private pop-up."""

from collections.abc import Callable
from dataclasses import replace

from tgbot.chat.inbound.in_groups import show_page
from tgbot.chat.inbound.request import Request
from tgbot.chat.render import popups
from tgbot.chat.render.buttons import Data
from tgbot.chat.render.keyboard import SETTINGS_PAGE
from tgbot.chat.render.outgoing import Outgoing
from tgbot.chat.render.popups import Popup
from tgbot.chat.render.replies import records_file
from tgbot.game import Forbidden, Option, Secret, Stale, write_record
from tgbot.presenter import N_, Words
from tgbot.presenter.settings import explanation, setting_line
from tgbot.rooms import Rooms, Snapshot

_DONE = {
    "join": N_("You have a seat."),
    "leave": N_("You have left."),
    "take_seat": N_("The seat is yours. Tap “My role”."),
    "come_back": N_("Welcome back."),
    "ask_to_host": N_("The host has 90 seconds to answer."),
    "force": N_("Your vote is counted."),
    "cancel": N_("Your vote is counted."),
    "carry_on": N_("Your vote is counted."),
}

Tap = Callable[[Snapshot, Request, Data, Words], Popup | Outgoing]


class Taps:
    def __init__(self, rooms: Rooms) -> None:
        self._rooms = rooms
        self._verbs: dict[str, Tap] = {
            "do": self._act,
            "page": self._turn_page,
            "set": self._set,
            "role": self._role,
            "learned": lambda room, request, data, w: popups.learned(w, room.table, _secret(room, request)),
            "answer": self._answer,
            "pick": self._pick,
            "confirm": self._confirm,
            "rematch": self._rematch,
            "record": self._record,
        }

    def run(self, data: Data, request: Request, w: Words) -> Popup | Outgoing:
        room = self._rooms.find(data.room)
        # A room's buttons work in its own chat alone, so a tap shows that the tapper is a member.
        if (
            room is None
            or data.verb not in self._verbs
            or room.group != self._rooms.groups.key_of(request.chat)
        ):
            raise Stale("That has expired: this game is over.")
        return self._verbs[data.verb](room, request, data, w)

    def _role(self, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
        secret, (seat, _) = _secret(room, request), room.standing(request.person.id)
        assert seat is not None
        self._rooms.heard_from(room.id, request.person)
        return popups.role(w, room.table, seat, secret)

    def _act(self, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
        room = self._rooms.act(
            room.id, request.person, data.key, data.value, in_chat=True, admin=request.admin
        )
        if data.key == "force" and room.view(request.person.id).seat is None:
            return Popup(
                w.t("If no player shows up, the game moves on in a day.") if room.table.force else ""
            )
        return Popup(w.t(_DONE[data.key]) if data.key in _DONE else "")

    def _turn_page(self, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
        show_page(self._rooms, room, request, data.key)
        return Popup()

    def _set(self, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
        self._rooms.act(room.id, request.person, "set", f"{data.key}={data.value}")
        self._rooms.change_post(room.id, lambda post: replace(post, page=post.page and SETTINGS_PAGE))
        chosen = setting_line(w, data.key, data.value)
        return Popup(chosen if data.value == "off" else f"{chosen}\n{explanation(w, data.key, data.value)}")

    def _answer(self, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
        return self._move(room, request, data, w, (_option(data),))

    def _pick(self, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
        room = self._rooms.draft(room.id, request.person, data.key, _option(data))
        return popups.picks(w, room.table, room.draft(request.person.id))

    def _confirm(self, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
        picks = room.draft(request.person.id)
        waiting = room.table.board.waiting if room.table.board else None
        if waiting and waiting.secrecy == "covert":
            self._rooms.suggest(room.id, request.person, data.key, picks)
            return Popup(w.t("Got it. The shot falls when the Assassin picks someone who could be Merlin."))
        return self._move(room, request, data, w, picks)

    def _move(
        self, room: Snapshot, request: Request, data: Data, w: Words, choice: tuple[Option, ...]
    ) -> Popup:
        before = room.view(request.person.id).secret
        room = self._rooms.move(room.id, request.person, data.key, choice)
        after = room.view(request.person.id).secret
        if before and after and len(after.learned) > len(before.learned):
            return popups.learned(w, room.table, replace(after, learned=after.learned[-1:]))
        # The same words whatever was chosen, in case a neighbour is looking.
        return Popup(w.t("Got it."))

    def _rematch(self, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
        new = self._rooms.opening.rematch(room.id, request.person, in_chat=True)
        if new.table.status != "lobby":
            return Popup()
        self._rooms.act(new.id, request.person, "join", in_chat=True)
        return Popup(w.t("You have a seat."))

    def _record(self, room: Snapshot, request: Request, data: Data, w: Words) -> Outgoing:
        board = room.table.board
        if board is None or board.outcome is None:
            raise Stale("This game isn't over yet.")
        return records_file(w, room.id[:8], [write_record(room.id, board)])


def _secret(room: Snapshot, request: Request) -> Secret:
    if not room.open:
        raise Stale("That has expired: this game is over.")
    secret = room.view(request.person.id).secret
    if secret is None:
        raise Forbidden("You don't have a seat in this game.")
    return secret


def _option(data: Data) -> Option:
    return int(data.value) if data.value.isdecimal() else data.value
