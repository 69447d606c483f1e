"""Connects python-telegram-bot straight to the sandbox, with no socket and no waiting."""

import json
from typing import Any

from telegram.error import TimedOut
from telegram.request import BaseRequest, RequestData

from tgbot.devtools.sandbox.errors import NoAnswer
from tgbot.devtools.sandbox.params import Upload
from tgbot.devtools.sandbox.telegram import Telegram


class SandboxRequest(BaseRequest):
    """getUpdates returns at once here, so take updates with `Telegram.drain` instead of polling."""

    def __init__(self, telegram: Telegram) -> None:
        self._telegram = telegram

    @property
    def read_timeout(self) -> None:
        return None

    async def initialize(self) -> None:
        """There is nothing to open."""

    async def shutdown(self) -> None:
        """There is nothing to close."""

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *_: Any, **__: Any
    ) -> tuple[int, bytes]:
        token, name = url.rsplit("/", 2)[1:]
        values: dict[str, Any] = {}
        if request_data:
            values |= request_data.json_parameters
            for field, (filename, content, _type) in request_data.multipart_data.items():
                values[field] = Upload(filename, content if isinstance(content, bytes) else content.read())
        try:
            status, body = self._telegram.call(name, values, token.removeprefix("bot"))
        except NoAnswer:
            raise TimedOut from None
        return status, json.dumps(body).encode()
