import asyncio

import pytest

from tests.support.club import FIVE, PEOPLE
from tests.support.hall import Party, user_of
from tgbot.devtools.sandbox import Fault
from tgbot.rooms.actions import command_for
from tgbot.rooms.rules.clock import DAY, HOUR, MINUTE
from tgbot.storage import Unavailable


def results(party):
    return [party.text.count(result) for result in ("Quest 1 succeeded", "Quest 2 failed", "Team approved")]


def two_quests(party):
    party.in_app.quest().quest(2, 3, 4, card="fail")
    return party


def test_what_has_piled_up_goes_out_as_one_message_in_order(hall):
    party = hall.party().start(FIVE)
    before = len(hall.telegram.calls("sendMessage"))
    two_quests(party)
    hall.wait()
    assert len(hall.telegram.calls("sendMessage")) == before + 1
    assert (
        party.text.index("Quest 1 succeeded")
        < party.text.index("Quest 2: ")
        < party.text.index("Quest 2 failed")
    )


def test_only_the_newest_message_keeps_its_buttons(hall):
    party = hall.party().start().quest().quest()
    assert [message for message in party.group.bot_messages if message.buttons] == [party.group.last]


def test_an_old_board_loses_its_buttons_after_an_outage(hall):
    party = hall.party().start()
    hall.telegram.fail(Fault.BAD_GATEWAY, "editMessageText", times=2)
    party.propose()
    hall.wait(MINUTE)
    assert [message for message in party.group.bot_messages if message.buttons] == [party.group.last]


def test_the_group_is_told_of_a_game_whose_stored_copy_is_damaged(hall):
    party = hall.party().start().quest()
    party.in_app.propose()
    hall.wait(1)
    (hall.folder / "rooms" / f"{party.id}.json").write_text("{")
    hall.restart()
    hall.wait(MINUTE)
    assert ("saved copy was damaged" in party.group.last.text, hall.scheduler.unsettled) == (True, 0)


def test_progress_is_edited_at_most_every_ten_seconds(hall):
    party = hall.party(10).start().propose()
    before = len(hall.telegram.calls("editMessageText"))
    for seat in range(9):
        party.answer(seat, "approve")
        hall.wait(3)
    assert len(hall.telegram.calls("editMessageText")) - before == 3


@pytest.mark.parametrize(
    "fault",
    [
        Fault.FLOOD,
        Fault.SERVER_ERROR,
        Fault.BAD_GATEWAY,
        Fault.TIMEOUT_BEFORE,
        Fault.NO_RIGHTS,
        Fault.BAD_ENTITIES,
    ],
)
def test_no_result_is_lost_or_doubled_by_an_error(hall, fault):
    party = hall.party().start(FIVE)
    hall.telegram.fail(fault, "sendMessage", times=3)
    two_quests(party)
    hall.wait(5 * MINUTE)
    assert results(party) == [1, 1, 2]
    assert party.board == party.group.last


def test_no_result_is_lost_through_an_outage_and_a_restart(hall):
    party = hall.party().start(FIVE)
    hall.telegram.go_down()
    two_quests(party)
    hall.wait(2 * MINUTE)
    assert len([call for call in hall.telegram.calls() if call.status == 502]) < 12
    hall.telegram.recover()
    hall.restart()
    hall.wait()
    assert results(party) == [1, 1, 2]


