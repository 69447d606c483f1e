"""What a chat's rooms and replies offer to its queue."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

# "progress" shows who is still awaited, and "tidying" takes the buttons off an old board.
# "talk" shows new statements and nothing else.
Kind = Literal["news", "progress", "tidying", "talk"]


@dataclass(frozen=True, slots=True)
class Job:
    """Something to do from `at` on. It makes at most one call to Telegram."""

    run: Callable[[], Awaitable[None]]
    at: float = 0
    kind: Kind = "news"
