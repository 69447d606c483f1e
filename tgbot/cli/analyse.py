"""`roundtable analyse`."""

from dataclasses import asdict
from typing import TextIO

import click

from tgbot import ai
from tgbot.cli import records
from tgbot.game import Move, RecordSoFar, apply, replay_so_far, view


@click.command()
@records.records_file
@records.as_json
def analyse(file: TextIO, as_json: bool) -> None:
    """Say who looked Evil, and who looked like Merlin, in each record in FILE.

    Who looked Evil is judged as a spectator after the last quest, and Merlin as the Assassin before the shot.
    A record may stop before the end of its game. Seats count from 0.
    """
    records.report(file, as_json, RecordSoFar, _analysis, _phrase)


def _analysis(record: RecordSoFar) -> records.Result:
    state = replay_so_far(record)
    step = state.step
    if step and step.kind == "shot" and record.roles:
        # The guess ignores who was shot, so any shot gives the one that the finished game will have.
        state = apply(state, Move(state.shooter, step.id, step.options[:1]))
    return asdict(ai.analyse(view(state, None).board)) | ({"waiting": step.kind} if step else {})


def _phrase(result: records.Result) -> str:
    evil = ", ".join(map(str, result["likeliest_evil"]))
    chances = " ".join(f"{chance:.0%}" for chance in result["evil"])
    parts = [f"seats {evil} look Evil (by seat: {chances})"]
    if result["merlin_guess"] is not None:
        parts.append(f"seat {result['merlin_guess']} looks like Merlin")
    elif "waiting" not in result:
        parts.append("no shot")
    if "waiting" in result:
        parts.append(f"unfinished, waiting for a {result['waiting']}")
    return "; ".join(parts)
