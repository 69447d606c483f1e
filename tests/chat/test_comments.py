import pytest

from tests.support.club import FIVE


@pytest.fixture
def commenters(hall):
    party = hall.party()
    party.chat = party.group.channel_post("Game night")
    return party


def test_a_game_opened_in_the_comments_under_a_post_stays_there(hall, commenters):
    party = commenters.start(FIVE).quest()
    hall.restart()
    hall.wait()
    party.say(1, "/rules", reply_to=party.board).say(2, "/join", reply_to=party.board)
    assert all(text in party.text for text in ("Quest 1 succeeded", "How to play", "Got it."))
    assert party.chat.bot_messages == party.group.bot_messages


def test_an_answer_to_a_comment_is_replied_to_in_its_thread(commenters):
    commenters.say(0, "/help").say(1, "/privacy", reply_to=commenters.chat.last)
    assert len(commenters.chat.bot_messages) == 2


def test_when_the_post_is_deleted_the_game_goes_on_in_the_group(hall, commenters):
    party = commenters.start(FIVE)
    party.group.delete_message(party.chat.opening)
    party.chat = party.group
    party.in_app.quest()
    hall.wait()
    assert "Quest 1 succeeded" in party.group.last.text
    assert "paused the game" in party.say(0, "/pause").group.last.text


def test_a_command_in_a_plain_reply_means_the_groups_own_game(hall):
    party = hall.party()
    question = hall.say(party.people[1], party.group, "Anyone for Avalon?")
    party.say(0, "/newgame", reply_to=question).say(1, "/join")
    assert (party.board.reply_to, "2. Ben" in party.board.text) == (None, True)
