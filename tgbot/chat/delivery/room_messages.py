"""One room's messages, worked out from its log and its delivery. None is held in memory, so none is lost."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from telegram import Bot
from telegram.error import TelegramError

from tgbot.chat.delivery import batches
from tgbot.chat.delivery.deliveries import Deliveries, Delivery, Sent
from tgbot.chat.delivery.failures import Failure, failure_of
from tgbot.chat.render import board
from tgbot.chat.render.keyboard import keyboard
from tgbot.chat.render.markup import has_mentions, link_mentions
from tgbot.chat.render.outgoing import Outgoing
from tgbot.clubs import Service
from tgbot.presenter import words
from tgbot.presenter.links import Links
from tgbot.rooms import Snapshot
from tgbot.rooms.rules.clock import ChatShowed
from tgbot.rooms.rules.upkeep import ChatDone

log = logging.getLogger(__name__)

PROGRESS_EVERY = 10.0
REPOST_EVERY = 20.0
MUTED_RETRY = 60.0
MAX_OUTDATED = 40
# After this many refusals in a row, news goes out without buttons rather than not at all.
MALFORMED_TRIES = 2

Change = Callable[[Delivery], Delivery]
Work = Callable[[Snapshot, Delivery], Awaitable[bool]]


@dataclass(frozen=True, slots=True)
class Job:
    """Something to do from `at` on. It waits until the chat's limit would have `spare` calls left after it.

    `run` says whether it called Telegram.
    """

    at: float
    spare: int
    run: Callable[[], Awaitable[bool]]


@dataclass(frozen=True, slots=True)
class BotParts:
    """What it takes to write to a chat."""

    bot: Bot
    service: Service
    deliveries: Deliveries
    links: Links
    clock: Callable[[], float]


class RoomMessages:
    def __init__(self, room: Snapshot, parts: BotParts) -> None:
        self.room = room
        self.served_at = float("-inf")
        self._parts, self._bot, self._clock = parts, parts.bot, parts.clock
        self._shown: Outgoing | None = None
        self._checked: tuple[int, str] | None = None
        self._shown_at = self._posted_at = self._muted_at = float("-inf")
        self._malformed = 0
        self._unsaved: Callable[[], None] | None = None

    def jobs(self) -> list[Job]:
        """What this room's chat is owed, most pressing first."""
        room, delivery = self.room, self._parts.deliveries.peek(self.room.id)
        if self._unsaved:
            return [Job(0, 0, self._save)]
        if delivery and delivery.restored != room.restored and room.table.closed == "lost":
            # The room's log has gone with it, so its chat starts again from the first entry.
            fresh = Delivery(delivery.chat, delivery.topic, restored=room.restored)
            return [Job(0, 0, partial(self._record, delivery, lambda _: fresh))]
        if delivery is None or delivery.blocked == "removed" or delivery.restored != room.restored:
            return []
        earliest = self._muted_at + MUTED_RETRY if delivery.blocked else 0
        return [
            Job(max(at, earliest), spare, partial(self._guarded, run, room, delivery))
            for at, spare, run in self._owed(room, delivery)
        ]

    def _owed(self, room: Snapshot, delivery: Delivery) -> list[tuple[float, int, Work]]:
        if delivery.told < len(room.table.log):
            return [(0, 0, self._tell)]
        if not room.open:
            return [(0, 1, self._retire) if delivery.outdated else (0, 0, self._finish)]
        if delivery.board is None or delivery.prompt != room.prompt:
            return [(0, 0, self._post_board)]
        owed: list[tuple[float, int, Work]] = []
        if delivery.buried:
            owed.append((self._posted_at + REPOST_EVERY, 1, self._post_board))
        if room.waits_for_chat:
            # The room's clock stands still until a call shows that the chat can be reached.
            owed.append((0, 0, self._refresh))
        elif self._checked != (room.version, delivery.page):
            # Someone who is tapping through a lobby or its settings is looking at it.
            at_once = (
                not room.prompt or bool(delivery.page) or self._checked is None or bool(self._checked[1])
            )
            owed.append((0 if at_once else self._shown_at + PROGRESS_EVERY, 2, self._refresh))
        if delivery.outdated:
            owed.append((0, 2, self._retire))
        return owed

    async def _tell(self, room: Snapshot, delivery: Delivery) -> bool:
        table, told = room.table, delivery.told
        if table.closed in ("host", "empty") and delivery.board is None and table.board is None:
            # It was opened and cancelled before the chat ever saw it, so there is nothing to explain.
            return await self._finish(room, delivery)
        if (
            delivery.board
            and room.open
            and not self._no_buttons
            and batches.join_board(room, delivery.board.start, told)
        ):
            grown = replace(delivery.board, end=len(table.log))
            await self._edit_board(room, delivery, grown)
            return await self._store(room, delivery, told=grown.end, board=grown, prompt=room.prompt)
        if delivery.parts_told + 1 < batches.parts(table, told):
            await self._send(delivery, board.news(room, told, delivery.parts_told))
            return await self._store(room, delivery, parts_told=delivery.parts_told + 1)
        end = batches.end_of_message(room, told)
        if end == len(table.log):
            return await self._post_board(room, delivery, end)
        await self._send(delivery, batches.text(room, told, end))
        return await self._store(room, delivery, told=end, parts_told=0)

    async def _post_board(self, room: Snapshot, delivery: Delivery, end: int | None = None) -> bool:
        told, in_group = delivery.told, room.table.kind == "group"
        end = told if end is None else end
        page = delivery.page if end == told else ""
        # Only a new step calls on its players. A repost or other news isn't their turn coming round again.
        new_step = delivery.prompt != room.prompt
        shown = self._board(room, told, end, page, mentions=new_step and in_group)
        again = delivery.board is not None and end == told and not new_step
        sending = replace(shown, silent=again or not in_group, rows=() if self._no_buttons else shown.rows)
        sent = Sent(await self._send(delivery, sending), told, end)
        self._shown, self._checked = (None, None) if self._no_buttons else (shown, (room.version, page))
        self._shown_at = self._posted_at = self._clock()
        outdated = (
            (*delivery.outdated, delivery.board)[-MAX_OUTDATED:] if delivery.board else delivery.outdated
        )
        return await self._store(
            room,
            delivery,
            told=end,
            parts_told=0,
            board=sent,
            outdated=outdated,
            buried=False,
            page=page,
            prompt=room.prompt,
        )

    async def _refresh(self, room: Snapshot, delivery: Delivery) -> bool:
        called = delivery.board is not None and await self._edit_board(room, delivery, delivery.board)
        return called and await self._store(room, delivery)

    async def _edit_board(self, room: Snapshot, delivery: Delivery, sent: Sent) -> bool:
        shown = self._board(room, sent.start, sent.end, delivery.page)
        needed = shown != self._shown or room.waits_for_chat or delivery.blocked is not None
        if needed:
            try:
                await (await self._with_mentions(shown)).edit(self._bot, delivery.chat, sent.message)
            except TelegramError as error:
                if failure_of(error) is not Failure.ALREADY_SO:
                    raise
            self._shown_at = self._clock()
        self._shown, self._checked = shown, (room.version, delivery.page)
        return needed

    async def _retire(self, room: Snapshot, delivery: Delivery) -> bool:
        """Leave only its news in an earlier board, or delete it if it had none."""
        *others, old = delivery.outdated
        try:
            if old.start == old.end:
                await self._bot.delete_message(delivery.chat, old.message)
            else:
                news = await self._with_mentions(Outgoing(batches.text(room, old.start, old.end)))
                await news.edit(self._bot, delivery.chat, old.message)
        except TelegramError as error:
            if failure_of(error) is Failure.PASSING:
                raise
            # Its buttons only say that they have expired, so it isn't worth a second try.
            log.info("an old board stays as it was: %s", error.message)
        await self._record(delivery, lambda now: replace(now, outdated=tuple(others)))
        return True

    async def _finish(self, room: Snapshot, delivery: Delivery) -> bool:
        await asyncio.to_thread(self._parts.service.rooms.tell, room.id, ChatDone())
        return False

    async def _guarded(self, run: Work, room: Snapshot, delivery: Delivery) -> bool:
        """Deal with the failures that concern this room. Those that concern the whole chat go on up."""
        try:
            return await run(room, delivery)
        except TelegramError as error:
            failure = failure_of(error)
            if failure is Failure.MALFORMED:
                self._malformed += 1
                log.error("Telegram refused a message of room %.6s: %s", room.id, error.message)
            change = self._recovery(failure, delivery)
            if change is None:
                raise
            await self._record(delivery, change)
            return True

    def _recovery(self, failure: Failure, delivery: Delivery) -> Change | None:
        if failure is Failure.MESSAGE_GONE:
            return partial(replace, board=None)
        if failure is Failure.TOPIC_GONE and delivery.topic is not None:
            return partial(replace, topic=None, board=None, outdated=())
        if failure in (Failure.TOPIC_GONE, Failure.MUTED):
            self._muted_at = self._clock()
            return partial(replace, blocked="muted")
        return partial(replace, blocked="removed") if failure is Failure.REMOVED else None

    async def _store(self, room: Snapshot, delivery: Delivery, **progress: object) -> bool:
        """Record a call that went through, and tell the room if its chat is now up to date."""
        self._malformed = 0
        change: Change = partial(replace, blocked=None, **progress)
        after = change(delivery)
        showed = room.waits_for_chat and after.prompt == room.prompt and after.told == len(room.table.log)
        await self._record(delivery, change, ChatShowed(after.prompt, after.told) if showed else None)
        return True

    async def _record(self, before: Delivery, change: Change, showed: ChatShowed | None = None) -> bool:
        def unless_outdated(now: Delivery) -> Delivery:
            # If the chat has moved or the room was restored meanwhile, the news is told again.
            return change(now) if (now.chat, now.restored) == (before.chat, before.restored) else now

        def save() -> None:
            self._parts.deliveries.change(self.room.id, unless_outdated)
            if showed:
                self._parts.service.rooms.tell(self.room.id, showed)

        self._unsaved = save
        return await self._save()

    async def _save(self) -> bool:
        # It is kept until it is stored: while storage is down, the same news must not go out again and again.
        if self._unsaved:
            await asyncio.to_thread(self._unsaved)
        self._unsaved = None
        return False

    async def _send(self, delivery: Delivery, message: Outgoing | str) -> int:
        message = Outgoing(message) if isinstance(message, str) else message
        return await (await self._with_mentions(message)).send(self._bot, delivery.chat, delivery.topic)

    async def _with_mentions(self, message: Outgoing) -> Outgoing:
        if not has_mentions(message.text):
            return message
        text = await asyncio.to_thread(link_mentions, message.text, self._parts.service.players)
        return replace(message, text=text)

    @property
    def _no_buttons(self) -> bool:
        return self._malformed >= MALFORMED_TRIES

    def _board(self, room: Snapshot, start: int, end: int, page: str, mentions: bool = False) -> Outgoing:
        w = words(room.table.language)
        parts = (batches.text(room, start, end), board.state_of_play(w, room, mentions))
        return Outgoing("\n\n".join(filter(None, parts)), keyboard(w, room.table, self._parts.links, page))
