from dataclasses import replace
from random import Random

import pytest

from tests.support.club import CHAT, FIVE, PEOPLE
from tgbot.game import Forbidden, Refusal, Stale
from tgbot.rooms import Rooms
from tgbot.rooms.deadlines import DAY, MINUTE
from tgbot.rooms.uptime import GAP, Uptime
from tgbot.storage import open_store

VISITOR, OTHER_VISITOR = PEOPLE[8], PEOPLE[9]


def notices(room, kind):
    return [notice for notice in room.table.notices if notice.kind == kind]


def absences(room):
    return {
        seat: player.absent
        for seat, player in enumerate(room.table.seats)
        if player.absent or player.autopilot
    }


@pytest.fixture
def game(club):
    return club.game(roles=FIVE, chat=CHAT)


def test_one_reminder_comes_after_three_minutes_and_a_seat_is_absent_only_past_it(club, game):
    game.propose().vote(without=[2])
    club.wait(3 * MINUTE)
    assert ([n.seats for n in notices(game, "reminder")], absences(game)) == ([(2,)], {})
    club.wait(DAY)
    assert (len(notices(game, "reminder")), absences(game)) == (1, {2: "silent"})
    assert absences(game.move(2, "approve")) == {}


def test_a_late_card_looks_the_same_whoever_holds_it(club):
    games = [club.game(roles=FIVE).propose(0, 3).vote().cards(without=[late]) for late in (0, 3)]
    for seconds in (3 * MINUTE, 5 * MINUTE):
        club.wait(seconds)
        assert replace(games[0].table, id="") == replace(games[1].table, id="", seats=games[0].table.seats)
    assert ([n.seats for n in notices(games[0], "reminder")], absences(games[0])) == ([(0, 3)], {})


def test_the_shots_reminder_is_later_and_for_the_whole_table(club, game):
    game.quest().quest().quest()
    club.wait(6 * MINUTE)
    assert not notices(game, "reminder")
    club.wait(DAY)
    assert ([n.seats for n in notices(game, "reminder")], absences(game)) == ([(0, 1, 2, 3, 4)], {})


def test_five_minutes_after_the_reminder_a_majority_may_force_the_step(club, game):
    step = game.propose(0, 3).vote().cards(without=[3]).waiting.id
    club.wait(8 * MINUTE - 1)
    with pytest.raises(Stale, match="too early"):
        game.act(0, "force", step)
    club.wait(1)
    game.act(0, "force", step).act(0, "force", step).act(1, "force", step)
    assert (game.waiting.id, game.table.force.votes, game.table.force.needed) == (step, 2, 3)
    assert game.act(2, "force", step).table.board.track[0].success is not None
    assert ([n.seats for n in notices(game, "forced")], absences(game)) == ([()], {})


def test_a_lone_call_to_force_goes_through_after_a_day(club, game):
    step = game.quest().quest().quest().waiting.id
    club.wait(12 * MINUTE)
    game.act(0, "force", step)
    club.wait(DAY)
    assert game.table.status == "finished"


def test_a_time_out_on_a_card_marks_nobody(club, game):
    game.act(0, "set", "timer=60").propose(0, 3).vote().cards(without=[3])
    club.wait(60)
    assert (game.waiting.kind, notices(game, "timed_out")[0].seats, absences(game)) == ("team", (), {})


def test_a_quick_time_out_opens_the_seat_to_spectators_only_after_the_usual_silence(club, game):
    game.act(0, "set", "timer=60").propose().vote(without=[2]).act(0, "set", "timer=off")
    club.wait(5 * MINUTE - 1)
    with pytest.raises(Stale, match="its player is here"):
        game.act(VISITOR, "take_seat", 2)
    club.wait(1)
    assert game.act(VISITOR, "take_seat", 2).view(VISITOR).seat == 2


def test_a_substitute_gets_the_seats_secret_and_the_owner_loses_it(game):
    game.act(0, "leave").act(VISITOR, "take_seat", 0)
    assert (game.view(VISITOR).secret.role, game.view(0).secret, game.view(0).seat) == ("merlin", None, None)
    assert game.table.seats[game.table.host].absent is None
    with pytest.raises(Forbidden):
        game.move(0, 0, 1)


