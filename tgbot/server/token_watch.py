"""Notices that the bot's token has been revoked. Nothing reaches the chats then, and nobody can sign in."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

import httpx
from telegram.error import TelegramError

from tgbot.server.settings import REJECTED_TOKEN

log = logging.getLogger(__name__)

# With a webhook, a revoked bot gets no updates and so makes no calls. This one is made for it.
ASK_EVERY = 60


class TokenWatch:
    def __init__(self) -> None:
        self.rejected = False

    async def hear(self, reply: httpx.Response) -> None:
        """Each of Telegram's replies passes through here."""
        if reply.status_code == httpx.codes.UNAUTHORIZED:
            self.rejected = True
            log.error("%s", REJECTED_TOKEN)
        elif reply.is_success:
            self.rejected = False

    async def keep_asking(self, ask: Callable[[], Awaitable[object]]) -> None:
        while True:
            await asyncio.sleep(ASK_EVERY)
            with suppress(TelegramError):
                await ask()
