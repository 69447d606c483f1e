import json
from urllib.parse import parse_qs, parse_qsl, urlsplit

import pytest

from tests.support.needs import reference_file
from tgbot.devtools.sandbox.signin import sign


def heard(telegram):
    return [update["message"]["text"] for update in telegram.drain() if "text" in update.get("message", {})]


def kinds(telegram):
    return [list(update)[1] for update in telegram.drain()]


def test_privacy_mode_passes_only_commands_and_replies(telegram, send, group, ann):
    send()
    for text in ("chatter", "a /late", "/join", "/join@Sandbox_Bot", "/join@other_bot"):
        ann.say(group, text)
    ann.say(group, "reply", reply_to=group.last)
    assert heard(telegram) == ["/join", "/join@Sandbox_Bot", "reply"]
    group.has_other_bots = True
    ann.say(group, "/join")
    group.promote_bot()
    ann.say(group, "chatter")
    assert heard(telegram) == ["chatter"]


def test_a_plain_reply_has_a_thread_but_no_topic(group, ann):
    question = ann.say(group, "who plays?")
    reply = ann.say(group, "/newgame", reply_to=question).json()
    assert (reply["message_thread_id"], "is_topic_message" in reply) == (question.id, False)


def test_an_anonymous_admin_is_not_named(group, ann):
    message = ann.say(group, "/join", anonymously=True).json()
    assert (message["from"]["id"], message["sender_chat"]["id"]) == (1087968824, group.id)


def test_chat_member_needs_admin_rights_and_asking_for(api, telegram, group, bob):
    group.promote_bot()
    bob.leave(group)
    assert kinds(telegram) == ["my_chat_member", "message"]
    api("getUpdates", allowed_updates=["message", "chat_member"])
    bob.join(group)
    assert kinds(telegram) == ["chat_member", "message"]
    group.add_bot()
    group.hides_joins = True
    bob.leave(group)
    assert kinds(telegram) == []
    with pytest.raises(ValueError, match="can't write"):
        bob.say(group, "/join")


def test_an_old_button_can_still_be_tapped(api, send, telegram, group, ann):
    send("one", {"text": "Join", "callback_data": "old"})
    old = group.last
    api("editMessageText", chat_id=group.id, message_id=old.id, text="two")
    with pytest.raises(LookupError, match="No button 'Join'"):
        ann.tap(group, "Join")
    ann.tap(old, "Join")
    group.delete_message(old)
    ann.tap_data(old, "forged")
    stale, gone = (update["callback_query"] for update in telegram.drain())
    assert (stale["data"], stale["message"]["text"]) == ("old", "two")
    assert (gone["data"], gone["message"]["date"]) == ("forged", 0)


@pytest.mark.parametrize("path", ["?startapp=room-1", "/play?startapp=room-1"])
def test_a_link_opens_the_mini_app(send, group, ann, path):
    send("hi", {"text": "Open", "url": f"https://t.me/sandbox_bot{path}"})
    ann.tap(group, "Open")
    fields = dict(parse_qsl(parse_qs(urlsplit(ann.phone.url).fragment)["tgWebAppData"][0]))
    assert (fields["start_param"], json.loads(fields["user"])["id"]) == ("room-1", ann.id)


def test_other_links_start_the_bot_or_lead_nowhere(telegram, ann):
    ann.follow("https://t.me/sandbox_bot?start=room-1")
    assert heard(telegram) == ["/start room-1"]
    with pytest.raises(LookupError, match="no such Mini App"):
        ann.follow("https://t.me/sandbox_bot/wrong?startapp=room-1")


def test_all_but_the_first_person_are_on_autopilot(ann, bob):
    assert (ann.autopilot, bob.autopilot) == (False, True)


def test_signing_reproduces_the_reference_cases():
    reference = json.loads(reference_file("telegram/initdata.json").read_text())
    for case in reference["cases"]:
        fields = dict(parse_qsl(case["init_data"], keep_blank_values=True))
        given = fields.pop("hash", None)
        assert sign(reference["token"], fields).endswith(f"hash={given}") == case["hash_ok"], case["name"]
