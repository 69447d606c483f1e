"""Plays short games one after another, each with a new group, new people and open screens.

It runs in a process of its own, and prints that process's peak memory after each game.
"""

import asyncio
import json
import sys
from contextlib import closing
from pathlib import Path
from random import Random

from starlette.types import Message

from miniapp import MiniApp
from tgbot.devtools.bench.child import peak_bytes
from tgbot.devtools.bench.scripted_group import ScriptedGroup, miniapp_of, run_together
from tgbot.devtools.bench.stock import unsynced
from tgbot.devtools.sandbox.flood import FloodControl
from tgbot.devtools.simulation import Simulation
from tgbot.game import MIN_PLAYERS
from tgbot.server.process import prepare_process

BETWEEN_GAMES = 120.0


class Socket:
    """A screen that is connected straight to the Mini App."""

    def __init__(self, app: MiniApp, room: str, auth: str) -> None:
        self._inbox: asyncio.Queue[Message] = asyncio.Queue()
        self._inbox.put_nowait({"type": "websocket.connect"})
        self._inbox.put_nowait(
            {"type": "websocket.receive", "text": json.dumps({"room": room, "auth": auth})}
        )
        self.greeted = asyncio.Event()
        self._task = asyncio.ensure_future(
            app({"type": "websocket", "path": "/ws"}, self._inbox.get, self._hear)
        )

    async def close(self) -> None:
        self._inbox.put_nowait({"type": "websocket.disconnect"})
        await self._task

    async def _hear(self, message: Message) -> None:
        if message["type"] == "websocket.close":
            raise SystemExit("A screen was refused.")
        if "text" in message:
            self.greeted.set()


def _one_game(world: Simulation, app: MiniApp) -> None:
    telegram, group = world.telegram, ScriptedGroup(world, MIN_PLAYERS, 0, app)

    async def open_screens() -> list[Socket]:
        sockets = [Socket(app, group.id, telegram.init_data(person)) for person in group.people]
        for socket in sockets:
            await socket.greeted.wait()
        return sockets

    list(run_together(world, [group.lobby()]))
    sockets = world.run(open_screens())
    list(run_together(world, [group.game(brisk=True)]))
    world.wait(BETWEEN_GAMES)
    for socket in sockets:
        world.run(socket.close())
    # The sandbox shares this process, and what Telegram remembers is not ours to count.
    telegram.people.clear()
    telegram.chats.clear()
    telegram.flood = FloodControl()


def main(games: int) -> None:
    with unsynced(), closing(Simulation(Path("data"), Random(0), has_main_web_app=True, history=0)) as world:
        app = miniapp_of(world)
        prepare_process()
        for _ in range(games):
            _one_game(world, app)
            print(peak_bytes(), world.scheduler.unsettled, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
