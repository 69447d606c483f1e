"""`roundtable arena`."""

import json
import sys
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import click
import numpy as np

from tgbot.devtools.arena.games import SEATINGS, Series, gain, rate
from tgbot.game import MAX_PLAYERS, MIN_PLAYERS, Refusal, Rules, mix, parse

MATCHES = {
    "self": "Computer players in every seat",
    "good": "Computer players as Good, LogicBots as Evil",
    "evil": "Computer players as Evil, LogicBots as Good",
    "seat": "One computer player among LogicBots",
    "logic": "LogicBots in every seat",
}
# These are also played by LogicBots alone, on the same deals.
COMPARED = ("good", "evil", "seat")
MAX_GAMES = 100_000

Result = dict[str, Any]


@click.command()
@click.option(
    "--match",
    type=click.Choice(list(MATCHES), case_sensitive=False),
    default="self",
    show_default=True,
    help=" ".join(f"{name}: {title}." for name, title in MATCHES.items()),
)
@click.option(
    "--players",
    "sizes",
    type=click.IntRange(MIN_PLAYERS, MAX_PLAYERS),
    multiple=True,
    help="A table size; repeat it for several. Default: each size that the rules fit.",
)
@click.option(
    "--games", type=click.IntRange(1, MAX_GAMES), default=200, show_default=True, help="At each size."
)
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed plays the same games.")
@click.option(
    "--rules", "text", default="{}", metavar="JSON", help="A rules object, such as '{\"lady\": true}'."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a table size.")
def arena(match: str, sizes: tuple[int, ...], games: int, seed: int, text: str, as_json: bool) -> None:
    """Play computer players against each other or LogicBots, and print win rates with 95% intervals."""
    try:
        rules = parse(Rules, text)
        sizes = _checked(rules, sizes)
    except Refusal as refusal:
        raise click.BadParameter(str(refusal), param_hint="--rules") from None
    length = len(sizes) * games * (1 + (match in COMPARED))
    with click.progressbar(length=length, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        results = [_measure(match, rules, players, games, seed, bar.update) for players in sizes]
    if not as_json:
        click.echo(f"{MATCHES[match]}: {games:,} games a size, seed {seed}, 95% intervals in brackets")
    for result in results:
        click.echo(json.dumps(result) if as_json else _phrase(result))


def _checked(rules: Rules, sizes: tuple[int, ...]) -> tuple[int, ...]:
    """The sizes asked for, or else all that the rules fit. The largest table has the most room."""
    for players in sizes or (MAX_PLAYERS,):
        mix(rules, players)
    return tuple(sorted(set(sizes))) or tuple(
        n for n in range(MIN_PLAYERS, MAX_PLAYERS + 1) if _fits(rules, n)
    )


def _fits(rules: Rules, players: int) -> bool:
    try:
        return bool(mix(rules, players))
    except Refusal:
        return False


def _measure(
    match: str, rules: Rules, players: int, games: int, seed: int, advance: Callable[[int], None]
) -> Result:
    def played(seating: str) -> Series:
        series = Series()
        for _ in range(games):
            series.play(rules, players, SEATINGS[seating], seed)
            advance(1)
        return series

    def wins(series: Series) -> list[bool]:
        return series.seat_won if match == "seat" else series.good_won

    ours = played(match)
    result: Result = {
        "match": match,
        "players": players,
        "games": games,
        "seed": seed,
        "winner": "seat" if match == "seat" else "good",
        "wins": asdict(rate(wins(ours))),
        "endings": dict(sorted(ours.endings.items())),
    }
    if match in COMPARED:
        baseline = wins(played("logic"))
        result |= {"logicbot": asdict(rate(baseline)), "gain": asdict(gain(wins(ours), baseline))}
    if ours.seconds:
        p50, p99 = (1000 * np.percentile(ours.seconds, [50, 99])).round(2).tolist()
        result["decision_ms"] = {"p50": p50, "p99": p99}
    return result


def _phrase(result: Result) -> str:
    winner = "the seat" if result["winner"] == "seat" else "Good"
    parts = [f"{result['players']:2} players: {winner} wins {_percent(result['wins'])}"]
    if "logicbot" in result:
        value, low, high = (100 * result["gain"][key] for key in ("value", "low", "high"))
        parts += [
            f"with LogicBots alone {_percent(result['logicbot'])}",
            f"{value:+.1f} points [{low:+.1f}, {high:+.1f}]",
        ]
    if "decision_ms" in result:
        parts.append("a decision takes p50 {p50} ms, p99 {p99} ms".format(**result["decision_ms"]))
    return "; ".join(parts)


def _percent(estimate: dict[str, float]) -> str:
    return f"{estimate['value']:.1%} [{100 * estimate['low']:.1f}, {100 * estimate['high']:.1f}]"
