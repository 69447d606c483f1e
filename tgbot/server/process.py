"""What every server has: storage, rooms and a web server in one process, run until it is told to stop."""

import asyncio
import errno
import gc
import logging
import os
import random
import resource
import signal
import socket
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import uvicorn
from starlette.routing import Route
from starlette.types import ASGIApp

from miniapp import MiniApp
from tgbot import game
from tgbot.clubs import Service
from tgbot.rooms.commands import Deal
from tgbot.rooms.thinking import Thinking
from tgbot.rooms.uptime import Uptime
from tgbot.server.asgi import create_asgi_app
from tgbot.server.timekeeper import Timekeeper
from tgbot.storage import StorageError, open_store

log = logging.getLogger(__name__)

# Heroku closes a socket that has been idle for 55 seconds.
PING_SECONDS = (20, 50)
MAX_SOCKET_MESSAGE = 16 * 1024
MACOS_OPEN_FILES = 10_240
# Telegram makes up to 40 webhook calls at once. Each may wait for storage, and the sender needs threads too.
THREADS = 48
# Heroku's router reuses a connection for 90 s, and fails a request if we close that connection first.
KEEP_ALIVE_SECONDS = 95


def listen(address: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        listener = socket.create_server((address, port), family=family, backlog=4096)
    except OSError as error:
        busy = error.errno in (errno.EADDRINUSE, errno.EACCES)
        advice = "choose another PORT" if busy else "set LISTEN_ADDRESS to an address of this machine"
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise click.ClickException(f"Can't listen on {address}:{port} ({reason}): {advice}.") from None
    # Connections inherit it. Without it, asyncio's own loop holds a reply's body back for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def allow_open_files() -> None:
    """Each screen is an open file, and the usual soft limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports no hard limit, but refuses a soft one past its own ceiling.
    wanted = MACOS_OPEN_FILES if hard == resource.RLIM_INFINITY else hard
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def prepare_process() -> None:
    allow_open_files()
    # What exists by now is never garbage. Leaving it out, and seldom collecting old objects, shortens pauses.
    gc.freeze()
    gc.set_threshold(2_000, 200, 4)


class _SpreadPings(uvicorn.Config):
    """Gives each socket its own time between pings.

    Screens connect together after a restart, and pinging thousands at once would hold moves up.
    """

    @property
    def ws_ping_interval(self) -> float | None:
        return random.uniform(*PING_SECONDS)

    @ws_ping_interval.setter
    def ws_ping_interval(self, _: float | None) -> None:
        pass


def web_server(app: ASGIApp) -> uvicorn.Server:
    """One worker whatever WEB_CONCURRENCY says, and no access log: its lines would hold room ids."""
    config = _SpreadPings(
        app,
        interface="asgi3",
        workers=1,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        # Of uvicorn's WebSocket implementations, this one takes the least memory for each open socket.
        ws="wsproto",
        ws_max_size=MAX_SOCKET_MESSAGE,
        ws_per_message_deflate=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)


class Server(ABC):
    """A subclass builds its Mini App on `service`, and hands it to `_offer`."""

    def __init__(self, data_dir: Path, database_url: str | None, deal: Deal = game.deal) -> None:
        try:
            self.store = open_store(data_dir, database_url)
            self._uptime = Uptime(self.store)
            self.service = Service(
                self.store, self._uptime, time.time, deal=deal, thinking=Thinking.on_threads()
            )
        except StorageError as error:
            raise click.ClickException(str(error)) from None
        self._fatal: str | None = None
        # Called on SIGTERM or SIGINT, once requests have ended.
        self.on_signal: Callable[[], None] = self.stop

    def run(self, listener: socket.socket) -> None:
        """Blocks until SIGTERM, SIGINT or `stop`."""
        prepare_process()
        if threading.current_thread() is threading.main_thread():
            # uvicorn raises the signal again once it has stopped. Taking it here lets the rest stop too.
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: self.on_signal())
        with asyncio.Runner(loop_factory=self._web.config.get_loop_factory()) as runner:
            runner.run(self._serve(listener))
        if self._fatal:
            raise click.ClickException(self._fatal)

    def stop(self) -> None:
        self._web.should_exit = True

    def _offer(self, miniapp: MiniApp, routes: Sequence[Route]) -> None:
        """The Mini App gets every request that none of `routes` takes."""
        self._miniapp, self._web = miniapp, web_server(create_asgi_app(routes, miniapp))

    @abstractmethod
    async def _work_alongside(self) -> None:
        """What runs beside the web server, until it is cancelled."""

    async def _finish_work(self) -> None:  # noqa: B027 (a server need have nothing to finish)
        """Called after that work is cancelled, while storage is still open."""

    def _is_cut_off(self) -> bool:
        """Whether no player can reach the server, so that no time should pass in its games."""
        return False

    async def _serve(self, listener: socket.socket) -> None:
        self._loop = asyncio.get_running_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(THREADS))
        timekeeper = Timekeeper(self.store, self.service.scheduler, self._uptime, self._is_cut_off)
        timekeeper.start()
        working = asyncio.create_task(self._work_alongside())
        working.add_done_callback(self._stop_if_crashed)
        await self._web.serve([listener])
        await self._miniapp.close()
        timekeeper.stop()
        working.cancel()
        await self._finish_work()
        self.store.close()
        log.info("stopped")

    def _stop_if_crashed(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and task.exception():
            log.error("the server has crashed", exc_info=task.exception())
            self._fatal = "The server has crashed: see the log above."
            self.stop()
