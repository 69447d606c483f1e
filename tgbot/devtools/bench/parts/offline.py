"""What needs no server: a computer player's decision, `replay`, `analyse`, and starting the command."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from tgbot import ai
from tgbot.devtools.bench.figures import Figure, milliseconds
from tgbot.devtools.bench.processes import environment
from tgbot.devtools.bench.run import Run
from tgbot.devtools.bench.script import script
from tgbot.game import MAX_PLAYERS, MIN_PLAYERS, Move, Rules, apply, deal, view, write_record

# The floor of a command that reads records: Python parses each line and prints one.
ECHO = "import json, sys\nfor line in open(sys.argv[1]): print(json.dumps({'id': json.loads(line)['id']}))"
ANALYSED_SHARE = 10


def measure(run: Run) -> Iterator[Figure]:
    for players in run.share(0, 0.2).each((MIN_PLAYERS, MAX_PLAYERS)):
        thinking, bare = _decisions(players, 5 * run.sizes.samples)
        value, baseline = milliseconds(thinking, 99), milliseconds(bare, 99)
        limit = 20 if players == MAX_PLAYERS else None
        name = f"computer move, {players} players, p99"
        yield Figure(f"computer.{players}", name, value, "ms", baseline, "the rules alone", at_most=limit)

    records = [_record(number) for number in run.share(0.2, 0.4).each(range(run.sizes.records))]
    batches = (("replay", records, 500), ("analyse", records[: len(records) // ANALYSED_SHARE], None))
    for command, lines, limit in run.share(0.4, 0.9).each(batches):
        ours, floor = _on_records(run, command, lines[:1], run.sizes.starts)
        yield Figure(f"{command}.one", f"{command}, 1 game", ours, "ms", floor)
        ours, floor = (1000 * len(lines) / ms for ms in _on_records(run, command, lines, 1))
        name = f"{command}, {len(lines):,} games, start-up included"
        yield Figure(f"{command}.many", name, ours, "games/s", floor, at_least=limit)

    for option in ("--version", "--help"):
        ours, floor = _timed(run, ["-m", "tgbot", option], ["-c", "pass"], run.sizes.starts)
        yield Figure(option.lstrip("-"), f"roundtable {option}", ours, "ms", floor, within=10)


def _decisions(players: int, count: int) -> tuple[list[float], list[float]]:
    """Seconds for each whole move, and for the part of it that isn't thinking."""
    rng, whole, bare = Random(0), list[float](), list[float]()
    while len(whole) < count:
        state = deal(Rules(), players, rng)
        while step := state.step:
            for seat in step.seats:
                began = time.perf_counter()
                mine = view(state, seat)
                seen = time.perf_counter()
                choice = ai.decide(mine, rng)
                decided = time.perf_counter()
                state = apply(state, Move(seat, step.id, choice))
                whole.append(time.perf_counter() - began)
                bare.append(whole[-1] - (decided - seen))
    return whole, bare


def _record(number: int) -> str:
    rng = Random(number)
    _, ended = script(deal(Rules(), rng.randint(MIN_PLAYERS, MAX_PLAYERS), rng), rng)
    return json.dumps(write_record(number, view(ended, None).board)) + "\n"


def _on_records(run: Run, command: str, lines: Sequence[str], times: int) -> tuple[float, float]:
    file = run.folder / "games.jsonl"
    file.write_text("".join(lines))
    return _timed(run, ["-m", "tgbot", command, str(file), "--json"], ["-c", ECHO, str(file)], times)


def _timed(run: Run, ours: Sequence[str], floor: Sequence[str], times: int) -> tuple[float, float]:
    pairs = [(_python(run.folder, ours), _python(run.folder, floor)) for _ in range(times)]
    return milliseconds([pair[0] for pair in pairs]), milliseconds([pair[1] for pair in pairs])


def _python(folder: Path, arguments: Sequence[str]) -> float:
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment(), stdout=subprocess.DEVNULL, check=True
    )
    return time.perf_counter() - began
