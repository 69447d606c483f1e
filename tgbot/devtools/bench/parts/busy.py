"""A tap beside other groups' exports against one on an idle server, and in an old forum against a new one."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

import click
import httpx

from tgbot.devtools.bench.figures import Figure, milliseconds
from tgbot.devtools.bench.phones import Phones, by_button
from tgbot.devtools.bench.processes import PATIENCE, Server, product
from tgbot.devtools.bench.run import Run
from tgbot.devtools.bench.stock import Game, Party, Stock, stocking
from tgbot.devtools.bench.turns import by_turns, compared
from tgbot.devtools.bench.wire import Http, drive
from tgbot.devtools.sandbox import Telegram

EXPORTS = 16
MOST_DELAY_MS = 100
# Seconds between taps for each exported game, so that one game's taps last about as long as the exports.
PACE = 0.0001

# Makes the export with this number, and returns how many records it held.
Export = Callable[[Server, Phones, int], Awaitable[int]]


def measure(run: Run) -> Iterator[Figure]:
    yield from _exports(run.share(0, 0.8))
    yield from _forums(run.share(0.8, 1))


async def _in_chat(server: Server, phones: Phones, turn: int) -> int:
    await phones.command("/export")
    async with asyncio.timeout(PATIENCE * 3):
        while True:
            for message in phones.game.party.chat.bot_messages:
                if message.file:
                    return message.file.content.count(b"\n")
            await asyncio.sleep(0.02)


async def _by_http(server: Server, phones: Phones, turn: int) -> int:
    url = f"{server.url}/api/groups/{phones.game.party.key}/records"
    # The players take turns, as one of them alone would be over the rate limit.
    headers = phones.headers(turn % len(phones.screens))
    # It is plain http on loopback, and loading certificates would hold up the taps that are being timed.
    async with (
        httpx.AsyncClient(trust_env=False, verify=False, timeout=PATIENCE * 3) as client,
        client.stream("GET", url, headers=headers) as response,
    ):
        return sum([chunk.count(b"\n") async for chunk in response.aiter_bytes()])


WAYS: dict[str, tuple[str, Export]] = {"chat": ("by /export", _in_chat), "http": ("by HTTP", _by_http)}


def _exports(run: Run) -> Iterator[Figure]:
    telegram, data, games = Telegram(history=0), run.folder / "exports", run.sizes.exported
    with stocking(data, telegram) as stock:
        past = stock.finished(stock.party())
        for _ in run.share(0, 0.3).each(range(games - 1)):
            stock.again(past)
        exporting = [Game(past.id, stock.in_another_chat(past.party), ()) for _ in range(EXPORTS)]
        quiet, *others = playing = [_game(run, stock, stock.party()) for _ in range(1 + len(WAYS))]

    async def beside(server: Server, http: Http, export: Export, game: Game) -> tuple[list[float], float]:
        began = time.perf_counter()
        made = asyncio.gather(*(export(server, Phones(http, each), n) for n, each in enumerate(exporting)))
        taps = await _taps(Phones(http, game), games * PACE, made.done)
        if wrong := set(await made) - {games}:
            raise click.ClickException(f"an export of {games} games had {wrong.pop()} lines")
        return taps, time.perf_counter() - began

    async def timed(server: Server) -> list[Figure]:
        figures = []
        with closing(Http(server.port)) as http:
            idle = await _taps(Phones(http, quiet), games * PACE / 5)
            before = server.usage().peak_megabytes
            for key, game in run.share(0.3, 1).each(list(zip(WAYS, others, strict=True))):
                way, export = WAYS[key]
                taps, seconds = await beside(server, http, export, game)
                name = f"{EXPORTS} exports of {games:,} games {way}"
                figures.append(Figure(f"{key}.seconds", name, seconds, "s"))
                for rank, percentile in (("median", 50), ("worst", 100)):
                    ours, least = milliseconds(taps, percentile), milliseconds(idle)
                    label, most = f"another group's tap meanwhile {way}, {rank}", round(least) + MOST_DELAY_MS
                    figures.append(Figure(f"{key}.{rank}", label, ours, "ms", least, "idle", at_most=most))
        peak = server.usage().peak_megabytes
        return [*figures, Figure("memory", "peak memory after them", peak, "MB", before, "before")]

    with product(data, telegram, run.database) as server:
        _wait_for_boards(server, playing)
        yield from drive(timed(server))


async def _taps(phones: Phones, pause: float, enough: Callable[[], bool] = lambda: False) -> list[float]:
    """Play a game, and time each tap until Telegram has its answer."""
    seconds = []
    for move in phones.game.moves:
        if not by_button(move):
            await phones.post(move)
            continue
        reply = await phones.tap(move)
        seconds.append(time.perf_counter() - reply.sent_at)
        if enough():
            break
        await asyncio.sleep(pause)
    return seconds


def _forums(run: Run) -> Iterator[Figure]:
    topics = run.sizes.topics

    async def timed(old: Phones, new: Phones) -> list[Figure]:
        taps, commands = [], []
        for move in run.each(old.game.moves):
            if by_button(move):
                taps += await by_turns(old, new, [move], Phones.tap)
                commands += await by_turns(old, new, ["/rules"], Phones.command)
            else:
                await by_turns(old, new, [move], Phones.post)
        return [
            compared(f"forum.{key}", name, pairs, baseline_name="with one", within=1.5)
            for key, name, pairs in (
                ("tap", f"a tap in a forum with {topics:,} past topics", taps),
                ("command", "a command there (/rules)", commands),
            )
        ]

    async def connected(sides: Sequence[tuple[Server, Game]]) -> list[Figure]:
        with closing(Http(sides[0][0].port)) as old, closing(Http(sides[1][0].port)) as new:
            return await timed(Phones(old, sides[0][1]), Phones(new, sides[1][1]))

    with ExitStack() as opened:
        sides = []
        for name, count in (("old", topics), ("new", 1)):
            telegram, data = Telegram(history=0), run.folder / name
            with stocking(data, telegram) as stock:
                party = stock.party(kind="forum")
                # The game comes first, so that both forums are dealt the same one.
                game = _game(run, stock, party.in_new_topic())
                past = stock.finished(party, in_statistics=False)
                for _ in range(count):
                    stock.again(past, party.in_new_topic().slot)
            server = opened.enter_context(product(data, telegram, run.database))
            _wait_for_boards(server, [game])
            sides.append((server, game))
        yield from drive(connected(sides))


def _game(run: Run, stock: Stock, party: Party) -> Game:
    game = stock.running(party)
    return replace(game, moves=game.moves[: run.sizes.samples])


def _wait_for_boards(server: Server, games: Sequence[Game]) -> None:
    server.wait_until(lambda: all(game.party.chat.bot_messages for game in games))
