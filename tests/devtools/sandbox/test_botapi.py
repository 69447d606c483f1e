import pytest

from tgbot.devtools.sandbox import Fault, Limits, Telegram
from tgbot.devtools.sandbox.errors import NoAnswer
from tgbot.devtools.sandbox.params import Upload

GO = {"text": "Go", "callback_data": "go"}


def test_a_wrong_token_or_method_is_refused(telegram):
    assert telegram.call("getMe", {}, "1:other")[0] == 401
    assert telegram.call("getMe", {}, "nonsense")[0] == 404
    assert telegram.call("sendDragon", {})[0] == 404
    assert telegram.call("GETME", {})[1]["result"]["has_main_web_app"] is True


def test_text_is_measured_after_parsing(api, send, group):
    assert send(f"<b>{'x' * 4096}</b>", parse_mode="HTML")["text"] == "x" * 4096
    assert send("x" * 4097) == "400 Bad Request: message is too long"
    assert send("") == "400 Bad Request: message text is empty"
    assert send("<b> </b>", parse_mode="HTML") == "400 Bad Request: text must be non-empty"
    assert "MESSAGE_TOO_LONG" in api("editMessageText", chat_id=group.id, message_id=1, text="x" * 4097)


@pytest.mark.parametrize(
    ("button", "reason"),
    [
        ({"callback_data": "é" * 33}, "BUTTON_DATA_INVALID"),
        ({"web_app": {"url": "https://app.invalid/"}}, "BUTTON_TYPE_INVALID"),
        ({"web_app": {"url": "http://app.invalid/"}}, "Only HTTPS links are allowed"),
        ({"url": "javascript:alert(1)"}, "Unsupported URL protocol"),
        ({"url": "https://nowhere"}, "Wrong HTTP URL"),
        ({"url": "tg://user?id=1"}, "BUTTON_USER_PRIVACY_RESTRICTED"),
        ({"url": "https://t.me/sandbox_bot?startapp=a.b"}, "BUTTON_URL_INVALID"),
        ({"url": f"https://t.me/sandbox_bot?start={'x' * 65}"}, "BUTTON_URL_INVALID"),
        ({}, "Text buttons are unallowed"),
    ],
)
def test_a_bad_button_fails_the_whole_message(send, group, button, reason):
    assert reason in send("hi", {"text": "Go"} | button)
    assert group.messages == []


def test_buttons_at_the_limits_pass(send, ann):
    ann.start()
    assert "message_id" in send("hi", *[{"text": "Go", "callback_data": "é" * 32}] * 100)
    assert "reply markup is too long" in send("hi", *[GO] * 101)
    assert "message_id" in send(
        "hi", {"text": "Go", "web_app": {"url": "http://127.0.0.1:9/"}}, chat=ann.private
    )


def test_edits_and_deletions_leave_an_audit_trail(api, send, group, ann):
    board = {"chat_id": group.id, "message_id": send("one", GO)["message_id"]}
    assert "not modified" in api(
        "editMessageText", **board, text="one ", reply_markup={"inline_keyboard": [[GO]]}
    )
    assert "reply_markup" not in api("editMessageText", **board, text="two")
    assert "not modified" in api("editMessageReplyMarkup", **board)
    assert api("deleteMessage", **board) is True
    assert "message to edit not found" in api("editMessageText", **board, text="three")
    assert "message to delete not found" in api("deleteMessage", **board)
    theirs = board | {"message_id": ann.say(group, "mine").id}
    assert "can't be edited" in api("editMessageText", **theirs, text="ours")
    assert "can't be deleted" in api("deleteMessage", **theirs)
    assert [message.text for message in group.shown] == ["one", "two"]


def test_a_tap_is_answered_once_briefly_and_soon(api, send, group, ann, telegram, clock):
    telegram.limits = Limits()
    send("hi", GO)
    tap, late = ann.tap(group, "go"), ann.tap(group, "Go")

    def answer(tap, **params):
        return api("answerCallbackQuery", callback_query_id=tap.id, **params)

    assert "MESSAGE_TOO_LONG" in answer(tap, text="x" * 201)
    for url in (
        "https://app.invalid/",
        "https://t.me/other_bot?start=a",
        "https://t.me/sandbox_bot?startapp=a",
    ):
        assert "URL_INVALID" in answer(tap, url=url)
    assert answer(tap, text="x" * 200, show_alert=True, url="t.me/sandbox_bot?start=a") is True
    assert (tap.text, tap.alert, list(ann.popups)) == ("x" * 200, True, [tap])
    assert "query is too old" in answer(tap)
    clock.advance(16)
    assert "query is too old" in answer(late)


