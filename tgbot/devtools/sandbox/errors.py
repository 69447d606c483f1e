"""How Telegram says no, in its own words."""

from enum import Enum
from typing import Any


class ApiError(Exception):
    def __init__(self, status: int, description: str, **parameters: int) -> None:
        super().__init__(description)
        self.status = status
        self.description = description
        self.parameters = parameters

    def body(self) -> dict[str, Any]:
        body = {"ok": False, "error_code": self.status, "description": self.description}
        return body | {"parameters": self.parameters} if self.parameters else body


class NoAnswer(Exception):
    """The caller is left waiting until it gives up."""


def bad_request(reason: str) -> ApiError:
    return ApiError(400, f"Bad Request: {reason}")


def too_many_requests(seconds: int) -> ApiError:
    return ApiError(429, f"{Fault.FLOOD.description} {seconds}", retry_after=seconds)


class Fault(Enum):
    """The failures that a bot must live with. `Telegram.fail` brings any of them about."""

    FLOOD = 429, "Too Many Requests: retry after"
    NOT_MODIFIED = (
        400,
        "Bad Request: message is not modified: specified new message content and reply markup "
        "are exactly the same as a current content and reply markup of the message",
    )
    EDIT_NOT_FOUND = 400, "Bad Request: message to edit not found"
    MESSAGE_ID_INVALID = 400, "Bad Request: MESSAGE_ID_INVALID"
    MIGRATED = 400, "Bad Request: group chat was upgraded to a supergroup chat"
    THREAD_NOT_FOUND = 400, "Bad Request: message thread not found"
    TOPIC_CLOSED = 400, "Bad Request: TOPIC_CLOSED"
    QUERY_TOO_OLD = 400, "Bad Request: query is too old and response timeout expired or query ID is invalid"
    NO_RIGHTS = 400, "Bad Request: not enough rights to send text messages to the chat"
    BAD_ENTITIES = 400, "Bad Request: can't parse entities"
    BUTTON_TYPE_INVALID = 400, "Bad Request: BUTTON_TYPE_INVALID"
    BUTTON_DATA_INVALID = 400, "Bad Request: BUTTON_DATA_INVALID"
    TOO_LONG = 400, "Bad Request: message is too long"
    EDIT_TOO_LONG = 400, "Bad Request: MESSAGE_TOO_LONG"
    CHAT_NOT_FOUND = 400, "Bad Request: chat not found"
    UNRESOLVED = 400, "Bad Request: bad webhook: Failed to resolve host: Name or service not known"
    MEMBER_UNKNOWN = 400, "Bad Request: PARTICIPANT_ID_INVALID"
    ADMIN_REQUIRED = 400, "Bad Request: CHAT_ADMIN_REQUIRED"
    REVOKED = 401, "Unauthorized"
    NOT_STARTED = 403, "Forbidden: bot can't initiate conversation with a user"
    BLOCKED = 403, "Forbidden: bot was blocked by the user"
    DEACTIVATED = 403, "Forbidden: user is deactivated"
    KICKED = 403, "Forbidden: bot was kicked from the supergroup chat"
    NOT_A_MEMBER = 403, "Forbidden: bot is not a member of the supergroup chat"
    GROUP_DELETED = 403, "Forbidden: the group chat was deleted"
    CONFLICT = (
        409,
        "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running",
    )
    SERVER_ERROR = 500, "Internal Server Error"
    BAD_GATEWAY = 502, "Bad Gateway"
    TIMEOUT_BEFORE = 0, "no answer, and the call had no effect"
    TIMEOUT_AFTER = 0, "no answer, though the call took effect"

    def __init__(self, status: int, description: str) -> None:
        self.status = status
        self.description = description

    def error(self, **parameters: int) -> ApiError:
        return ApiError(self.status, self.description, **parameters)
