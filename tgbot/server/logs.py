"""Logging to standard error, without secrets and without floods."""

import logging
import sys
import traceback
from collections.abc import Iterable
from typing import TextIO

from tgbot.rooms import Rooms, Snapshot

log = logging.getLogger(__name__)

OURS = ("tgbot", "miniapp")
REPEAT_AFTER = 60.0
REMEMBERED = 1000


class Discreet(logging.Formatter):
    """Only our own lines may carry values: a library's line or an exception's text can quote anything."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__()
        self._secrets = tuple(secrets)

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.partition(".")[0] in OURS
        text = record.getMessage() if ours else str(record.msg).partition("\n")[0]
        error = record.exc_info[1] if record.exc_info else None
        seen = set()
        while error and id(error) not in seen:
            seen.add(id(error))
            text += f"\n{type(error).__name__}, raised in:\n"
            text += "".join(traceback.format_tb(error.__traceback__)).rstrip()
            error = error.__cause__ or error.__context__
        return f"{record.levelname} {record.name}: {redacted(text, self._secrets)}"


class Terse(logging.Handler):
    """Says each warning or error once a minute, with how often it came in between."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self._stream = stream
        self._said: dict[str, tuple[float, int]] = {}

    def emit(self, record: logging.LogRecord) -> None:
        try:
            if text := self._unless_just_said(record):
                print(logging.Formatter().formatTime(record), text, file=self._stream, flush=True)
        except Exception:  # The log may be on the very disk that is full, which must not fail a request.
            self.handleError(record)

    def _unless_just_said(self, record: logging.LogRecord) -> str | None:
        text = self.format(record)
        if record.levelno < logging.WARNING:
            return text
        said_at, skipped = self._said.get(text, (float("-inf"), 0))
        if record.created < said_at + REPEAT_AFTER:
            self._said[text] = said_at, skipped + 1
            return None
        if len(self._said) >= REMEMBERED:
            self._said.clear()
        self._said[text] = record.created, 0
        return f"{text} [and {skipped} more like it]" if skipped else text


def redacted(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, "[secret]")
    return text


def start_logging(level: str, secrets: Iterable[str]) -> None:
    handler = Terse(sys.stderr)
    handler.setFormatter(Discreet(secrets))
    # The level applies to our own code only. Libraries log tokens, sign-ins and whole messages below WARNING.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in OURS:
        logging.getLogger(package).setLevel(level.upper())


def log_rooms(rooms: Rooms) -> None:
    """A room goes by the start of its id, since the whole of it is an invitation."""
    still_open: set[str] = set()

    def hear(room: Snapshot) -> None:
        log.debug("room %.6s is at version %d", room.id, room.version)
        if room.open and room.id not in still_open:
            still_open.add(room.id)
            log.info("room %.6s is open", room.id)
        elif not room.open and room.id in still_open:
            still_open.remove(room.id)
            log.info("room %.6s is %s", room.id, room.table.status)

    rooms.watch(hear)
