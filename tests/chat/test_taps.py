"""Double taps, and the language of a tap's pop-up."""

import pytest

from tests.support.club import FIVE
from tests.support.hall import user_of
from tgbot.presenter import words

CHANGED = "The buttons changed as you tapped"


def twice(party, who, first, second=None):
    """The second tap lands half a second later, on whatever the chat shows by then."""
    party.hall.wait(60)
    party.tap(who, first)
    party.hall.wait(0.5)
    return party.tap(who, second or first)


def test_a_double_tap_adds_one_computer_and_a_later_tap_another(hall):
    party = hall.party().open(1)
    assert twice(party, 0, "Add a computer").text == "Your double tap counted once."
    assert len(party.table.seats) == 2
    hall.wait(1)
    party.tap(0, "Add a computer")
    assert len(party.table.seats) == 3


def test_a_double_tap_removes_one_seat(hall):
    party = hall.party().open(1)
    party.tap(0, "Fill")
    assert CHANGED in twice(party, 0, "Remove a computer").text
    assert len(party.table.seats) == 4


def test_a_double_tap_on_the_last_vote_plays_no_card(hall):
    party = hall.party().start(FIVE).propose(0, 3).everyone("approve", without=[3])
    assert CHANGED in twice(party, 3, "Approve", "Fail").text
    assert party.view(3).prompt.kind == "card"
    hall.wait(1)
    party.tap(3, "Fail")
    assert party.view(3).prompt is None


def test_a_run_of_taps_counts_as_one_but_not_for_ever(hall):
    party, sizes = hall.party().open(1), []
    for _ in range(5):
        party.tap(0, "Add a computer")
        sizes.append(len(party.table.seats))
        hall.wait(0.5)
    assert sizes == [2, 2, 2, 2, 3]


def test_a_double_tap_whose_first_half_is_refused_plays_no_card_either(hall):
    party = hall.party().start(FIVE).propose(0, 3).everyone("approve", without=[4])
    hall.wait(60)
    assert party.tap(3, "Approve").alert
    party.tap(4, "Approve")
    hall.wait(0.5)
    assert CHANGED in party.tap(3, "Fail").text


def test_a_double_tap_on_rematch_does_not_deal_the_game(hall):
    party = hall.party().start(FIVE)
    for _ in range(3):
        party.quest(*(3, 0, 1)[: party.waiting.pick], card="fail")
    assert CHANGED in twice(party, 0, "Rematch", "Start").text
    assert hall.rooms.get(party.table.rematch).table.status == "lobby"


def test_a_double_tap_does_not_undo_a_pick_or_hide_a_role(hall):
    party = hall.party().start(FIVE)
    assert twice(party, 0, "Ben").text == "Picked 1 of 2: Ben"
    assert hall.rooms.get(party.id).draft(user_of(party.people[0]).id) == (1,)
    assert "Merlin" in twice(party, 0, "My role").text


def test_quick_taps_on_two_buttons_or_by_two_people_all_count(hall):
    party = hall.party().start(FIVE)
    assert twice(party, 0, "Ben", "Cleo").text.startswith("Picked 2 of 2")
    party.tap(0, "✔️")
    hall.wait(0.5)
    assert party.tap(1, "Approve").text == "Got it."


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
