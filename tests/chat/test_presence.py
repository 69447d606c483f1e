"""Who counts as being here, and what the group is told while the computer stands in."""

import pytest

from tests.support.club import FIVE
from tgbot.rooms.deadlines import DAY, HOUR, MINUTE
from tgbot.storage import Unavailable

SPECTATOR = 5


@pytest.fixture
def party(hall):
    return hall.party(6)


def wait_until(party, seconds):
    """Until the open prompt is that old."""
    party.hall.wait(seconds - party.hall.rooms.get(party.id).waiting_for(party.hall.clock.now))


def overall(party, who):
    return party.hall.rooms.statistics.overall(party.people[who].id)


def test_one_person_among_computers_cannot_hold_the_group_by_walking_away_from_a_card(hall, party):
    party.open(1).tap(0, "Fill")
    party.start(FIVE).propose(0, 1).everyone("approve")
    hall.wait(9 * MINUTE)
    party.tap(SPECTATOR, "Move on")
    assert party.table.board.track[0].success is not None


def test_when_every_player_has_gone_a_spectator_can_start_the_day_that_forces_a_card(hall, party):
    step = party.start(FIVE, players=5).propose(0, 1).everyone("approve").waiting.id
    hall.wait(9 * MINUTE)
    assert party.tap(SPECTATOR, "Move on").text == "If no player shows up, the game moves on in a day."
    hall.wait(DAY - 1)
    assert (party.waiting.id, party.table.force.votes) == (step, 0)
    hall.wait(1)
    assert party.waiting.id != step


@pytest.mark.parametrize("seconds", [3 * MINUTE + 55, 4 * MINUTE + 5])
@pytest.mark.parametrize("sign", ["Ben", "My role", "Propose", "/status"])
def test_a_leader_who_shows_any_sign_of_life_after_the_reminder_keeps_the_seat(hall, party, sign, seconds):
    wait_until(party.start(FIVE, players=5), seconds)
    party.say(0, sign) if sign.startswith("/") else party.tap(0, sign)
    hall.wait(MINUTE)
    assert party.table.seats[0].absent is None


def test_a_vote_that_the_computer_got_to_first_still_takes_the_seat_back(hall, party):
    party.start(FIVE, players=5, timer="300").propose(0, 1).everyone("approve", without=[2])
    hall.wait(300)
    party.everyone("success").propose()
    assert (
        party.answer(2, "reject").text
        == "That came too late: the computer was playing for you. The seat is yours again."
    )
    assert not party.table.seats[2].autopilot


def test_a_seat_that_was_given_up_comes_back_only_on_purpose(party):
    party.start(FIVE, players=5).say(2, "/leave").say(2, "/status").tap(2, "My role")
    assert party.table.seats[2].absent == "resigned"
    assert party.say(2, "/join").table.seats[2].absent is None


def test_a_host_whose_tap_is_refused_has_still_answered(hall, party):
    party.open(3).say(1, "/host")
    assert party.tap(0, "Start", party.group.find(button="Start")).alert
    hall.wait(120)
    assert party.table.host == 0


def test_an_away_players_vote_to_cancel_is_not_signed(hall, party):
    party.start(FIVE, players=5).propose(0, 1).everyone("approve", without=[3])
    hall.wait(5 * MINUTE)
    before = party.say(0, "/cancel").table
    party.tap(3, "Cancel the game")
    assert (party.table.cancel.votes, party.table.cancel.needed) == (2, before.cancel.needed)
    assert party.table.seats == before.seats
    assert before.seats[3].absent == "silent"


def test_an_away_players_card_neither_shows_nor_undoes_their_leaving(hall, party):
    party.start(FIVE, players=5).propose(0, 1).everyone("approve", without=[1])
    hall.wait(9 * MINUTE)
    for who in (0, 2, 3):
        party.tap(who, "Move on")
    hall.wait()
    for _ in range(2):
        party.answer(1, "success")
    assert party.table.seats[1].absent == "silent"
    assert not party.tap(0, "Computer for").alert
    party.say(1, "/leave").answer(0, "success")
    assert party.table.seats[1].absent == "resigned"


def test_a_substitute_starts_without_the_last_leaders_picks(hall, party):
    party.start(FIVE, players=5).tap(0, "Dev")
    hall.wait(5 * MINUTE)
    party.tap(SPECTATOR, "Take seat")
    assert party.tap(SPECTATOR, "Ben").text == "Picked 1 of 2: Ben"


