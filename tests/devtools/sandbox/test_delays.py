"""Slow and held replies, on simulated time and over HTTP."""

import asyncio

import httpx
import pytest
from telegram import Bot
from telegram.error import TimedOut

from tgbot.devtools.sandbox import SandboxRequest, running
from tgbot.devtools.simulated_loop import SimulatedLoop


@pytest.fixture
def loop(clock):
    loop = SimulatedLoop(clock)
    yield loop
    loop.close()


@pytest.mark.parametrize(
    ("delay", "seconds", "how", "shown_after", "ends_after", "ending"),
    [
        ("reply_late", 3, {}, 0, 3, "hi"),
        ("reply_late", 7, {}, 0, 5, TimedOut),
        ("hold", 3, {}, 3, 3, "hi"),
        ("hold", 8, {}, 8, 5, TimedOut),
        ("hold", 8, {"read_timeout": 9}, 8, 8, "hi"),
    ],
)
def test_a_delayed_call_takes_effect_whether_or_not_the_bot_waits(
    telegram, group, clock, loop, delay, seconds, how, shown_after, ends_after, ending
):
    request, start = SandboxRequest(telegram, 5, loop.after), clock.now

    async def send():
        bot = Bot(telegram.token, request=request, get_updates_request=request)
        try:
            return (await bot.send_message(group.id, "hi", **how)).text, clock.now - start
        except TimedOut:
            return TimedOut, clock.now - start

    getattr(telegram, delay)(seconds)
    task = loop.start(send())
    for _ in range(10):
        clock.advance(1)
        loop.settle()
    assert task.result() == (ending, ends_after)
    assert [message.date - start for message in group.messages] == [shown_after]


def test_the_loop_waits_for_threads_and_raises_what_a_coroutine_raised_later(clock, loop):
    async def fail_later():
        woken = asyncio.Event()
        loop.after(await asyncio.to_thread(int, "2"), woken.set)
        await woken.wait()
        raise KeyError

    loop.start(fail_later())
    assert loop.next_at == clock.now + 2
    clock.advance(2)
    with pytest.raises(KeyError):
        loop.settle()


def test_over_http_a_call_completes_after_its_caller_has_gone(telegram, group):
    with running(telegram) as root, httpx.Client(trust_env=False) as client:

        def give_up_on(text):
            with pytest.raises(httpx.ReadTimeout):
                client.post(
                    url, json={"chat_id": group.id, "text": text}, timeout=httpx.Timeout(9, read=0.05)
                )

        url = f"{root}/bot{telegram.token}/sendMessage"
        telegram.hold(60), give_up_on("held")
        telegram.reply_late(60), give_up_on("late")
        telegram.wait_for(lambda: group.find("late"))
        telegram.hold(0.2), give_up_on("held briefly")
        telegram.wait_for(lambda: group.find("held briefly"))
        assert [message.text for message in group.messages] == ["late", "held briefly"]


def test_a_slow_chat_holds_up_no_other_in_the_simulation(hall):
    slow, quick = hall.party(), hall.party()
    hall.telegram.hold(4, chat=slow.group)
    start = hall.clock.now
    for party in (slow, quick):
        hall.say(party.people[0], party.group, "/help")
    hall.wait()
    assert slow.group.last.date - start == 4
    assert quick.group.last.date - start < 1
