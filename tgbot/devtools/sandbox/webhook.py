"""Posts updates to the bot's webhook, if that is on this machine. Any other address is never contacted."""

import asyncio
import random

import httpx

from tgbot.devtools.sandbox.links import is_loopback
from tgbot.devtools.sandbox.params import Json, Params, present
from tgbot.devtools.sandbox.telegram import Telegram
from tgbot.devtools.sandbox.updates import Queue, Webhook, queue_of
from tgbot.devtools.sandbox.waiting import Waiting

LONGEST_PAUSE = 60, 120
LONGEST_RETRY_AFTER = 3600


class BackOff:
    """The pauses between the attempts at one update: none at first, then 2 s, 4 s, 8 s and so on."""

    def __init__(self) -> None:
        self._failed, self._pause = False, 1

    def after_failure(self, retry_after: int = 0) -> int:
        failed_before, self._failed = self._failed, True
        if retry_after > 0:
            return min(retry_after, LONGEST_RETRY_AFTER)
        if not failed_before:
            return 0
        self._pause = min(2 * self._pause, random.randint(*LONGEST_PAUSE))
        return self._pause


class WebhookSender:
    """Like Telegram, holds the later updates of a queue until the first one has been taken."""

    def __init__(self, telegram: Telegram, waiting: Waiting) -> None:
        self._telegram = telegram
        self._waiting = waiting
        self._busy: dict[Queue, asyncio.Task[None]] = {}
        self._back_offs: dict[Queue, BackOff] = {}

    async def run(self) -> None:
        # No proxy from the environment, and httpx follows no redirect, so nothing leaves the machine.
        async with httpx.AsyncClient(trust_env=False, timeout=60) as client:
            try:
                while not self._waiting.closed:
                    await self._waiting.until(self._due)
                    with self._telegram.changes.lock:
                        for queue, (webhook, update) in self._due().items():
                            self._busy[queue] = asyncio.create_task(
                                self._post(client, webhook, queue, update)
                            )
            finally:
                for task in self._busy.values():
                    task.cancel()
                await asyncio.gather(*self._busy.values(), return_exceptions=True)

    def _due(self) -> dict[Queue, tuple[Webhook, Json]]:
        webhook = self._telegram.updates.webhook
        due: dict[Queue, tuple[Webhook, Json]] = {}
        if webhook and not self._telegram.outage and is_loopback(webhook.url):
            for update in self._telegram.updates.pending():
                if len(self._busy) + len(due) >= webhook.max_connections:
                    break
                if (queue := queue_of(update)) not in self._busy:
                    due.setdefault(queue, (webhook, update))
        return due

    async def _post(self, client: httpx.AsyncClient, webhook: Webhook, queue: Queue, update: Json) -> None:
        headers = present(**{"X-Telegram-Bot-Api-Secret-Token": webhook.secret})
        retry_after = 0
        try:
            response = await client.post(webhook.url, json=update, headers=headers)
            retry_after = Params(response.headers).number("retry-after")
            status = f"{response.status_code} {response.reason_phrase}"
            problem = "" if response.is_success else f"Wrong response from the webhook: {status}"
        except httpx.HTTPError as error:
            problem = "Read timeout expired" if isinstance(error, httpx.ReadTimeout) else "Connection refused"
        with self._telegram.changes:
            if problem:
                webhook.last_error = self._telegram.clock(), problem
            else:
                self._telegram.updates.confirm(update["update_id"])
        back_off = self._back_offs.pop(queue, None) or BackOff()
        if problem:
            self._back_offs[queue] = back_off
            await asyncio.sleep(back_off.after_failure(retry_after) * self._telegram.limits.webhook_pauses)
        del self._busy[queue]
        self._waiting.wake()
