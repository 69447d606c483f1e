"""Decides which chat is written to next. Chats take turns, and a slow or paused one holds up no other."""

import asyncio
import heapq
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from datetime import timedelta
from itertools import count
from typing import Any

from telegram.error import ChatMigrated, RetryAfter, TelegramError

from tgbot.chat.delivery.announcements import Announcements
from tgbot.chat.delivery.chat_calls import ChatCalls
from tgbot.chat.delivery.chat_queue import ChatQueue, Source
from tgbot.chat.delivery.jobs import Job
from tgbot.chat.delivery.notes import Notes
from tgbot.chat.delivery.rate_limits import overall_limit
from tgbot.chat.delivery.recap_offers import Quiet, RecapOffers
from tgbot.chat.delivery.replies import Allowances, Reply
from tgbot.chat.delivery.room_messages import BotParts, RoomMessages
from tgbot.chat.render.outgoing import Outgoing
from tgbot.chat.render.popups import Popup, clipped
from tgbot.players import User
from tgbot.presenter import Words
from tgbot.rooms import NotFound, Snapshot
from tgbot.rooms.rules.clock import ChatFailing
from tgbot.storage import StorageError

log = logging.getLogger(__name__)

# Changes are gathered for this long, so that a burst of moves costs one look.
GATHER = 0.02
# The bot counts as crowded when a chat has had to wait this long for its turn.
CROWDED_AFTER = 1.0
RETRY_SECONDS = 5.0
OPENED_AT_ONCE = 10