def test_news_is_not_repeated_while_storage_cannot_record_it(hall, monkeypatch):
    party = two_quests(hall.party().start(FIVE))

    def refuse(*_):
        raise Unavailable("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(hall.bot.deliveries, "change", refuse)
        hall.wait(2 * MINUTE)
    hall.wait(40)
    hall.restart()
    hall.wait()
    assert results(party) == [1, 1, 2]


def test_a_throttled_chat_does_not_slow_another(hall):
    slow, quick = hall.party().start(FIVE), hall.party().start(FIVE)
    hall.telegram.fail(Fault.FLOOD, chat=slow.group, retry_after=100)
    two_quests(slow), two_quests(quick)
    hall.wait(1)
    assert (results(slow), results(quick)) == ([0, 0, 0], [1, 1, 2])


def test_a_call_that_hangs_does_not_hold_up_another_chat(hall, monkeypatch):
    stuck, quick = hall.party().start(FIVE), hall.party().start(FIVE)
    request, delivered = hall.request.do_request, asyncio.Event()

    async def hang_for_one_chat(url, method, request_data, **rest):
        if request_data.parameters["chat_id"] == stuck.group.id:
            await delivered.wait()
        delivered.set()
        return await request(url, method, request_data)

    async def run():
        running = asyncio.create_task(hall.bot.sender.run())
        await asyncio.wait_for(delivered.wait(), 10)
        running.cancel()
        await hall.bot.sender.drain()

    monkeypatch.setattr(
        type(hall.request), "do_request", lambda self, *call, **how: hang_for_one_chat(*call, **how)
    )
    two_quests(quick), two_quests(stuck)
    hall.run(run())
    assert results(quick) == [1, 1, 2]


def test_many_chats_at_once_take_turns_within_the_overall_limit(hall):
    groups = []
    for index in range(90):
        person = hall.telegram.person(PEOPLE[0].name)
        groups.append(hall.telegram.group([person], f"Group {index}"))
        person.say(groups[-1], "/newgame")
    hall.wait(4)
    assert [len(group.bot_messages) for group in groups] == [1] * 90


def test_after_a_restart_open_rooms_are_served_before_a_backlog_of_closed_ones(hall):
    hall.telegram.go_down()
    parties = [hall.party(1) for _ in range(30)]
    for party in parties:
        party.id = hall.service.opening.lobby(party.group.id, 0, user_of(party.people[0]), "en").id
    for party in parties[:15] + parties[16:]:
        party.in_app.act(0, "fill").act(0, "start").act(0, "cancel")
    hall.telegram.recover()
    hall.restart()
    hall.deliver()
    assert parties[15].board.button("Join")


def test_someone_who_spams_commands_cannot_use_up_the_groups_budget(hall):
    party = hall.party(6).start(FIVE, players=5)
    before = len(party.group.shown)
    for command in ["/help", "/rules", "/status", "/newgame", "/top", "/join", "/cancel", "/export"] * 15:
        hall.say(party.people[5], party.group, command)
        hall.wait(0.5)
    assert len(party.group.shown) - before <= 8
    two_quests(party)
    hall.wait(1.1)
    assert results(party) == [1, 1, 2]


@pytest.mark.parametrize("dealt", [False, True])
def test_opening_and_cancelling_games_by_turns_does_not_flood(hall, dealt):
    party = hall.party()
    for command in ["/newgame", "/cancel"] * 60:
        hall.say(party.people[0], party.group, command)
        if dealt and (room := hall.bot.deliveries.room_in(party.group.id, None)):
            for action in ("fill", "start"):
                hall.service.do(room.id, user_of(party.people[0]), command_for(action))
        hall.wait(2.5)
    hall.wait(HOUR)
    assert len(hall.telegram.calls("sendMessage")) <= 45


@pytest.mark.parametrize("kind", ["group", "supergroup"])
def test_in_a_busy_chat_the_board_comes_back_to_the_bottom(hall, kind):
    party = hall.party(kind=kind).start().propose()
    party.group.promote_bot()
    for _ in range(25):
        hall.say(party.people[1], party.group, "I am Merlin")
        hall.wait(1)
    assert party.group.messages.index(party.board) >= len(party.group.messages) - 10
    assert (party.board.silent, party.board.mentions, party.board.button("Approve").text) == (
        True,
        [],
        "Approve",
    )


def test_a_deleted_board_is_posted_again(hall):
    party = hall.party().start().propose()
    board = party.board
    party.group.delete_message(board)
    party.tap(0, "Approve", board)
    hall.wait()
    assert "Team: Ada, Ben\nWaiting for: Ben" in party.board.text


@pytest.mark.parametrize("change", ["close", "delete"])
def test_when_its_topic_goes_the_game_goes_on_in_general(hall, change):
    forum = hall.party(kind="forum")
    party = Party(hall, forum.people, forum.group, forum.group.topic("Avalon")).start(FIVE)
    getattr(party.chat, change)()
    party.chat = party.group
    two_quests(party)
    hall.wait()
    assert (party.group.last.topic, results(party)) == (None, [1, 1, 2])
    assert party.say(0, "/status").board == party.group.last


@pytest.mark.parametrize(("stop", "resume"), [("kick_bot", "add_bot"), ("mute_bot", "unmute_bot")])
def test_without_the_bot_the_game_goes_on_in_the_app_and_the_chat_catches_up_later(hall, stop, resume):
    party = hall.party().start(FIVE)
    getattr(party.group, stop)()
    hall.wait()
    two_quests(party)
    hall.wait(2 * MINUTE)
    assert party.table.muted
    assert len([call for call in hall.telegram.calls(chat=party.group) if call.status != 200]) <= 3
    getattr(party.group, resume)()
    hall.wait()
    assert (party.table.muted, results(party)) == (False, [1, 1, 2])


def test_a_room_whose_chat_is_gone_leaves_memory_in_the_end(hall):
    party = hall.party().start()
    party.group.delete()
    party.in_app.play_out()
    hall.wait(15 * DAY)
    assert (hall.scheduler.unsettled, hall.bot.sender.next_at) == (0, None)


def test_a_move_to_a_supergroup_is_followed_from_the_error_alone(hall):
    party = hall.party(kind="group").start(FIVE)
    party.group.upgrade()
    hall.telegram.drain()
    two_quests(party)
    hall.wait()
    assert results(party) == [1, 1, 2]
    assert party.propose().waiting.kind == "vote"


def test_notes_go_to_those_who_asked_and_say_nothing_of_who_shoots(hall):
    party = hall.party().start(FIVE)
    for who in (1, 3):
        hall.say(party.people[who], party.people[who].private, "/notify")

    def notes():
        hall.wait(20)
        return [sum("Your turn" in m.text for m in person.private.bot_messages) for person in party.people]

    party.in_app.quest()
    assert notes() == [0, 1, 0, 0, 0]
    party.in_app.quest().quest()
    assert notes() == [0, 2, 0, 1, 0]
    hall.restart()
    assert notes() == [0, 2, 0, 1, 0]


def test_an_ending_reaches_the_group_when_the_bot_is_back_even_after_a_rematch(hall):
    party = hall.party().start()
    party.group.kick_bot()
    hall.wait()
    party.in_app.play_out()
    hall.service.opening.rematch(party.id, user_of(party.people[0]))
    hall.wait()
    party.group.add_bot()
    hall.wait(MINUTE)
    assert ("wins!" in party.text, "is gathering" in party.group.last.text) == (True, True)


def test_joining_and_leaving_in_one_topic_does_not_freeze_the_board_in_another(hall):
    forum = hall.party(kind="forum")
    game, lobby = (Party(hall, forum.people, forum.group, forum.group.topic(name)) for name in "AB")
    game.start().propose()
    lobby.open(1)
    for turn in range(40):
        lobby.tap(1, "Leave" if turn % 2 else "Join")
        if turn == 20:
            game.answer(0, "approve")
        hall.wait(1)
    assert "Waiting for: Ben" in game.board.text
