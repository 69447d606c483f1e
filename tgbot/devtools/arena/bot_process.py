"""Runs an outside program, and trades one line for one line with it, whatever it does."""

import os
import select
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic

MAX_REPLY = 65_536
# A program that is told that the games are over has this many seconds to finish.
GRACE = 2.0
# The shell's exit statuses for a command that it can't run, and for one that it can't find.
NOT_STARTED = (126, 127)

type Ask = Callable[[bytes], bytes]


class BotFault(Exception):
    """The text says what an outside program did wrong."""


@contextmanager
def running(command: str, seconds: float) -> Iterator[Ask]:
    """Start a shell command that has `seconds` for each reply. It ends with all that it has started."""
    pipe = subprocess.PIPE
    with (
        _exiting_on_signals(),
        subprocess.Popen(
            command, shell=True, bufsize=0, stdin=pipe, stdout=pipe, start_new_session=True
        ) as process,
    ):
        assert process.stdin is not None
        assert process.stdout is not None
        to_bot, from_bot = process.stdin.fileno(), process.stdout.fileno()
        os.set_blocking(to_bot, False)
        try:
            yield lambda line: _exchange(process, to_bot, from_bot, line + b"\n", seconds)
            process.stdin.close()
            _status(process)
        finally:
            # macOS refuses to signal a group whose members have all exited.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def _exchange(
    process: subprocess.Popen[bytes], to_bot: int, from_bot: int, unsent: bytes, seconds: float
) -> bytes:
    """Writing has the same time limit as reading, since a program that doesn't read would block it."""
    until, heard = monotonic() + seconds, b""
    while unsent or b"\n" not in heard.lstrip():
        left = max(0, until - monotonic())
        readable, writable, _ = select.select([from_bot], [to_bot] if unsent else [], [], left)
        if not (left and (readable or writable)):
            raise BotFault(
                f"gave no reply in {seconds:g} seconds. End each reply with a newline and flush it, "
                "or raise --bot-timeout"
            )
        if readable:
            if not (more := os.read(from_bot, MAX_REPLY)):
                raise _gone(process)
            heard += more
            if len(heard) > MAX_REPLY:
                raise BotFault(f"wrote over {MAX_REPLY:,} bytes for one reply")
            if unsent and heard.strip():
                raise _unasked(heard)
        else:
            try:
                unsent = unsent[os.write(to_bot, unsent) :]
            except BrokenPipeError:
                raise _gone(process) from None
    reply, _, extra = heard.strip().partition(b"\n")
    if extra:
        raise _unasked(heard)
    return reply


def quoted(output: bytes) -> str:
    """The start of a program's output, with nothing in it that a terminal would act on."""
    text = output.strip().decode(errors="replace")
    return repr(text[:120]) + "…" * (len(text) > 120)


def _unasked(output: bytes) -> BotFault:
    return BotFault(
        f"wrote more than one line for each prompt: {quoted(output)}. Print anything else to standard error"
    )


def _gone(process: subprocess.Popen[bytes]) -> BotFault:
    status = _status(process)
    if status is None:
        return BotFault("closed its input or output without replying")
    if status in NOT_STARTED:
        return BotFault(f"could not be started: check the command {process.args!r}")
    how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
    return BotFault(f"{how} without replying")


def _status(process: subprocess.Popen[bytes]) -> int | None:
    with suppress(subprocess.TimeoutExpired):
        process.wait(GRACE)
    return process.returncode


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """By default these end Python with no tidying up, which would leave the program running."""
    on_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGTERM, signal.SIGHUP) if on_main else ()
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
