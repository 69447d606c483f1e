"""Serves Flask from ASGI, with one call on a worker thread for each request.

The event loop reads the body and sends the reply, so that a slow client holds no worker. The libraries that
do this job read and send from the worker, and switch threads for the body, the headers and each chunk.
"""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from typing import Any

from flask import Flask
from starlette.types import Message, Receive, Scope, Send

from miniapp.limits import BODY_SECONDS, MAX_BODY

WORKERS = 16


class WsgiAdapter:
    def __init__(self, flask: Flask) -> None:
        self._flask = flask
        self._workers = ThreadPoolExecutor(WORKERS, "flask")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            body = await _body(receive)
        except TimeoutError:
            await send({"type": "http.response.start", "status": 408, "headers": [(b"connection", b"close")]})
            await send({"type": "http.response.body"})
            return
        if body is not None:
            for message in await asyncio.get_running_loop().run_in_executor(
                self._workers, self._respond, scope, body
            ):
                await send(message)

    def _respond(self, scope: Scope, body: bytes) -> tuple[Message, Message]:
        start: Message = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]], exc_info: object = None) -> Any:
            start["status"] = int(status[:3])
            start["headers"] = [(name.lower().encode(), value.encode("latin-1")) for name, value in headers]

        content = b"".join(self._flask(_environ(scope, body), start_response))
        return start, {"type": "http.response.body", "body": content}


async def _body(receive: Receive) -> bytes | None:
    """The whole body, or just enough of it for Flask to refuse as too large. None if the client has gone."""
    body = b""
    async with asyncio.timeout(BODY_SECONDS):
        while (message := await receive())["type"] == "http.request":
            body += bytes(message.get("body", b""))
            if len(body) > MAX_BODY or not message.get("more_body"):
                return body
    return None


def _environ(scope: Scope, body: bytes) -> dict[str, Any]:
    """The parts of a WSGI environment that Flask reads."""
    environ: dict[str, Any] = {}
    for name, value in scope["headers"]:
        key, text = "HTTP_" + name.decode("latin-1").upper().replace("-", "_"), value.decode("latin-1")
        environ[key] = f"{environ[key]},{text}" if key in environ else text
    # The body has been read, so Flask must go by its length even if it came in chunks.
    environ.pop("HTTP_TRANSFER_ENCODING", None)
    return environ | {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "CONTENT_TYPE": environ.pop("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(len(body)),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": BytesIO(body),
        "wsgi.errors": sys.stderr,
    }
