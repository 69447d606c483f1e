import json
import re
from io import BytesIO

import pytest
import segno
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.club import FIVE, NAMES
from tests.support.hall import Hall, user_of
from tests.support.table import tables
from tgbot.chat.render import menus
from tgbot.devtools.sandbox import Limits
from tgbot.game import Record, mix, replay
from tgbot.rooms import Setup
from tgbot.rooms import settings as host_settings
from tgbot.rooms.rules.lobby import SetRules


def privately(hall, person, text):
    hall.say(person, person.private, text)
    hall.wait()
    return person.private.last


def test_a_game_opens_and_starts_by_commands_as_people_type_them(hall):
    party = hall.party().say(0, "/NewGame@Sandbox_Bot")
    for who in range(1, 5):
        party.say(who, "/JOIN  please")
    assert "Only the host" in party.say(1, "/startgame").group.last.text
    assert "The roles are dealt" in party.say(0, "/startgame@sandbox_bot").group.last.text


def test_an_edited_command_and_one_for_another_bot_do_nothing(hall):
    party = hall.party()
    party.people[0].edit(party.people[0].say(party.group, "/nothing"), "/newgame")
    assert party.say(0, "/newgame@other_bot").group.bot_messages == []


def test_a_reply_is_not_taken_for_a_topic(hall):
    party = hall.party().open(1)
    party.say(1, "/join", reply_to=party.board)
    assert party.table.names == ("Ada", "Ben")


@pytest.mark.parametrize("disguise", [{"anonymously": True}, {"as_channel": "News"}])
def test_someone_writing_as_a_channel_gets_a_button_that_knows_them(hall, disguise):
    party = hall.party().say(0, "/newgame", **disguise)
    party.tap(0, "/newgame")
    hall.wait()
    assert "1. Ada (host)" in party.board.text


def test_players_who_swap_names_in_mid_game_keep_those_of_the_deal(hall):
    party = hall.party().start()
    party.people[0].rename("Ben"), party.people[1].rename("Ada")
    assert "Ada proposes Ada, Cleo" in party.propose(0, 2).everyone("reject").text
    assert party.table.names[:2] == ("Ada", "Ben")


def test_one_person_plays_in_two_groups_at_once(hall):
    one = hall.party().start(FIVE)
    two = type(one)(hall, one.people, hall.telegram.group(one.people, "Other")).start(FIVE[::-1])
    assert [party.tap(0, "My role").text.split("\n")[0] for party in (one, two)] == [
        "Good: Merlin",
        "Evil: Morgana",
    ]
    assert "2 open games" in privately(hall, one.people[0], "/status").text


def test_a_rooms_button_forged_into_another_chat_does_nothing(hall):
    party, outsiders = hall.party().open(1), hall.party().open(1)
    tap = outsiders.people[1].tap_data(outsiders.board, party.board.button("Join").data)
    hall.wait()
    assert ("expired" in tap.text, party.table.names) == (True, ("Ada",))


def test_the_host_changes_settings_by_buttons_and_rules_shows_them(hall):
    party = hall.party().open()
    assert "Only the host" in party.tap(1, "Settings").text
    for label in ("Settings", "Edition", "Rejection limit", "3", "Lancelots", "Switching", "Lady", "Done"):
        party.tap(0, label)
        hall.wait(5)
    text = party.say(1, "/rules").group.last.text
    assert all(part in text for part in ("Team number 3", "Lady of the Lake: After", "Evil Lancelot: Starts"))
    assert len(party.group.bot_messages) == 2


def test_an_admin_who_is_not_playing_cancels_a_game_and_the_group_is_told(hall):
    party = hall.party(7).start(players=5)
    party.group.promote(party.people[6])
    assert "don't have a seat" in party.say(5, "/cancel").group.last.text
    assert party.say(6, "/cancel").group.last.text == "A group admin cancelled the game."


def test_a_group_of_two_fills_the_table_and_hears_the_computers_lead(hall):
    party = hall.party(2).open()
    party.tap(0, "Fill the table")
    party.start(leader=2).play_out()
    assert party.table.status == "finished"
    assert any("💬 🤖 Bors: “" in message.text for message in party.chat.shown)


def test_the_ending_offers_the_debrief_the_record_and_a_rematch(hall):
    party = hall.party().start().play_out()
    ending, outcome = party.board, party.table.board.outcome
    assert ending.buttons[0].url.endswith(f"start=d-{party.id}")
    party.tap(1, "Game record")
    hall.wait()
    assert replay(Record(**json.loads(party.group.last.file.content)))[0].outcome == outcome
    party.tap(3, "Rematch", ending), party.tap(1, "Rematch", ending)
    hall.wait()
    party.tap(4, "Join")
    hall.wait()
    assert "1. Dev (host)\n2. Ben\n3. Eli\n\n" in party.board.text
    assert "who is in?" in party.board.text


