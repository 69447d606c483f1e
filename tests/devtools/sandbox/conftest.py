import pytest

from tests.support.clock import Clock
from tgbot.devtools.sandbox import NO_LIMITS, Telegram


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def telegram(clock):
    return Telegram(clock=clock, limits=NO_LIMITS, has_main_web_app=True, short_name="play")


@pytest.fixture
def ann(telegram):
    return telegram.person("Ann", username="ann_a")


@pytest.fixture
def bob(telegram):
    return telegram.person("Bob", language="pt-br")


@pytest.fixture
def group(telegram, ann, bob):
    return telegram.group([ann, bob])


@pytest.fixture
def api(telegram):
    """Calls a method, and gives its result or else the error's status and text."""

    def call(method, **params):
        status, body = telegram.call(method, params)
        return body["result"] if body["ok"] else f"{status} {body['description']}"

    return call


@pytest.fixture
def send(api, group):
    def send(text="hi", *buttons, chat=group, **params):
        markup = {"inline_keyboard": [[button] for button in buttons]}
        return api("sendMessage", chat_id=chat.id, text=text, reply_markup=markup, **params)

    return send
