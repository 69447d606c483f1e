"""The `roundtable` command."""

import os
from importlib import import_module

import click

from tgbot import __version__

# Each command is the function of its name in the given module. Its summary begins that function's docstring.
COMMANDS = {
    "serve": ("tgbot.cli.serve", "Run the bot and the Mini App"),
    "table": ("tgbot.cli.table", "Play at one table in plain browsers, with no Telegram and no internet"),
    "demo": ("tgbot.devtools.demo", "Play in your browser, against a stand-in for Telegram"),
    "doctor": ("tgbot.cli.doctor", "Check the token, webhook, public address, Mini App link and storage"),
    "status": ("tgbot.cli.status", "List the groups, the open rooms and what each waits for"),
    "backup": ("tgbot.cli.backup", "Save every game, group and player to FILE"),
    "restore": ("tgbot.cli.restore", "Load a backup into DATA_DIR, or into DATABASE_URL if that is set"),
    "replay": ("tgbot.cli.replay", "Play each record in FILE through the rules"),
    "analyse": ("tgbot.cli.analyse", "Say who looked Evil, and who looked like Merlin"),
    "arena": ("tgbot.devtools.arena.command", "Play computer players against each other or your own"),
    "contract": (
        "tgbot.devtools.contract",
        "Check that Telegram gives the replies and errors that the bot relies on",
    ),
    "bench": ("tgbot.devtools.bench", "Measure this machine against Round Table's targets"),
}


class LazyGroup(click.Group):
    """Imports only the command that is run, so that `--help` and `replay` don't load a web server."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, f"{summary}.") for name, (_, summary) in COMMANDS.items()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        # Our arrays are small. NumPy would otherwise start a thread for each of the host's cores as it loads.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        command: click.Command = getattr(import_module(COMMANDS[cmd_name][0]), cmd_name)
        return command


@click.group(cls=LazyGroup)
@click.version_option(__version__)
def main() -> None:
    """Round Table: Avalon for Telegram."""