def test_newgame_in_private_gives_a_link_and_a_qr_code(hall):
    person = hall.telegram.person("Ada")
    invitation = privately(hall, person, "/newgame")
    [room] = hall.rooms.open_for(user_of(person).id)
    assert invitation.text.endswith(f"https://t.me/sandbox_bot?start={room.id}")
    for_browsers, code = f"{hall.links.public_url}/?room={room.id}", BytesIO()
    segno.make(for_browsers).save(code, kind="png", scale=10)
    assert (for_browsers in invitation.text, invitation.file.content) == (True, code.getvalue())


def test_without_a_public_address_practice_is_played_by_buttons_in_private(tmp_path):
    hall = Hall(tmp_path, public_url=None)
    party = hall.party(1)
    party.chat = party.people[0].private
    assert "has no Mini App" in party.say(0, "/newgame").chat.last.text
    party.say(0, "/practice 6")
    party.id = hall.rooms.open_for(user_of(party.people[0]).id)[0].id
    party.tap(0, "I've read my role")
    assert (party.play_out().table.status, len(party.table.seats)) == ("finished", 6)
    assert not any(button.url or button.web_app for message in party.chat.shown for button in message.buttons)
    hall.close()


def test_forgetme_asks_first_and_waits_for_a_running_game(hall):
    party = hall.party().start()
    ada = party.people[0]
    question = privately(hall, ada, "/forgetme")
    assert "wait until it ends" in hall.tap(ada, question, "Erase").text
    assert "Ada" in party.play_out().say(1, "/top").group.last.text
    hall.tap(ada, question, "Erase")
    assert "Ada" not in party.say(1, "/top").group.last.text
    stored = "".join(path.name + path.read_text() for path in hall.folder.rglob("*.json"))
    assert (str(ada.id) in stored, user_of(ada).id in stored) == (False, False)


def test_every_command_in_the_menus_is_answered(hall):
    hall.telegram.limits = Limits(menu_calls_per_minute=100)
    hall.run(hall.bot.publish_menus())
    for offered, private in ((menus.FOR_ADMINS, False), (menus.IN_PRIVATE, True)):
        for name in offered:
            party = hall.party(1)
            party.chat = party.people[0].private if private else party.group
            assert name in [
                entry["command"] for entry in hall.telegram.menus.commands(party.people[0], party.chat)
            ]
            assert "That command works" not in party.say(0, f"/{name}").chat.bot_messages[0].text


def test_ten_players_with_everything_on_finish_by_buttons_alone(hall):
    party = hall.party([f"{name} {'🦉' * 40}" for name in NAMES[:10]])
    party.start(lady="on", targeting="on", excalibur="on", lancelots="switch").play_out()
    assert "wins!" in party.group.last.text


