"""What Telegram makes of an address."""

import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl

import httpx

from tgbot.server.loopback import is_this_machine

START_PARAMETER = re.compile(r"[A-Za-z0-9_-]{0,64}")
_BOT_LINK = re.compile(r"(?:https?://)?t\.me/(\w+)(?:/(\w+))?/?(?:\?([^#]*))?")


def parse_url(address: str) -> httpx.URL:
    """Read by the library that would contact it, so that the two can't disagree. Empty if malformed."""
    with suppress(httpx.InvalidURL):
        return httpx.URL(address)
    return httpx.URL()


def is_loopback(address: str) -> bool:
    url = parse_url(address)
    return url.scheme in ("http", "https") and is_this_machine(url.host)


def is_secure(address: str) -> bool:
    """Telegram wants https. Loopback passes too, or nothing could be tried on one machine."""
    url = parse_url(address)
    return (url.scheme == "https" and bool(url.host)) or is_loopback(address)


@dataclass(frozen=True, slots=True)
class BotLink:
    short_name: str | None
    start: str | None
    startapp: str | None

    @property
    def well_formed(self) -> bool:
        return all(START_PARAMETER.fullmatch(value or "") for value in (self.start, self.startapp))


def bot_link(address: str, username: str) -> BotLink | None:
    """The parts of a t.me link to this bot."""
    found = _BOT_LINK.fullmatch(address)
    if not found or found[1].lower() != username.lower():
        return None
    query = dict(parse_qsl(found[3] or "", keep_blank_values=True))
    return BotLink(found[2], query.get("start"), query.get("startapp"))
