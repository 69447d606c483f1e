"""What every route needs: the service, who is calling, their language, and what they may see."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from flask import request

from miniapp.limits import ASKING_TELEGRAM, Allowance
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
    is_member: Callable[[int, int], bool]
    wall: Callable[[], float]
    allowance: Allowance = field(default_factory=Allowance)

    def caller(self, cost: int = 1) -> Caller:
        """Who sent the current request, which is charged to them."""
        caller = self.sign_ins.check(credentials("tma"))
        self.allowance.spend(caller.user.id, cost)
        return caller

    def words_for(self, caller: Caller) -> Words:
        return words(self.service.players.profile(caller.user.id).language or caller.language_code)

    def find(self, room_id: str) -> Snapshot | None:
        return self.service.rooms.find(room_id) if KEY.fullmatch(room_id) else None

    def room(self, room_id: str) -> Snapshot:
        return self.service.rooms.get(checked(room_id))

    def shared(self, room_id: str, secret: str) -> Snapshot:
        """The room, for a shared screen that holds its secret."""
        snapshot = self.find(room_id)
        if snapshot is None or not snapshot.admits_screen(secret):
            raise revoked()
        self.allowance.spend(room_id)
        # A table's rematch keeps the link, so revoking it there must close the earlier games too.
        newest = snapshot
        while newest.table.kind == "table" and (newer := self.find(newest.table.rematch or "")):
            newest = newer
        if not newest.admits_screen(secret):
            raise revoked()
        return snapshot

    def may_see_group(self, group: str, caller: Caller) -> bool:
        if not KEY.fullmatch(group):
            return False
        if group in self.service.players.profile(caller.user.id).groups:
            return True
        chat = self.service.groups.get(group).chat
        if chat is None:
            return self.service.groups.key_of(caller.user.id) == group
        self.allowance.spend(caller.user.id, ASKING_TELEGRAM)
        return self.is_member(chat, caller.user.identity.telegram)

    def require_group(self, group: str, caller: Caller) -> None:
        if not self.may_see_group(group, caller):
            raise Forbidden("A group's games are shown only to its players and members.")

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
