from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.club import CHAT, PEOPLE
from tgbot.game import Forbidden, Illegal, Refusal, Rejections, Stale
from tgbot.rooms import Setup, TooMany, settings
from tgbot.rooms.model import Practice
from tgbot.rooms.service import MAX_OPEN_ROOMS


def test_a_groups_lobby_is_joined_from_the_chat_and_a_table_by_its_link(club):
    with pytest.raises(Forbidden, match="button in the group"):
        club.lobby(1).act(PEOPLE[1], "join", member=False)
    table = club.service.opening.table(PEOPLE[0], "en")
    assert club.act(table.id, PEOPLE[1], "join").table.names == ("Ada", "Ben")
    assert club.service.opening.table(PEOPLE[0], "en").id == table.id


def test_many_newgames_at_once_open_one_lobby(club):
    def attempt(person):
        try:
            return club.service.opening.lobby(CHAT, 0, person, "en").id
        except Stale:
            return None

    with ThreadPoolExecutor(8) as pool:
        assert len(list(filter(None, pool.map(attempt, PEOPLE)))) == 1


@pytest.mark.parametrize(
    ("action", "value"),
    [
        ("start", ""),
        ("fill", ""),
        ("add_computer", ""),
        ("remove", "0"),
        ("arrange", ""),
        ("set", "lady=on"),
        ("cancel", ""),
        ("share_screen", ""),
    ],
)
def test_only_the_host_runs_the_lobby(club, action, value):
    with pytest.raises(Forbidden):
        club.lobby().act(1, action, value)


def test_the_host_orders_the_seats_and_removes_someone(club):
    room = club.lobby(6)
    keys = [str(seat.key) for seat in room.table.seats]
    room.act(0, "arrange", ",".join(reversed(keys))).act(0, "remove", keys[2])
    with pytest.raises(Stale):
        room.act(0, "arrange", ",".join(keys))
    assert room.act(0, "start").table.names == ("Fay", "Eli", "Dev", "Ben", "Ada")


def test_seats_are_shuffled_unless_arranged(club):
    assert len({club.lobby().act(0, "start").table.names for _ in range(4)}) > 1


def test_computers_fill_the_table_and_make_way_for_people(club):
    room = club.lobby(2).act(0, "fill")
    assert [seat.computer for seat in room.table.seats] == [False, False, True, True, True]
    seats = room.act(0, "fill", 10).act(PEOPLE[2], "join").table.seats
    assert (len(seats), sum(seat.computer for seat in seats), len({seat.key for seat in seats})) == (
        10,
        7,
        10,
    )


def test_a_host_who_leaves_hands_on_and_the_last_person_closes_the_lobby(club):
    room = club.lobby(2).act(0, "fill").act(0, "leave")
    assert room.table.names[room.table.host] == "Ben"
    assert room.act(1, "leave").table.closed == "empty"


def test_settings_are_remembered_for_the_group(club):
    room = club.lobby(chat=CHAT).act(0, "set", "preset=oath").act(0, "set", "timer=300")
    room.act(0, "set", "seating=arranged").act(0, "start").play_out()
    club.restart()
    setup = club.lobby(chat=CHAT).table.setup
    assert (setup.rules.rejections, setup.timer, setup.seating) == (
        Rejections(rule="forced", limit=4),
        300,
        "arranged",
    )


def test_after_the_deal_the_timer_can_change_but_the_rules_cannot(club):
    room = club.game()
    club.wait(150)
    room.act(0, "set", "timer=60")
    club.wait(60)
    assert room.waiting.kind == "team"
    with pytest.raises(Stale):
        room.act(0, "set", "lady=on")


def test_dropping_the_role_that_carries_the_shot_gives_it_back_to_the_assassin():
    setup = settings.changed(Setup(), "shooter", "mordred", 5)
    assert (setup.rules.roles, setup.rules.shooter) == (("percival", "morgana", "mordred"), "mordred")
    assert settings.changed(setup, "mordred", "off", 5).rules.shooter == "assassin"


@given(
    st.lists(
        st.sampled_from([(k, v) for k, values in settings.SETTINGS.items() for v in values]), max_size=12
    )
)
def test_a_setting_reads_back_as_it_was_set_or_is_refused(changes):
    setup = Setup()
    for key, value in changes:
        try:
            setup = settings.changed(setup, key, value, 7)
        except Illegal:
            assert "lancelots" in (key, "lancelots" * bool(setup.rules.lancelots))
        else:
            assert settings.current(setup)[key] == value


def test_one_person_may_sit_in_twenty_open_rooms(club):
    rooms = [club.lobby(1) for _ in range(MAX_OPEN_ROOMS)]
    with pytest.raises(TooMany):
        club.lobby(1)
    rooms[0].act(0, "cancel")
    assert club.lobby(1).table.status == "lobby"


