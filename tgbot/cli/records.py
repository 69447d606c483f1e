"""Reads a file of game records for `replay` and `analyse`, and reports on each game."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

import click
from pydantic_core import from_json

from tgbot.game import BadRecord, RecordSoFar, Refusal, parse

# The longest legal game, with every option on, takes under 8,000 characters, and all its talk under 170,000.
MAX_RECORD = 256_000

Result = dict[str, Any]

records_file = click.argument("file", type=click.File(encoding="utf-8-sig", errors="replace"))
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a game.")


def report[R: RecordSoFar](
    file: TextIO, as_json: bool, kind: type[R], judge: Callable[[R], Result], phrase: Callable[[Result], str]
) -> None:
    """Print what `judge` makes of each record. Exit with 1 if any record was refused."""
    games = refused = 0
    # The lines themselves show progress where they go to the terminal.
    quiet = as_json or sys.stdout.isatty() or not sys.stderr.isatty() or not Path(file.name).is_file()
    length = 1 if quiet else Path(file.name).stat().st_size
    with click.progressbar(length=length, file=sys.stderr, hidden=quiet) as bar:
        for number, line in _lines(file):
            result = _judged(number, line, kind, judge)
            games += 1
            refused += "error" in result
            if as_json:
                click.echo(json.dumps(result))
            else:
                verdict = f"refused, {result['error']}" if "error" in result else phrase(result)
                click.echo(f"game {json.dumps(result['id'], ensure_ascii=False)}: {verdict}")
            bar.update(len(line))
    if not games:
        click.echo("The file holds no records.", err=True)
    elif not as_json:
        click.echo(f"{games} read, {refused} refused")
    if refused:
        sys.exit(1)


def _lines(file: TextIO) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_RECORD + 1), ""), 1):
        rest = line
        while len(rest) > MAX_RECORD and not rest.endswith("\n"):
            rest = file.readline(MAX_RECORD + 1)
        if line.strip() or len(line) > MAX_RECORD:
            yield number, line


def _judged[R: RecordSoFar](number: int, line: str, kind: type[R], judge: Callable[[R], Result]) -> Result:
    if len(line) > MAX_RECORD:
        return {"id": None, "error": f"line {number}: a record may take at most {MAX_RECORD:,} characters"}
    try:
        record = parse(kind, line)
        return {"id": record.id, **judge(record)}
    except (Refusal, BadRecord) as error:
        hint = (
            "" if line.strip()[0] + line.strip()[-1] == "{}" else " (write one JSON object a line, in UTF-8)"
        )
        return {"id": _id_of(line), "error": f"line {number}: {error}{hint}"}


def _id_of(line: str) -> int | str | None:
    with suppress(ValueError, TypeError, KeyError):
        game_id = from_json(line.strip(), allow_partial=True)["id"]
        if isinstance(game_id, int | str) and not isinstance(game_id, bool):
            return game_id
    return None
