"""The `roundtable` command."""

import os
from importlib import import_module

import click

from tgbot import __version__

# Each command is the function of its name in this module.
COMMANDS = {
    "serve": "tgbot.cli.serve",
    "demo": "tgbot.devtools.demo",
    "doctor": "tgbot.cli.doctor",
    "backup": "tgbot.cli.backup",
    "restore": "tgbot.cli.restore",
    "replay": "tgbot.cli.replay",
    "analyse": "tgbot.cli.analyse",
    "arena": "tgbot.devtools.arena.command",
    "bench": "tgbot.devtools.bench",
}


class Commands(click.Group):
    """Imports only the command that is run, so that `replay` doesn't wait for a web server to load."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        # Our arrays are small. NumPy would otherwise start a thread for each of the host's cores as it loads.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        command: click.Command = getattr(import_module(COMMANDS[cmd_name]), cmd_name)
        return command


@click.group(cls=Commands)
@click.version_option(__version__)
def main() -> None:
    """Round Table: Avalon for Telegram."""
