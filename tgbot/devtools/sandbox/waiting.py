"""Lets coroutines wait for a change in the sandbox, whichever thread makes it."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from starlette.requests import Request

from tgbot.devtools.sandbox.state import Changes


class Waiting:
    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._waiters: set[asyncio.Event] = set()
        self.closed = False

    @contextmanager
    def attached(self) -> Iterator[None]:
        loop = asyncio.get_running_loop()

        def listener() -> None:
            if self._waiters:
                loop.call_soon_threadsafe(self.wake)

        with self._changes.lock:
            self._changes.listeners.add(listener)
        try:
            yield
        finally:
            with self._changes.lock:
                self._changes.listeners.remove(listener)

    def wake(self) -> None:
        for waiter in self._waiters:
            waiter.set()

    def close(self) -> None:
        """End every wait, so that the server can stop."""
        with self._changes:
            self.closed = True

    async def until(self, condition: Callable[[], object]) -> None:
        changed = asyncio.Event()
        self._waiters.add(changed)
        try:
            while True:
                with self._changes.lock:
                    if self.closed or condition():
                        return
                await changed.wait()
                changed.clear()
        finally:
            self._waiters.remove(changed)

    async def sleep(self, seconds: float) -> None:
        if seconds:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.until(lambda: False), seconds)

    async def hold(self, request: Request, condition: Callable[[], object], seconds: float) -> None:
        """Keep a request waiting for the condition, but not after its client has gone."""
        await request.body()
        hung_up = asyncio.ensure_future(request.receive())
        hung_up.add_done_callback(lambda _: self.wake())
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.until(lambda: hung_up.done() or condition())
        hung_up.cancel()
