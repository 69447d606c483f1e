"""The contract test, run against the sandbox. No test here reaches the real Telegram."""

import asyncio
from itertools import product

import pytest
from click.testing import CliRunner

from tests.support.clock import Clock
from tgbot.chat.delivery import failures
from tgbot.devtools.contract import calls, command
from tgbot.devtools.contract.checks import CHECKS, NOT_CHECKED, Refused
from tgbot.devtools.sandbox import NO_LIMITS, Fault, SandboxRequest, Telegram, running


@pytest.fixture
def telegram():
    return Telegram(clock=Clock())


@pytest.fixture
def group(telegram):
    return telegram.group([telegram.person("Ann")])


@pytest.fixture
def check(telegram, group):
    """Runs it on simulated time, and gives the verdicts that are not "ok"."""

    def check(interrupted_after=None):
        lines = []

        async def sleep(seconds):
            telegram.clock.advance(seconds)

        def report(*line):
            lines.append(line)
            if line[1] == interrupted_after:
                raise KeyboardInterrupt

        request = SandboxRequest(telegram)
        asyncio.run(command.check_all(telegram.token, group.id, "http://127.0.0.1", request, report, sleep))
        return {subject: f"{verdict} {details}" for verdict, subject, details in lines if verdict != "ok"}

    return check


@pytest.fixture
def webhook(telegram):
    telegram.call("setWebhook", {"url": "https://bot.invalid/", "allowed_updates": ["message"]})


@pytest.fixture
def run(only_settings, monkeypatch):
    monkeypatch.setattr(command, "start_logging", lambda *_: None)
    monkeypatch.setattr(calls, "PAUSE", 0)

    def run(**variables):
        only_settings(**variables)
        return CliRunner().invoke(command.contract, catch_exceptions=False)

    return run


def test_it_passes_within_the_limits_and_leaves_a_deployment_as_it_was(check, telegram, group, webhook):
    def deployment():
        return telegram.call("getWebhookInfo", {}), telegram.menus.commands(group.owner, group)

    theirs = group.owner.say(group, "/newgame")
    telegram.call("setMyCommands", {"commands": [{"command": "a", "description": "d"}]})
    before, calls_before = deployment(), len(telegram.calls())
    assert check() == {}
    assert (deployment(), group.messages, len(telegram.drain())) == (before, [theirs], 1)
    assert telegram.calls(status=429) == []
    assert not [call for call in telegram.calls()[calls_before:] if call.method.startswith("set")]


def test_it_never_polls_where_that_would_end_a_running_bots_poll(check, telegram):
    assert check() == {"polling beside a webhook": "skip The bot has no webhook, and this test sets none."}
    assert telegram.calls("getUpdates") == []


def test_each_phrase_that_the_sender_knows_is_checked_or_said_not_to_be():
    checked = {check.phrase for check in CHECKS.values() if isinstance(check, Refused)}
    unchecked = {phrase for phrases in NOT_CHECKED.values() for phrase in phrases}
    assert {phrase for phrases in failures._PHRASES.values() for phrase in phrases} <= checked ^ unchecked


@pytest.mark.parametrize("subject", [name for name, check in CHECKS.items() if isinstance(check, Refused)])
def test_it_fails_when_an_error_is_worded_otherwise(check, telegram, group, webhook, monkeypatch, subject):
    def reworded(*call, answer=telegram.call):
        status, body = answer(*call)
        if CHECKS[subject].phrase in body.get("description", "").lower():
            body["description"] = "Bad Request: no"
        return status, body

    monkeypatch.setattr(telegram, "call", reworded)
    assert check()[subject].endswith("but got “No”, taken as MALFORMED.")
    assert group.messages == []


def test_it_fails_when_the_sender_would_misread_an_error(check, webhook, monkeypatch):
    monkeypatch.delitem(failures._PHRASES, failures.Failure.ALREADY_SO)
    assert list(check()) == ["an edit that changes nothing"]


def test_a_message_that_should_have_been_refused_is_deleted_too(check, group, webhook, monkeypatch):
    monkeypatch.setattr("tgbot.devtools.sandbox.keyboards.MAX_DATA_BYTES", 99)
    assert check() == {"too much button data": "FAIL We expect an error, but the call went through."}
    assert group.messages == []


def test_it_cleans_up_when_interrupted_even_through_failures(check, telegram, group):
    telegram.fail(Fault.FLOOD, "deleteMessage"), telegram.fail(Fault.BAD_GATEWAY, "deleteMessage", times=2)
    with pytest.raises(KeyboardInterrupt):
        check(interrupted_after="a document and a picture")
    assert (bool(group.shown), group.messages) == (True, [])


@pytest.mark.parametrize(
    ("fault", "method"), [(Fault.TIMEOUT_AFTER, "sendPhoto"), (Fault.KICKED, "deleteMessage")]
)
def test_it_says_so_when_it_may_have_left_a_message(check, telegram, group, fault, method):
    telegram.fail(fault, method, times=99)
    assert "by hand" in check()["cleaning up"]
    assert group.messages


def test_the_command_over_http_never_prints_the_token(run, telegram, group):
    telegram.limits = NO_LIMITS
    with running(telegram) as root:
        where = {"CONTRACT_CHAT_ID": group.id, "CONTRACT_API_URL": root}
        passed = run(CONTRACT_BOT_TOKEN=telegram.token, **where)
        telegram.go_down(Fault.REVOKED)
        revoked = run(CONTRACT_BOT_TOKEN=telegram.token, **where)
    assert (passed.exit_code, revoked.exit_code) == (0, 1)
    assert "someone to upgrade the group: migrate_to_chat_id" in passed.output
    assert "doesn't accept CONTRACT_BOT_TOKEN" in revoked.output
    assert telegram.token.partition(":")[2] not in passed.output + revoked.output


def test_it_needs_each_of_its_own_settings(run, telegram, group):
    with running(telegram) as root:
        own = {"CONTRACT_BOT_TOKEN": telegram.token, "CONTRACT_CHAT_ID": group.id, "CONTRACT_API_URL": root}
        for name, value in product(own, [None, "http://["]):
            result = run(**own | {name: value}, TELEGRAM_BOT_TOKEN=telegram.token, TELEGRAM_API_URL=root)
            assert (result.exit_code, telegram.calls()) == (1, [])
            assert result.output.startswith(f"Error: Set {name} to")
