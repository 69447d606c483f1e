"""What every route needs: the service, who is calling, their language, and what they may see."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from flask import request

from miniapp.limits import Allowance
from miniapp.membership import Membership
from miniapp.signin import Caller, SignIns, Unauthorized
from tgbot.clubs import Service
from tgbot.game import Board, Forbidden, Stale
from tgbot.presenter import Words, words
from tgbot.presenter.links import Links
from tgbot.rooms import Snapshot
from tgbot.rooms.refusals import no_such_game

KEY = re.compile(r"[\w-]{1,64}", re.ASCII)


@dataclass(frozen=True)
class Access:
    service: Service
    links: Links
    sign_ins: SignIns
    membership: Membership
    wall: Callable[[], float]
    allowance: Allowance

    def caller(self, cost: int = 1) -> Caller:
        """Who sent the current request, which is charged to them."""
        caller = self.sign_ins.check(credentials("tma"))
        self.allowance.spend(caller.user.id, cost)
        return caller

    def words_for(self, caller: Caller) -> Words:
        return words(self.service.players.profile(caller.user.id).language or caller.language_code)

    def find(self, room_id: str) -> Snapshot | None:
        return self.service.rooms.find(room_id) if KEY.fullmatch(room_id) else None

    def room(self, room_id: str, caller: Caller) -> Snapshot:
        """The room, if the caller may see it."""
        snapshot = self.service.rooms.get(checked(room_id))
        self.membership.require_for_room(snapshot, caller.user)
        return snapshot

    def require_still_in(self, room_id: str, caller: Caller) -> None:
        """Telegram doesn't always say when someone is banned, so it is asked before they get a seat back."""
        snapshot = self.service.rooms.get(checked(room_id))
        if snapshot.table.kind == "group":
            self.membership.require(snapshot.group, caller.user)

    def shared(self, room_id: str, secret: str) -> Snapshot:
        """The room, for a shared screen that holds its secret."""
        snapshot = self.find(room_id)
        if snapshot is None or not self.service.screens.admits(snapshot, secret):
            raise revoked()
        self.allowance.spend(room_id)
        return snapshot

    def address(self, path: str) -> str:
        return (self.links.public_url or request.host_url).rstrip("/") + path


def credentials(scheme: str) -> str:
    given, _, value = request.environ.get("HTTP_AUTHORIZATION", "").strip().partition(" ")
    if given.lower() != scheme:
        raise Unauthorized
    return str(value).strip()


def checked(room_id: str) -> str:
    if not KEY.fullmatch(room_id):
        raise no_such_game()
    return room_id


def revoked() -> Forbidden:
    return Forbidden("This shared screen is switched off. Ask the host for a new link.")


def finished(snapshot: Snapshot) -> Board:
    board = snapshot.table.board
    if board is None or board.outcome is None:
        raise Stale("This game isn't over yet.")
    return board
