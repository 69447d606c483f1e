"""One write, and the server's start-up, with few and with many rooms stored; and a distant database."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from tgbot.devtools.bench import distance
from tgbot.devtools.bench.database import copied
from tgbot.devtools.bench.figures import Figure, milliseconds
from tgbot.devtools.bench.processes import product
from tgbot.devtools.bench.run import Run
from tgbot.devtools.bench.stock import stocking
from tgbot.devtools.sandbox import Telegram
from tgbot.rooms.model import Room
from tgbot.storage import open_store

FEW = 10


def measure(run: Run) -> Iterator[Figure]:
    yield from _few_and_many(run.share(0, 0.5) if run.database else run)
    if run.database:
        yield from distance.measure(run.share(0.5, 1), run.database)


def _few_and_many(run: Run) -> Iterator[Figure]:
    telegram, stored = Telegram(history=0), run.sizes.stored
    few, many = run.folder / "few", run.folder / "many"
    ids = _fill(run.share(0, 0), few, FEW, telegram), _fill(run.share(0, 0.4), many, stored, telegram)

    writes: tuple[list[float], list[float]] = ([], [])
    with (
        copied(few, run.database) as few_url,
        copied(many, run.database) as many_url,
        closing(open_store(few, few_url)) as small,
        closing(open_store(many, many_url)) as large,
    ):
        sides = list(
            zip((small.collection("rooms", Room), large.collection("rooms", Room)), ids, writes, strict=True)
        )
        for _ in run.share(0.4, 0.5).each(range(run.sizes.samples)):
            for rooms, room_id, seconds in sides:
                began = time.perf_counter()
                rooms.update(room_id, lambda room: room and replace(room, version=room.version + 1))
                seconds.append(time.perf_counter() - began)

    starts: tuple[list[float], list[float]] = ([], [])
    for _ in run.share(0.5, 1).each(range(run.sizes.starts)):
        for data, seconds in zip((few, many), starts, strict=True):
            with product(data, telegram, run.database) as server:
                seconds.append(server.start_seconds)

    for key, name, times in (("write", "one write", writes), ("start", "start-up", starts)):
        base, value = map(milliseconds, times)
        yield Figure(
            key, f"{name} with {stored:,} rooms stored", value, "ms", base, f"with {FEW}", within=1.5
        )


def _fill(run: Run, data: Path, rooms: int, telegram: Telegram) -> str:
    """All but one are finished. Returns the id of that one."""
    with stocking(data, telegram) as stock:
        party = stock.party()
        for _ in run.each(range(rooms - 1)):
            stock.finished(party, in_statistics=False)
        return stock.running(party, played=0.5).id
