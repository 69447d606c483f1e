"""One room's messages, worked out from the stored room: nothing queues, so nothing is lost."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from telegram import Bot
from telegram.error import ChatMigrated, RetryAfter, TelegramError

from tgbot.chat.delivery.failures import Failure, failure_of
from tgbot.chat.render import board
from tgbot.chat.render.keyboard import host_answer_row, keyboard
from tgbot.chat.render.markup import length
from tgbot.chat.render.outgoing import Outgoing
from tgbot.game import Chose, variants
from tgbot.presenter import words
from tgbot.rooms import Links, Notice, Post, Rooms, Sent, Snapshot

log = logging.getLogger(__name__)

PROGRESS_EVERY = 10.0
REPOST_EVERY = 20.0
MUTED_RETRY = 60.0
# Room for the news in one message. The rest of Telegram's 4,096 is for where the game stands.
NEWS_LENGTH = 1800
MAX_OUTDATED = 40
# After this many refusals in a row, news goes out without buttons rather than not at all.
MALFORMED_TRIES = 2

Change = Callable[[Post], Post | None]
Work = Callable[[Snapshot, Post], Awaitable[bool]]


@dataclass(frozen=True, slots=True)
class Job:
    """Something to do from `at` on. It waits until the chat's budget would have `spare` calls left after it.

    `run` says whether it called Telegram.
    """

    at: float
    spare: int
    run: Callable[[], Awaitable[bool]]


class Feed:
    def __init__(
        self, room: Snapshot, bot: Bot, rooms: Rooms, links: Links, clock: Callable[[], float]
    ) -> None:
        self.room = room
        self.served_at = float("-inf")
        self._bot, self._rooms, self._links, self._clock = bot, rooms, links, clock
        self._shown: Outgoing | None = None
        self._checked: tuple[int, str] | None = None
        self._shown_at = self._posted_at = self._muted_at = float("-inf")
        self._malformed = 0
        self._unsaved: Change | None = None

    def jobs(self) -> list[Job]:
        """What this room's chat is owed, most pressing first."""
        room, post = self.room, self.room.post
        if self._unsaved:
            return [Job(0, 0, self._save)]
        if post is None or post.blocked == "removed":
            return []
        earliest = self._muted_at + MUTED_RETRY if post.blocked else 0
        return [
            Job(max(at, earliest), spare, partial(self._guarded, run, room, post))
            for at, spare, run in self._owed(room, post)
        ]

    def _owed(self, room: Snapshot, post: Post) -> list[tuple[float, int, Work]]:
        table = room.table
        in_lobby = table.status == "lobby"
        if in_lobby and post.board is None:
            return [(0, 0, self._post_board)]
        if room.untold:
            return [(0, 0, self._tell)]
        if not room.open:
            return [(0, 1, self._retire) if post.outdated else (0, 0, self._finish)]
        if post.board is None or post.prompt != _prompt(room):
            return [(0, 0, self._post_board)]
        owed: list[tuple[float, int, Work]] = []
        if post.buried:
            owed.append((self._posted_at + REPOST_EVERY, 1, self._post_board))
        if self._checked != (room.version, post.page):
            # Someone who is tapping through a lobby or its settings is looking at it.
            at_once = in_lobby or self._checked is None or self._checked[1] != post.page or bool(post.page)
            owed.append((0 if at_once else self._shown_at + PROGRESS_EVERY, 2, self._refresh))
        if post.outdated:
            owed.append((0, 2, self._retire))
        return owed

    async def _tell(self, room: Snapshot, post: Post) -> bool:
        table, story = room.table, room.table.story
        if table.closed in ("host", "empty") and post.board is None and table.board is None:
            # Opened and cancelled before the chat ever saw it: there is nothing to explain.
            return await self._finish(room, post)
        if post.board and room.open and not self._bare and all(map(_continues_the_board, story[post.told :])):
            grown = replace(post.board, end=len(story))
            await self._show(room, post, grown)
            return await self._store(
                post, lambda now: replace(now, told=grown.end, board=grown, prompt=_prompt(room))
            )
        end = self._batch_end(room, post.told)
        if end == len(story) and table.status != "lobby":
            return await self._post_board(room, post, end)
        asking = table.status == "lobby" and table.wants_to_host is not None
        rows = [host_answer_row(words(table.language), table)] if asking and not self._bare else []
        await Outgoing(self._news(room, post.told, end), rows).send(self._bot, post.chat, post.topic)
        return await self._store(post, lambda now: replace(now, told=end))

    async def _post_board(self, room: Snapshot, post: Post, end: int | None = None) -> bool:
        end = post.told if end is None else end
        page = post.page if end == post.told else ""
        # Only a new step calls on its players. A repost or a notice isn't their turn coming round again.
        new_step = post.prompt != _prompt(room)
        shown = self._board(room, post.told, end, page, mentions=new_step and room.table.kind == "group")
        again = post.board is not None and end == post.told and not new_step
        sending = replace(
            shown, silent=again or room.table.kind != "group", rows=() if self._bare else shown.rows
        )
        sent = Sent(await sending.send(self._bot, post.chat, post.topic), post.told, end)
        self._shown, self._checked = (None, None) if self._bare else (shown, (room.version, page))
        self._shown_at = self._posted_at = self._clock()

        def posted(now: Post) -> Post:
            outdated = (*now.outdated, now.board)[-MAX_OUTDATED:] if now.board else now.outdated
            return replace(
                now, told=end, board=sent, outdated=outdated, buried=False, page=page, prompt=_prompt(room)
            )

        return await self._store(post, posted)

    async def _refresh(self, room: Snapshot, post: Post) -> bool:
        assert post.board is not None
        return await self._show(room, post, post.board) and await self._store(post, lambda now: now)

    async def _show(self, room: Snapshot, post: Post, sent: Sent) -> bool:
        shown = self._board(room, sent.start, sent.end, post.page)
        differs = shown != self._shown or post.blocked is not None
        if differs:
            try:
                await shown.edit(self._bot, post.chat, sent.message)
            except TelegramError as error:
                if failure_of(error) is not Failure.ALREADY_SO:
                    raise
            self._shown_at = self._clock()
        self._shown, self._checked = shown, (room.version, post.page)
        return differs

    async def _retire(self, room: Snapshot, post: Post) -> bool:
        """Leave only its news in an earlier board, or delete it if it had none."""
        old = post.outdated[-1]
        try:
            if old.start == old.end:
                await self._bot.delete_message(post.chat, old.message)
            else:
                await Outgoing(self._news(room, old.start, old.end)).edit(self._bot, post.chat, old.message)
        except (RetryAfter, ChatMigrated):
            raise
        except TelegramError as error:
            # Its buttons only say that they have expired, so it isn't worth a second try.
            log.info("an old board stays as it was: %s", error.message)
        return await self._store(
            post, lambda now: replace(now, outdated=tuple(each for each in now.outdated if each != old))
        )

    async def _finish(self, room: Snapshot, post: Post) -> bool:
        self._unsaved = lambda now: None
        return await self._save()

    async def _guarded(self, run: Work, room: Snapshot, post: Post) -> bool:
        """Deal with the failures that concern this room. Those that concern the whole chat go on up."""
        try:
            return await run(room, post)
        except TelegramError as error:
            failure = failure_of(error)
            if failure is Failure.MALFORMED:
                self._malformed += 1
                log.error("Telegram refused a message of room %.6s: %s", room.id, error.message)
            change = self._recovery(failure, post)
            if change is None:
                raise
            self._unsaved = lambda now: change(now) if now.chat == post.chat else now
            await self._save()
            return True

    def _recovery(self, failure: Failure, post: Post) -> Change | None:
        if failure is Failure.MESSAGE_GONE:
            return lambda now: replace(now, board=None)
        if failure is Failure.TOPIC_GONE and post.topic is not None:
            return lambda now: replace(now, topic=None, board=None, outdated=())
        if failure in (Failure.TOPIC_GONE, Failure.MUTED):
            self._muted_at = self._clock()
            return lambda now: replace(now, blocked="muted")
        if failure is Failure.REMOVED:
            return lambda now: replace(now, blocked="removed")
        return None

    async def _store(self, post: Post, change: Callable[[Post], Post]) -> bool:
        """Record a call that went through. If the chat moved meanwhile, the new one is told again."""
        self._malformed = 0
        self._unsaved = lambda now: replace(change(now), blocked=None) if now.chat == post.chat else now
        await self._save()
        return True

    async def _save(self) -> bool:
        # Kept until it is stored: while storage is down, the same news must not go out again and again.
        assert self._unsaved is not None
        await asyncio.to_thread(self._rooms.change_post, self.room.id, self._unsaved)
        self._unsaved = None
        return False

    @property
    def _bare(self) -> bool:
        return self._malformed >= MALFORMED_TRIES

    def _batch_end(self, room: Snapshot, start: int) -> int:
        """Merge what has piled up, as far as a message holds. Mentions end one, so that they notify."""
        story, w, used = room.table.story, words(room.table.language), 0
        for index in range(start, len(story)):
            if _overtaken(room, story[index]):
                continue
            used += length(board.news(w, room, story[index]))
            if used > NEWS_LENGTH and index > start:
                return index
            if board.calls_on(story[index]):
                return index + 1
        return len(story)

    def _news(self, room: Snapshot, start: int, end: int) -> str:
        w, items = words(room.table.language), room.table.story[start:end]
        current = [item for item in items if not _overtaken(room, item)] or items
        return "\n\n".join(board.news(w, room, item) for item in current)

    def _board(self, room: Snapshot, start: int, end: int, page: str, mentions: bool = False) -> Outgoing:
        table = room.table
        w = words(table.language)
        parts = (self._news(room, start, end), board.standing(w, room, mentions))
        return Outgoing("\n\n".join(filter(None, parts)), keyboard(w, table, self._links, page))


def _prompt(room: Snapshot) -> str:
    board = room.table.board
    return board.waiting.id if board and board.waiting else ""


def _continues_the_board(item: board.Item) -> bool:
    """A leader's further choices for one team are added to the board, not given a message each."""
    return isinstance(item, Chose) and variants.recorded().get(item.kind) == "proposal"


def _overtaken(room: Snapshot, item: board.Item) -> bool:
    """A call on someone that the room has moved past is better left out."""
    if not isinstance(item, Notice) or not board.calls_on(item):
        return False
    table = room.table
    if item.kind == "called":
        return table.status != "lobby"
    if item.kind == "host_asked":
        return not room.open
    return not room.open or (table.board is not None and len(table.board.events) > item.after)
