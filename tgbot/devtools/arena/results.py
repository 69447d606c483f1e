"""What the arena reports of a series of games, as JSON and for a person."""

from dataclasses import asdict
from typing import Any

import numpy as np

from tgbot.ai.estimates import Estimate
from tgbot.devtools.arena.bot import Bot
from tgbot.devtools.arena.games import Series
from tgbot.devtools.arena.habits import TITLES
from tgbot.devtools.arena.rates import gain, rate
from tgbot.devtools.arena.seatings import SEAT_0, Seating

type Result = dict[str, Any]

_WINNERS = {"good": "Good", "seat": "the seat", "bot": "the bot"}


def summary(seating: Seating, series: Series, baseline: Series | None = None) -> Result:
    """`baseline` has the same deals, played by `seating.baseline`."""
    winner = "bot" if isinstance(seating.player, Bot) else "seat" if seating.place is SEAT_0 else "good"

    def wins(series: Series) -> list[bool]:
        return series.good_won if winner == "good" else series.won

    result: Result = {
        "winner": winner,
        "wins": asdict(rate(wins(series))),
        "endings": dict(sorted(series.endings.items())),
    }
    if winner == "bot":
        result["bot_wins"] = sum(series.won)
    if baseline:
        result[seating.rest.key] = asdict(rate(wins(baseline)))
        result["gain"] = asdict(gain(wins(series), wins(baseline)))
    if series.seconds:
        p50, p99 = (1000 * np.percentile(series.seconds, [50, 99])).round(2).tolist()
        result["decision_ms"] = {"p50": p50, "p99": p99}
    if seating.player == seating.rest:
        counted = {habit: seen for habit in TITLES if (seen := series.habits.seen[habit])}
        result["habits"] = {habit: asdict(rate(seen)) | {"of": len(seen)} for habit, seen in counted.items()}
    return result


def phrase(seating: Seating, result: Result) -> str:
    parts = [f"{result['players']:2} players: {_WINNERS[result['winner']]} wins {_percent(result['wins'])}"]
    if "gain" in result:
        value, low, high = (100 * result["gain"][key] for key in ("value", "low", "high"))
        parts += [
            f"with {seating.rest.plural} alone {_percent(result[seating.rest.key])}",
            f"{value:+.1f} points [{low:+.1f}, {high:+.1f}]",
        ]
    if "decision_ms" in result:
        parts.append("a decision takes p50 {p50} ms, p99 {p99} ms".format(**result["decision_ms"]))
    habits = [
        f"    {TITLES[habit]}: {_percent(seen)} of {seen['of']:,}"
        for habit, seen in result.get("habits", {}).items()
    ]
    return "\n".join(["; ".join(parts), *habits])


def _percent(estimate: dict[str, float]) -> str:
    return str(Estimate(estimate["value"], estimate["low"], estimate["high"]))
