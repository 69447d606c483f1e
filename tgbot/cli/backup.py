"""`roundtable backup`."""

from pathlib import Path

import click

from tgbot.server.settings import read_settings
from tgbot.storage import StorageError
from tgbot.storage.backup import transfer


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Save every game, group and player to FILE. The server can keep running."""
    settings = read_settings()
    try:
        count = transfer.backup(settings.data_dir, settings.database, file)
    except StorageError as error:
        raise click.ClickException(str(error)) from None
    click.echo(
        f"Saved {count} documents from {settings.storage} to {file}. It holds secrets: keep it private."
    )
