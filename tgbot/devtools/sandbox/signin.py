"""Signs a Mini App's sign-in data."""

import hmac
from collections.abc import Mapping
from urllib.parse import quote, urlencode


def sign(token: str, fields: Mapping[str, str]) -> str:
    key = hmac.digest(b"WebAppData", token.encode(), "sha256")
    lines = "\n".join(f"{name}={value}" for name, value in sorted(fields.items()))
    return urlencode({**fields, "hash": hmac.digest(key, lines.encode(), "sha256").hex()}, quote_via=quote)
