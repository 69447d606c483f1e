"""A group's commands, sent in private by someone who has a seat."""

from contextlib import closing
from urllib.parse import urlsplit

import pytest

from tests.chat.test_commands import privately
from tests.support.hall import Hall, Party, user_of
from tests.support.site import Site
from tgbot.chat.render import menus
from tgbot.rooms.actions import command_for


def link_table(hall, people=None):
    people = people or [hall.telegram.person(name) for name in ("Ada", "Ben", "Cleo", "Dev", "Eli")]
    party = Party(hall, people, people[0].private)
    privately(hall, people[0], "/newgame")
    party.id = hall.rooms.open_for(user_of(people[0]).id)[0].id
    for person in people[1:]:
        hall.service.do(party.id, user_of(person), command_for("join"))
    return party


def group_table(hall):
    return hall.party().open()


def page_opened_by(hall, person, button):
    query = urlsplit(button.web_app).query
    return (
        Site(hall, wall=lambda: 1e9)
        .client.get(
            f"/api/start?{query}",
            headers={"Authorization": f"tma {hall.telegram.init_data(person, auth_date=1e9)}"},
        )
        .json
    )


@pytest.mark.parametrize("opened", [link_table, group_table])
def test_a_game_is_run_from_private_chats(hall, opened):
    party = opened(hall)
    ada, ben, cleo, *_ = party.people

    def answer(person, command):
        hall.wait(20)
        return privately(hall, person, command).text

    assert "Only the host" in answer(ben, "/startgame")
    assert "5. Eli" in answer(ben, "/status")
    assert (answer(ada, "/StartGame"), party.table.status) == ("The roles are dealt.", "playing")
    assert (answer(ben, "/pause"), party.table.paused) == ("The game is paused.", "asked")
    assert "The game is paused." in answer(cleo, "/status")
    assert (answer(cleo, "/resume"), party.table.paused) == ("The game goes on.", None)
    assert answer(ben, "/host") == "Your vote is counted."
    assert party.table.wants_to_host == party.view(ben).seat
    assert "Merlin" in answer(ben, "/rules")
    assert answer(ben, "/join") == "You have a seat."
    for person in (ada, ben, cleo):
        hall.tap(person, privately(hall, person, "/cancel"), "Quest 1")
        hall.wait()
    assert (ben.private.last.text, cleo.private.last.text) == (
        "Your vote is counted.",
        "The game is cancelled.",
    )
    assert party.table.closed == "majority"


@pytest.mark.parametrize(("opened", "back"), [(link_table, True), (group_table, False)])
def test_join_takes_a_seat_back_but_a_group_must_see_that_one_is_still_in_it(hall, opened, back):
    party = opened(hall)
    ada, ben, *_ = party.people
    assert "open its invitation" in privately(hall, hall.telegram.person("Zed"), "/join").text
    privately(hall, ada, "/startgame")
    hall.tap(ben, privately(hall, ben, "/leave"), "Quest 1")
    answer = privately(hall, ben, "/join").text
    assert answer == ("Welcome back." if back else "To get a seat, use the button in the group chat.")
    assert (party.view(ben).seat is not None) == back


def test_someone_at_several_tables_picks_one_and_only_their_own(hall):
    game, other = hall.party().start(), hall.party().start()
    ada = game.people[0]
    lobby = link_table(hall, game.people)
    question = privately(hall, ada, "/pause")
    assert [button.text[:12] for button in question.buttons] == ["Lobby: Ada, ", "Quest 1: Ada"]
    assert game.table.paused is None
    assert "hasn't started" in hall.tap(ada, question, "Lobby").text
    hall.tap(ada, question, "Quest 1")
    assert (game.table.paused, lobby.table.status) == ("asked", "lobby")
    forged = ada.tap_data(question, f"command|{other.id}|status")
    hall.wait()
    assert "expired" in forged.text


