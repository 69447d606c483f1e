"""From a move's POST until the last of seven screens has it, one room at a time."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from tgbot.devtools.bench.figures import Figure
from tgbot.devtools.bench.phones import Moved, Phones
from tgbot.devtools.bench.processes import floor, product
from tgbot.devtools.bench.run import Run
from tgbot.devtools.bench.stock import Game, stocking
from tgbot.devtools.bench.turns import by_turns, compared
from tgbot.devtools.bench.wire import Http, drive
from tgbot.devtools.sandbox import Telegram


def measure(run: Run) -> Iterator[Figure]:
    telegram, data = Telegram(history=0), run.folder / "data"
    with stocking(data, telegram) as stock:
        games = [stock.running(stock.party()) for _ in range(run.sizes.timed_games)]
    with product(data, telegram, run.database) as ours, floor(run.folder) as bare:
        ours.wait_until(lambda: all(game.party.chat.bot_messages for game in games))
        pairs = drive(_play(run, games, Http(ours.port), Http(bare.port)))
    yield Figure("moves", "moves timed", len(pairs))
    for percentile in (50, 95):
        yield compared(
            f"p{percentile}", f"move to the last screen, p{percentile}", pairs, percentile, within=2
        )


async def _play(run: Run, games: Sequence[Game], ours: Http, bare: Http) -> list[tuple[Moved, Moved]]:
    pairs = []
    with closing(ours), closing(bare):
        for game in run.each(games):
            with closing(await Phones(ours, game).open()) as a, closing(await Phones(bare, game).open()) as b:
                pairs += await by_turns(a, b, game.moves, Phones.move)
    return pairs
