import json

from click.testing import CliRunner

from tests.support.table import table
from tgbot.ai import coach
from tgbot.devtools.arena.coached import coached
from tgbot.game import write_record


def run(tmp_path, lines, *options):
    (records := tmp_path / "games.jsonl").write_text("\n".join(lines))
    return CliRunner().invoke(coached, ["--players", "5", "--records", str(records), *options])


def test_a_lesson_is_replayed_on_the_engine_from_both_of_its_moves(tmp_path, monkeypatch):
    """Two quests are won, and the last team allowed is a clean one. Whoever rejects it loses the game."""
    game = table().succeed(2).reject(4).propose().vote(approving={3, 4})

    def doubts(board, seat, own):
        if seat < 3:
            yield coach.Doubt(len(board.events) - 2, "vote", 3, 5, "good", ("reject",), ("approve",), 1.0)

    monkeypatch.setattr(coach, "doubts", doubts)
    monkeypatch.setattr(coach, "outlook", lambda board, events, options, playouts, rng: [0, playouts])
    result = run(
        tmp_path, [json.dumps(write_record(1, game.board))] * 20, "--lessons", "2", "--replays", "10"
    )
    assert "of 20 replays each, the move played wins 0.0% " in result.output
    assert "the better move 0.0% " not in result.output


def test_too_few_games_and_a_bad_record_are_named(tmp_path):
    assert "gave only 0 lessons" in run(tmp_path, []).output
    assert "Invalid value for --records" in run(tmp_path, ["{}"]).output
