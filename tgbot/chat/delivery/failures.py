"""What each of Telegram's errors means for the sender."""

from enum import Enum, auto

import httpx
from telegram.error import BadRequest, Forbidden, TelegramError, TimedOut


class Failure(Enum):
    ALREADY_SO = auto()
    MESSAGE_GONE = auto()
    TOPIC_GONE = auto()
    MUTED = auto()
    REMOVED = auto()
    # Telegram won't take what we wrote: our bug.
    MALFORMED = auto()
    PASSING = auto()


_PHRASES = {
    Failure.ALREADY_SO: ("message is not modified",),
    Failure.MESSAGE_GONE: (
        "message to edit not found",
        "message to delete not found",
        "message_id_invalid",
        "message can't be",
    ),
    Failure.TOPIC_GONE: (
        "message thread not found",
        "topic_closed",
        "topic_deleted",
        "to be replied not found",
    ),
    Failure.MUTED: (
        "not enough rights",
        "have no rights",
        "chat_write_forbidden",
        "chat_restricted",
        "need administrator rights",
    ),
    Failure.REMOVED: ("chat not found",),
}


def failure_of(error: TelegramError) -> Failure:
    text = error.message.lower()
    for failure, phrases in _PHRASES.items():
        if any(phrase in text for phrase in phrases):
            return failure
    if isinstance(error, Forbidden):
        return Failure.REMOVED
    return Failure.MALFORMED if isinstance(error, BadRequest) else Failure.PASSING


def may_have_arrived(error: TelegramError) -> bool:
    """Whether the request went out and no answer came back, so that Telegram may have carried it out."""
    if isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout):
        return False
    lost = isinstance(error, TimedOut) or isinstance(error.__cause__, httpx.TransportError)
    return lost or "gateway timeout" in error.message.lower()
