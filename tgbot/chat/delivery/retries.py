"""When a room writes again after its chat refused a message, or after Telegram never answered one."""

from dataclasses import dataclass

# After this many messages in a row that Telegram can't accept, boards go out without buttons.
MALFORMED_TRIES = 2
REFUSED_WAIT = 60.0
UNANSWERED_WAIT = 5.0
UNANSWERED_FACTOR = 6


@dataclass(slots=True)
class Retries:
    """The waits grow without a cap, so that a room which nobody touches falls silent."""

    malformed: int = 0
    # When a message went unanswered, and the room's version then. Nothing is sent until Telegram answers.
    in_doubt: tuple[float, int] | None = None
    _unanswered: int = 0
    _refusals: int = 0
    _refused_at: float = float("-inf")
    _refused_version: int | None = None

    @property
    def without_buttons(self) -> bool:
        return self.malformed >= MALFORMED_TRIES

    @property
    def always_malformed(self) -> bool:
        """Leaving the buttons out didn't help, so the chat counts as refusing our messages."""
        return self.malformed >= 2 * MALFORMED_TRIES

    def went_through(self) -> None:
        self.malformed = self._refusals = 0

    def answered(self) -> None:
        self._unanswered = 0

    def unanswered(self, now: float, version: int) -> None:
        self.in_doubt = now, version
        self._unanswered += 1

    def after_doubt(self, version: int, asked: bool) -> float:
        """The message has to go again, and each copy waits longer, unless there is a move or a request."""
        since, version_then = self.in_doubt or (0.0, version)
        wait: float = UNANSWERED_WAIT * UNANSWERED_FACTOR ** (self._unanswered - 1)
        return since + (wait if version == version_then and not asked else min(wait, REFUSED_WAIT))

    def refused(self, now: float, version: int) -> None:
        self._refusals = self._refusals + 1 if version == self._refused_version else 0
        self._refused_at, self._refused_version = now, version

    def after_refusal(self, version: int, asked: bool) -> float:
        """Telegram doesn't announce every unmuting, so a move or a request for the board is worth a try."""
        idle = version == self._refused_version and not asked
        return self._refused_at + REFUSED_WAIT * (1 << self._refusals if idle else 1)
