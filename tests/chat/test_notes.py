import pytest

from tests.support.club import FIVE
from tgbot.devtools.sandbox import Fault


@pytest.fixture
def party(hall):
    """Everyone but Eve has asked for notes."""
    party = hall.party().start(FIVE)
    for person in party.people[:4]:
        hall.say(person, person.private, "/notify on")
    hall.wait(1)
    return party


def notes(party, seconds=20):
    """What each person is sent in private in the next while."""
    before = [len(person.private.bot_messages) for person in party.people]
    party.hall.wait(seconds)
    return [
        [message.text for message in person.private.bot_messages[count:]]
        for person, count in zip(party.people, before, strict=True)
    ]


def test_a_note_goes_once_to_whoever_asked_and_is_awaited(hall, party):
    party.in_app.quest()
    assert notes(party) == [[], ["Your turn\nBen leads, and picks a team of 3."], [], [], []]
    hall.restart()
    assert notes(party) == [[]] * 5


def test_someone_who_has_played_their_card_gets_no_note(party):
    party.in_app.propose(0, 1).vote()
    party.in_app.move(0, "success")
    assert [len(each) for each in notes(party)] == [0, 1, 0, 0, 0]


def test_a_note_that_had_to_wait_is_sent_only_if_it_is_still_true(hall, party):
    party.in_app.propose()
    for person in party.people[:2]:
        hall.telegram.fail(Fault.FLOOD, chat=person.private, retry_after=30)
    assert [len(each) for each in notes(party)] == [0, 0, 1, 1, 0]
    party.in_app.move(0, "approve")
    assert [len(each) for each in notes(party, 30)] == [0, 1, 0, 0, 0]


def test_the_note_about_the_shot_is_the_same_for_all_and_calls_it_nobodys_turn(party):
    party.in_app.quest().quest().quest()
    said = "Evil talks it over, then the Assassin names Merlin. Everyone's pick is shown after the game."
    assert notes(party) == [[said]] * 4 + [[]]


def test_a_note_is_in_the_language_of_its_readers_telegram(hall):
    party = hall.party().start(FIVE)
    ben = party.people[1]
    ben.language = "de"
    hall.say(ben, ben.private, "/notify on")
    party.in_app.quest()
    assert notes(party)[1][0].startswith("Du bist dran")
