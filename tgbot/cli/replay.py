"""`roundtable replay`."""

from dataclasses import asdict
from typing import TextIO

import click

from tgbot import game
from tgbot.cli import records

ENDINGS = {
    "three_fails": "Evil wins, three quests failed",
    "rejections": "Evil wins, too many teams were rejected",
    "merlin_shot": "Evil wins, Merlin was shot",
    "merlin_missed": "Good wins, the shot missed Merlin",
}


@click.command()
@records.records_file
@records.as_json
def replay(file: TextIO, as_json: bool) -> None:
    """Play each record in FILE through the rules, and print how it ends."""
    records.report(file, as_json, game.Record, _outcome, lambda result: ENDINGS[result["ending"]])


def _outcome(record: game.Record) -> records.Result:
    state, _ = game.replay(record)
    assert state.outcome is not None
    return asdict(state.outcome)
