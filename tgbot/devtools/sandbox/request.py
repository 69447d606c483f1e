"""Connects python-telegram-bot straight to the sandbox, with no socket."""

import asyncio
import json
from collections.abc import Callable
from functools import partial
from typing import Any

from telegram.error import TimedOut
from telegram.request import BaseRequest, RequestData

from tgbot.devtools.sandbox.errors import NoAnswer
from tgbot.devtools.sandbox.params import Upload
from tgbot.devtools.sandbox.telegram import Telegram

Reply = tuple[int, bytes]
CallLater = Callable[[float, Callable[[], None]], object]


def _on_the_loop(seconds: float, callback: Callable[[], None]) -> None:
    asyncio.get_running_loop().call_later(seconds, callback)


class SandboxRequest(BaseRequest):
    """getUpdates returns at once here, so take updates with `Telegram.drain` instead of polling.

    Only a planned delay takes time, which `call_later` measures.
    """

    def __init__(
        self, telegram: Telegram, read_timeout: float | None = None, call_later: CallLater = _on_the_loop
    ) -> None:
        self._telegram, self._read_timeout, self._call_later = telegram, read_timeout, call_later

    @property
    def read_timeout(self) -> float | None:
        return self._read_timeout

    async def initialize(self) -> None:
        """There is nothing to open."""

    async def shutdown(self) -> None:
        """There is nothing to close."""

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = BaseRequest.DEFAULT_NONE,
        *_: Any,
        **__: Any,
    ) -> Reply:
        token, name = url.rsplit("/", 2)[1:]
        values: dict[str, Any] = {}
        if request_data:
            values |= request_data.json_parameters
            for field, (filename, content, _type) in request_data.multipart_data.items():
                values[field] = Upload(filename, content if isinstance(content, bytes) else content.read())
        call = partial(self._call, name, values, token.removeprefix("bot"))
        delay = self._telegram.delay_for(name, values)
        if delay.held or delay.late:
            patience = self._read_timeout if read_timeout is self.DEFAULT_NONE else read_timeout
            reply = await self._delayed(call, delay.held, delay.late, patience)
        else:
            reply = call()
        if reply is None:
            raise TimedOut
        return reply

    def _call(self, method: str, values: dict[str, Any], token: str) -> Reply | None:
        try:
            status, body = self._telegram.call(method, values, token)
        except NoAnswer:
            return None
        return status, json.dumps(body).encode()

    async def _delayed(
        self, call: Callable[[], Reply | None], held: float, late: float, patience: float | None
    ) -> Reply | None:
        outcome: asyncio.Future[Reply | None] = asyncio.get_running_loop().create_future()

        def end(reply: Reply | None) -> None:
            if not outcome.done():
                outcome.set_result(reply)

        def take_effect() -> None:
            self._call_later(late, partial(end, call()))

        if held:
            self._call_later(held, take_effect)
        else:
            take_effect()
        if patience is not None and patience < held + late:
            self._call_later(patience, partial(end, None))
        return await outcome
