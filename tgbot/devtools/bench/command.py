"""Runs the parts that were asked for, each in a scratch folder of its own."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tgbot.devtools.bench import table
from tgbot.devtools.bench.figures import Figure
from tgbot.devtools.bench.run import FULL, QUICK, Run, Sizes
from tgbot.storage import StorageError

PARTS = {
    "messages": "The reference game in a group",
    "screen": "The Mini App's first screen",
    "move": "A stored move reaching 7 screens",
    "load": "Many rooms at once",
    "storage": "Few and many stored rooms",
    "statistics": "Few and many past games",
    "busy": "Beside exports, and in an old forum",
    "memory": "One finished game after another",
    "interfaces": "Each way into the server",
    "offline": "Computer players and the command line",
}
STEPS = 1000


@click.command(epilog="\b\n" + "\n".join(f"{name:12}{title}" for name, title in PARTS.items()))
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS), case_sensitive=False), metavar="[PART]...")
@click.option("--full", is_flag=True, help="Use the sizes that the targets are stated for.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a figure.")
@click.option(
    "--folder",
    type=click.Path(exists=True, file_okay=False, writable=True, resolve_path=True, path_type=Path),
    help="Keep scratch data under this folder, to measure its disk. Default: the system's temporary folder.",
)
@click.option(
    "--database",
    metavar="URL",
    help="Keep the server's games in scratch databases on this PostgreSQL server. Its user needs CREATEDB.",
)
def bench(
    parts: tuple[str, ...], full: bool, as_json: bool, folder: Path | None, database: str | None
) -> None:
    """Measure this machine against Round Table's targets: every PART, or those named.

    It plays its own games against a sandbox on loopback, and reads none of your settings or data.
    """
    figures: list[Figure] = []
    if not as_json:
        click.echo(table.heading(full))
    for part in dict.fromkeys(parts or PARTS):
        with _progress_bar(part) as progress:
            try:
                found = measure(part, FULL if full else QUICK, folder, progress, database)
            except StorageError as error:
                raise click.ClickException(str(error).replace("DATABASE_URL", "--database")) from None
        figures += found
        if as_json:
            for figure in found:
                click.echo(json.dumps({"part": part, "full": full, **figure.json()}))
        else:
            click.echo(table.section(PARTS[part], found))
    if not as_json:
        click.echo(table.summary(figures))


def measure(
    part: str,
    sizes: Sizes,
    folder: Path | None,
    progress: Callable[[float], None] = lambda done: None,
    database: str | None = None,
) -> list[Figure]:
    # Imported late, so that `roundtable --help` doesn't wait for every part.
    figures: Callable[[Run], Iterable[Figure]] = import_module(f"tgbot.devtools.bench.parts.{part}").measure
    with TemporaryDirectory(prefix="roundtable-bench-", dir=folder) as scratch:
        found = list(figures(Run(sizes, Path(scratch), progress, database)))
    progress(1)
    return found


@contextmanager
def _progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    with click.progressbar(length=STEPS, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield lambda done: bar.update(max(0, round(done * STEPS) - bar.pos))
