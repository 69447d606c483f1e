"""`roundtable contract`."""

import asyncio
import os
import re
from collections.abc import Callable

import click
from pydantic import HttpUrl
from telegram import Bot
from telegram.error import InvalidToken, TelegramError
from telegram.ext import ExtBot
from telegram.request import BaseRequest

from tgbot.devtools.contract.calls import Calls, Sleep
from tgbot.devtools.contract.checks import CHECKS, NOT_CHECKED, Mismatch, Skipped, Trial
from tgbot.server.logs import redacted, start_logging
from tgbot.server.network import connection_to_telegram

# These are its own, so that a deployment's settings can never start it by accident.
SETTINGS = {
    "CONTRACT_BOT_TOKEN": (r"[0-9]+:[A-Za-z0-9_-]+", "the bot's token"),
    "CONTRACT_CHAT_ID": (
        r"-100[0-9]{1,15}",
        "the id of a supergroup that has the bot, such as -1001234567890",
    ),
    "CONTRACT_API_URL": (r"https?://\S+", "the Bot API's root, such as https://api.telegram.org"),
}
CLEAN_UP_TRIES = 3

# It is given a verdict (ok, skip or FAIL), what was checked, and any details.
Report = Callable[[str, str, str], None]


@click.command()
def contract() -> None:
    """Check that Telegram gives the replies and errors that the bot relies on.

    Set CONTRACT_BOT_TOKEN, CONTRACT_CHAT_ID and CONTRACT_API_URL. It posts in that group for about two
    minutes, and then deletes what it posted.
    """
    token, chat, url = map(_setting, SETTINGS)
    try:
        url = str(HttpUrl(url)).rstrip("/")
    except ValueError:
        raise _unusable("CONTRACT_API_URL") from None
    secrets, verdicts = [token.partition(":")[2]], []
    start_logging("error", secrets)

    def report(verdict: str, subject: str, details: str) -> None:
        verdicts.append(verdict)
        click.echo(redacted(f"{verdict:4}  {subject:34}  {details}".rstrip(), secrets))

    asyncio.run(check_all(token, int(chat), url, connection_to_telegram(url), report))
    click.echo("\nNot checked, because each would take:")
    for cause, errors in NOT_CHECKED.items():
        click.echo(f"  {cause}: {', '.join(errors)}")
    raise SystemExit("FAIL" in verdicts)


def _setting(name: str) -> str:
    value = os.environ.get(name, "").strip()
    if not re.fullmatch(SETTINGS[name][0], value):
        raise _unusable(name)
    return value


def _unusable(name: str) -> click.ClickException:
    return click.ClickException(f"Set {name} to {SETTINGS[name][1]}.")


async def check_all(
    token: str, chat: int, url: str, request: BaseRequest, report: Report, sleep: Sleep = asyncio.sleep
) -> None:
    calls, api = Calls(sleep), f"{url}/bot"
    bot = ExtBot(token, api, request=request, get_updates_request=request, rate_limiter=calls)
    stranger = Bot(f"{token.partition(':')[0]}:{'x' * 35}", api, request=request, get_updates_request=request)
    try:
        if await _is_in_the_group(bot, chat, report):
            await _run_checks(Trial(bot, stranger, chat), report)
    finally:
        await _clean_up(bot, calls, report)
        await request.shutdown()


async def _is_in_the_group(bot: Bot, chat: int, report: Report) -> bool:
    try:
        await bot.initialize()
        status = (await bot.get_chat_member(chat, bot.id)).status
        problem = "" if status in ("member", "administrator") else f"The bot's status there is {status}."
    except InvalidToken:
        # Its text holds the token.
        problem = "Telegram doesn't accept CONTRACT_BOT_TOKEN."
    except TelegramError as error:
        problem = f"Check the address, the group's id, and that the bot is in it: {error.message}"
    report("FAIL" if problem else "ok", "the bot is in the group", problem)
    return not problem


async def _run_checks(trial: Trial, report: Report) -> None:
    for subject, check in CHECKS.items():
        try:
            await check(trial)
        except Skipped as reason:
            report("skip", subject, str(reason))
        except (Mismatch, TelegramError) as problem:
            report("FAIL", subject, str(problem))
        else:
            report("ok", subject, "")


async def _clean_up(bot: Bot, calls: Calls, report: Report) -> None:
    problem = ""
    for _ in range(CLEAN_UP_TRIES):
        for chat, number in list(calls.posted):
            try:
                await bot.delete_message(chat, number)
            except TelegramError as error:
                problem = error.message
    if calls.posted:
        report(
            "FAIL", "cleaning up", f"Delete the bot's {len(calls.posted)} last messages by hand: {problem}"
        )
    elif calls.unsure:
        report(
            "FAIL", "cleaning up", "A call got no reply. If its message is in the group, delete it by hand."
        )
    else:
        report("ok", "cleaning up", "")
