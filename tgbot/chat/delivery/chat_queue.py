"""One chat's share of the sender: its rooms, its replies, and how soon it may be written to again."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

from telegram import Bot
from telegram.error import TelegramError

from tgbot.chat.delivery.failures import Failure, failure_of
from tgbot.chat.delivery.rate_limits import CHAT_GAP, Bucket, chat_limit
from tgbot.chat.delivery.room_messages import Job, RoomMessages
from tgbot.chat.render.outgoing import Outgoing

log = logging.getLogger(__name__)

MAX_REPLIES = 8
REPLY_LIFETIME = 90.0
MAX_BACK_OFF = 30.0


@dataclass(frozen=True)
class Reply:
    topic: int | None
    message: Outgoing
    asked_at: float


class ChatQueue:
    def __init__(self, chat: int, bot: Bot, clock: Callable[[], float]) -> None:
        self.chat = chat
        self.rooms: dict[str, RoomMessages] = {}
        self.replies: list[Reply] = []
        self.busy = False
        # The time of its entry in the sender's agenda.
        self.planned_at: float | None = None
        self._bot, self._clock = bot, clock
        self._limit = chat_limit(chat)
        # In a group, commands get under half of the limit however many people send them.
        self._reply_limit = Bucket(4, 6 / 60) if chat < 0 else Bucket(1, 1)
        self._free_at = float("-inf")
        self._failures = 0

    def add_reply(self, reply: Reply) -> None:
        same = any((each.topic, each.message) == (reply.topic, reply.message) for each in self.replies)
        if not same and len(self.replies) < MAX_REPLIES:
            self.replies.append(reply)

    def next_job(self, now: float, crowded: bool) -> tuple[Job, RoomMessages | None] | None:
        """The most pressing job that can run now, or else the one that can run soonest.

        While the bot as a whole is `crowded`, tidying waits so that every chat's news gets through.
        """
        self.replies = [reply for reply in self.replies if now < reply.asked_at + REPLY_LIFETIME]
        jobs: list[tuple[Job, RoomMessages | None]] = []
        if self.replies:
            jobs.append((Job(self._reply_limit.ready_at(), 1, self._reply), None))
        # An ending goes before the next game's lobby; topics otherwise take turns.
        for messages in sorted(
            self.rooms.values(), key=lambda messages: (messages.room.open, messages.served_at)
        ):
            jobs += [(job, messages) for job in messages.jobs()]

        def timed(job: Job) -> Job:
            put_off = now + CHAT_GAP * 5 if crowded and job.spare > 1 else now
            return replace(job, at=max(job.at, put_off, self._free_at, self._limit.ready_at(job.spare)))

        return min(
            ((timed(job), messages) for job, messages in jobs),
            key=lambda j: (j[0].at, j[0].spare),
            default=None,
        )

    @property
    def idle_at(self) -> float:
        """From then on, a new queue for this chat would behave just like this one."""
        return max(self._free_at, self._limit.full_at, self._reply_limit.full_at)

    def called(self, ok: bool) -> None:
        now = self._clock()
        self._limit.take(now)
        self._failures = 0 if ok else self._failures + 1
        self.pause(min(CHAT_GAP * 2 ** min(self._failures, 8), MAX_BACK_OFF))

    def assume_spent(self) -> None:
        """Another process has been writing here, and may have just used up the limit."""
        self._limit.full_at = self._clock() + self._limit.burst / self._limit.rate

    def pause(self, seconds: float) -> None:
        self._free_at = max(self._free_at, self._clock() + seconds)

    async def _reply(self) -> bool:
        reply = self.replies[0]
        try:
            await reply.message.send(self._bot, self.chat, reply.topic)
        except TelegramError as error:
            failure = failure_of(error)
            if failure is Failure.PASSING:
                raise
            if failure is Failure.TOPIC_GONE and reply.topic is not None:
                self.replies[0] = replace(reply, topic=None)
                return True
            level = logging.ERROR if failure is Failure.MALFORMED else logging.INFO
            log.log(level, "a reply was not delivered: %s", error.message)
        self.replies.remove(reply)
        self._reply_limit.take(self._clock())
        return True
