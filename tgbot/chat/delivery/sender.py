"""Decides which chat is written to next. Chats take turns, and a slow or paused one holds up no other."""

import asyncio
import heapq
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from datetime import timedelta
from itertools import count
from typing import Any

from telegram import Bot
from telegram.error import ChatMigrated, RetryAfter, TelegramError

from tgbot.chat.delivery.chat_queue import Lane, Reply
from tgbot.chat.delivery.notes import Notes
from tgbot.chat.delivery.rate_limits import overall_budget
from tgbot.chat.delivery.room_messages import Feed, Job
from tgbot.chat.render.outgoing import Outgoing
from tgbot.chat.render.popups import Popup, clipped
from tgbot.rooms import Links, NotFound, Rooms, Snapshot, StorageError

log = logging.getLogger(__name__)

# Changes are gathered for this long, so that a burst of moves costs one look.
GATHER = 0.02
# The bot counts as crowded when a chat has had to wait this long for its turn.
CROWDED_AFTER = 1.0


class Sender:
    """`run` it on the event loop, or `flush` it on simulated time. It posts for rooms while `leading`."""

    def __init__(
        self, bot: Bot, rooms: Rooms, links: Links, clock: Callable[[], float], leading: Callable[[], bool]
    ) -> None:
        # Called with "ok", "flood" or "error" after each call for a chat.
        self.on_call: Callable[[str], None] = lambda result: None
        self._bot, self._rooms, self._links, self._clock, self._leading = bot, rooms, links, clock, leading
        self._notes = Notes(rooms, links)
        self._budget = overall_budget()
        self._heard: dict[str, Snapshot] = {}
        self._signalled = False
        self._lanes: dict[int, Lane] = {}
        self._lane_of: dict[str, Lane] = {}
        self._agenda: list[tuple[float, int, Lane]] = []
        self._order = count()
        self._tasks: set[asyncio.Task[None]] = set()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._woken = asyncio.Event()
        rooms.watch(self._hear)

    def reply(self, chat: int, topic: int | None, message: Outgoing) -> None:
        lane = self._lane(chat)
        lane.add_reply(Reply(topic, message, self._clock()))
        self._plan(lane, self._clock())
        self._woken.set()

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
        lanes = max(self._agenda[0][0], self._budget.ready_at()) if self._agenda else None
        return min((at for at in (lanes, self._notes.next_at) if at is not None), default=None)

    def _hear(self, room: Snapshot) -> None:
        """Runs on whichever thread stored the room, so it only leaves word."""
        if self._leading():
            self._heard[room.id] = room
            if self._loop and not self._signalled:
                self._signalled = True
                self._loop.call_soon_threadsafe(self._loop.call_later, GATHER, self._woken.set)

    def _take_in(self, now: float) -> None:
        # Cleared first, so that a room stored from here on either is taken in below or wakes us again.
        self._signalled = False
        while self._heard:
            _, room = self._heard.popitem()
            self._notes.hear(room, now)
            lane = self._lane_of.get(room.id)
            if lane and (room.post is None or room.post.chat != lane.chat):
                self._drop(room.id)
            if room.post:
                if room.post.board and room.post.chat not in self._lanes:
                    self._lane(room.post.chat).assume_spent()
                lane = self._lane_of[room.id] = self._lane(room.post.chat)
                if room.id not in lane.feeds:
                    lane.feeds[room.id] = Feed(room, self._bot, self._rooms, self._links, self._clock)
                lane.feeds[room.id].room = room
                self._plan(lane, now)

    def _drop(self, room_id: str) -> None:
        if lane := self._lane_of.pop(room_id, None):
            del lane.feeds[room_id]
            self._plan(lane, self._clock())

    def _next_work(self) -> Coroutine[Any, Any, None] | None:
        now = self._clock()
        self._take_in(now)
        if self._lane_of and not self._leading():
            for room_id in list(self._lane_of):
                self._drop(room_id)
        if due := self._notes.take_due(now):
            return self._send_notes(due)
        while self._agenda and self._agenda[0][0] <= now and self._budget.ready_at() <= now:
            at, _, lane = heapq.heappop(self._agenda)
            if at != lane.planned_at:
                continue
            lane.planned_at = None
            if lane.busy:
                continue
            chosen = lane.next_job(now, crowded=now - at > CROWDED_AFTER and self._budget.full_at > now)
            if chosen and chosen[0].at <= now:
                lane.busy = True
                self._budget.take(now)
                return self._work(lane, *chosen)
            if chosen:
                self._plan(lane, chosen[0].at)
            elif not lane.feeds:
                self._rest(lane, now)
        return None

    def _rest(self, lane: Lane, now: float) -> None:
        if lane.rested_at > now:
            self._plan(lane, lane.rested_at)
        else:
            del self._lanes[lane.chat]

    async def _work(self, lane: Lane, job: Job, feed: Feed | None) -> None:
        try:
            if await job.run():
                lane.called(ok=True)
                self.on_call("ok")
        except Exception as error:
            lane.called(ok=False)
            await self._failed(lane, feed, error)
        finally:
            if feed:
                feed.served_at = self._clock()
            lane.busy = False
            self._plan(lane, self._clock())
            self._woken.set()

    async def _failed(self, lane: Lane, feed: Feed | None, error: Exception) -> None:
        if isinstance(error, TelegramError):
            self.on_call("flood" if isinstance(error, RetryAfter) else "error")
        match error:
            case RetryAfter(retry_after=wait):
                lane.pause(wait.total_seconds() if isinstance(wait, timedelta) else wait)
            case ChatMigrated(new_chat_id=new_chat):
                replies, lane.replies = lane.replies, []
                for reply in replies:
                    self.reply(new_chat, reply.topic, reply.message)
                with suppress(StorageError):
                    await asyncio.to_thread(self._migrate, lane.chat, new_chat, list(lane.feeds))
            case NotFound() if feed:
                self._drop(feed.room.id)
            case TelegramError() | StorageError():
                log.warning("sending will be tried again: %s", error)
            case _:
                log.error("sending failed", exc_info=error)

    def _migrate(self, old_chat: int, new_chat: int, room_ids: list[str]) -> None:
        self._rooms.groups.migrate(old_chat, new_chat)
        # A finished room whose ending is still owed is no longer among the group's current ones.
        for room_id in room_ids:
            self._rooms.groups.move_post(room_id, old_chat, new_chat)

    async def _send_notes(self, due: list[tuple[str, str]]) -> None:
        with suppress(StorageError, NotFound):
            for user_id, note in await asyncio.to_thread(self._notes.write, due):
                self.reply(user_id, None, note)

    async def _answer(self, tap_id: str, popup: Popup) -> None:
        try:
            await self._bot.answer_callback_query(tap_id, clipped(popup.text) or None, popup.alert)
        except TelegramError as error:
            # The move stands, and the board will show it.
            log.info("a tap went unanswered: %s", error.message)

    def _lane(self, chat: int) -> Lane:
        if chat not in self._lanes:
            self._lanes[chat] = Lane(chat, self._bot, self._clock)
        return self._lanes[chat]

    def _plan(self, lane: Lane, at: float) -> None:
        if lane.planned_at is None or at < lane.planned_at:
            lane.planned_at = at
            heapq.heappush(self._agenda, (at, next(self._order), lane))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
