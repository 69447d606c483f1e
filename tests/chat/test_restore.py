"""What a group sees when the operator restores a backup."""

import pytest

from tests.support.club import FIVE
from tgbot.server.restoring import restore_games
from tgbot.storage.backup.transfer import backup

TOLD = "restored from a backup"
NOT_RATED = "won't count in ratings"


@pytest.fixture
def saved(hall, tmp_path_factory):
    """Takes a backup, and gives the function that puts it back."""

    def saved():
        file = tmp_path_factory.mktemp("backup") / "games.gz"
        backup(hall.folder, None, file)

        def put_back():
            restore_games(hall.folder, None, file, replace=True)
            hall.wait(30)

        return put_back

    return saved


def test_a_game_that_has_ended_since_says_why_it_is_back_and_can_be_played(hall, saved):
    party = hall.party().start(FIVE).propose(0, 1)
    put_back = saved()
    party.everyone("approve").everyone("success").quest(0, 1, 2).quest(0, 1).answer(3, 1)
    hall.wait(60)
    put_back()
    assert party.board is party.group.bot_messages[-1]
    assert TOLD in party.board.text
    assert NOT_RATED in party.board.text
    assert party.everyone("approve").waiting.kind == "card"
    # A backup that already holds the notice gets another.
    saved()()
    saved()()
    assert party.text.count(TOLD) == 3


def test_a_lobby_that_has_started_since_is_posted_again(hall, saved):
    party = hall.party().open()
    put_back = saved()
    party.tap(0, "Start")
    hall.wait(60)
    put_back()
    assert party.board is party.group.bot_messages[-1]
    assert TOLD in party.text
    assert NOT_RATED not in party.text
    party.tap(0, "Start")
    assert party.table.status == "playing"


def test_a_game_that_was_over_stays_quiet(hall, saved):
    party = hall.party().start(FIVE).quest(0, 1).quest(0, 1, 2).quest(0, 1)
    party.answer(3, 1)
    hall.wait(60)
    before = party.text
    saved()()
    assert party.text == before
