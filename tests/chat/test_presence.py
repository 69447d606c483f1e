"""Time and absence, as a group sees them."""

import pytest

from tests.support.club import FIVE, NAMES
from tests.support.hall import user_of
from tgbot.devtools.sandbox import Fault
from tgbot.rooms import log
from tgbot.rooms.rules.clock import DAY, HOUR, MINUTE
from tgbot.storage import Unavailable

SPECTATOR = 5


@pytest.fixture
def party(hall):
    return hall.party(6)


def overall(party, who):
    return party.hall.service.players.profile(user_of(party.people[who]).id).tally


def posted(party):
    return [message for message in party.group.shown if not message.edited]


@pytest.mark.parametrize("trouble", ["down", "flood", "muted"])
def test_nothing_times_out_while_telegram_is_failing(hall, party, trouble):
    party.start(FIVE, players=5, timer="60")
    if trouble == "flood":
        hall.telegram.fail(Fault.FLOOD, chat=party.group, retry_after=HOUR)
    else:
        (hall.telegram.go_down if trouble == "down" else party.group.mute_bot)()
    hall.wait(HOUR - MINUTE)
    assert (party.waiting.id, party.in_app.absent) == ("q1.p1.team", {})
    hall.telegram.recover()
    party.group.unmute_bot()
    hall.wait(6 * MINUTE)
    assert party.text.index("Time is running out") < party.text.index("Time is up")


def test_with_twelve_games_in_a_forum_nobody_times_out_before_their_board_has_had_its_minute(hall):
    forum = hall.party(NAMES[:5] * 12, kind="forum")
    games = [forum.in_topic(f"T{n}", forum.people[n * 5 : n * 5 + 5]) for n in range(12)]
    for game in games:
        game.id = hall.service.opening.lobby(forum.group.id, game.chat.id, user_of(game.people[0]), "en").id
        for who in range(1, 5):
            game.in_app.act(who, "join")
        game.in_app.act(0, "set", "timer=60").act(0, "set", "seating=arranged").act(0, "start")
        game.in_app.propose().vote(without=[2])
    shown, timed_out = {}, {}
    for second in range(400):
        hall.wait(1)
        for game in games:
            if game.chat.bot_messages:
                shown.setdefault(game, second)
            if game.in_app.absent:
                timed_out.setdefault(game, second)
    assert max(shown.values()) > 20
    # Both times are read to the second.
    assert min(timed_out[game] - shown[game] for game in games) >= 59


def test_seven_who_argue_over_a_team_are_all_warned_and_the_game_pauses(hall):
    party = hall.party(7).start(timer="60").propose()
    hall.wait(DAY)
    warnings = [message for message in posted(party) if "Time is running out" in message.text]
    assert [len(message.mentions) for message in warnings] == [5, 2]
    assert ("The game is paused." in party.board.text, party.waiting.id) == (True, "q1.p1.vote")
    party.tap(3, "Resume")
    assert party.everyone("approve").waiting.kind == "card"


def test_pause_and_resume_by_command(hall, party):
    party.start(FIVE, players=5, timer="60").say(1, "/pause")
    hall.wait(HOUR)
    assert ("Ben paused the game." in party.text, party.waiting.kind) == (True, "team")
    assert "paused already" in party.say(2, "/pause").group.last.text
    assert "The game goes on." in party.say(2, "/resume").board.text


def test_a_vote_by_the_computer_is_marked_and_its_owner_is_told(hall, party):
    board = party.start(FIVE, players=5, timer="300").propose(0, 1).board
    party.everyone("approve", without=[2])
    hall.wait(310)
    assert "The computer voted in place of: Cleo" in party.text
    assert "the computer was playing for you" in party.tap(2, "Reject", board).text
    hall.wait()
    assert "Back at the table: Cleo" in party.everyone("success").text


def test_a_leaver_is_shown_no_secret_and_no_words_are_put_in_their_mouth(party):
    party.start(FIVE, players=5, lady="on").say(0, "/leave")
    assert {party.tap(0, label).text for label in ("My role", "What I learned")} == {
        "You don't have a seat in this game."
    }
    assert "Ada (by the computer) proposes" in party.text
    assert "Ada: “" not in party.text
    assert "Merlin" in party.say(0, "/join").tap(0, "My role").text


def test_a_vote_is_taken_back_by_its_button(hall, party):
    party.start(FIVE, players=5).propose().answer(1, "reject")
    assert party.tap(1, "Take my vote back").text == "Your vote is open again."
    assert "5 for, 0 against" in party.everyone("approve").text


def test_a_host_whose_tap_is_refused_has_still_answered_and_the_polls_end_is_announced(hall, party):
    party.open(3).say(1, "/host")
    assert party.tap(0, "Start").alert
    hall.wait(120)
    assert (party.table.host, "the host stays" in party.text, "Votes to" in party.text) == (0, True, False)


