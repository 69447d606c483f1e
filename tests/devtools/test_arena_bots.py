"""Outside players, as real programs."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from miniapp.routes.views import view_json
from tests.devtools.test_arena import arena, results
from tests.support.deployment import eventually
from tgbot.devtools.arena.bot_process import BotFault, running
from tgbot.game import dealt_side

MANUAL = Path(__file__).parents[2] / "docs/arena.md"
NULL = """while read -r line; do echo '{"choice": null}'; done"""
FIVE = ("--players", "5", "--games")


def logging_to(path):
    return f"tee {shlex.quote(str(path))} | {NULL}"


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def replying(line):
    return f"while read -r line; do echo {shlex.quote(line)}; done"


class Child:
    """A process that a bot starts. It holds a named pipe open for as long as it lives."""

    def __init__(self, path):
        os.mkfifo(path)
        self.pipe = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        self.command = f"(echo started; sleep 600) > {path} &"

    def says(self, expected):
        with suppress(BlockingIOError):
            return os.read(self.pipe, 100) == expected
        return False


@pytest.fixture
def child(tmp_path):
    yield (child := Child(tmp_path / "pipe"))
    os.close(child.pipe)


def test_the_manuals_example_plays_and_is_heard(tmp_path):
    (tmp_path / "bot.py").write_text(re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1])
    bot = f"tee {tmp_path}/asked | {shlex.quote(sys.executable)} {tmp_path}/bot.py"
    title, line = arena(*FIVE, "2", "--bot", bot, "--bot-plays", "Merlin", "--compare").stdout.splitlines()
    assert title.startswith("The bot plays merlin")
    assert re.match(r" 5 players: the bot wins .+; with computer players alone .+ points", line)
    own = [
        said
        for each in lines(tmp_path / "asked")
        for said in each["statements"]
        if said["by"] == each["seat"]
    ]
    assert {said["kind"] for said in own} == {"suspect"}


@pytest.mark.parametrize("place", ["good", "evil", "others", "servant"])
def test_a_bot_that_leaves_everything_to_our_player_plays_our_players_games(tmp_path, place):
    options = "--players", "6", "--games", "3", "--no-talk"
    [ours] = results(*options)
    [result] = results(*options, "--bot", logging_to(tmp_path / "asked"), "--bot-plays", place)
    asked, good_wins = lines(tmp_path / "asked"), ours["endings"].get("merlin_missed", 0)
    assert (result["games"], result["endings"]) == (3, ours["endings"])
    for game in range(3):
        roles = {each["seat"]: each["secret"]["role"] for each in asked if each["game"] == game}
        if place == "others":
            assert sorted(roles) == [1, 2, 3, 4, 5]
        elif place == "servant":
            assert list(roles.values()) == ["servant"]
        else:
            assert list(map(dealt_side, roles.values())) == [place] * (4 if place == "good" else 2)
    if place != "others":
        assert result["bot_wins"] == (3 - good_wins if place == "evil" else good_wins)


def test_for_others_the_games_that_seat_0_lost_are_counted(tmp_path):
    """The bot's four seats reject every team, so Evil always wins."""
    bot = f"""tee {tmp_path}/asked | while read -r line; do case "$line" in
        *'"kind":"vote"'*) echo '{{"choice": ["reject"]}}';; *) echo '{{"choice": null}}';; esac; done"""
    [result] = results(*FIVE, "6", "--bot", bot, "--bot-plays", "others")
    asked = lines(tmp_path / "asked")
    evil = {(each["game"], each["seat"]) for each in asked if each["secret"]["side"] == "evil"}
    seat_0_was_good = len(evil) - 6
    assert (result["endings"], result["bot_wins"]) == ({"rejections": 6}, seat_0_was_good)


def test_a_bot_gets_the_keys_of_the_http_view_and_nobody_speaks_for_it(tmp_path, club):
    rules = '{"lady": true}'
    results(*FIVE, "2", "--rules", rules, "--bot", logging_to(tmp_path / "asked"), "--bot-plays", "others")
    asked = lines(tmp_path / "asked")
    game = club.game()
    over_http = json.loads(view_json(game.view(0), 0))
    assert list(asked[0]) == ["game", "seat", "prompt", "secret", "board", "statements"]
    for key in ("prompt", "secret", "board"):
        assert asked[0][key].keys() == over_http[key].keys()
    assert {said["by"] for each in asked for said in each["statements"]} <= {0}
    assert {each["board"]["reveal"] for each in asked} == {None}


@pytest.mark.parametrize(
    ("bot", "reason"),
    [
        ("./no-such-bot", "could not be started"),
        ("read -r line; exit 3", "exited with status 3"),
        ("read -r line; kill -9 $$", "killed by signal 9"),
        ("read -r line; yes | tr -d '\\n'", "over 65,536 bytes"),
        ("""yes '{"choice": null}'""", "more than one line|over 65,536 bytes"),
        (replying("thinking..."), "replied 'thinking...', which is not"),
        ("read -r line; printf '\\033[2J\\377\\n'; read -r line", r"replied '\\x1b\[2J"),
        (replying("{}"), "choice: Field required"),
        (replying('{"choice": "approve"}'), "choice: Input should be"),
        (replying('{"choice": [true, 0]}'), "choice.0"),
        (replying('{"choice": [0, 0]}'), r"illegal choice '\[0,0\]': pick \d of \["),
        (replying('{"choice": []}'), "illegal choice"),
        (replying('{"choice": null, "say": [{"kind": "shout"}]}'), "say.0.kind"),
        (replying('{"choice": null, "say": [{"kind": "trust", "seat": 5}]}'), "illegal statement .seat"),
        (replying(json.dumps({"choice": None, "say": [{"kind": "trust", "seat": 1}] * 60})), "60 statements"),
    ],
)
def test_a_faulty_bot_gets_an_error_that_says_where_and_what(bot, reason):
    result = arena(*FIVE, "1", "--bot", bot, "--bot-plays", "others", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert re.match(r"Error: In game 0 \(5 players\), seat \d, prompt q1\.p1\.\w+, the bot ", result.stderr)
    assert re.search(reason, result.stderr)


def test_a_bot_that_hangs_is_ended_with_all_that_it_started(child):
    bot = f"{child.command} wait"
    result = arena(*FIVE, "1", "--bot", bot, "--bot-plays", "good", "--bot-timeout", "0.5")
    assert (result.exit_code, "gave no reply in 0.5 seconds" in result.stderr) == (1, True)
    assert child.says(b"started\n")
    eventually(lambda: child.says(b""))


def test_a_bot_that_never_reads_cannot_block_the_arena():
    with pytest.raises(BotFault, match="no reply"), running("sleep 600", 0.05) as ask:
        ask(b" " * 1_000_000)


@pytest.mark.long
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_stopping_the_arena_ends_the_bot(child, number):
    # A test run in the background would pass on an ignored SIGINT.
    start = "from signal import *; signal(SIGINT, default_int_handler); import tgbot.cli.main as m; m.main()"
    options = "--bot", f"read -r line; {child.command} wait", "--bot-plays", "good"
    with subprocess.Popen([sys.executable, "-c", start, "arena", *options]) as run:
        eventually(lambda: child.says(b"started\n"))
        run.send_signal(number)
    assert run.returncode != 0
    eventually(lambda: child.says(b""))
