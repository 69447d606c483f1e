"""Flood control, on the clock that the model was given."""

import math
from collections import defaultdict, deque
from dataclasses import dataclass

from tgbot.devtools.sandbox.errors import too_many_requests

# Forgives the rounding of a sender that keeps exactly to a limit.
_SLACK = 1e-4


@dataclass(frozen=True, slots=True)
class Limits:
    """New messages and edits count alike. `math.inf` lifts a limit."""

    group_per_minute: float = 20
    chat_per_second: float = 1
    chat_burst: float = 3
    overall_per_second: float = 30
    seconds_to_answer_a_tap: float = 15
    # Telegram doesn't publish this limit, so the number is a guess.
    menu_calls_per_minute: float = 30
    # The pauses before a failed webhook is tried again are multiplied by this.
    webhook_pauses: float = 1


NO_LIMITS = Limits(math.inf, math.inf, 1, math.inf, math.inf, math.inf, webhook_pauses=0.01)


class FloodControl:
    def __init__(self) -> None:
        self._overall: deque[float] = deque()
        self._by_group: defaultdict[int, deque[float]] = defaultdict(deque)
        self._menu_calls: deque[float] = deque()
        self._rested_at: dict[int, float] = {}
        self._banned_until: dict[int, float] = {}

    def ban(self, chat_id: int, until: float) -> None:
        self._banned_until[chat_id] = until

    def admit(self, chat_id: int, now: float, limits: Limits) -> None:
        """Count one message, or refuse it with the time to wait."""
        windows = [(self._overall, 1, limits.overall_per_second)]
        if chat_id < 0:
            windows.append((self._by_group[chat_id], 60, limits.group_per_minute))
        interval = 1 / limits.chat_per_second
        rested_at = max(self._rested_at.get(chat_id, now), now)
        free_at = max(self._banned_until.get(chat_id, now), rested_at - (limits.chat_burst - 1) * interval)
        _count(windows, now, free_at)
        self._rested_at[chat_id] = rested_at + interval

    def admit_menu_call(self, now: float, limits: Limits) -> None:
        _count([(self._menu_calls, 60, limits.menu_calls_per_minute)], now, now)


def _count(windows: list[tuple[deque[float], int, float]], now: float, free_at: float) -> None:
    """A window is the times of the calls in it, its length in seconds, and the most calls that it takes."""
    for sent, span, most in windows:
        while sent and sent[0] + span <= now + _SLACK:
            sent.popleft()
        if len(sent) >= most:
            free_at = max(free_at, sent[0] + span)
    if free_at > now + _SLACK:
        raise too_many_requests(math.ceil(free_at - now - _SLACK))
    for sent, _, most in windows:
        if most < math.inf:
            sent.append(now)