def test_whoever_has_seen_one_seat_never_gets_another(game):
    game.act(0, "leave").act(1, "leave").act(VISITOR, "take_seat", 0).act(VISITOR, "leave")
    game.act(OTHER_VISITOR, "take_seat", 0)
    for person in (PEOPLE[0], PEOPLE[2], VISITOR, OTHER_VISITOR):
        with pytest.raises(Forbidden, match="another seat's role"):
            game.act(person, "take_seat", 1)


def test_nobody_present_can_be_unseated(game):
    for person, action in ((VISITOR, "take_seat"), (PEOPLE[1], "hand_to_computer")):
        with pytest.raises(Stale):
            game.act(person, action, 0)


def test_the_owner_takes_the_seat_back_from_the_computer(club, game):
    game.act(0, "leave").act(0, "come_back")
    club.wait(MINUTE)
    assert (absences(game), game.waiting.kind) == ({}, "team")


def test_the_computer_takes_over_from_someone_who_left_once_the_reminder_is_due(club, game):
    club.rooms.left_chat(CHAT, PEOPLE[0].id)
    club.wait(3 * MINUTE + 1)
    assert game.waiting.kind == "vote"


def test_a_host_who_answers_stays_host_and_is_then_left_in_peace(club):
    room = club.lobby().act(1, "ask_to_host")
    club.wait(89)
    room.act(0, "stay_host")
    club.wait(60)
    assert room.table.host == 0
    with pytest.raises(Stale):
        room.act(2, "ask_to_host")


def test_neither_the_host_nor_an_admin_who_plays_can_void_a_game(game):
    assert game.act(0, "cancel", admin=True).table.status == "playing"
    with pytest.raises(Forbidden):
        game.act(VISITOR, "cancel")
    game.act(1, "leave").act(VISITOR, "take_seat", 1)
    with pytest.raises(Forbidden):
        game.act(1, "cancel", admin=True)
    assert game.act(OTHER_VISITOR, "cancel", admin=True).table.closed == "admin"


def test_cancelling_takes_a_majority_of_the_people_present(game):
    game.act(3, "leave").act(4, "leave").act(0, "cancel").act(0, "carry_on").act(1, "cancel")
    assert game.table.status == "playing"
    assert game.act(2, "cancel").table.closed == "majority"


def test_votes_to_cancel_lapse_with_the_quest(game):
    assert game.act(0, "cancel").act(1, "cancel").quest().act(2, "cancel").table.cancel.votes == 1


def test_a_cancelled_game_keeps_no_card(club, game):
    game.propose(0, 3).vote().move(3, "fail").act(VISITOR, "cancel", admin=True)
    assert '"fail"' not in (club.folder / "rooms" / f"{game.id}.json").read_text()


def test_an_abandoned_game_closes_after_two_weeks(club, game):
    club.wait(14 * DAY - 1)
    assert game.table.status == "playing"
    club.wait(1)
    assert game.table.closed == "abandoned"


@pytest.mark.parametrize(("suggester", "heeded"), [(4, True), (1, False)])
def test_a_computer_assassin_leaves_time_to_talk_and_heeds_only_an_ally(club, suggester, heeded):
    targets, shots = [0, 1, 2] * 2, []
    for target in targets:
        game = club.game(roles=FIVE).quest().quest().quest().act(3, "leave")
        version = game.table.version
        club.rooms.suggest(game.id, PEOPLE[suggester], game.waiting.id, (target,))
        club.wait(59)
        assert (game.table.status, game.table.version) == ("playing", version)
        club.wait(1)
        shots.append(game.table.board.events[-2].target)
    assert (shots == targets) == heeded


def test_a_half_picked_team_changes_nothing_public(club, game):
    before = game.table
    assert club.rooms.draft(game.id, PEOPLE[0], game.waiting.id, 3).draft(PEOPLE[0].id) == (3,)
    assert game.table == before


