import json

from click.testing import CliRunner

from tests.support.table import table
from tgbot.cli.main import main
from tgbot.game import write_record

SHOT = write_record(1, table().fail(3, 4).succeed(3).answer(0).board)
LOST = write_record("b", table().fail(3, 4).fail(4).fail(4).board)


def analysed(*records, options=("--json",)):
    text = "\n".join(map(json.dumps, records))
    result = CliRunner().invoke(main, ["analyse", "-", *options], input=text, catch_exceptions=False)
    return result.exit_code, [json.loads(line) if options else line for line in result.stdout.splitlines()]


def test_it_prints_a_json_line_a_game():
    code, (shot, lost) = analysed(SHOT, LOST)
    assert code == 0
    assert lost == {"id": "b", "evil": [0, 0, 0, 1, 1], "likeliest_evil": [3, 4], "merlin_guess": None}
    assert shot["merlin_guess"] in (0, 1, 2)


def test_it_prints_for_a_person_without_json():
    assert analysed(LOST, options=()) == (
        0,
        ['game "b": seats 3, 4 look Evil (by seat: 0% 0% 0% 100% 100%); no shot', "1 read, 0 refused"],
    )


def test_a_bad_record_is_refused_and_the_rest_are_analysed():
    code, (bad, good) = analysed({**SHOT, "first_leader": 9}, LOST)
    assert (code, set(bad), good["id"]) == (1, {"id", "error"}, "b")


def test_a_game_lost_before_any_quest_is_analysed_from_its_votes():
    _, [result] = analysed(write_record(3, table().reject(5).board))
    assert (len(result["likeliest_evil"]), round(sum(result["evil"]), 2)) == (2, 2)


def test_who_played_a_fail_changes_nothing():
    record = write_record(4, table().propose(3, 4).vote().cards({3}).succeed(3).answer(0).board)
    first, *rest = record["quests"]
    told = [{**record, "quests": [{**first, "failed_by": [seat]}, *rest]} for seat in (3, 4)]
    assert analysed(*told) == analysed(record, record)
