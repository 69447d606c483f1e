"""The order of updates, their repeats, and what a newer Telegram may put in them."""

from random import Random

import pytest
from telegram import Update

from tgbot.devtools.sandbox import Unknown
from tgbot.devtools.sandbox.updates import interleaved
from tgbot.devtools.sandbox.waiting import Waiting
from tgbot.devtools.sandbox.webhook import BackOff, WebhookSender


@pytest.fixture
def busy_group(api, send, group, ann, bob):
    """Makes two messages, two taps by one person, a change of the bot's status and one of a member's."""

    def act():
        send("hi", {"text": "Go", "callback_data": "go"})
        ann.say(group, "/a"), ann.say(group, "/b"), ann.tap(group, "Go"), ann.tap(group, "Go")
        group.promote_bot(), group.mute(bob)

    kinds = ["message", "callback_query", "my_chat_member", "chat_member"]
    api("setWebhook", url="http://127.0.0.1:9/", allowed_updates=kinds)
    return act


def test_only_the_first_update_of_each_queue_is_due(telegram, busy_group):
    busy_group()
    due = WebhookSender(telegram, Waiting(telegram.changes))._due()
    updates = telegram.drain()
    assert [updates.index(update) for _, update in due.values()] == [0, 2, 4, 5]


def test_queues_overtake_each_other_and_keep_their_own_order(telegram, busy_group):
    busy_group()
    updates = telegram.drain()
    orders = [list(map(updates.index, interleaved(updates, Random(seed)))) for seed in range(40)]
    assert {order[0] for order in orders} == {0, 2, 4, 5}
    assert all(order.index(0) < order.index(1) and order.index(2) < order.index(3) for order in orders)


def test_a_failed_webhook_waits_twice_as_long_each_time_unless_it_says_how_long():
    back_off = BackOff()
    assert [back_off.after_failure() for _ in range(6)] == [0, 2, 4, 8, 16, 32]
    assert (back_off.after_failure(1), back_off.after_failure(10**6)) == (1, 3600)
    assert all(60 <= back_off.after_failure() <= 120 for _ in range(20))


def test_the_library_reads_unknown_fields_and_kinds(telegram, group, ann):
    telegram.send_unknown(Unknown.FIELDS), ann.say(group, "/a")
    telegram.send_unknown(Unknown.KIND), ann.say(group, "/b"), ann.say(group, "/c")
    fields, kind, *plain = [Update.de_json(update) for update in telegram.drain()]
    assert "newer_field" in fields.message.from_user.api_kwargs
    assert list(kind.api_kwargs) == ["newer_kind"]
    assert [(update.message.text, update.message.api_kwargs) for update in plain] == [("/b", {}), ("/c", {})]


def test_the_library_cannot_read_an_unknown_shape_in_any_kind_of_update(telegram, busy_group):
    telegram.send_unknown(Unknown.SHAPE, times=6)
    busy_group()
    updates = telegram.drain()
    assert len(updates) == 6
    for update in updates:
        with pytest.raises(TypeError, match="required"):
            Update.de_json(update)
