import pytest

from tests.chat.test_commands import privately
from tests.support.hall import user_of


def test_report_31_leave_lists_your_games_and_leaves_the_one_picked(hall):
    game = hall.party().start()
    ada = game.people[0]
    privately(hall, ada, "/newgame")
    question = privately(hall, ada, "/leave")
    assert [button.text for button in question.buttons] == ["Lobby: Ada", "Quest 1: Ada, Ben, Cleo, Dev, Eli"]
    assert game.view(0).seat == 0
    hall.tap(ada, question, "Quest 1")
    hall.wait()
    assert (ada.private.last.text, game.view(0).seat) == ("You have left.", None)
    assert [button.text for button in privately(hall, ada, "/leave").buttons] == ["Lobby: Ada"]


def test_a_lobby_that_has_started_since_it_was_listed_is_not_left(hall):
    party = hall.party().open()
    question = privately(hall, party.people[1], "/leave")
    party.start()
    assert "the game has started" in hall.tap(party.people[1], question, "Lobby").text
    assert party.view(1).seat == 1


def test_cancel_asks_before_it_closes_a_table(hall):
    ada = hall.telegram.person("Ada")
    for command in ("/practice", "/newgame", "/cancel", "/cancel"):
        question = privately(hall, ada, command)
    assert len(hall.rooms.open_for(user_of(ada).id)) == 1
    hall.tap(ada, question, "Lobby")
    hall.wait()
    assert (ada.private.last.text, hall.rooms.open_for(user_of(ada).id)) == ("The game is cancelled.", [])


def test_a_new_practice_game_says_that_it_ended_the_last(hall):
    ada = hall.telegram.person("Ada")
    assert ["has ended" in privately(hall, ada, "/practice").text for _ in range(2)] == [False, True]


@pytest.mark.parametrize("before", ["on", "off"])
@pytest.mark.parametrize(
    ("word", "after"), [("", "on"), ("YES", "on"), (" No.", "off"), ("vielleicht", None)]
)
def test_notify_does_what_its_word_says_whatever_was_set(hall, before, word, after):
    ada = hall.telegram.person("Ada")
    privately(hall, ada, f"/notify {before}")
    reply, wanted = privately(hall, ada, f"/notify {word}"), (after or before) == "on"
    assert hall.service.players.profile(user_of(ada).id).wants_notes == wanted == ("I'll write" in reply.text)
    hall.tap(ada, reply, "Turn notes")
    assert hall.service.players.profile(user_of(ada).id).wants_notes != wanted