def test_the_last_word_on_the_host_is_true(hall, party):
    party.open(3)
    for who in (1, 0, 1):
        party.say(who, "/host")
        hall.wait(100)
    assert [line for line in party.text.splitlines() if "host now" in line] == [
        f"{name} is the host now." for name in ("Ben", "Ada", "Ben")
    ]


def test_no_tap_is_told_of_a_vote_that_it_did_not_cast(hall, party):
    party.open(5)
    assert party.tap(0, "Ask to be host").text == "You are the host already."
    party.start(FIVE).say(0, "/cancel")
    assert party.tap(1, "Play on").text == "You are not counted in this vote."


def test_an_admin_moves_the_game_on_alone(hall, party):
    party.open(1).tap(0, "Fill")
    party.start(FIVE).group.promote(party.people[SPECTATOR])
    hall.wait(4 * MINUTE)
    party.tap(SPECTATOR, "Move on")
    hall.wait(0)
    assert party.waiting.kind == "vote"


def test_going_to_and_fro_makes_one_message_of_each_kind_and_loses_no_news(hall, party):
    party.start(FIVE, players=5)
    before = len(posted(party))
    for _ in range(4):
        for action in ("leave", "come_back", "pause", "resume"):
            party.in_app.act(2 if action in ("leave", "come_back") else 3, action)
            hall.wait(10)
    assert len(posted(party)) - before == 3
    assert [party.text.count(news) for news in ("gave up", "Back at", "paused the", "goes on")] == [4] * 4


def test_a_substitute_starts_without_the_last_leaders_picks(hall, party):
    party.start(FIVE, players=5).tap(0, "Dev")
    party.say(1, "/pause").say(0, "/leave").tap(SPECTATOR, "Take seat")
    assert party.tap(SPECTATOR, "Ben").text == "Picked 1 of 2: Ben"


def test_the_group_is_told_of_a_timer_that_is_turned_on_in_mid_game(party):
    party.start(FIVE, players=5).configure(timer="300")
    # It is news with the first step that it times, and from then on only part of the state of play.
    assert party.propose().board.text.count("Time for a move: 5 minutes") == 2
    assert party.everyone("approve").board.text.count("Time for a move: 5 minutes") == 1


def test_a_timer_that_is_turned_off_is_shown_for_as_long_as_it_runs(hall, party):
    party.start(FIVE, players=5, timer="300").propose().configure(timer="off").answer(0, "approve")
    hall.wait()
    assert "Time for a move: 5 minutes" in party.board.text


def test_a_command_that_the_board_may_not_show_is_answered(party):
    party.start(FIVE, players=5).propose().everyone("approve")
    assert party.say(4, "/leave").group.last.text == "Got it."


def test_what_the_computer_played_is_not_in_anyones_statistics(hall, party):
    party.start(FIVE, players=5, timer="60").say(2, "/leave")
    for team in ((0, 1), (0, 1, 2), (0, 1)):
        if party.waiting.kind == "team":
            party.propose(*team)
        party.everyone("approve", without=[2]).everyone("success", without=[2])
    assert party.waiting.kind == "shot"
    party.tap(2, "I'm back")
    hall.wait(5 * MINUTE)
    good_won = party.table.board.outcome.winner == "good"
    assert (overall(party, 2).games.won, overall(party, 2).games.played) == (0, not good_won)
    assert (overall(party, 2).votes.played, overall(party, 1).votes.played) == (0, 3)
    assert (overall(party, 3).games.played, overall(party, 3).accuracy.played) == (1, 0)


def test_muting_and_unmuting_the_bot_does_not_hold_off_a_vote_to_move_on(hall, party):
    party.start(FIVE, players=5)
    hall.wait(4 * MINUTE)
    party.tap(1, "Move on")
    for change in (party.group.mute_bot, party.group.unmute_bot):
        change()
        hall.wait(1)
    assert (party.table.polls["move_on"].votes, party.in_app.entries(log.PollLapsed)) == (1, [])


def test_a_seat_that_someone_else_has_played_gives_no_win(hall, party):
    party.start(FIVE, players=5).say(2, "/leave").tap(SPECTATOR, "Take seat")
    party.say(SPECTATOR, "/leave").tap(2, "Take seat")
    party.quest(0, 1).quest(0, 1, 2).quest(0, 1).answer(3, 1)
    hall.wait()
    assert (overall(party, 1).games.won, overall(party, 2).games.played) == (1, 0)


def test_a_repeated_removal_does_not_undo_the_bots_return(hall, party, monkeypatch):
    def full(*_):
        raise Unavailable("The disk is full.")

    party.start(FIVE, players=5)
    party.group.kick_bot()
    party.group.add_bot()
    updates = hall.telegram.drain()
    with monkeypatch.context() as failing:
        failing.setattr("tgbot.storage.files.folder.Folder.write", full)
        refused = [update for update in updates if not hall.run(hall.bot.handle(update))]
    assert len(refused) == 1
    hall.deliver(refused)
    assert not party.table.muted
