"""Replies, gzipped where that pays. Those in JSON are never cached."""

import gzip
from collections.abc import Mapping

from flask import Response, request
from pydantic import BaseModel
from pydantic_core import to_json

from miniapp.screens.rendering import render
from tgbot.game import parse
from tgbot.presenter import Words

_WORTH_GZIPPING = 500


def reply(value: object, status: int = 200) -> Response:
    return encoded_reply(to_json(value), status)


def page_reply(
    w: Words, name: str, facts: Mapping[str, str] = frozendict(), /, **context: object
) -> Response:
    """One of `templates/pages`, and any `facts` that its script needs."""
    return reply(
        {
            **facts,
            "language": w.language,
            "direction": "rtl" if w.rtl else "ltr",
            "#notes": render("regions/notes.html", w),
            "#page": render(f"pages/{name}.html", w, **context),
        }
    )


def practice_warning(w: Words) -> Response:
    """The page asks this before it sends a request again that ends the caller's practice game."""
    warning = w.t("Your practice game is still running. A new one ends it.")
    return reply({"title": w.t("Start a new practice game"), "warning": warning})


def encoded_reply(
    body: bytes, status: int = 200, *, mimetype: str | None = "application/json", caching: str = "no-store"
) -> Response:
    headers = {"Cache-Control": caching, "Vary": "Accept-Encoding", "X-Content-Type-Options": "nosniff"}
    if len(body) > _WORTH_GZIPPING and request.accept_encodings["gzip"]:
        body, headers["Content-Encoding"] = gzip.compress(body, 6, mtime=0), "gzip"
    return Response(body, status, headers, mimetype)


def body_as[M: BaseModel](model: type[M]) -> M:
    """The current request's body."""
    return parse(model, request.get_data().removeprefix(b"\xef\xbb\xbf"))