def test_private_messages_need_a_willing_reader(send, ann):
    assert send(chat=ann.private) == "403 Forbidden: bot can't initiate conversation with a user"
    ann.start()
    assert "message_id" in send(chat=ann.private)
    ann.block()
    assert send(chat=ann.private) == "403 Forbidden: bot was blocked by the user"
    ann.delete_account()
    assert send(chat=ann.private) == "403 Forbidden: user is deactivated"


def test_a_group_can_shut_the_bot_out(api, send, group):
    group.mute_bot()
    assert send() == "400 Bad Request: not enough rights to send text messages to the chat"
    group.kick_bot()
    assert send() == "403 Forbidden: bot was kicked from the supergroup chat"
    group.kick_bot(ban=False)
    assert send() == "403 Forbidden: bot is not a member of the supergroup chat"
    group.add_bot()
    assert "message_id" in send()
    group.delete()
    assert send() == "403 Forbidden: the group chat was deleted"
    assert api("sendMessage", chat_id=-5, text="hi") == "400 Bad Request: chat not found"


def test_topics_close_and_vanish(send, telegram, ann):
    forum = telegram.group([ann], kind="forum")
    topic = forum.topic("Games")
    assert send(chat=forum, message_thread_id=topic.id)["is_topic_message"]
    assert "message thread not found" in send(message_thread_id=topic.id)
    topic.close()
    assert "TOPIC_CLOSED" in send(chat=forum, message_thread_id=topic.id)
    topic.delete()
    assert "message thread not found" in send(chat=forum, message_thread_id=topic.id)
    assert forum.messages == []


def test_an_upgraded_group_points_to_its_new_id(telegram, ann):
    group = telegram.group([ann], kind="group")
    old = group.id
    telegram.fail(Fault.MIGRATED)
    for _ in range(2):
        status, body = telegram.call("sendMessage", {"chat_id": old, "text": "hi"})
        assert (status, body["parameters"]) == (400, {"migrate_to_chat_id": group.id})
    leaving, _, arriving = telegram.drain()
    assert leaving["message"]["migrate_to_chat_id"] == group.id != old
    assert arriving["message"]["migrate_from_chat_id"] == old


def test_a_chat_takes_a_burst_of_three_then_one_a_second(send, telegram, clock):
    telegram.limits = Limits()
    for _ in range(3):
        send()
    assert send() == "429 Too Many Requests: retry after 1"
    clock.advance(1)
    send(), send()
    assert [call.status for call in telegram.calls()] == [200, 200, 200, 429, 200, 429]


def test_a_group_takes_twenty_a_minute_with_edits(api, send, group, telegram, clock):
    telegram.limits = Limits()
    send()
    for number in range(19):
        clock.advance(2)
        assert "edit_date" in api("editMessageText", chat_id=group.id, message_id=1, text=number)
    clock.advance(2)
    assert send() == "429 Too Many Requests: retry after 20"
    clock.advance(20)
    assert "message_id" in send()


def test_all_chats_share_thirty_a_second(send, telegram, ann):
    telegram.limits = Limits()
    for _ in range(31):
        send(chat=telegram.group([ann]))
    assert [call.status for call in telegram.calls()] == [200] * 30 + [429]


def test_files_are_checked(api, group):
    assert "no document" in api("sendDocument", chat_id=group.id)
    assert "non-empty" in api("sendDocument", chat_id=group.id, document=Upload("a", b""))
    assert "caption is too long" in api("sendDocument", document=Upload("a", b"1"), caption="x" * 1025)
    assert "IMAGE_PROCESS_FAILED" in api("sendPhoto", chat_id=group.id, photo=Upload("a.svg", b"<svg/>"))


def test_the_narrowest_menu_in_ones_language_wins(api, telegram, group, ann, bob):
    def menu(name, **params):
        return api("setMyCommands", commands=[{"command": name, "description": "d"}], **params)

    def seen(person, chat):
        return telegram.menus.commands(person, chat)[0]["command"]

    menu("anywhere")
    menu("groups", scope={"type": "all_group_chats"})
    menu("grupos", scope={"type": "all_group_chats"}, language_code="pt")
    assert [seen(ann, ann.private), seen(ann, group), seen(bob, group)] == ["anywhere", "groups", "grupos"]
    assert "invalid language code" in menu("a", language_code="pt-br")
    assert "BOT_COMMAND_INVALID" in menu("New-Game")
    button = {"type": "web_app", "text": "Play", "web_app": {"url": "http://app.invalid"}}
    assert "Only HTTPS" in api("setChatMenuButton", menu_button=button)