def test_settings_and_charts_open_their_own_pages_even_during_a_game(hall):
    party = link_table(hall)
    ada, ben, *_ = party.people
    privately(hall, ada, "/startgame")
    assert "Only the host" in privately(hall, ben, "/settings").text
    opened = page_opened_by(hall, ada, privately(hall, ada, "/settings").button("Settings"))
    assert (opened["room"], opened["page"]) == (party.id, f"rooms/{party.id}/settings")
    assert page_opened_by(hall, ada, privately(hall, ada, "/stats").button("Charts")) == {
        "page": "statistics"
    }
    standings = page_opened_by(hall, ada, privately(hall, ada, "/top").button("Charts"))
    assert standings == {"page": f"groups/{hall.rooms.get(party.id).group}"}


def test_without_a_mini_app_the_boards_buttons_do_the_rest(tmp_path):
    with closing(Hall(tmp_path, public_url=None)) as hall:
        party = hall.party().open()
        ada = party.people[0]
        posted = len(party.group.bot_messages)
        assert "in the group" in privately(hall, ada, "/settings").text
        assert (party.board.buttons[-1].text, len(party.group.bot_messages)) == ("Done", posted)
        hall.tap(ada, privately(hall, ada, "/practice"), "I've read my role")
        hall.wait(30)
        hall.tap(ada, privately(hall, ada, "/status"), "Lobby")
        hall.wait()
        assert "5. Eli" in ada.private.last.text
        hall.tap(ada, privately(hall, ada, "/pause"), "Practice")
        hall.wait(10)
        assert ada.private.last.button("Resume")


@pytest.mark.parametrize(("opened", "why"), [(link_table, "Add me to one"), (group_table, "whole group")])
def test_each_command_that_needs_a_group_says_so_and_changes_nothing(hall, opened, why):
    party = opened(hall)
    version = party.table.version
    for name in menus.IN_GROUPS.keys() - menus.IN_PRIVATE.keys() - {"join", "table"}:
        hall.wait(20)
        answer = privately(hall, party.people[0], f"/{name}")
        assert ("Tap the button" if answer.buttons and opened is link_table else why) in answer.text, name
    assert party.table.version == version


@pytest.mark.parametrize("opened", [link_table, group_table])
def test_after_the_last_game_the_recap_and_the_time_zone_are_still_within_reach(hall, opened):
    party = opened(hall)
    party.in_app.act(0, "set", "seating=arranged").act(0, "start").play_out()
    hall.wait(60)
    for command in ("/recap", "/timezone"):
        link = privately(hall, party.people[1], command).button("Charts and past games").web_app
        assert link.endswith(hall.rooms.get(party.id).group)


def test_table_in_private_gives_the_senders_own_invitation(hall):
    party = link_table(hall)
    assert f"/?room={party.id}" in privately(hall, party.people[0], "/table").text


def test_a_link_can_neither_start_nor_end_someones_game(hall):
    party = link_table(hall)
    ada = party.people[0]
    for command in ("/start startgame", "/practice", "/start cancel"):
        privately(hall, ada, command)
    assert [room.table.status for room in hall.rooms.open_for(user_of(ada).id)] == ["playing", "lobby"]


def test_someone_whose_seat_went_to_a_guest_is_told_so(hall):
    party = link_table(hall)
    ada, ben, *_ = party.people
    hall.service.guests.ask_for_seat(party.id, party.table.seats[1].key)
    number = str(party.table.seat_requests[0].number)
    hall.service.do(party.id, user_of(ada), command_for("approve_seat", number))
    assert "host moved your seat" in privately(hall, ben, "/join").text
    assert "2. Ben" in privately(hall, ada, "/status").text


def test_an_unknown_command_is_answered_unless_it_may_be_another_bots(hall):
    party = hall.party()
    for text in ("/strat", "/start@other_bot", "/старт"):
        assert "don't know that command" in privately(hall, party.people[0], text).text
    assert "/practice" in privately(hall, party.people[0], "hello").text
    party.group.promote_bot()
    party.say(0, "/strat").say(0, "/strat@other_bot").say(0, "/strat@sandbox_bot_2")
    assert party.text == ""
    assert "/help@sandbox_bot" in party.say(0, "/Strat@Sandbox_Bot now").text
