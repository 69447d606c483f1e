import subprocess
import sys

import pytest

from tgbot.cli.main import COMMANDS, main


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_summary_is_the_start_of_its_own_help(name):
    _, summary = COMMANDS[name]
    assert main.get_command(None, name).help.startswith(summary)


def test_help_lists_every_command_and_imports_none():
    code = "import sys; from tgbot.cli.main import main; main(standalone_mode=False); print(*sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", code, "--help"], text=True).split()
    assert set(COMMANDS) <= set(words)
    assert {module for module, _ in COMMANDS.values()}.isdisjoint(words)
