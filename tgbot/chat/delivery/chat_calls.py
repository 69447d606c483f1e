"""The Bot API calls that write to one chat. Each is counted, so this knows how soon the next may be made."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from telegram import Bot
from telegram.error import RetryAfter, TelegramError

from tgbot.chat.delivery.failures import Failure, failure_of
from tgbot.chat.delivery.rate_limits import CHAT_GAP, chat_limit
from tgbot.chat.render.outgoing import TIMEOUT, Outgoing

MAX_TIMEOUT = 480.0
MAX_BACK_OFF = 30.0


class ChatCalls:
    def __init__(
        self, chat: int, bot: Bot, clock: Callable[[], float], on_call: Callable[[str], None]
    ) -> None:
        self.chat = chat
        self.limit = chat_limit(chat)
        self._bot, self._clock, self._on_call = bot, clock, on_call
        self._free_at = float("-inf")
        # A call in spare time is counted as made this much earlier, so that the next needn't wait for it.
        self._slack, self._backdated_by = 1 / self.limit.rate - CHAT_GAP, 0.0
        # The last minute's worth of calls, by when they really were made.
        self._made = deque[float](maxlen=round(60 * self.limit.rate))
        self._timeout = TIMEOUT
        # The jobs that have failed since a call last went through, by their kind of error.
        self._failures = Counter[type[Exception]]()

    @property
    def ready_at(self) -> float:
        minute_over = self._made[0] + 60 if len(self._made) == self._made.maxlen else float("-inf")
        return max(self._free_at, self.limit.ready_at(), minute_over)

    @property
    def spare_at(self) -> float:
        """From then on, the chat has left enough of its limit unused for a call `in_spare_time`."""
        return self.ready_at + self._slack

    @contextmanager
    def in_spare_time(self) -> Iterator[None]:
        self._backdated_by = self._slack
        try:
            yield
        finally:
            self._backdated_by = 0.0

    @property
    def idle_at(self) -> float:
        """From then on, the calls made so far hold up no other."""
        return max(self._free_at, self.limit.full_at)

    def pause(self, seconds: float) -> None:
        self._free_at = max(self._free_at, self._clock() + seconds)

    def back_off(self, error: Exception) -> bool:
        """Whether this kind of error is new, and so worth a line in the log."""
        self._failures[type(error)] += 1
        self.pause(min(CHAT_GAP * 2 ** min(self._failures.total(), 8), MAX_BACK_OFF))
        return self._failures[type(error)] == 1

    async def send(self, message: Outgoing, topic: int | None) -> int:
        """The time-out follows the slowest replies, so that they don't make every message go out twice."""
        began = self._clock()
        try:
            with self._counted():
                return await message.send(self._bot, self.chat, topic, self._timeout)
        finally:
            self._timeout = min(max(TIMEOUT, 2 * (self._clock() - began)), MAX_TIMEOUT)

    async def edit(self, message: Outgoing, message_id: int) -> None:
        with self._counted():
            try:
                await message.edit(self._bot, self.chat, message_id, self._timeout)
            except TelegramError as error:
                if failure_of(error) is not Failure.ALREADY_SO:
                    raise

    async def delete(self, message_id: int) -> None:
        with self._counted():
            await self._bot.delete_message(self.chat, message_id, read_timeout=self._timeout)

    async def check(self) -> None:
        """Fail unless Telegram is answering. The chat sees nothing of this."""
        with self._counted():
            await self._bot.get_me(read_timeout=self._timeout)

    @contextmanager
    def _counted(self) -> Iterator[None]:
        try:
            yield
        except TelegramError as error:
            self._on_call("flood" if isinstance(error, RetryAfter) else "error")
            raise
        else:
            self._on_call("ok")
            self._failures.clear()
        finally:
            # Telegram counts a call at some time before its reply, so counting it now is always safe.
            self.limit.take(self._clock() - self._backdated_by)
            self._made.append(self._clock())
