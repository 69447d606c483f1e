"""`roundtable restore`."""

from pathlib import Path

import click

from tgbot.server.restoring import restore_games
from tgbot.server.settings import read_settings, require_lasting_storage
from tgbot.storage import StorageError


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Discard what is stored now.")
def restore(file: Path, replace: bool) -> None:
    """Load a backup into DATA_DIR, or into DATABASE_URL if that is set. The server can keep running."""
    settings = read_settings()
    require_lasting_storage(settings)
    try:
        count = restore_games(settings.data_dir, settings.database, file, replace)
    except StorageError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Restored {count} documents to {settings.storage}.")
