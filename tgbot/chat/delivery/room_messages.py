"""One room's messages, worked out from its log and its delivery. None is held in memory, so none is lost."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from telegram import Bot
from telegram.error import TelegramError

from tgbot.chat.delivery import batches
from tgbot.chat.delivery.chat_calls import ChatCalls
from tgbot.chat.delivery.deliveries import Deliveries, Delivery, Sent
from tgbot.chat.delivery.failures import Failure, failure_of, may_have_arrived
from tgbot.chat.delivery.jobs import Job, Kind
from tgbot.chat.delivery.retries import Retries
from tgbot.chat.delivery.shown_board import ShownBoard
from tgbot.chat.members import ChatMembers
from tgbot.chat.render import board
from tgbot.chat.render.keyboard import keyboard
from tgbot.chat.render.markup import has_mentions, length, link_mentions
from tgbot.chat.render.outgoing import Outgoing
from tgbot.chat.render.talk import talk_rows, talk_text
from tgbot.clubs import Service
from tgbot.presenter import words
from tgbot.presenter.links import Links
from tgbot.rooms import Snapshot
from tgbot.rooms.log import Happened
from tgbot.rooms.rules.clock import ChatShowed
from tgbot.rooms.rules.upkeep import ChatDone

log = logging.getLogger(__name__)

# For this long after a board's news, people are still looking at it.
WATCHED_FOR = 10.0
# A finger's second tap comes within these seconds.
DOUBLE_TAP = 0.8
# If a game can't be counted within these seconds, its ending is told without the ratings.
WAIT_FOR_RATINGS = 5.0
REPOST_EVERY = 20.0
MAX_OUTDATED = 40
MESSAGE_LENGTH = 4096
# A delivery has this for its prompt when a message whose id we never learned may have come after its board.
IN_DOUBT = "?"

Change = Callable[[Delivery], Delivery]
Work = Callable[[Snapshot, Delivery], Awaitable[None]]


@dataclass(frozen=True, slots=True)
class BotParts:
    """What it takes to write to a chat."""

    bot: Bot
    service: Service
    deliveries: Deliveries
    members: ChatMembers
    links: Links
    clock: Callable[[], float]


class RoomMessages:
    def __init__(self, room: Snapshot, parts: BotParts, calls: ChatCalls) -> None:
        self.room = room
        self.served_at = float("-inf")
        self._parts, self._calls, self._clock = parts, calls, parts.clock
        self._retries = Retries()
        self._shown: ShownBoard | None = None
        self._posted_at = self._watched_until = self.held_until = float("-inf")
        # All that the buttons depend on, as it was last seen.
        self._buttons: object = None
        self._ended_at = float("inf")
        self._unsaved: Callable[[], None] | None = None

    def jobs(self) -> list[Job]:
        """What this room's chat is owed, most pressing first."""
        room, delivery = self.room, self._parts.deliveries.peek(self.room.id)
        if self._unsaved:
            return [Job(self._save)]
        if delivery and delivery.restored != room.restored and room.table.closed == "lost":
            # The room's log has gone with it, so its chat starts again from the first entry.
            fresh = Delivery(delivery.chat, delivery.topic, restored=room.restored)
            return [Job(partial(self._record, delivery, lambda _: fresh))]
        if delivery is None or delivery.blocked == "removed" or delivery.restored != room.restored:
            return []
        if self._retries.in_doubt:
            return [Job(self._check_telegram, self._retries.after_doubt(room.version, delivery.buried))]
        earliest = self._retries.after_refusal(room.version, delivery.buried) if delivery.blocked else 0
        earliest = max(earliest, self._after_double_tap(room, delivery))
        return [
            Job(partial(self._guarded, run, room, delivery), max(at, earliest), kind)
            for run, at, kind in self._owed(room, delivery)
        ]

    def _after_double_tap(self, room: Snapshot, delivery: Delivery) -> float:
        """New buttons wait a moment, so that the second half of a double tap finds the old ones."""
        buttons = room.prompt or room.version, len(room.table.log), room.table.polls, delivery.page
        # A first lobby with only its host comes of a typed command, so no finger is on its way.
        typed = self._buttons is None and len(room.table.seats) == 1
        typed &= not room.table.number and Happened("rematch") not in room.table.log
        if buttons != self._buttons and not typed and self.held_until <= (now := self._clock()):
            self.held_until = now + DOUBLE_TAP
        self._buttons = buttons
        return self.held_until

    def _after_counting(self, room: Snapshot) -> float:
        """The ending waits for its rating changes, which would otherwise cost an edit."""
        if not room.uncounted:
            return 0
        self._ended_at = min(self._ended_at, self._clock())
        return self._ended_at + WAIT_FOR_RATINGS

    def _owed(self, room: Snapshot, delivery: Delivery) -> Iterator[tuple[Work, float, Kind]]:
        if delivery.told < len(room.table.log):
            yield self._tell, self._after_counting(room), "news"
        elif not room.open:
            yield (self._retire, 0, "tidying") if delivery.outdated else (self._finish, 0, "news")
        elif delivery.board is None or delivery.prompt != room.prompt:
            yield self._post_board, 0, "news"
        else:
            if delivery.buried:
                yield self._post_board, self._posted_at + REPOST_EVERY, "news"
            # If the room waits for its chat, its clock stands still until a call shows that the chat works.
            if room.waits_for_chat or self._shown is None:
                yield self._refresh, 0, "news"
            elif due := self._shown.edit_due(room, delivery.page, self._clock()):
                yield self._show_talk if due[1] == "talk" else self._refresh, *due
            if delivery.outdated:
                yield self._retire, 0, "tidying"

    async def _tell(self, room: Snapshot, delivery: Delivery) -> None:
        table, told, sent = room.table, delivery.told, delivery.board
        needs_new_board = delivery.prompt == IN_DOUBT or self._retries.without_buttons
        # A board holds one stretch of the log, so it can't grow past news that had a message of its own.
        editable = sent and sent.end == told and not needs_new_board and batches.fit_board(room, sent.start)
        if table.closed in ("host", "empty") and sent is None and table.board is None:
            # It was opened and cancelled before the chat ever saw it, so there is nothing to explain.
            await self._finish(room, delivery)
        elif editable and self._edit_is_noticed(room, delivery):
            await self._add_to_board(room, delivery)
            self._watched_until = self._clock() + WATCHED_FOR
        elif editable and room.open and batches.are_minor(table, told):
            await self._add_to_board(room, delivery)
        elif delivery.parts_told + 1 < batches.parts(table, told):
            await self._send(delivery, _news(room, board.news(room, told, delivery.parts_told)))
            await self._store(room, delivery, parts_told=delivery.parts_told + 1)
        elif (end := batches.end_of_message(room, told)) < len(table.log):
            await self._send(delivery, _news(room, batches.text(room, told, end)))
            await self._store(room, delivery, told=end, parts_told=0)
        else:
            await self._post_board(room, delivery)

    def _edit_is_noticed(self, room: Snapshot, delivery: Delivery) -> bool:
        """Whether the news can do without a new board, which costs a second call to retire the old one.

        An edit notifies nobody, so a step that mentions its players gets a new board. That is given up when
        the game runs so fast that the last board but one still has its buttons.
        """
        untold = room.table.log[delivery.told :]
        if (
            self._clock() >= self._watched_until
            or delivery.buried
            or any(map(board.calls_on_someone, untold))
        ):
            return False
        state = board.state_of_play(words(room.table.language), room, _calls_players(room, delivery))
        return bool(delivery.outdated) or not has_mentions(state)

    async def _add_to_board(self, room: Snapshot, delivery: Delivery) -> None:
        assert delivery.board is not None
        grown = replace(delivery.board, end=len(room.table.log))
        page = delivery.page if delivery.prompt == room.prompt else ""
        await self._edit_board(room, self._board(room, grown.start, grown.end, page), grown, page)
        await self._store(room, delivery, told=grown.end, board=grown, prompt=room.prompt, page=page)

    async def _post_board(self, room: Snapshot, delivery: Delivery) -> None:
        """A new board, under all the news that is still untold."""
        start, end = delivery.told, len(room.table.log)
        page = delivery.page if start == end else ""
        message = self._board(room, start, end, page, _calls_players(room, delivery))
        again = delivery.board is not None and start == end and delivery.prompt == room.prompt
        silent = again or room.table.kind != "group"
        # A board that goes without its buttons is never noted as shown, so an edit tries to add them.
        bare = self._retries.without_buttons
        sending = replace(message, silent=silent, rows=() if bare else message.rows)
        sent = Sent(await self._send(delivery, sending), start, end)
        self._shown = None if bare else ShownBoard(message, room, page, self._clock())
        self._posted_at, self._watched_until = self._clock(), self._clock() + WATCHED_FOR
        outdated = (*delivery.outdated, delivery.board) if delivery.board else delivery.outdated
        await self._store(
            room,
            delivery,
            told=end,
            parts_told=0,
            board=sent,
            outdated=outdated[-MAX_OUTDATED:],
            buried=False,
            page=page,
            prompt=room.prompt,
        )

    async def _refresh(self, room: Snapshot, delivery: Delivery) -> None:
        assert delivery.board is not None
        message = self._board(room, delivery.board.start, delivery.board.end, delivery.page)
        if self._shown and self._shown.message == message and not (room.waits_for_chat or delivery.blocked):
            self._shown = ShownBoard(message, room, delivery.page, self._shown.at)
        else:
            await self._edit_board(room, message, delivery.board, delivery.page)
            await self._store(room, delivery)

    async def _show_talk(self, room: Snapshot, delivery: Delivery) -> None:
        """Answers are paced from the last edit that wasn't for talk, so this one holds none of them back."""
        before = self._shown
        with self._calls.in_spare_time():
            await self._refresh(room, delivery)
        if before and self._shown:
            self._shown.at, self._shown.talked_at = before.at, self._clock()

    async def _edit_board(self, room: Snapshot, message: Outgoing, sent: Sent, page: str) -> None:
        # If the call fails, the edit may have been made all the same.
        self._shown = None
        await self._edit(message, sent)
        self._shown = ShownBoard(message, room, page, self._clock())

    async def _retire(self, room: Snapshot, delivery: Delivery) -> None:
        """Leave only its news in an earlier board, or delete it if it had none."""
        *others, old = delivery.outdated
        try:
            if old.start == old.end:
                await self._calls.delete(old.message)
            else:
                await self._edit(_news(room, batches.text(room, old.start, old.end)), old)
        except TelegramError as error:
            if failure_of(error) is Failure.PASSING:
                raise
            # Its buttons only say that they have expired, so it isn't worth a second try.
            log.info("an old board stays as it was: %s", error.message)
        await self._record(delivery, lambda now: replace(now, outdated=tuple(others)))

    async def _finish(self, room: Snapshot, delivery: Delivery) -> None:
        await asyncio.to_thread(self._parts.service.rooms.tell, room.id, ChatDone())

    async def _check_telegram(self) -> None:
        await self._calls.check()
        self._retries.in_doubt = None

    async def _guarded(self, run: Work, room: Snapshot, delivery: Delivery) -> None:
        """Deal with the failures that concern this room. Those that concern the whole chat go on up."""
        try:
            await run(room, delivery)
        except TelegramError as error:
            failure = failure_of(error)
            if failure is Failure.MALFORMED and not self._retries.always_malformed:
                self._retries.malformed += 1
                log.error("Telegram refused a message of room %.6s: %s", room.id, error.message)
                raise
            if failure is Failure.PASSING:
                raise
            await self._record(delivery, self._recovery(failure, room, delivery))

    def _recovery(self, failure: Failure, room: Snapshot, delivery: Delivery) -> Change:
        if failure is Failure.MESSAGE_GONE and delivery.board:
            return partial(replace, board=None)
        if failure is Failure.TOPIC_GONE and delivery.topic is not None:
            return partial(replace, topic=None, board=None, outdated=())
        if failure is Failure.REMOVED:
            return partial(replace, blocked="removed")
        self._retries.refused(self._clock(), room.version)
        return partial(replace, blocked="muted", buried=False)

    async def _store(self, room: Snapshot, delivery: Delivery, **progress: object) -> None:
        """Record a call that went through, and tell the room if its chat is now up to date."""
        self._retries.went_through()
        change: Change = partial(replace, blocked=None, **progress)
        after = change(delivery)
        showed = room.waits_for_chat and after.prompt == room.prompt and after.told == len(room.table.log)
        await self._record(delivery, change, ChatShowed(after.prompt, after.told) if showed else None)

    async def _record(self, before: Delivery, change: Change, showed: ChatShowed | None = None) -> None:
        def unless_outdated(now: Delivery) -> Delivery:
            # If the chat has moved or the room was restored meanwhile, the news is told again.
            if (now.chat, now.restored) != (before.chat, before.restored):
                return now
            # A page that was turned while the call was under way has yet to be shown.
            return change(now) if now.page == before.page else replace(change(now), page=now.page)

        def save() -> None:
            self._parts.deliveries.change(self.room.id, unless_outdated)
            if showed:
                self._parts.service.rooms.tell(self.room.id, showed)

        self._unsaved = save
        await self._save()

    async def _save(self) -> None:
        # It is kept until it is stored: while storage is down, the same news must not go out again and again.
        if self._unsaved:
            await asyncio.to_thread(self._unsaved)
        self._unsaved = None

    async def _send(self, delivery: Delivery, message: Outgoing) -> int:
        # From here on the board may not be the newest message, even if this call fails.
        self._watched_until = float("-inf")
        try:
            message_id = await self._calls.send(await self._with_mentions(message), delivery.topic)
        except TelegramError as error:
            if may_have_arrived(error):
                self._retries.unanswered(self._clock(), self.room.version)
                # A new board is owed in any case, so a request for one is used up and can be made again.
                await self._record(delivery, partial(replace, buried=False, prompt=IN_DOUBT))
            raise
        self._retries.answered()
        return message_id

    async def _edit(self, message: Outgoing, sent: Sent) -> None:
        await self._calls.edit(await self._with_mentions(message), sent.message)

    async def _with_mentions(self, message: Outgoing) -> Outgoing:
        if not has_mentions(message.text):
            return message
        text = await asyncio.to_thread(link_mentions, message.text, self._parts.service.players)
        return replace(message, text=text)

    def _board(self, room: Snapshot, start: int, end: int, page: str, mentions: bool = False) -> Outgoing:
        table, w = room.table, words(room.table.language)
        news, state = batches.text(room, start, end), board.state_of_play(w, room, mentions)
        rows, said = keyboard(w, table, self._parts.links, page), ""
        if table.board and room.open:
            said = talk_text(w, table, MESSAGE_LENGTH - length(board.titled(room, f"{news}\n\n\n\n{state}")))
            rows += [] if page or table.paused == "reading" else talk_rows(w, table, table.board)
        return Outgoing(board.titled(room, "\n\n".join(filter(None, (news, said, state)))), rows)


def _news(room: Snapshot, text: str) -> Outgoing:
    return Outgoing(board.titled(room, text))


def _calls_players(room: Snapshot, delivery: Delivery) -> bool:
    """Only a new step mentions its players. A repost or other news isn't their turn coming round again."""
    return delivery.prompt != room.prompt and room.table.kind == "group"
