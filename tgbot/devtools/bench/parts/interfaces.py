"""Each way into the running server, at the smallest and the largest table, beside the floor."""

import math
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import closing

from tgbot.devtools.bench.figures import Figure
from tgbot.devtools.bench.phones import Phones, by_button
from tgbot.devtools.bench.processes import floor, product
from tgbot.devtools.bench.run import Run
from tgbot.devtools.bench.stock import Game, stocking
from tgbot.devtools.bench.turns import Timed, by_turns, compared
from tgbot.devtools.bench.wire import Http, Reply, drive
from tgbot.devtools.sandbox import Telegram
from tgbot.game import MAX_PLAYERS, MIN_PLAYERS, Move

Pairs = defaultdict[str, list[tuple[Timed, Timed]]]

# These store nothing, so their floor is a fixed reply. They are asked after each team is named.
READS: dict[str, Callable[[Phones], Awaitable[Reply]]] = {
    "command": lambda phones: phones.command("/rules"),
    "view": lambda phones: phones.call(f"/api/rooms/{phones.game.id}"),
    "screen": lambda phones: phones.call("/api/start"),
    "page": lambda phones: phones.call(f"/api/pages/rooms/{phones.game.id}/history"),
}
NAMES = {
    "command": "webhook command (/rules)",
    "tap": "button tap (a vote or card)",
    "move": "HTTP move",
    "update": "live update on every screen",
    "view": "HTTP view",
    "screen": "a room's whole screen",
    "page": "page (the game's history)",
}


def measure(run: Run) -> Iterator[Figure]:
    telegram, data = Telegram(history=0), run.folder / "data"
    rounds = math.ceil(run.sizes.timed_games / 2)
    with stocking(data, telegram) as stock:
        games = [stock.running(stock.party(size)) for size in (MIN_PLAYERS, MAX_PLAYERS) * rounds]
    with product(data, telegram, run.database) as ours, floor(run.folder) as bare:
        ours.wait_until(lambda: all(game.party.chat.bot_messages for game in games))
        timed = drive(_play(run, games, Http(ours.port), Http(bare.port)))
    for key, name in NAMES.items():
        for size, pairs in timed.items():
            yield compared(f"{key}.{size}", f"{name}, {size} players", pairs[key])


async def _play(run: Run, games: Sequence[Game], ours: Http, bare: Http) -> dict[int, Pairs]:
    timed: dict[int, Pairs] = defaultdict(lambda: defaultdict(list))
    with closing(ours), closing(bare):
        for game in run.each(games):
            with closing(await Phones(ours, game).open()) as a, closing(await Phones(bare, game).open()) as b:
                for move in game.moves:
                    await _step(a, b, move, timed[len(game.party.people)])
    return timed


async def _step(ours: Phones, bare: Phones, move: Move, pairs: Pairs) -> None:
    """Every other seat votes and plays cards by button. The floor of a tap is that of a move."""
    if move.seat % 2 and by_button(move):
        pairs["tap"] += await by_turns(ours, bare, [move], lambda p, m: p.tap(m) if p is ours else p.post(m))
        return
    [(moved, least)] = await by_turns(ours, bare, [move], Phones.move)
    pairs["move"].append((moved.reply, least.reply))
    pairs["update"].append((moved, least))
    if len(move.choice) > 1:
        for key, read in READS.items():
            pairs[key] += await by_turns(ours, bare, [read], lambda phones, read: read(phones))
