"""From Telegram's updates to commands, taps and chat events. All the handlers are registered here."""

import asyncio
import logging
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cachetools import FIFOCache
from telegram import MaybeInaccessibleMessage, Message, Update, User
from telegram.ext import (
    Application,
    ApplicationHandlerStop,
    CallbackQueryHandler,
    ChatMemberHandler,
    CommandHandler,
    ContextTypes,
    MessageHandler,
    TypeHandler,
    filters,
)

from tgbot import players
from tgbot.chat.delivery.room_messages import BotParts
from tgbot.chat.delivery.sender import Sender
from tgbot.chat.inbound.chat_changes import ChatChanges
from tgbot.chat.inbound.chat_events import ChatEvents
from tgbot.chat.inbound.commands import ChatCommands
from tgbot.chat.inbound.gate import ChatGate, TopicGate
from tgbot.chat.inbound.repeats import Repeats
from tgbot.chat.inbound.request import Request
from tgbot.chat.inbound.serving import Serving
from tgbot.chat.inbound.taps import Taps
from tgbot.chat.inbound.topics import Topics
from tgbot.chat.render.buttons import Data
from tgbot.chat.render.outgoing import Outgoing
from tgbot.chat.render.popups import Popup
from tgbot.chat.render.replies import said
from tgbot.presenter import Words, words
from tgbot.rooms.actions import DECIDED_BY_ADMINS
from tgbot.storage import StorageError, Unavailable

log = logging.getLogger(__name__)

Context = ContextTypes.DEFAULT_TYPE

UPDATES = ("message", "callback_query", "my_chat_member", "chat_member")
REMEMBERED_UPDATES = 10_000
# This stands for any command that we don't have.
_UNKNOWN = "?"
# These don't depend on which person asks, so a channel or an anonymous admin can use them as they are.
_IMPERSONAL = (
    *(_UNKNOWN, "help", "start", "rules", "status", "language", "privacy"),
    *("top", "season", "games", "recap", "export", "timezone"),
    *("admin", "kick", "ban", "unban", "void"),
)
# The commands and buttons of polls, which a group admin decides alone.
_DECIDED_BY_ADMINS = ("host", *DECIDED_BY_ADMINS)
# The buttons that are answered by a message, as a command is.
_ANSWERED_IN_CHAT = ("command", "record")
# These buttons send a command whose answer edits their own message, so they use up no allowance.
_EDITED_IN_PLACE = ("top", "season", "practice")


