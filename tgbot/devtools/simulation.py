"""The real bot, rooms and store against the sandbox, in one thread of control and on simulated time."""

import asyncio
from collections.abc import Coroutine, Iterable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from tgbot import game
from tgbot.chat import ChatBot
from tgbot.clubs import Service
from tgbot.devtools.sandbox import Button, Chat, Message, Person, SandboxRequest, Tap, Telegram, Topic
from tgbot.presenter.links import Links
from tgbot.rooms.commands import Deal
from tgbot.storage import open_store

T = TypeVar("T")

# Never contacted: updates are handed to the bot directly.
APP = "https://app.invalid"


@dataclass
class SimulatedTime:
    now: float = 1_800_000_000.0

    def __call__(self) -> float:
        return self.now


class Simulation:
    """`say` and `tap` deliver their update at once. The bot's messages follow as `wait` lets time pass."""

    def __init__(
        self, folder: Path, rng: Random, public_url: str | None = APP, deal: Deal = game.deal, **sandbox: Any
    ) -> None:
        self.folder, self.rng, self.clock = folder, rng, SimulatedTime()
        self.telegram = Telegram(clock=self.clock, **sandbox)
        self._public_url, self.deal = public_url, deal
        self._loop = asyncio.new_event_loop()
        self._open()

    def _open(self) -> None:
        self.store = open_store(self.folder)
        self.service = Service(self.store, self.clock, rng=self.rng, deal=self.deal)
        self.rooms, self.scheduler = self.service.rooms, self.service.scheduler
        self.links = Links(self._public_url)
        self.request = SandboxRequest(self.telegram)
        self.bot = ChatBot(
            self.telegram.token,
            "http://127.0.0.1",
            self.service,
            self.links,
            request=self.request,
            clock=self.clock,
        )
        self.run(self.bot.connect())
        self.run(self.bot.subscribe())
        self.scheduler.resume()

    def close(self) -> None:
        self.store.close()
        self.run(self._loop.shutdown_default_executor())
        self._loop.close()

    def run(self, coroutine: Coroutine[Any, Any, T]) -> T:
        return self._loop.run_until_complete(coroutine)

    def deliver(self, updates: Iterable[dict[str, Any]] | None = None) -> None:
        async def handle() -> None:
            for update in self.telegram.drain() if updates is None else updates:
                await self.bot.handle(update)
            await self.bot.sender.flush()

        self.run(handle())

    def wait(self, seconds: float = 15) -> None:
        until = self.clock.now + seconds
        while True:
            self.scheduler.tick()
            self.deliver()
            due = min(
                (at for at in (self.scheduler.next_due(), self.bot.sender.next_at) if at is not None),
                default=None,
            )
            if due is None or due > until:
                break
            self.clock.now = max(self.clock.now, due)
        self.clock.now = until

    def say(self, person: Person, chat: Chat | Topic, text: str, **how: Any) -> Message:
        message = person.say(chat, text, **how)
        self.deliver()
        return message

    def tap(self, person: Person, where: Message | Chat | Topic, label: str | Button) -> Tap:
        tap = person.tap(where, label)
        self.deliver()
        return tap
