"""`python -m tgbot.devtools.training`."""

from pathlib import Path
from typing import TextIO

import click
import numpy as np

from tgbot.ai.learned.networks import WEIGHTS, load, trained
from tgbot.devtools.training import recorded
from tgbot.devtools.training.exploits import Gain, Trials
from tgbot.devtools.training.learning import Learner
from tgbot.devtools.training.schedule import Training
from tgbot.devtools.training.scripts import NAMED
from tgbot.game import MAX_PLAYERS, MIN_PLAYERS, BadRecord, Refusal

_RECORDS = click.File(encoding="utf-8-sig")
# No script may win this much more often than the expert does in the same seat.
_MOST_GAIN = 0.08


@click.group()
def main() -> None:
    """Train the computer players, and look for ways to exploit them."""


@main.command()
@click.argument("people", type=_RECORDS)
@click.option("--rival", type=_RECORDS, help="Records of another program's games, to learn to beat it.")
@click.option("--steps", type=click.IntRange(1), default=4000, show_default=True, help="Of two seconds.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default=WEIGHTS,
    help="Default: the players' own file.",
)
@click.option("--seed", type=int, default=0, show_default=True)
def train(people: TextIO, rival: TextIO | None, steps: int, out: Path, seed: int) -> None:
    """Train new players, starting from PEOPLE, a file of real games without optional rules."""
    try:
        records = {
            whose: recorded.read(file) for whose, file in (("people", people), ("rival", rival)) if file
        }
    except (Refusal, BadRecord) as error:
        raise click.ClickException(str(error)) from None
    rng = np.random.default_rng(seed)
    learner = Learner({}, rng)
    with click.progressbar(Training(learner, records, rng).course(steps), length=steps) as bar:
        for _ in bar:
            pass
    learner.save(out, without=("critic", "rival"))


@main.command()
@click.option("--players", type=click.IntRange(MIN_PLAYERS, MAX_PLAYERS), default=5, show_default=True)
@click.option("--games", type=click.IntRange(10), default=2000, show_default=True, help="For each figure.")
@click.option("--rounds", type=click.IntRange(0), default=5, show_default=True, help="Of each role's search.")
@click.option(
    "--weights",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Default: the players' own.",
)
@click.option("--seed", type=int, default=0, show_default=True)
def exploits(players: int, games: int, rounds: int, weights: Path | None, seed: int) -> None:
    """Print how many points more each script wins than the expert in its seat, with 95% intervals.

    The named scripts come first, and then the best that a search finds for each role, on fresh games.
    The exit status is 1 if any gains over 8 points.
    """
    trials = Trials(load(weights) if weights else trained(), players, np.random.default_rng(seed), 4 * games)
    gains = [_shown(name, trials.gain(script, games)) for name, script in NAMED.items()]
    for role in trials.roles() if rounds else ():
        best = trials.search(role, rounds, max(10, games // 5))
        gains.append(_shown(f"found for {best}", trials.gain(best, games)))
    if max(gains) > _MOST_GAIN:
        raise click.ClickException(f"A script gains {100 * max(gains):.1f} points.")


def _shown(name: str, gain: Gain) -> float:
    click.echo(f"{100 * gain.value:+5.1f} ± {100 * gain.reach:.1f}  {name}")
    return gain.value


if __name__ == "__main__":
    main()
