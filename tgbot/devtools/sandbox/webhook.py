"""Posts updates to the bot's webhook, if that is on this machine. Any other address is never contacted."""

import asyncio

import httpx

from tgbot.devtools.sandbox.links import is_loopback
from tgbot.devtools.sandbox.params import Json, present
from tgbot.devtools.sandbox.telegram import Telegram
from tgbot.devtools.sandbox.updates import Webhook
from tgbot.devtools.sandbox.waiting import Waiting

FIRST_PAUSE = 0.05
LONGEST_PAUSE = 1.0


class WebhookSender:
    """Like Telegram, keeps the order of one chat's messages and of one person's taps, and no other."""

    def __init__(self, telegram: Telegram, waiting: Waiting) -> None:
        self._telegram = telegram
        self._waiting = waiting
        self._busy: dict[int, asyncio.Task[None]] = {}
        self._pauses: dict[int, float] = {}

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

    def _due(self) -> dict[int, tuple[Webhook, Json]]:
        webhook = self._telegram.updates.webhook
        due: dict[int, tuple[Webhook, Json]] = {}
        if webhook and not self._telegram.outage and is_loopback(webhook.url):
            for update in self._telegram.updates.pending():
                if len(self._busy) + len(due) >= webhook.max_connections:
                    break
                if (queue := _queue_of(update)) not in self._busy:
                    due.setdefault(queue, (webhook, update))
        return due

    async def _post(self, client: httpx.AsyncClient, webhook: Webhook, queue: int, update: Json) -> None:
        headers = present(**{"X-Telegram-Bot-Api-Secret-Token": webhook.secret})
        try:
            response = await client.post(webhook.url, json=update, headers=headers)
            status = f"{response.status_code} {response.reason_phrase}"
            problem = "" if response.is_success else f"Wrong response from the webhook: {status}"
        except httpx.HTTPError as error:
            problem = "Read timeout expired" if isinstance(error, httpx.ReadTimeout) else "Connection refused"
        with self._telegram.changes:
            if problem:
                webhook.last_error = self._telegram.clock(), problem
            else:
                self._telegram.updates.confirm(update["update_id"])
        pause = self._pauses.pop(queue, FIRST_PAUSE)
        if problem:
            self._pauses[queue] = min(2 * pause, LONGEST_PAUSE)
            await asyncio.sleep(pause)
        del self._busy[queue]
        self._waiting.wake()


def _queue_of(update: Json) -> int:
    _, payload = update.values()
    return int((payload.get("chat") or payload["from"])["id"])