@settings(max_examples=settings.default.max_examples // 8)
@given(tables, st.integers(0, 2**32))
def test_two_deals_give_the_group_the_same_messages_until_the_end(tmp_path_factory, table, seed):
    """No Fail is played and nothing is flipped, so that the two games differ only in secrets."""
    rules, players = table
    rules = rules.model_copy(
        update={"lancelots": "switch" if rules.lancelots == "announced" else rules.lancelots}
    )
    chats = []
    for roles in (mix(rules, players), mix(rules, players)[::-1]):
        hall = Hall(tmp_path_factory.mktemp("hall"), seed)
        party = hall.party(players).open()
        hall.service.do(party.id, user_of(party.people[0]), SetRules(rules))
        party.start(roles)
        assert host_settings.current(party.table.setup) | {"seating": "random"} == host_settings.current(
            Setup(rules)
        )
        while party.waiting.kind != "shot":
            waiting = party.waiting
            usual = {"vote": ["approve"], "card": ["success"], "flip": ["none"]}
            for seat in waiting.awaited:
                party.answer(seat, *usual.get(waiting.kind, waiting.options[: waiting.pick]))
                party.tap(seat, "My role")
            hall.wait(11)
        hall.wait(3600)
        chats.append([message.json() for message in party.group.shown])
        hall.close()
    assert chats[0] == chats[1]


def test_punctuation_after_a_command_changes_nothing(hall):
    party = hall.party().say(0, "/newgame.").say(1, "/join!").say(2, "/join@sandbox_bot, please")
    assert "3. Cleo" in party.board.text


def test_a_substitute_is_not_given_the_past_of_the_seat(hall):
    party = hall.party(6).start(FIVE, players=5)
    party.people[2].leave(party.group)
    hall.wait()
    party.tap(5, "Take seat: Cleo")
    hall.wait()
    assert ("Cleo left the chat" in party.text, "Fay left" in party.text) == (True, False)


def test_a_host_who_opens_the_settings_has_answered_and_namesakes_are_told_apart(hall):
    party = hall.party(["Sam", "Sam"]).open().say(1, "/host")
    assert re.search("Sam #2 asks to be host.* if Sam #1 does nothing", party.text)
    party.say(0, "/settings")
    hall.wait(100)
    assert party.table.host == 0


def test_picking_an_ally_does_not_give_the_assassins_phone_away(hall):
    party = hall.party().start(FIVE).quest().quest().quest()
    assert len({(tap.text, tap.alert) for tap in (party.answer(who, 4) for who in range(5))}) == 1
    assert party.table.status == "playing"


def test_a_vote_cannot_be_drafted(hall):
    party = hall.party().start().propose()
    tap = party.people[0].tap_data(party.board, f"pick|{party.id}|q1.p1.vote|approve")
    hall.deliver()
    assert tap.alert


def test_an_update_from_a_chat_that_is_neither_a_group_nor_a_person_is_ignored(hall):
    party = hall.party()
    party.people[0].say(party.group, "/newgame")
    [update] = hall.telegram.drain()
    update["message"]["chat"]["id"] = 0
    hall.deliver([update])
    assert hall.service.groups.key_of(0) is None


def test_namesakes_learn_which_of_them_is_which(hall):
    party = hall.party(["Ada", "Alex", "Alex", "Dev", "Eli"]).start()
    assert set(party.board.mentions) >= {party.people[1].id, party.people[2].id}
    assert party.tap(2, "My role").text.startswith("You are #3. ")
    assert "#" not in party.tap(3, "My role").text.splitlines()[0]


def test_talk_in_other_topics_does_not_bury_a_board(hall):
    party = hall.party(kind="forum")
    party.group.promote_bot()
    party.chat, elsewhere = party.group.topic("Game"), party.group.topic("Other")
    board = party.start().board
    for _ in range(25):
        hall.say(party.people[1], elsewhere, "Hello")
    assert party.say(2, "Hm").say(2, "Well").board.id == board.id
    for _ in range(20):
        party.say(2, "So")
    assert party.board.id > board.id


def test_a_button_takes_you_off_the_list_for_the_next_game(hall):
    party = hall.party().say(1, "/nextgame")
    party.tap(1, "Take me off")
    assert hall.service.groups.of(party.group.id).to_call == ()


@pytest.mark.parametrize(("typed", "seats"), [("۸", 8), ("٨", 8), ("10 players", 10), ("5.5", 0), ("100", 0)])
def test_a_practice_games_size_as_people_type_it(hall, typed, seats):
    ada = hall.telegram.person("Ada")
    hall.say(ada, ada.private, f"/practice {typed}")
    assert sum(len(room.table.seats) for room in hall.rooms.open_for(user_of(ada).id)) == seats


def test_cancel_in_private_ends_the_practice_game_and_not_a_newer_table(hall):
    ada = hall.telegram.person("Ada")
    for command in ("/practice", "/newgame", "/cancel"):
        privately(hall, ada, command)
    assert [room.table.kind for room in hall.rooms.open_for(user_of(ada).id)] == ["table"]


def test_a_practice_game_does_not_hold_up_being_forgotten(hall):
    zed = hall.telegram.person("Zedekiah")
    for command in ("/practice", "/forgetme"):
        hall.say(zed, zed.private, command)
        hall.wait()
    hall.tap(zed, zed.private.last, "Erase")
    hall.wait()
    assert zed.private.last.text.startswith("Done.")
    stored = "".join(path.name + path.read_text() for path in hall.folder.rglob("*.json"))
    assert ("Zedekiah" in stored, str(zed.id) in stored, hall.scheduler.unsettled) == (False, False, 0)


def test_a_groups_first_game_is_in_the_language_that_its_host_chose(hall):
    party = hall.party()
    hall.say(party.people[0], party.people[0].private, "/language ru")
    assert hall.service.groups.of(party.say(0, "/newgame").group.id).language == "ru"


def test_the_call_for_the_next_game_is_kept_when_a_lobby_starts_before_the_chat_hears_of_it(hall):
    party = hall.party(6).start(players=5).play_out().say(5, "/nextgame")
    party.id = hall.service.opening.rematch(party.id, user_of(party.people[0])).id
    party.in_app.act(0, "fill").act(0, "start").act(0, "cancel")
    hall.wait(60)
    assert not any(party.people[5].id in message.mentions for message in party.group.shown)
    assert party.people[5].id in party.open(1).board.mentions
    assert hall.service.groups.of(party.group.id).to_call == ()


def test_nextgame_offers_a_seat_in_an_open_lobby(hall):
    party = hall.party().open(1)
    offer = party.say(1, "/nextgame").group.last
    party.tap(1, "Join", offer), party.tap(2, "Call me", offer)
    assert party.table.names == ("Ada", "Ben")
    assert [person.name for person in hall.service.groups.of(party.group.id).to_call] == ["Cleo"]
