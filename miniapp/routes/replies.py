"""JSON replies. They are never cached, and are gzipped where that pays."""

import gzip

from flask import Response, request
from pydantic_core import to_json

_HEADERS = (
    ("Content-Type", "application/json"),
    ("Cache-Control", "no-store"),
    ("X-Content-Type-Options", "nosniff"),
)
_WORTH_GZIPPING = 1400


def reply(value: object, status: int = 200) -> Response:
    return encoded_reply(to_json(value), status)


def encoded_reply(body: bytes, status: int = 200) -> Response:
    if len(body) > _WORTH_GZIPPING and request.accept_encodings["gzip"]:
        return Response(gzip.compress(body, 4), status, (*_HEADERS, ("Content-Encoding", "gzip")))
    return Response(body, status, _HEADERS)
