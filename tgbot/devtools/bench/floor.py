"""The floor: the least that any program on our web server must do for a stored move.

A move replaces one small file as durably as we do, on a worker thread, and pushes a fixed payload to the
room's sockets. Any other request gets a fixed reply. There is no framework, sign-in, game or page.
"""

import asyncio
import json
import os
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import mkdtemp

from starlette.types import Receive, Scope, Send

from tgbot.server.process import listen, prepare_process, web_server
from tgbot.storage.files.durable import replacing

DOCUMENT = bytes(2000)
PAYLOAD = "x" * 500
PAGE = b"<!doctype html><title>Floor</title><button>Ready</button>"


class Floor:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._drafts = Path(mkdtemp(dir=folder))
        self._screens: defaultdict[str, list[Send]] = defaultdict(list)
        self._versions: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await receive()
        if scope["type"] == "websocket":
            await send({"type": "websocket.accept"})
            room = json.loads((await receive())["text"])["room"]
            self._screens[room].append(send)
            await self._push(room, [send])
            await receive()
            self._screens[room].remove(send)
            return
        body = await self._move(scope["path"].split("/")[-2]) if scope["path"].endswith("/moves") else PAGE
        headers = [(b"content-length", b"%d" % len(body))]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    async def _move(self, room: str) -> bytes:
        await asyncio.get_running_loop().run_in_executor(None, self._store, room)
        self._versions[room] += 1
        await self._push(room, self._screens[room])
        return b'{"version":%d}' % self._versions[room]

    def _store(self, room: str) -> None:
        with replacing(self._folder / f"{room}.json", self._drafts) as file:
            file.write(DOCUMENT)

    async def _push(self, room: str, screens: list[Send]) -> None:
        text = f'{{"version":{self._versions[room]},"payload":"{PAYLOAD}"}}'
        for send in screens:
            await send({"type": "websocket.send", "text": text})


if __name__ == "__main__":
    prepare_process()
    web_server(Floor(Path(mkdtemp(dir=".")))).run([listen("127.0.0.1", int(os.environ["PORT"]))])
