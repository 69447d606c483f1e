"""What every route needs: the service, who is calling, their language, and what they may see."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from flask import request
from werkzeug.datastructures import LanguageAccept
from werkzeug.http import parse_accept_header

from miniapp.admins import Admins
from miniapp.limits import Allowance
from miniapp.membership import Membership, not_for_guests
from miniapp.signin import Caller, SignIns, Unauthorized
from miniapp.unsigned import Unsigned
from tgbot.clubs import Service, zones
from tgbot.game import Board, Forbidden, Stale
from tgbot.presenter import LANGUAGES, Words, words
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
    unsigned: Unsigned
    # There is no bot, so everyone is a guest, and anyone may open a table.
    standalone: bool
    admins: Admins

    def caller(self, cost: int = 1, *, guests: bool = False) -> Caller:
        """Who sent the current request, which is charged to them.

        A guest gets through only to an address of their own table, or to a route that is open to `guests`.
        """
        caller = self.sender()
        self.allowance.spend(caller.user.id, cost)
        if caller.user.guest:
            if room_id := (request.view_args or {}).get("room_id"):
                self.service.guests.require_at(caller.user.id, checked(room_id))
            elif not guests:
                raise not_for_guests()
        return caller

    def sender(self, signed_out_too: bool = False) -> Caller:
        """Who signed the current request. This doesn't check what they may do: routes use `caller`."""
        return self.sign_in(request.environ.get("HTTP_AUTHORIZATION", ""), browser_language, signed_out_too)

    def sign_in(
        self, authorization: str, language: Callable[[], str | None], signed_out_too: bool = False
    ) -> Caller:
        """A guest has no account to take a language from, so their browser's `language` is used."""
        scheme, value = _parts(authorization)
        # With no bot, a refusal must not send anyone to Telegram.
        if scheme == "guest" or self.standalone:
            token = value if scheme == "guest" else ""
            return Caller(self.service.guests.sign_in(token, signed_out_too), language())
        if scheme != "tma":
            raise Unauthorized
        return self.sign_ins.check(value)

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
    given, value = _parts(request.environ.get("HTTP_AUTHORIZATION", ""))
    if given != scheme:
        raise Unauthorized
    return value


def _parts(authorization: str) -> tuple[str, str]:
    scheme, _, value = authorization.strip().partition(" ")
    return scheme.lower(), value.strip()


def browser_language(accepted: str | None = None) -> str | None:
    """Our best language for an `Accept-Language` header, or else for the current request's."""
    asked = request.accept_languages if accepted is None else parse_accept_header(accepted, LanguageAccept)
    # Werkzeug's own choice would put an exact "en" before the "de-CH" that the person prefers.
    liked = (
        tag.partition("-")[0].lower() for tag, quality in sorted(asked, key=lambda each: -each[1]) if quality
    )
    return next((language for language in liked if language in LANGUAGES), None)


def device_zone() -> ZoneInfo | None:
    return zones.named(request.headers.get("Time-Zone", ""))


def checked(room_id: str) -> str:
    if not KEY.fullmatch(room_id):
        raise no_such_game()
    return room_id


def revoked() -> Forbidden:
    return Forbidden("This shared screen is switched off.")


def finished(snapshot: Snapshot) -> Board:
    board = snapshot.table.board
    if board is None or board.outcome is None:
        raise Stale("This game isn't over yet.")
    return board
