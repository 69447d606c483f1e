"""The empty page and its static files: gzipped once, and cached for good under a hash of their content."""

import gzip
import mimetypes
from collections.abc import Sequence
from functools import cache
from hashlib import blake2b
from pathlib import Path

from flask import Blueprint, Response, abort, request

from miniapp.routes.errors import browser_words
from miniapp.screens.rendering import render
from tgbot.presenter import Words

TELEGRAM_WEB = "https://web.telegram.org"
TELEGRAM_SCRIPT = "https://telegram.org/js/telegram-web-app.js"
STATIC = Path(__file__).parents[1] / "static"


def routes(frame_ancestors: Sequence[str], telegram_script: bool) -> Blueprint:
    shell = Blueprint("shell", __name__)
    files = {path.name: path.read_bytes() for path in sorted(STATIC.iterdir())}
    digest = blake2b(b"".join(files.values()), digest_size=6).hexdigest()
    policy = "; ".join(
        (
            "default-src 'self'",
            f"script-src 'self' {TELEGRAM_SCRIPT}" if telegram_script else "script-src 'self'",
            "object-src 'none'",
            "base-uri 'none'",
            "form-action 'none'",
            " ".join(("frame-ancestors", TELEGRAM_WEB, *frame_ancestors)),
        )
    )

    @cache
    def page(w: Words, shared: bool) -> bytes:
        script = TELEGRAM_SCRIPT if telegram_script and not shared else None
        context = {"static": f"/static/{digest}", "files": files, "shared": shared, "script": script}
        return render("shell.html", w, **context).encode()

    @shell.get("/")
    @shell.get("/screen")
    def empty_page() -> Response:
        response = _file(page(browser_words(), request.path == "/screen"), "text/html", "no-cache")
        # Older Safari doesn't count the page's own socket as 'self'.
        sockets = f"connect-src 'self' ws://{request.host} wss://{request.host}"
        response.headers["Content-Security-Policy"] = f"{policy}; {sockets}"
        response.headers["Referrer-Policy"] = "no-referrer"
        response.vary.add("Accept-Language")
        return response

    @shell.get("/static/<version>/<name>")
    def static_file(version: str, name: str) -> Response:
        if name not in files:
            abort(404)
        # While a deploy overlaps, one instance may be asked for another's files.
        caching = "public, max-age=31536000, immutable" if version == digest else "no-store"
        return _file(files[name], mimetypes.guess_type(name)[0], caching)

    return shell


def _file(content: bytes, mimetype: str | None, caching: str) -> Response:
    headers = {"Cache-Control": caching, "Vary": "Accept-Encoding", "X-Content-Type-Options": "nosniff"}
    if request.accept_encodings["gzip"]:
        content, headers["Content-Encoding"] = _gzipped(content), "gzip"
    return Response(content, mimetype=mimetype, headers=headers)


@cache
def _gzipped(content: bytes) -> bytes:
    return gzip.compress(content, mtime=0)