def test_a_room_of_an_unknown_shape_keeps_its_players_out_of_no_other(club):
    stored = club.folder / "rooms" / f"{club.lobby().id}.json"
    stored.write_text(unknown := stored.read_text().replace('"lady"', '"dragons":true,"lady"'))
    club.restart()
    assert (len(club.lobby().table.seats), stored.read_text()) == (5, unknown)


def test_a_new_practice_game_replaces_the_last_and_nobody_can_join_it(club):
    first, second = (club.service.opening.practice(PEOPLE[0], "en", Practice(size)) for size in (5, 8))
    assert (club.rooms.get(first.id).open, second.table.status, len(second.table.seats)) == (
        False,
        "playing",
        8,
    )
    with pytest.raises(Refusal):
        club.act(second.id, PEOPLE[1], "take_seat", "0", member=True)


def test_a_tables_rematch_seats_those_who_stayed_with_the_same_settings(club):
    room = club.table(6).act(0, "set", "lady=on").act(0, "set", "seating=arranged")
    room.act(0, "start").act(5, "leave")
    room.people.pop()
    while room.table.status == "playing":
        club.wait(5)
        for who in range(5):
            if prompt := room.view(who).prompt:
                room.move(who, *prompt.options[: prompt.pick])
    again = club.service.opening.rematch(room.id, PEOPLE[2]).table
    assert (again.names, again.host, again.setup.rules.lady) == (
        ("Ada", "Ben", "Cleo", "Dev", "Eli"),
        2,
        True,
    )
    assert club.service.opening.rematch(room.id, PEOPLE[3]).id == room.table.rematch == again.id
    with pytest.raises(Forbidden):
        club.service.opening.rematch(room.id, PEOPLE[8])


def test_someone_whom_the_host_removed_stays_out_of_the_lobby_and_its_rematches(club):
    room = club.lobby(6)
    room.act(0, "remove", room.table.seats[5].key)
    with pytest.raises(Forbidden, match="removed you"):
        room.act(5, "join")
    again = club.service.opening.rematch(room.act(0, "start").play_out().id, PEOPLE[1])
    with pytest.raises(Forbidden, match="removed you"):
        club.act(again.id, PEOPLE[5], "join", member=True)


def test_someone_who_left_the_group_is_neither_in_the_rematch_nor_can_ask_for_one(club):
    first = club.game(chat=CHAT).play_out()
    second = club.game(chat=CHAT).play_out()
    club.service.groups.left(CHAT, PEOPLE[4].id)
    for room in (first, second):
        with pytest.raises(Refusal):
            club.service.opening.rematch(room.id, PEOPLE[4])
    assert "Eli" not in club.service.opening.rematch(second.id, PEOPLE[0]).table.names


@pytest.mark.parametrize("by_rematch", [True, False])
def test_a_cancelled_lobby_does_not_use_up_the_rematch_but_a_later_deal_does(club, by_rematch):
    game = club.game(chat=CHAT).play_out()
    for _ in range(2):
        lobby = club.service.opening.rematch(game.id, PEOPLE[0]) if by_rematch else club.lobby(1, CHAT)
        club.act(lobby.id, PEOPLE[0], "cancel")
        club.wait(1)
    again = club.service.opening.rematch(game.id, PEOPLE[0])
    assert (again.open, len(again.table.seats), game.table.rematch) == (True, 1, again.id)
    club.act(again.id, PEOPLE[0], "cancel")
    club.game(chat=CHAT).play_out()
    club.lobby(1, CHAT).act(0, "cancel")
    with pytest.raises(Stale, match="expired"):
        club.service.opening.rematch(game.id, PEOPLE[0])


def test_a_tables_rematch_is_opened_again_after_its_lobby_was_closed(club):
    game = club.table().act(0, "start").play_out()
    club.act(club.service.opening.rematch(game.id, PEOPLE[0]).id, PEOPLE[0], "cancel")
    again = club.service.opening.rematch(game.id, PEOPLE[1])
    assert (again.open, club.service.opening.rematch(game.id, PEOPLE[2]).id) == (True, again.id)


def test_an_old_practice_games_rematch_leads_to_the_one_that_is_running(club):
    first, second = (club.service.opening.practice(PEOPLE[0], "en") for _ in range(2))
    assert club.service.opening.rematch(first.id, PEOPLE[0]).id == second.id
    assert club.rooms.get(second.id).open


def test_a_rematch_is_open_to_those_who_joined_just_before_the_move_to_a_supergroup(club):
    club.service.groups.register(-500)
    room = club.lobby(chat=CHAT)
    club.service.groups.move(-500, CHAT)
    room.act(0, "start").play_out()
    for person in room.people:
        again = club.service.opening.rematch(room.id, person)
    assert len(again.table.seats) == 5