def test_updates_stay_until_confirmed_and_taps_expire(api, send, group, ann, clock):
    send("hi", GO)
    ann.say(group, "/a"), ann.say(group, "/b"), ann.tap(group, "Go")
    first, second, tap = api("getUpdates")
    assert api("getUpdates", limit=1) == [first]
    assert api("getUpdates", offset=second["update_id"]) == [second, tap]
    clock.advance(151)
    assert api("getUpdates") == [second]


def test_a_webhook_is_checked_and_excludes_polling(api):
    assert "HTTPS URL must be provided" in api("setWebhook", url="http://bot.invalid/")
    assert "only on ports" in api("setWebhook", url="https://bot.invalid:8000/")
    assert "unallowed characters" in api("setWebhook", url="https://bot.invalid/", secret_token="a:b")
    api("setWebhook", url="https://bot.invalid/", allowed_updates=["message"])
    api("setWebhook", url="https://bot.invalid/")
    assert api("getWebhookInfo")["allowed_updates"] == ["message"]
    assert api("getUpdates").startswith("409 Conflict")
    api("deleteWebhook")
    assert api("getUpdates") == []


def test_a_fault_strikes_only_matching_calls_and_only_so_often(api, send, telegram, group, ann):
    telegram.fail(Fault.BAD_GATEWAY, "sendMessage", chat=group, times=2)
    api("getMe"), send(chat=telegram.group([ann])), send(), send(), send()
    assert [call.status for call in telegram.calls()] == [200, 200, 502, 502, 200]
    assert [call.injected for call in telegram.calls(chat=group)] == [True, True, False]


@pytest.mark.parametrize(("fault", "sent"), [(Fault.TIMEOUT_BEFORE, 0), (Fault.TIMEOUT_AFTER, 1)])
def test_a_time_out_may_hide_a_sent_message(send, telegram, group, fault, sent):
    telegram.fail(fault)
    with pytest.raises(NoAnswer):
        send()
    assert len(group.messages) == sent


def test_an_injected_429_holds_for_its_whole_time(send, telegram, clock):
    telegram.fail(Fault.FLOOD, retry_after=9)
    assert send().endswith("retry after 9")
    clock.advance(8)
    assert send().endswith("retry after 1")
    clock.advance(1)
    assert "message_id" in send()


def test_an_outage_lasts_until_recovery(api, telegram):
    telegram.go_down()
    assert api("getMe") == api("getUpdates") == "502 Bad Gateway"
    telegram.recover()
    assert api("getUpdates") == []


@pytest.mark.parametrize("history", [0, 2])
def test_logs_can_be_bounded(history):
    telegram = Telegram(history=history)
    group = telegram.group([telegram.person("Ann")])
    for text in "abc":
        telegram.call("sendMessage", {"chat_id": group.id, "text": text})
    assert (len(telegram.calls()), len(group.shown), len(group.messages)) == (history, history, 3)


def test_only_an_admin_can_look_up_hidden_members(api, group, bob):
    group.hides_members = True
    assert "CHAT_ADMIN_REQUIRED" in api("getChatMember", chat_id=group.id, user_id=bob.id)
    group.promote_bot()
    assert api("getChatMember", chat_id=group.id, user_id=bob.id)["status"] == "member"


def test_someone_banned_stays_out_until_the_ban_is_lifted(group, bob):
    group.kick(bob)
    with pytest.raises(ValueError, match="banned"):
        bob.join(group)
    group.unban(bob), bob.join(group)
    assert group.status(bob.id) == "member"


def test_menu_calls_are_flood_limited(api, telegram, clock):
    telegram.limits = Limits(menu_calls_per_minute=2)
    commands = [{"command": "a", "description": "d"}]
    api("setMyCommands", commands=commands)
    assert api("setChatMenuButton") is True
    assert api("setMyCommands", commands=[]) == "429 Too Many Requests: retry after 60"
    clock.advance(60)
    assert api("setMyCommands", commands=[]) is True


def test_only_a_reply_puts_a_message_among_a_posts_comments(send, telegram, group, ann):
    comments = group.channel_post("News")
    asked = ann.say(comments, "/newgame")
    update = telegram.drain()[-1]["message"]
    assert (update["message_thread_id"], "is_topic_message" in update) == (comments.opening.id, False)
    assert update["reply_to_message"]["is_automatic_forward"]
    assert "thread not found" in send(message_thread_id=comments.opening.id)
    send("outside")
    send("to the post", reply_parameters={"message_id": comments.opening.id})
    send("to a comment", reply_parameters={"message_id": asked.id})
    assert [message.text for message in comments.bot_messages] == ["to the post", "to a comment"]
