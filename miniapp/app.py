"""Puts the Mini App together: the WebSocket, and Flask for everything else."""

import secrets
import time
from collections.abc import Awaitable, Callable, Sequence

from flask import Flask
from starlette.types import Receive, Scope, Send

from miniapp.admins import Admins, AskStatus
from miniapp.auth import Access
from miniapp.limits import MAX_BODY, Allowance
from miniapp.live.hub import Hub
from miniapp.live.sockets import Sockets
from miniapp.membership import IsMember, Membership
from miniapp.routes import (
    admin,
    api,
    cards,
    debrief,
    door,
    downloads,
    errors,
    guests,
    open_game,
    pages,
    past_games,
    practice,
    standings,
    static_files,
    talk,
    television,
)
from miniapp.signin import SignIns
from miniapp.unsigned import Unsigned
from miniapp.wsgi import WsgiAdapter
from tgbot.clubs import Service
from tgbot.presenter.links import Links


class MiniApp:
    """An ASGI 3 application. It takes no lifespan events."""

    def __init__(self, flask: Flask, access: Access) -> None:
        self.flask = flask
        self.access = access
        self._http = WsgiAdapter(flask)
        hub = Hub(access.service.rooms, access.links)
        access.service.groups.members.watch_departures(hub.drop_onlooker)
        access.service.players.marks.watch(hub.show_marks)
        access.service.players.guests.watch(hub.drop_if_signed_out)
        self._sockets = Sockets(access, hub)
        self.repaint = hub.repaint

    def __call__(self, scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        if scope["type"] == "http":
            return self._http(scope, receive, send)
        scope["languages"] = dict(scope.get("headers", ())).get(b"accept-language", b"").decode("latin-1")
        # A socket needs none of these, and would otherwise keep them in memory until it closes.
        for key in ("headers", "extensions", "state", "asgi"):
            scope.pop(key, None)
        return self._sockets(scope, receive, send)

    @property
    def screens(self) -> int:
        """How many sockets are open."""
        return len(self._sockets)

    async def close(self) -> None:
        """Close every socket and refuse new ones, so that the server can stop."""
        await self._sockets.close()


def create_app(
    service: Service,
    token: str | None,
    links: Links,
    is_member: IsMember = lambda chat, user: None,
    *,
    admin_status: AskStatus = lambda chat, user: "unknown",
    address_header: str | None = None,
    prepare_card: cards.PrepareCard = lambda user, room, w: None,
    wall: Callable[[], float] = time.time,
    frame_ancestors: Sequence[str] = (),
) -> MiniApp:
    """Without a bot `token`, everyone is a guest. `frame_ancestors` may frame the page, as Telegram may."""
    allowance = Allowance()
    membership = Membership(service, links, is_member, allowance)
    admins = Admins(service, admin_status, allowance)
    unsigned = Unsigned(links, token is None, address_header)
    access = Access(
        service, links, SignIns(token, wall), membership, wall, allowance, unsigned, token is None, admins
    )
    flask = Flask(__name__, static_folder=None)
    flask.config["MAX_CONTENT_LENGTH"] = MAX_BODY
    flask.register_blueprint(static_files.routes(frame_ancestors))
    flask.register_blueprint(api.routes(access))
    flask.register_blueprint(talk.routes(access))
    flask.register_blueprint(guests.routes(access))
    flask.register_blueprint(cards.routes(access, prepare_card))
    flask.register_blueprint(admin.routes(access))
    flask.register_blueprint(door.routes(access))
    flask.register_blueprint(past_games.routes(access))
    flask.register_blueprint(practice.routes(access))
    flask.register_blueprint(pages.routes(access))
    flask.register_blueprint(debrief.routes(access))
    flask.register_blueprint(standings.routes(access))
    flask.register_blueprint(downloads.routes(access, token or secrets.token_hex()))
    flask.register_blueprint(open_game.routes(access))
    flask.register_blueprint(television.routes(access))
    errors.register(flask, access)
    return MiniApp(flask, access)
