"""Whether finished games leave memory. The bounded caches have the first half of the games to fill."""

from collections.abc import Iterator

from tgbot.devtools.bench.figures import Figure
from tgbot.devtools.bench.processes import launched
from tgbot.devtools.bench.run import Run

FLAT = 1.05


def measure(run: Run) -> Iterator[Figure]:
    games = run.sizes.finished
    with launched(run.folder, "tgbot.devtools.bench.marathon", str(games)) as child:
        after = [child.read() for _ in run.each(range(games))]
    (halfway, _), (last, unsettled) = after[games // 2 - 1], after[-1]
    name = f"peak memory after {games:,} games"
    # Until then, the caches are still filling.
    within = FLAT if games // 2 >= 2000 else None
    yield Figure("peak", name, last / 1e6, "MB", halfway / 1e6, f"after {games // 2:,}", within=within)
    yield Figure("held", "finished rooms still held", int(unsettled), at_most=0)