def test_the_group_is_told_of_a_timer_that_is_turned_on_in_mid_game(party):
    party.start(FIVE, players=5).configure(timer="300")
    # As news with the first step that it times, and from then on only in the state of play.
    assert party.propose().board.text.count("Time for a move: 5 minutes") == 2
    assert party.everyone("approve").board.text.count("Time for a move: 5 minutes") == 1


def test_nobody_times_out_or_stays_marked_while_the_bot_cannot_write(hall, party):
    party.start(FIVE, players=5, timer="60").propose(0, 1).group.mute_bot()
    step = party.everyone("reject").waiting.id
    hall.wait(30 * MINUTE)
    party.group.unmute_bot()
    hall.wait(90)
    assert (party.waiting.id, [seat for seat in party.table.seats if seat.absent]) == (step, [])
    hall.wait(40)
    assert party.waiting.id != step


def test_a_stand_ins_words_are_not_put_in_the_owners_mouth(party):
    party.start(FIVE, players=5).say(0, "/leave")
    assert "The computer, for Ada: “" in party.text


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


def test_a_player_who_shows_up_stops_a_spectators_clock(hall, party):
    step = party.start(FIVE, players=5).propose(0, 1).everyone("approve").waiting.id
    hall.wait(9 * MINUTE)
    party.tap(SPECTATOR, "Move on")
    party.tap(4, "My role")
    hall.wait(2 * DAY)
    assert party.waiting.id == step


def test_a_leader_who_times_out_while_picking_is_not_open_to_spectators(hall, party):
    wait_until(party.start(FIVE, players=5, timer="300"), 10 * MINUTE - 5)
    party.tap(0, "Ben")
    hall.wait(10)
    assert (party.table.seats[0].autopilot, party.table.seats[0].absent) == (True, None)


def test_muting_the_bot_marks_nobody_with_time_on_the_clock(hall, party):
    party.start(FIVE, players=5, timer="86400").group.mute_bot()
    hall.wait(23 * HOUR)
    assert (party.table.seats[0].absent, party.table.force) == (None, None)


def test_muting_and_unmuting_the_bot_does_not_hold_off_a_vote_to_move_on(hall, party):
    party.start(FIVE, players=5)
    hall.wait(9 * MINUTE)
    party.tap(1, "Move on")
    for change in (party.group.mute_bot, party.group.unmute_bot):
        change()
        hall.wait(1)
    assert party.table.force.votes == 1


@pytest.mark.parametrize("voted", [True, False])
def test_the_count_to_cancel_does_not_show_how_someone_stood_as_they_go_and_return(hall, party, voted):
    party.start(FIVE, players=5).propose(0, 1).everyone("approve", without=[3]).say(0, "/cancel")
    if voted:
        party.tap(3, "Cancel the game")
    hall.wait(70 * MINUTE)
    assert party.table.cancel.votes == 0
    party.say(0, "/cancel").say(1, "/cancel")
    assert party.tap(3, "Cancel the game").alert
    assert party.table.seats[3].absent == "silent"
    party.tap(3, "My role")
    assert (party.table.status, party.table.cancel.votes) == ("playing", 2)


def test_a_card_that_is_in_changes_no_reply_and_nothing_public_but_the_count(hall):
    seen = []
    for holder in (0, 1):
        party = hall.party(6).start(FIVE, players=5).propose(0, 1).everyone("approve", without=[1])
        hall.wait(9 * MINUTE)
        for who in (0, 2, 3):
            party.tap(who, "Move on")
        party.say(4, "/host").answer(holder, "success")
        before = (
            party.table.wants_to_host,
            party.table.seats[1].absent,
            party.tap(SPECTATOR, "Take seat").text,
        )
        seen.append((*before, party.say(1, "/status").table.seats[1].absent))
    assert seen == [(4, "silent", "That seat is on the quest. Try again once the cards are in.", None)] * 2


def test_a_host_who_plays_a_card_has_answered(hall, party):
    party.start(FIVE, players=5).propose(0, 1).everyone("approve").say(4, "/host").answer(0, "success")
    hall.wait(2 * MINUTE)
    assert (party.table.host, party.table.wants_to_host) == (0, None)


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
