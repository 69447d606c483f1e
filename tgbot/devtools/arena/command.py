"""`roundtable arena`."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import get_args

import click

from tgbot import ai
from tgbot.devtools.arena.bot import Bot
from tgbot.devtools.arena.bot_process import BotFault, running
from tgbot.devtools.arena.games import Series
from tgbot.devtools.arena.players import Computer
from tgbot.devtools.arena.results import phrase, summary
from tgbot.devtools.arena.seatings import PLACES, SEATINGS, Seating
from tgbot.game import MAX_PLAYERS, MIN_PLAYERS, ROLES, Refusal, Rules, mix, parse

MAX_GAMES = 100_000
MAX_BOT_SECONDS = 86_400


@click.command()
@click.option(
    "--match",
    type=click.Choice(list(SEATINGS), case_sensitive=False),
    default="self",
    show_default=True,
    help=" ".join(f"{name}: {seating.title}." for name, seating in SEATINGS.items()),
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
@click.option(
    "--level",
    type=click.Choice(get_args(ai.Level), case_sensitive=False),
    default="expert",
    show_default=True,
    help="How well our players play.",
)
@click.option("--talk/--no-talk", default=True, show_default=True, help="Whether our players talk.")
@click.option(
    "--bot",
    metavar="COMMAND",
    help='Play a program against ours. It reads a JSON line for each decision, and writes {"choice": [...]}.',
)
@click.option(
    "--bot-plays",
    type=click.Choice(list(PLACES), case_sensitive=False),
    metavar="good|evil|others|ROLE",
    help="The bot's seats: a whole side, every seat but 0, or the first seat with that role.",
)
@click.option(
    "--bot-timeout",
    type=click.FloatRange(0, MAX_BOT_SECONDS, min_open=True),
    default=20.0,
    show_default=True,
    metavar="SECONDS",
    help="How long the bot may take over a reply.",
)
@click.option("--compare", is_flag=True, help="Play the same deals again with ours in the bot's seats.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a table size.")
def arena(
    match: str,
    sizes: tuple[int, ...],
    games: int,
    seed: int,
    text: str,
    level: ai.Level,
    talk: bool,
    bot: str | None,
    bot_plays: str | None,
    bot_timeout: float,
    compare: bool,
    as_json: bool,
) -> None:
    """Play computer players against each other or your own, and print win rates with 95% intervals."""
    if (bot is not None or bot_plays or compare) and not (bot and bot_plays):
        raise click.UsageError("To play a bot, give both --bot COMMAND and --bot-plays.")
    if bot and match != "self":
        raise click.UsageError("A bot plays against our own players, so leave --match out.")
    try:
        rules = parse(Rules, text)
        sizes = _with_role(_checked(rules, sizes), rules, bot_plays, every=bool(sizes))
    except Refusal as refusal:
        raise click.BadParameter(str(refusal), param_hint="--rules") from None
    ours = Computer(level, talk)
    with _seating(match, ours, bot, bot_plays, bot_timeout) as seating:
        seatings = [seating, seating.baseline] if compare or seating.against_a_yardstick else [seating]
        played = _play(seatings, rules, sizes, games, seed)
    if not as_json:
        how = ("" if level == "expert" else f", level {level}") + ("" if talk else ", no talk")
        click.echo(f"{seating.title}: {games:,} games a size, seed {seed}{how}, 95% intervals in brackets")
    for players, series in zip(sizes, played, strict=True):
        asked = {"match": "bot" if bot else match, "players": players, "games": games, "seed": seed}
        result = asked | {"level": level, "talk": talk} | summary(seating, *series)
        click.echo(json.dumps(result) if as_json else phrase(seating, result))


@contextmanager
def _seating(
    match: str, ours: Computer, bot: str | None, bot_plays: str | None, seconds: float
) -> Iterator[Seating]:
    if not (bot and bot_plays):
        yield SEATINGS[match].with_ours(ours)
        return
    try:
        with running(bot, seconds) as ask:
            title = f"The bot plays {bot_plays}, and computer players the rest"
            yield Seating(title, PLACES[bot_plays], Bot(ask, ours), ours)
    except BotFault as fault:
        raise click.ClickException(str(fault)) from None


def _play(
    seatings: list[Seating], rules: Rules, sizes: tuple[int, ...], games: int, seed: int
) -> list[list[Series]]:
    """For each size, a series for each seating."""
    played = [[Series() for _ in seatings] for _ in sizes]
    with click.progressbar(length=len(sizes) * games, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        for players, all_series in zip(sizes, played, strict=True):
            for _ in range(games):
                for seating, series in zip(seatings, all_series, strict=True):
                    series.play(rules, players, seating, seed)
                bar.update(1)
    return played


def _with_role(sizes: tuple[int, ...], rules: Rules, role: str | None, every: bool) -> tuple[int, ...]:
    """The sizes at which the bot's role is dealt. With `every`, it must be dealt at them all."""
    without = [players for players in sizes if role in ROLES and role not in mix(rules, players)]
    if without and (every or len(without) == len(sizes)):
        dealt = ", ".join(dict.fromkeys(mix(rules, without[-1])))
        reason = f"{role} is not dealt at {without[-1]} players, where these rules deal {dealt}."
        raise click.BadParameter(reason, param_hint="--bot-plays")
    return tuple(players for players in sizes if players not in without)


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
