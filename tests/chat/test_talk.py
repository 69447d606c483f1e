from itertools import pairwise

import pytest

from tests.support.club import FIVE
from tgbot.chat.render.markup import length
from tgbot.game import STATEMENTS_A_STEP
from tgbot.rooms.rules.talk import Say


def calls(party):
    made = party.hall.telegram.calls(chat=party.group)
    return [call for call in made if call.method.startswith(("send", "edit", "delete"))]


def test_each_statement_takes_two_taps_and_rides_on_the_board(hall):
    party = hall.party().start(FIVE)
    board, messages = party.board, len(party.group.bot_messages)
    assert party.tap(1, "🤨 Suspect").text == "Now tap a name below, to say: “I suspect ….”"
    assert party.tap(1, "4. Dev").text == party.tap(1, "4. Dev").text == "You: “I suspect Dev.”"
    for who, what, whom in ((1, "Trust", "1. Ada"), (3, "Merlin", "4. Dev"), (2, "🔎 Evil", "4. Dev")):
        party.tap(who, what)
        party.tap(who, whom)
    hall.wait(10)
    assert (
        "💬 Ben: “I suspect Dev. I trust Ada.”\n💬 Dev: “My role is Merlin.”\n"
        "💬 Cleo: “My check shows that Dev is Evil.”"
    ) in party.board.text
    assert (len(party.group.bot_messages), party.board.keyboard) == (messages, board.keyboard)


def test_a_name_by_itself_shows_what_is_said_of_that_player(hall):
    party = hall.party().start(FIVE)
    assert party.tap(0, "4. Dev").text == "To talk, first tap what to say, and then a name."
    party.in_app.do(1, Say("trust", 3)).do(2, Say("suspect", 3)).do(1, Say("suspect", 3))
    party.in_app.do(3, Say("claim", value="percival"))
    assert party.tap(0, "4. Dev").text == "Dev\nClaims to be: Percival\nSuspected by: Ben, Cleo"


def test_a_refused_tap_says_why(hall):
    party = hall.party(6).start(FIVE, players=5)
    assert party.tap(5, "Trust").text == "You don't have a seat in this game."
    for seat in range(STATEMENTS_A_STEP):
        party.in_app.do(0, Say("trust", seat))
    party.tap(0, "Suspect")
    assert party.tap(0, "2. Ben").text.startswith("You can make 5 statements at each step.")
    for data in ("say|{}|shout", "say|{}|claim|wizard", "say|{}|report", "about|{}||7", "about|{}||²"):
        tap = party.people[1].tap_data(party.board, data.format(party.id))
        hall.wait(1)
        assert tap.alert
    assert len(party.table.statements) == STATEMENTS_A_STEP


def test_claims_and_reports_stay_on_later_boards(hall):
    party = hall.party().start(FIVE)
    party.in_app.do(1, Say("report", 3, "evil")).do(1, Say("suspect", 4))
    for seat in range(4):
        party.in_app.do(4, Say("trust", seat))
    text = party.propose().board.text
    assert ("Dev is Evil" in text, "I trust Ada" in text, "I suspect Eli" in text) == (True, True, False)


@pytest.mark.parametrize("move_after", [0.1, 1.0, 2.5, 4.0, 5.9])
def test_an_edit_for_talk_holds_a_move_up_for_a_second_at_most(hall, move_after):
    party = hall.party().start(FIVE)
    hall.wait(60)
    before = len(calls(party))
    party.in_app.do(1, Say("trust", 0))
    hall.wait(move_after)
    assert len(calls(party)) == before + 1
    party.in_app.do(2, Say("trust", 0)).propose()
    hall.wait(1.0)
    assert party.board.button("Approve")


def test_ten_people_with_long_names_all_talking_keep_within_telegrams_limits(hall):
    """The fixture checks that Telegram refused nothing, for its length or its pace."""
    party = hall.party([f"{'𝕎' * 60} {letter}" for letter in "abcdefghij"]).start()
    game, began, steps = party.in_app, len(calls(party)), 0
    for _ in range(2):
        for move in (game.propose, game.vote, game.cards):
            keyboard, sent = party.board.keyboard, len(party.group.bot_messages)
            for about in range(STATEMENTS_A_STEP):
                for seat in range(10):
                    game.do(seat, Say("report", about, "good"))
                    hall.wait(0.4)
                assert (party.board.keyboard, len(party.group.bot_messages)) == (keyboard, sent)
            move()
            hall.wait(3)
            assert any(game.waiting.id in (button.data or "") for button in party.board.buttons)
            steps += 1
    times = [call.time for call in calls(party)[began:]]
    assert min(later - earlier for earlier, later in pairwise(times)) >= 1
    assert len(times) <= steps * 6
    assert max(length(message.text) for message in party.group.shown) <= 4096
