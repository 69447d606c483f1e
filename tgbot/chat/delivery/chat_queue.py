"""One chat's share of the sender: which of its rooms and replies is served next."""

from collections.abc import Callable
from dataclasses import replace

from tgbot.chat.delivery.chat_calls import ChatCalls
from tgbot.chat.delivery.jobs import Job
from tgbot.chat.delivery.replies import Replies
from tgbot.chat.delivery.room_messages import RoomMessages

# Each further game in a chat spaces a board's progress by this much. Two tables then get a call each by
# turns, and with more, news keeps most of the limit.
PROGRESS_SPACING = 6.0
PUT_OFF_WHEN_CROWDED = 5.0

Source = RoomMessages | Replies


class ChatQueue:
    def __init__(self, calls: ChatCalls, clock: Callable[[], float]) -> None:
        self.chat, self.calls = calls.chat, calls
        self.rooms: dict[str, RoomMessages] = {}
        self.replies = Replies(calls, clock)
        self.busy = False
        # The time of its entry in the sender's agenda.
        self.planned_at: float | None = None

    def next_job(self, now: float, crowded: bool) -> tuple[Job, Source] | None:
        """The job that can run soonest. Topics and replies take turns, and tidying and talk come last.

        While the bot as a whole is `crowded`, only news goes out, so that every chat's gets through.
        """
        ended = [messages for messages in self.rooms.values() if not messages.room.open]
        others: list[Source] = [messages for messages in self.rooms.values() if messages.room.open]
        # An ending goes before the next game's lobby, even while it is held back.
        sources = [*ended, *sorted([*others, self.replies], key=lambda source: source.served_at)]
        jobs = [(job, source) for source in sources for job in source.jobs()]
        earliest = max(now, self.calls.ready_at, *(messages.held_until for messages in ended))
        spacing = PROGRESS_SPACING * (len(others) - 1)

        def timed(job: Job, source: Source) -> Job:
            put_off = now + PUT_OFF_WHEN_CROWDED if crowded and job.kind != "news" else now
            spaced = source.served_at + spacing if job.kind == "progress" else now
            spare = self.calls.spare_at if job.kind == "talk" else now
            return replace(job, at=max(job.at, earliest, put_off, spaced, spare))

        return min(
            ((timed(job, source), source) for job, source in jobs),
            key=lambda chosen: (chosen[0].at, chosen[0].kind == "talk", chosen[0].kind == "tidying"),
            default=None,
        )

    @property
    def idle_at(self) -> float:
        """From then on, a new queue for this chat would behave just like this one."""
        return max(self.calls.idle_at, self.replies.idle_at)
