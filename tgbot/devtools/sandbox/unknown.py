"""What a newer Telegram may put in an update, and a bot's library doesn't know."""

from enum import Enum, auto
from typing import Any

from tgbot.devtools.sandbox.params import Json


class Unknown(Enum):
    # Every object in the update has one more field.
    FIELDS = auto()
    # An update of a new kind comes just before it.
    KIND = auto()
    # A known object that we never read lacks fields which python-telegram-bot requires.
    SHAPE = auto()


def with_unknown(what: Unknown, kind: str, payload: Json) -> list[tuple[str, Json]]:
    """The kinds and payloads that go out in place of this update."""
    if what is Unknown.KIND:
        return [("newer_kind", {"newer_field": 1}), (kind, payload)]
    return [(kind, _with_field(payload) if what is Unknown.FIELDS else _reshaped(kind, payload))]


def _with_field(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_field(item) for key, item in value.items()} | {"newer_field": {"id": 1}}
    return [_with_field(item) for item in value] if isinstance(value, list) else value


def _reshaped(kind: str, payload: Json) -> Json:
    if kind == "callback_query":
        return payload | {"message": _reshaped("message", payload["message"])}
    if kind.endswith("chat_member"):
        return payload | {"invite_link": {"invite_link": "https://t.me/+newer"}}
    return payload | {"via_bot": {"id": 1, "is_bot": True}}
