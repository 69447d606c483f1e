import asyncio

import pytest
from telegram import Bot, Update, error

from tgbot.devtools.sandbox import Fault, SandboxRequest


@pytest.fixture
def bot(telegram):
    request = SandboxRequest(telegram)
    return Bot(telegram.token, request=request, get_updates_request=request)


def test_a_bot_replies_in_the_topic_and_uploads(bot, telegram, ann):
    topic = telegram.group([ann], kind="forum").topic("Games")
    ann.say(topic, "/record")
    message = Update.de_json(telegram.drain()[-1], bot).message
    asyncio.run(message.reply_document(b"{}", filename="game.json", caption="<b>Here</b>", parse_mode="HTML"))
    assert (topic.last.text, topic.last.file.name, topic.last.file.content) == ("Here", "game.json", b"{}")


@pytest.mark.filterwarnings("ignore:.*retry_after")
@pytest.mark.parametrize("fault", Fault)
def test_each_fault_arrives_as_the_librarys_own_error(bot, telegram, ann, fault):
    by_status = {0: error.TimedOut, 400: error.BadRequest, 403: error.Forbidden, 409: error.Conflict}
    by_status |= {
        401: error.InvalidToken,
        429: error.RetryAfter,
        500: error.NetworkError,
        502: error.NetworkError,
    }
    telegram.fail(fault)
    with pytest.raises(error.TelegramError) as raised:
        asyncio.run(bot.send_message(telegram.group([ann], kind="group").id, "hi"))
    assert raised.type is (error.ChatMigrated if fault is Fault.MIGRATED else by_status[fault.status])
