"""The bot as a whole: its connection to Telegram, by webhook or by polling."""

import asyncio
import hmac
import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from telegram import Update
from telegram.error import Conflict, TelegramError
from telegram.ext import ApplicationBuilder, DictPersistence, PersistenceInput
from telegram.request import BaseRequest

from tgbot.chat.delivery.deliveries import Deliveries
from tgbot.chat.delivery.room_messages import BotParts
from tgbot.chat.delivery.sender import Sender
from tgbot.chat.inbound.handlers import UPDATES, Handlers, is_in
from tgbot.chat.inbound.update_types import UpdateTypes
from tgbot.chat.render import menus
from tgbot.clubs import Service
from tgbot.presenter.links import Links

log = logging.getLogger(__name__)

# Without it, python-telegram-bot prints a deprecation warning on every 429.
os.environ.setdefault("PTB_TIMEDELTA", "true")

WEBHOOK_PATH = "/telegram"
POLL_SECONDS = 25
RETRY_SECONDS = 3
MEMBER_SECONDS = 3
REPEAT_SECONDS = 0.5


def webhook_secret(token: str) -> str:
    """The secret is derived from the token, so that every instance and every restart agrees on it."""
    return hmac.new(token.encode(), b"webhook", "sha256").hexdigest()


class ChatBot:
    """`request` is the HTTP connection, or a stand-in that plays against the sandbox on simulated time."""

    def __init__(
        self,
        token: str,
        api_url: str,
        service: Service,
        links: Links,
        *,
        request: BaseRequest,
        clock: Callable[[], float] = time.monotonic,
        leading: Callable[[], bool] = lambda: True,
    ) -> None:
        builder = ApplicationBuilder().token(token).base_url(f"{api_url}/bot").updater(None).job_queue(None)
        builder = builder.request(request).get_updates_request(request)
        persistence = DictPersistence(PersistenceInput(bot_data=False, callback_data=False))
        self._application = builder.persistence(persistence).build()
        self._bot = self._application.bot
        self._links, self._leading = links, leading
        self.webhook_secret = webhook_secret(token)
        self.deliveries = Deliveries(service)
        parts = BotParts(self._bot, service, self.deliveries, links, clock)
        self.sender = Sender(parts, leading)
        self._handlers = Handlers(parts, self.sender)
        self._handlers.register(self._application)
        self.connected = False
        # This is true while polling is the only way in and isn't working. Nobody can move, so no time passes.
        self.cut_off = not links.public_url

    async def connect(self) -> None:
        """Ask Telegram who the bot is. Raises `InvalidToken`, whose text holds the token: don't log it."""
        await self._application.initialize()
        self._links.bot, self._links.has_main_app = self._bot.username, bool(self._bot.bot.has_main_web_app)
        self.connected = True

    async def subscribe(self) -> None:
        """Say where updates should go. Those that came while we were down are kept."""
        if self._links.public_url:
            url = self._links.public_url + WEBHOOK_PATH
            await self._bot.set_webhook(url, allowed_updates=UPDATES, secret_token=self.webhook_secret)
        else:
            await self._bot.delete_webhook()

    async def publish_menus(self) -> None:
        await menus.publish(self._bot, self._links)

    async def handle(self, payload: dict[str, Any]) -> bool:
        """One update, as Telegram sent it. True once all that it changed is stored; False to get it again."""
        try:
            UpdateTypes.model_validate(payload)
            # Other kinds can still be on their way from a program that had this token before.
            ours = {key: payload.get(key) for key in ("update_id", *UPDATES)}
            update = Update.de_json(ours, self._bot)
        except (TypeError, ValueError, KeyError, AttributeError, OverflowError, OSError, RecursionError):
            log.warning("an update that doesn't fit the Bot API was ignored")
            return True
        return await self._process(update)

    async def _process(self, update: Update) -> bool:
        await self._application.process_update(update)
        done = not self._handlers.must_repeat(update)
        # The library keeps the id of every chat and user until it next updates a persistence. We store
        # nothing there, so we drop both and update it, or memory would grow with each new person.
        if update.effective_chat:
            self._application.drop_chat_data(update.effective_chat.id)
        if update.effective_user:
            self._application.drop_user_data(update.effective_user.id)
        await self._application.update_persistence()
        return done

    async def poll(self) -> None:
        """An update is confirmed only by the next request, so a crash before it is stored loses nothing."""
        offset = None
        while True:
            if not self._leading():
                await asyncio.sleep(1)
                continue
            try:
                # After a failure, a request that returns at once says soonest that it is over.
                wait = 0 if self.cut_off else POLL_SECONDS
                updates = await self._bot.get_updates(offset, timeout=wait, allowed_updates=UPDATES)
            except TelegramError as error:
                self.cut_off = True
                if isinstance(error, Conflict):
                    log.error(
                        "Another process uses this token, by polling or by a webhook. Stop one of the two."
                    )
                else:
                    log.warning("polling will be tried again: %s", error)
                await asyncio.sleep(RETRY_SECONDS)
                continue
            self.cut_off = False
            done = await asyncio.gather(*map(self._process, updates))
            if not all(done):
                # Those after it come again too, and are known for repeats.
                offset = updates[done.index(False)].update_id
                await asyncio.sleep(REPEAT_SECONDS)
            elif updates:
                offset = updates[-1].update_id + 1

    async def is_member(self, chat: int, user_id: int) -> bool | None:
        """None where Telegram can't say, or doesn't do so soon."""
        with suppress(TimeoutError):
            async with asyncio.timeout(MEMBER_SECONDS):
                member = await self._handlers.member(chat, user_id)
                return is_in(member) if member else None
        return None

    async def close(self) -> None:
        """The webhook stays set, so that Telegram holds updates for the next start."""
        await self._application.shutdown()
        await self._bot.shutdown()
