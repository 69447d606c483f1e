"""The coach's lessons, worked out in the background when they are first asked for."""

import logging
import threading
from collections.abc import Hashable
from typing import Literal

from cachetools import LRUCache

from tgbot.game import Board
from tgbot.rooms.own_moves import OwnMoves
lazy from tgbot import ai

log = logging.getLogger(__name__)

# A review keeps a core busy for seconds, and the games that are being played need the rest.
AT_ONCE = 1
KEPT = 1000

type Review = tuple[ai.Lesson, ...] | Literal["thinking", "failed"]


class Coaching:
    """There is no queue. A page asks until it is answered, so nothing is done for a reader who has left."""

    def __init__(self) -> None:
        # This is set to spend another number of playouts on a player than the coach's own.
        self.playouts: int | None = None
        self._reviews: LRUCache[Hashable, Review] = LRUCache(KEPT)
        self._running: set[Hashable] = set()
        self._lock = threading.Lock()

    def review(self, room_id: str, board: Board, moves: OwnMoves) -> Review:
        """A person's lessons from a finished game. It never waits for them."""
        # After a restore, the same room may have ended another way.
        key = room_id, board.events, moves.seat, moves.events
        with self._lock:
            if key not in self._reviews and key not in self._running and len(self._running) < AT_ONCE:
                # A server that is stopping doesn't wait for it.
                threading.Thread(
                    target=self._work, args=(key, board, moves), name="coach", daemon=True
                ).start()
                self._running.add(key)
            return self._reviews.get(key, "thinking")

    def _work(self, key: Hashable, board: Board, moves: OwnMoves) -> None:
        review: Review
        try:
            review = ai.lessons(board, moves.seat, moves.events, self.playouts or ai.PLAYOUTS)
        except Exception:
            log.exception("The coach could not review a game")
            review = "failed"
        with self._lock:
            self._reviews[key] = review
            self._running.remove(key)