class Sender:
    """`run` it on the event loop, or `flush` it on simulated time. It posts for rooms while `leading`."""

    def __init__(self, parts: BotParts, leading: Callable[[], bool]) -> None:
        # This is called with "ok", "flood" or "error" after each call for a chat.
        self.on_call: Callable[[str], None] = lambda result: None
        self._parts, self._bot, self._clock, self._leading = parts, parts.bot, parts.clock, leading
        self._notes = Notes(parts.service, parts.links)
        self._announcements = Announcements(parts.service, leading, self._signal)
        self._recaps = RecapOffers(parts.service, parts.clock)
        self._allowances = Allowances(parts.clock)
        # Rooms whose delivery has yet to be read or made, those just read, and when to try that next.
        self._new: dict[str, Snapshot] = {}
        self._opened: set[str] = set()
        self._open_at = float("-inf")
        self._limit = overall_limit()
        self._heard: dict[str, Snapshot] = {}
        self._changed: dict[str, None] = {}
        self._signalled = False
        self._queues: dict[int, ChatQueue] = {}
        self._queue_of: dict[str, ChatQueue] = {}
        self._agenda: list[tuple[float, int, ChatQueue]] = []
        self._order = count()
        self._tasks: set[asyncio.Task[None]] = set()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._woken = asyncio.Event()
        parts.service.rooms.watch(lambda room: self._hear(room.id, room))
        parts.deliveries.watch(lambda room_id, _: self._hear(room_id, None))

    def admit(self, chat: int, topic: int | None, user: User, w: Words) -> bool:
        """Ask this once for each command. If it says no, say nothing: the person has been told to wait."""
        return self._allowances.admit(self._wake(chat).replies, chat, topic, user, w)

    def reply(self, chat: int, topic: int | None, message: Outgoing) -> None:
        if message.later:
            self._spawn(self._reply_later(chat, topic, message.later))
        else:
            self._wake(chat).replies.add(Reply(topic, message))

    def answer(self, tap_id: str, popup: Popup) -> None:
        """Answers to taps are outside Telegram's limits, so they go at once."""
        self._spawn(self._answer(tap_id, popup))

    async def run(self) -> None:
        self._loop = asyncio.get_running_loop()
        while True:
            self._woken.clear()
            while work := self._next_work():
                self._spawn(work)
            at = self.next_at
            with suppress(TimeoutError):
                async with asyncio.timeout(None if at is None else max(0.0, at - self._clock())):
                    await self._woken.wait()

    async def flush(self) -> None:
        """Do all that is due by the clock, one thing at a time."""
        await self.drain()
        while work := self._next_work():
            await work

    async def drain(self) -> None:
        """Wait for the calls under way, so that what was sent is recorded as sent."""
        if self._tasks:
            await asyncio.wait(self._tasks)

    @property
    def next_at(self) -> float | None:
        while self._agenda and self._agenda[0][0] != self._agenda[0][2].planned_at:
            heapq.heappop(self._agenda)
        queues = max(self._agenda[0][0], self._limit.ready_at()) if self._agenda else None
        others = [each.next_at for each in (self._notes, self._announcements, self._recaps)]
        others.append(self._open_at if self._new else None)
        return min((at for at in (queues, *others) if at is not None), default=None)

    def _hear(self, room_id: str, room: Snapshot | None) -> None:
        """This runs on whichever thread stored a room or (with None) its delivery, so it only notes that."""
        if self._leading():
            if room:
                self._heard[room_id] = room
            self._changed[room_id] = None
            self._signal()

    def _signal(self) -> None:
        if self._loop and not self._signalled:
            self._signalled = True
            self._loop.call_soon_threadsafe(self._loop.call_later, GATHER, self._woken.set)

    def _take_in(self, now: float) -> None:
        # This is cleared first, so that a room stored from now on is taken in below, or wakes us again.
        self._signalled = False
        for room_id in list(self._changed):
            del self._changed[room_id]
            queue = self._queue_of.get(room_id)
            known = queue.rooms[room_id].room if queue else self._new.get(room_id)
            if room := self._heard.pop(room_id, known):
                self._notes.hear(room, now)
                self._assign(room, now)
            self._opened.discard(room_id)

    def _assign(self, room: Snapshot, now: float) -> None:
        """Put a room in the queue of the chat that follows it, if there is one."""
        # A delivery is read afresh when its room is taken on, because another instance may have advanced it.
        current = room.id in self._queue_of or room.id in self._opened
        chat = self._parts.deliveries.chat_of(room.id) if room.in_chat and current else None
        self._new.pop(room.id, None)
        if room.id in self._queue_of and self._queue_of[room.id].chat != chat:
            self._drop(room.id)
        if chat is None:
            if room.in_chat:
                self._new[room.id] = room
            return
        delivery = self._parts.deliveries.peek(room.id)
        if delivery:
            self._recaps.hear(room, delivery, now)
        if room.id not in self._queue_of and delivery and delivery.board and not self._queue(chat).rooms:
            self._queue(chat).calls.limit.assume_spent(now)
        queue = self._queue_of[room.id] = self._queue(chat)
        if room.id not in queue.rooms:
            queue.rooms[room.id] = RoomMessages(room, self._parts, queue.calls)
        queue.rooms[room.id].room = room
        self._plan(queue, now)

    async def _open_deliveries(self, rooms: list[Snapshot]) -> None:
        failed = False
        for room in rooms:
            try:
                await asyncio.to_thread(self._parts.deliveries.open, room)
                self._opened.add(room.id)
                self._changed[room.id] = None
            except (StorageError, NotFound) as error:
                log.warning("sending will be tried again: %s", error)
                failed = True
        self._open_at = self._clock() + RETRY_SECONDS if failed else float("-inf")
        self._woken.set()

    def _drop(self, room_id: str) -> None:
        if queue := self._queue_of.pop(room_id, None):
            del queue.rooms[room_id]
            self._plan(queue, self._clock())

    def _next_work(self) -> Coroutine[Any, Any, None] | None:
        now = self._clock()
        self._take_in(now)
        if not self._leading():
            self._notes.forget()
            self._announcements.forget()
            self._recaps.forget()
            self._new.clear()
            for room_id in list(self._queue_of):
                self._drop(room_id)
        if self._new and self._open_at <= now:
            self._open_at = now + RETRY_SECONDS
            # After a restart there are many. A few at a time, open ones first, lets a new lobby go ahead.
            waiting = sorted(self._new.values(), key=lambda room: room.open)[::-1]
            return self._open_deliveries(waiting[:OPENED_AT_ONCE])
        if due := self._notes.take_due(now):
            return self._send_notes(due)
        if self._announcements.take_due(now):
            return self._announce()
        if quiet := self._recaps.take_due(now):
            return self._offer_recap(quiet)
        while self._agenda and self._agenda[0][0] <= now and self._limit.ready_at() <= now:
            at, _, queue = heapq.heappop(self._agenda)
            if at != queue.planned_at:
                continue
            queue.planned_at = None
            if queue.busy:
                continue
            chosen = queue.next_job(now, crowded=now - at > CROWDED_AFTER and self._limit.full_at > now)
            # The clock is read again, because a job that is due at once may have read it since.
            if chosen and chosen[0].at <= self._clock():
                queue.busy = True
                self._limit.take(now)
                return self._work(queue, *chosen)
            if chosen:
                self._plan(queue, chosen[0].at)
            elif not queue.rooms:
                self._forget_if_idle(queue, now)
        return None

    def _forget_if_idle(self, queue: ChatQueue, now: float) -> None:
        if queue.idle_at > now:
            self._plan(queue, queue.idle_at)
        else:
            del self._queues[queue.chat]

    async def _work(self, queue: ChatQueue, job: Job, source: Source) -> None:
        try:
            await job.run()
        except Exception as error:
            await self._failed(queue, source, error)
        finally:
            if job.kind != "talk":
                source.served_at = self._clock()
            queue.busy = False
            self._plan(queue, self._clock())
            self._woken.set()

    async def _failed(self, queue: ChatQueue, source: Source, error: Exception) -> None:
        is_new = queue.calls.back_off(error)
        if isinstance(error, TelegramError):
            with suppress(StorageError, NotFound):
                await asyncio.to_thread(self._stop_clocks, list(queue.rooms))
        match error:
            case RetryAfter(retry_after=wait):
                queue.calls.pause(wait.total_seconds() if isinstance(wait, timedelta) else wait)
            case ChatMigrated(new_chat_id=new_chat):
                waiting, queue.replies.waiting = queue.replies.waiting, []
                self._wake(new_chat).replies.waiting += waiting
                with suppress(StorageError):
                    await asyncio.to_thread(self._parts.deliveries.move, queue.chat, new_chat)
            case NotFound() if isinstance(source, RoomMessages):
                self._drop(source.room.id)
            case TelegramError() | StorageError() if is_new:
                log.warning("sending will be tried again: %s", error)
            case _ if is_new:
                log.error("sending failed", exc_info=error)

    def _stop_clocks(self, room_ids: list[str]) -> None:
        for room_id in room_ids:
            self._parts.service.rooms.tell(room_id, ChatFailing())

    async def _send_notes(self, due: list[Snapshot]) -> None:
        with suppress(StorageError, NotFound):
            for chat, note in await asyncio.to_thread(self._notes.write, due):
                self._wake(chat).replies.add(note)

    async def _announce(self) -> None:
        with suppress(StorageError):
            for chat, announcement in await asyncio.to_thread(self._announcements.write):
                self._wake(chat).replies.add(announcement)
        self._woken.set()

    async def _offer_recap(self, quiet: Quiet) -> None:
        with suppress(StorageError):
            if offer := await self._recaps.offer(quiet):
                self._wake(quiet.chat).replies.add(offer)

    async def _reply_later(
        self, chat: int, topic: int | None, make: Callable[[], Awaitable[Outgoing | None]]
    ) -> None:
        if message := await make():
            self.reply(chat, topic, message)

    async def _answer(self, tap_id: str, popup: Popup) -> None:
        try:
            await self._bot.answer_callback_query(tap_id, clipped(popup.text) or None, popup.alert)
        except TelegramError as error:
            # The move stands, and the board will show it.
            log.info("a tap went unanswered: %s", error.message)

    def _queue(self, chat: int) -> ChatQueue:
        if chat not in self._queues:
            calls = ChatCalls(chat, self._bot, self._clock, self.on_call)
            self._queues[chat] = ChatQueue(calls, self._clock)
        return self._queues[chat]

    def _wake(self, chat: int) -> ChatQueue:
        """A chat's queue, which is looked at as soon as the caller yields."""
        queue = self._queue(chat)
        self._plan(queue, self._clock())
        self._woken.set()
        return queue

    def _plan(self, queue: ChatQueue, at: float) -> None:
        if queue.planned_at is None or at < queue.planned_at:
            queue.planned_at = at
            heapq.heappush(self._agenda, (at, next(self._order), queue))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
