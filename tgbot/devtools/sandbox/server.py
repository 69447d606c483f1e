"""The sandbox as a web server, on loopback only."""

import asyncio
import socket
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from tgbot.devtools.sandbox.endpoint import Endpoint
from tgbot.devtools.sandbox.links import is_loopback
from tgbot.devtools.sandbox.page import Page, page_routes
from tgbot.devtools.sandbox.telegram import Telegram
from tgbot.devtools.sandbox.waiting import Waiting
from tgbot.devtools.sandbox.webhook import WebhookSender


class _LocalOnly:
    """Keeps other sites that are open in the same browser from reading or driving the sandbox."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            own = f"http://{headers.get('host', '')}"
            if not is_loopback(own) or headers.get("origin", own) != own:
                app = PlainTextResponse("The sandbox answers only its own page, on this machine.", 403)
        await app(scope, receive, send)


def create_app(telegram: Telegram, page: Page | None = None) -> Starlette:
    """Call `app.state.waiting.close()` before stopping its server, to end the long polls."""
    waiting = Waiting(telegram.changes)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        with waiting.attached():
            sender = asyncio.create_task(WebhookSender(telegram, waiting).run())
            yield
            waiting.close()
            await sender

    app = Starlette(
        routes=[
            Route("/bot{token}/{method}", Endpoint(telegram, waiting).answer, methods=["GET", "POST"]),
            *(page_routes(page, waiting) if page else []),
        ],
        middleware=[Middleware(_LocalOnly)],
        # A bot that is killed in mid-call is no fault of ours.
        exception_handlers={ClientDisconnect: lambda request, error: Response(status_code=400)},
        lifespan=lifespan,
    )
    app.state.waiting = waiting
    return app


@contextmanager
def running(telegram: Telegram, page: Page | None = None, *, port: int = 0) -> Iterator[str]:
    """Serve from a background thread, and give the root address. Port 0 takes a free one."""
    app = create_app(telegram, page)
    # No access log: each path has the token in it.
    config = uvicorn.Config(app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=2)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", port), backlog=config.backlog) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), name="sandbox", daemon=True)
        thread.start()
        try:
            yield address
        finally:
            app.state.waiting.close()
            server.should_exit = True
            thread.join()