class Handlers:
    def __init__(self, parts: BotParts, sender: Sender) -> None:
        self._links, self._sender = parts.links, sender
        self._deliveries = parts.deliveries
        self._changes = ChatChanges(parts.deliveries)
        self._commands = ChatCommands(parts)
        self._taps = Taps(parts.service, parts.deliveries)
        self._topics = Topics(parts.deliveries)
        self._chat_gate, self._topic_gate = ChatGate(parts, sender), TopicGate(parts, sender)
        self._seen = FIFOCache[int, bool](REMEMBERED_UPDATES)
        repeats = Repeats(parts.service)
        self._serving, self._events = (
            Serving(parts, repeats),
            ChatEvents(parts, sender, self._changes, repeats),
        )

    def register(self, application: Application[Any, Any, Any, Any, Any, Any]) -> None:
        new, events = filters.UpdateType.MESSAGE, self._events
        application.add_handler(TypeHandler(Update, self._once), group=-1)
        application.add_handlers(
            [
                CommandHandler({*self._commands.in_groups, *self._commands.in_private}, self._command, new),
                CallbackQueryHandler(self._tap),
                MessageHandler(new & filters.StatusUpdate.MIGRATE, events.migrated),
                MessageHandler(new & filters.StatusUpdate.LEFT_CHAT_MEMBER, events.left),
                ChatMemberHandler(events.left, ChatMemberHandler.CHAT_MEMBER),
                ChatMemberHandler(events.bot_status, ChatMemberHandler.MY_CHAT_MEMBER),
                MessageHandler(new & filters.ChatType.GROUPS, self._chatter),
                MessageHandler(new & filters.ChatType.PRIVATE & filters.TEXT, self._command),
            ]
        )
        application.add_error_handler(self._crashed)

    def must_repeat(self, update: Update) -> bool:
        """Whether storage failed it, with nobody there to be told to try again."""
        return update.update_id not in self._seen

    async def _once(self, update: Update, context: Context) -> None:
        if update.update_id in self._seen:
            raise ApplicationHandlerStop
        self._seen[update.update_id] = True
        try:
            admitted = await self._chat_gate.admits(update)
        except StorageError as error:
            # The library would go on to the handlers after an error. The update is to come again instead.
            log.error("%s", error)
            admitted = False
            if isinstance(error, Unavailable):
                self._seen.pop(update.update_id, None)
        if not admitted:
            raise ApplicationHandlerStop

    async def _command(self, update: Update, context: Context) -> None:
        message = update.message
        if message is None or message.from_user is None:
            return
        # Only our own commands come with `args`. Text in private that is no command gets the help.
        command = re.match(r"/(\w*)", message.text or "", re.ASCII)
        name = "help" if not command else _UNKNOWN if context.args is None else command[1].lower()
        request = self._request(update, message.from_user, message, " ".join(context.args or ()))
        request = replace(
            request,
            replies_to=message.reply_to_message.id if message.reply_to_message else None,
            about=_author_replied_to(message),
            as_chat=message.sender_chat.id if message.sender_chat else None,
        )
        if message.chat.is_forum and not await self._may_be_answered(name, request, message):
            return
        request = await self._with_allowance(request)
        anonymous = message.sender_chat is not None and name not in _IMPERSONAL
        if name in _DECIDED_BY_ADMINS and not anonymous:
            request = await self._serving.with_rights(request)

        def run(request: Request, w: Words) -> Outgoing | None:
            self._changes.heard_from(request.chat, request.topic, message)
            if not anonymous:
                return self._commands.run(name, request, w)
            text = w.t(
                "I can't tell who you are while you write as a channel or an anonymous admin. Tap below."
            )
            return Outgoing(
                said(w, text), [[Data("command", key=name, value=request.argument[:8]).button(f"/{name}")]]
            )

        reply = await self._serving.serve(
            request, self._commands.words_for, run, lambda w, text: Outgoing(said(w, text))
        )
        if reply:
            self._reply(request, reply)

    async def _tap(self, update: Update, context: Context) -> None:
        tap = update.callback_query
        assert tap is not None
        if tap.message is None:
            self._sender.answer(tap.id, Popup())
            return
        data = Data.read(tap.data)
        request = replace(
            self._request(update, tap.from_user, tap.message, data.value), picked_room=data.room
        )
        request = replace(request, message=tap.message.message_id)
        if data.verb in _ANSWERED_IN_CHAT:
            request = await self._with_allowance(request)
        if data.key in _DECIDED_BY_ADMINS:
            request = await self._serving.with_rights(request)

        def run(request: Request, w: Words) -> Popup | Outgoing | None:
            result = answer(request, w)
            # A button's data can be forged, so no reply may write over a game's board.
            if isinstance(result, Outgoing) and self._deliveries.is_board(request.chat, result.in_place_of):
                return replace(result, in_place_of=None)
            return result

        def answer(request: Request, w: Words) -> Popup | Outgoing | None:
            self._changes.heard_from(request.chat, request.topic, None)
            if data.verb == "command":
                return self._commands.run(data.key, request, self._commands.words_for(request))
            if data.verb == "admin":
                return self._commands.for_admins.tap(data, request, self._commands.words_for(request))
            if data.verb in _EDITED_IN_PLACE:
                return self._commands.run(data.verb, request, self._commands.words_for(request))
            return self._taps.run(data, request, w)

        result = await self._serving.serve(
            request, self._commands.own_words, run, lambda w, text: Popup(text, alert=True)
        )
        self._sender.answer(tap.id, result if isinstance(result, Popup) else Popup())
        if isinstance(result, Outgoing):
            self._reply(request, result)

    async def _chatter(self, update: Update, context: Context) -> None:
        message = update.message
        assert message is not None
        # A command that we don't know may be another bot's, unless it has our name.
        if re.match(rf"/\w+@{self._links.bot}\b", message.text or "", re.IGNORECASE):
            await self._command(update, context)
            return
        # Not worth repeating: Telegram would hold the chat's commands behind it.
        with suppress(Unavailable):
            await asyncio.to_thread(
                self._changes.heard_from, message.chat_id, self._topics.of(message), message
            )

    async def _crashed(self, update: object, context: Context) -> None:
        if isinstance(update, Update) and isinstance(context.error, Unavailable):
            log.error("%s", context.error)
            self._seen.pop(update.update_id, None)
            return
        # Never the update itself: it holds names, and a tap holds someone's secret choice.
        log.error("an update could not be handled", exc_info=context.error)
        if isinstance(update, Update) and update.callback_query:
            self._sender.answer(update.callback_query.id, Popup())

    async def _may_be_answered(self, name: str, request: Request, message: Message) -> bool:
        """Admins are answered in every topic of a forum, so that they can't lock themselves out."""
        opening = message.reply_to_message.forum_topic_created if message.reply_to_message else None
        try:
            if await asyncio.to_thread(
                self._topic_gate.admits, name, request, opening.name if opening else ""
            ):
                return True
            if (await self._serving.with_rights(request)).admin:
                return True
            self._topic_gate.refuse(request, await asyncio.to_thread(self._commands.words_for, request))
        except StorageError:
            # The command fails in the same way, and says so.
            return True
        return False

    async def _with_allowance(self, request: Request) -> Request:
        w = words(request.language_code)
        with suppress(StorageError):
            w = await asyncio.to_thread(self._commands.words_for, request)
        return replace(request, quiet=not self._sender.admit(request.chat, request.topic, request.user, w))

    def _request(
        self, update: Update, user: User, message: MaybeInaccessibleMessage, argument: str
    ) -> Request:
        topic = self._topics.of(message) if isinstance(message, Message) else None
        return Request(update.update_id, _user(user), message.chat.id, topic, user.language_code, argument)

    def _reply(self, request: Request, reply: Outgoing) -> None:
        if not request.quiet:
            self._sender.reply(request.chat, request.topic, reply)


def _user(user: User) -> players.User:
    return players.telegram_user(user.id, user.first_name, user.last_name)


def _author_replied_to(message: Message) -> players.User | None:
    """In a forum, a message that answers nothing comes as a reply to the one that opened its topic."""
    quoted = message.reply_to_message
    if (
        quoted is None
        or quoted.sender_chat
        or (message.is_topic_message and quoted.id == message.message_thread_id)
    ):
        return None
    return _user(quoted.from_user) if quoted.from_user and not quoted.from_user.is_bot else None
