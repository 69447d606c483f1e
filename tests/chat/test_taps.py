"""Double taps, and the language of a tap's pop-up."""

import pytest

from tests.support.club import FIVE
from tgbot.presenter import words


def twice(party, who, label):
    """A second tap lands 0.7 s after the first. The chat must still show the buttons that it did."""
    party.hall.wait(60)
    before = party.board.id, party.board.buttons
    party.tap(who, label)
    party.hall.wait(0.7)
    assert (party.board.id, party.board.buttons) == before
    second = party.tap(who, label)
    party.hall.wait(1)
    assert (party.board.id, party.board.buttons) != before
    return second


def test_a_double_tap_removes_one_seat(hall):
    party = hall.party().open(1)
    party.tap(0, "Fill")
    assert twice(party, 0, "Remove a computer").text == "That player has already left."
    assert len(party.table.seats) == 4


def test_a_double_tap_on_the_last_vote_plays_no_card(hall):
    party = hall.party().start(FIVE).propose(0, 3).everyone("approve", without=[3])
    assert "expired" in twice(party, 3, "Approve").text
    assert party.view(3).prompt.kind == "card"
    party.tap(3, "Fail")
    assert party.view(3).prompt is None


def test_a_double_tap_on_rematch_does_not_deal_the_game(hall):
    party = hall.party().start(FIVE)
    for _ in range(3):
        party.quest(*(3, 0, 1)[: party.waiting.pick], card="fail")
    assert twice(party, 0, "Rematch").text == "You have a seat."
    assert hall.rooms.get(party.table.rematch).table.status == "lobby"


def test_report_29_one_tap_on_a_player_spends_nothing(hall):
    party = hall.party().start(FIVE, lady="on").quest().quest()
    holder = party.waiting.awaited[0]
    assert "Now tap “Confirm”" in party.tap(holder, "Ada").text
    assert (party.waiting.kind, party.view(holder).secret.learned) == ("lady", ())


def test_an_assassin_who_names_an_ally_is_told_what_a_servant_is_and_the_real_shot_is_not(hall):
    party = hall.party().start(FIVE).quest().quest().quest()
    assassin, servant = party.answer(3, 4), party.answer(2, 4)
    assert (assassin.text, assassin.alert) == (servant.text, servant.alert)
    assert "was not the shot" in assassin.text
    assert party.answer(3, 1).text == "Got it."


@pytest.fixture
def mixed(hall):
    """A German group in which Ada and Fay chose Russian. Ben's app is in Spanish, but he chose nothing."""
    party = hall.party(6).start(FIVE, players=5).say(0, "/language de")
    party.people[1].language = "es"
    for person in (party.people[0], party.people[5]):
        hall.say(person, person.private, "/language ru")
    return party


def test_a_pop_up_is_in_the_language_that_the_tapper_chose_or_else_the_groups(mixed):
    assert "Мерлин" in mixed.tap(0, "Meine Rolle").text
    assert mixed.tap(1, "Meine Rolle").text.startswith("Gut")
    assert mixed.tap(5, "Meine Rolle").text == words("ru").t("You don't have a seat in this game.")


def test_a_pop_up_quotes_a_button_as_the_board_shows_it(mixed):
    mixed.tap(0, "Ben")
    label = mixed.board.button("✔️").text.removeprefix("✔️ ")
    assert mixed.tap(0, "Cleo").text.endswith(words("ru").t("Now tap “{button}”.", button=label))
    mixed.say(2, "/leave")
    assert mixed.tap(5, "Ersetzen").text == "Место ваше. Нажмите «Meine Rolle»."


def test_a_message_that_a_tap_sends_to_the_group_is_in_the_groups_language(hall, mixed):
    for _ in range(5):
        mixed.propose().everyone("reject")
    mixed.tap(0, words("de").t("Game record"))
    hall.wait()
    assert mixed.group.last.text == words("de").n("{count} game record", "{count} game records", 1)
    mixed.say(1, "/nextgame").tap(0, words("de").t("Take me off the list"))
    hall.wait()
    assert mixed.group.last.text == words("de").t("{name} is off the list for the next game.", name="Ada")