def test_downtime_is_added_to_every_deadline(club, game):
    """Field report 7."""
    club.store.close()
    club.store = open_store(club.folder)
    uptime = Uptime(club.store, club.clock)
    club.rooms = Rooms(club.store, uptime)
    club.rooms.resume()

    def run_for(seconds):
        for _ in range(seconds // 5):
            uptime.beat()
            club.rooms.tick()
            club.clock.advance(5)

    run_for(2 * MINUTE)
    club.clock.advance(30 * DAY)
    run_for(MINUTE - int(GAP))
    assert (game.table.status, notices(game, "reminder"), absences(game)) == ("playing", [], {})
    run_for(20)
    assert len(notices(game, "reminder")) == 1


def test_a_loser_cannot_void_the_game_while_the_others_are_talking(club, game):
    game.propose().move(3, "reject").act(3, "cancel")
    club.wait(30 * MINUTE)
    assert game.act(3, "cancel").table.cancel.needed == 3
    club.wait(DAY)
    assert (game.act(3, "cancel").table.status, game.table.cancel.needed) == ("playing", 2)
    assert game.act(4, "come_back").act(4, "cancel").table.closed == "majority"


def test_with_a_timer_nobody_is_absent_until_it_has_run_out(club, game):
    game.act(0, "set", "timer=86400").propose().vote(without=[2])
    club.wait(DAY - 1)
    assert (len(notices(game, "reminder")), absences(game), game.table.force) == (1, {}, None)
    club.wait(1)
    assert absences(game) == {2: "silent"}


def test_neither_the_timer_nor_another_seat_changing_hands_holds_a_step_up(club, game):
    for timer in ("3600", "off", "86400"):
        game.act(0, "set", f"timer={timer}")
        club.wait(170)
    game.act(1, "force", game.waiting.id).act(4, "leave").act(VISITOR, "take_seat", 4)
    assert game.table.force.votes == 1


def test_an_absent_player_who_plays_a_card_is_shown_back_only_with_the_result(club, game):
    game.propose(0, 3).vote()
    club.rooms.left_chat(CHAT, PEOPLE[3].id)
    assert absences(game.move(3, "fail")) == {3: "left"}
    with pytest.raises(Stale):
        game.act(VISITOR, "take_seat", 3)
    assert absences(game.move(0, "success")) == {}


def test_a_lancelot_who_has_turned_good_cannot_steer_a_computer_assassin(club):
    roles, shots = ("merlin", "good_lancelot", "servant", "assassin", "evil_lancelot"), []
    for target in (0, 1, 2) * 2:
        game = club.game(roles=roles, deck=("switch", "blank", "blank"), lancelots="switch")
        game.quest().quest().quest().act(3, "leave")
        club.rooms.suggest(game.id, PEOPLE[4], game.waiting.id, (target,))
        club.wait(MINUTE)
        shots.append(game.table.board.events[-2].target)
    assert shots != [0, 1, 2] * 2


def test_asking_to_host_leaving_and_joining_by_turns_asks_once(club):
    room = club.lobby().act(1, "ask_to_host").act(1, "leave").act(1, "join")
    with pytest.raises(Stale):
        room.act(1, "ask_to_host")


@pytest.mark.parametrize("seed", range(12))
def test_amid_any_coming_and_going_a_refusal_leaves_the_game_alone_and_the_game_ends(club, game, seed):
    rng = Random(seed)
    actions = ("force", "take_seat", "hand_to_computer", "come_back", "leave", "cancel", "ask_to_host", "set")
    for _ in range(200):
        if game.table.status != "playing":
            break
        person, luck, before = rng.choice(PEOPLE[:7]), rng.random(), game.table
        action = rng.choice(actions)
        values = {"force": game.waiting.id, "set": f"timer={rng.choice(['60', '300', 'off'])}"}
        try:
            if luck < 0.4:
                game.move(person, *rng.sample(game.waiting.options, game.waiting.pick))
            elif luck < 0.6:
                club.wait(rng.choice([3, 70, 300, 600, 4000]))
            elif luck < 0.65:
                club.rooms.change_post(
                    game.id, lambda post: replace(post, blocked=rng.choice([None, "muted"]))
                )
            else:
                game.act(person, action, values.get(action, rng.randrange(5)))
        except Refusal:
            assert (game.table.status, game.table.board) == (before.status, before.board)
    club.wait(15 * DAY)
    assert game.table.status != "playing"
