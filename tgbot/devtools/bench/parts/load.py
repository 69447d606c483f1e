"""Many rooms with every screen open, and moves at a steady rate whether or not the server keeps up."""

import asyncio
import math
import resource
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from random import Random

import click

from tgbot.devtools.bench.figures import Figure, milliseconds
from tgbot.devtools.bench.phones import Phones
from tgbot.devtools.bench.processes import Server, floor, product
from tgbot.devtools.bench.run import Run
from tgbot.devtools.bench.script import REFERENCE_PLAYERS
from tgbot.devtools.bench.stock import Game, stocking
from tgbot.devtools.bench.wire import Http, drive
from tgbot.devtools.sandbox import Telegram
from tgbot.game import Move
from tgbot.server.process import allow_open_files

SPARE_FILES = 500


@dataclass(frozen=True)
class Outcome:
    seconds: list[float]
    cpu_ms: float
    megabytes: float
    calls: int


def measure(run: Run) -> Iterator[Figure]:
    sizes = run.sizes
    screens = sizes.rooms * REFERENCE_PLAYERS
    allow_open_files()
    if resource.getrlimit(resource.RLIMIT_NOFILE)[0] < screens + SPARE_FILES:
        raise click.ClickException(
            f"{screens:,} screens need {screens + SPARE_FILES:,} open files: raise `ulimit -Hn`."
        )
    groups, games = _on_product(run.share(0, 0.35), boards=True)
    # Among the same files, since what a write costs the kernel depends on its neighbours.
    with floor(run.folder / "groups") as server:
        bare = drive(_play(run.share(0.35, 0.65), server, games, Telegram()))
    tables, _ = _on_product(run.share(0.65, 1), boards=False)
    scale = f"{sizes.rooms:,} rooms, {screens:,} screens, {sizes.moves_per_second} a second"
    yield Figure("moves", f"moves: {scale}", len(groups.seconds))
    for key, name, ours in (("groups", "in groups", groups), ("tables", "with no chat", tables)):
        for percentile, limit in ((50, None), (99, 100)):
            value, baseline = (milliseconds(each.seconds, percentile) for each in (ours, bare))
            label = f"{name}: move to the last screen, p{percentile}"
            yield Figure(f"{key}.p{percentile}", label, value, "ms", baseline, at_most=limit)
        yield Figure(
            f"{key}.memory", f"{name}: peak memory", ours.megabytes, "MB", bare.megabytes, at_most=300
        )
        yield Figure(f"{key}.cpu", f"{name}: CPU a move", ours.cpu_ms, "ms", bare.cpu_ms, within=2)
        yield Figure(f"{key}.calls", f"{name}: messages and edits meanwhile", ours.calls)


def _on_product(run: Run, boards: bool) -> tuple[Outcome, list[Game]]:
    """Games are at every stage, so some end, and are counted and announced, during the run."""
    sizes, telegram, data = run.sizes, Telegram(), run.folder / ("groups" if boards else "tables")
    each, rng = math.ceil(sizes.seconds * sizes.moves_per_second / sizes.rooms), Random(0)
    with stocking(data, telegram) as stock:
        games = [
            stock.running(stock.party(), min(1, rng.uniform(0, 1.05)), each, boards)
            for _ in run.share(0, 0.1).each(range(sizes.rooms))
        ]
    with product(data, telegram, run.database) as server:
        return drive(_play(run.share(0.1, 1), server, games, telegram)), games


async def _play(run: Run, server: Server, games: Sequence[Game], telegram: Telegram) -> Outcome:
    rate = run.sizes.moves_per_second
    seconds: list[float] = []

    async def move(phones: Phones, turn: asyncio.Lock, move: Move, due: float) -> None:
        # Timed from when it was due, so that a server that falls behind can't hide it.
        async with turn:
            moved = await phones.move(move)
        seconds.append(moved.shown_at - min(due, moved.reply.sent_at))

    with ExitStack() as opened:
        http = opened.enter_context(closing(Http(server.port)))
        rooms = [
            (opened.enter_context(closing(await Phones(http, game).open())), asyncio.Lock())
            for game in run.share(0, 0.1).each(games)
        ]
        calls, before, began = len(telegram.calls()), server.usage(), time.perf_counter()
        async with asyncio.TaskGroup() as moving:
            for number in run.share(0.1, 1).each(range(round(run.sizes.seconds * rate))):
                lap, index = divmod(number, len(rooms))
                due = began + number / rate
                await asyncio.sleep(due - time.perf_counter())
                moving.create_task(move(*rooms[index], games[index].moves[lap], due))
        after = server.usage()
    written = sum(call.chat_id is not None for call in telegram.calls()[calls:])
    cpu_ms = 1000 * (after.cpu_seconds - before.cpu_seconds) / len(seconds)
    return Outcome(seconds, cpu_ms, after.peak_megabytes, written)
