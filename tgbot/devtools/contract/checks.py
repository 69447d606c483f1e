"""What we rely on Telegram for. A check posts only in the test group, and changes no setting."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from io import BytesIO

import segno
from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, Message, ReplyParameters, WebAppInfo
from telegram.error import Conflict, InvalidToken, TelegramError

from tgbot.chat.delivery.failures import Failure, failure_of
from tgbot.chat.render.outgoing import Outgoing

NO_SUCH_CHAT = -1_009_999_999_999
NO_SUCH_MESSAGE = 999_999_999

# The errors that a bot can't bring about, by what it would take.
NOT_CHECKED = {
    "someone to close or delete a topic": ("topic_closed", "topic_deleted"),
    "someone to take rights from the bot": (
        "not enough rights",
        "have no rights",
        "chat_write_forbidden",
        "chat_restricted",
        "need administrator rights",
    ),
    "someone else's message, or one that is two days old": ("message can't be",),
    "someone to delete the bot's message": ("message_id_invalid",),
    "someone to upgrade the group": ("migrate_to_chat_id",),
    "someone to remove the bot, or to delete the group": (
        "bot was kicked",
        "bot is not a member",
        "the group chat was deleted",
    ),
    "someone who is new, has blocked the bot, or has deleted their account": (
        "bot can't initiate conversation",
        "bot was blocked",
        "user is deactivated",
    ),
    "breaking a rate limit": ("429",),
    "ending another process's poll": ("terminated by other getupdates",),
    "a failure at Telegram": ("5xx", "time-out"),
}


class Mismatch(Exception):
    """Telegram did something other than what we rely on."""


class Skipped(Exception):
    """The check can't be made with this bot or group."""


@dataclass
class Trial:
    """`stranger` is the same bot with a made-up token."""

    bot: Bot
    stranger: Bot
    chat: int

    async def send(self, message: Outgoing) -> int:
        return await message.send(self.bot, self.chat, None)

    async def edit(self, number: int, message: Outgoing) -> None:
        await message.edit(self.bot, self.chat, number)

    async def deleted_message(self) -> int:
        number = await self.send(_PLAIN)
        await self.bot.delete_message(self.chat, number)
        return number


Check = Callable[[Trial], Awaitable[object]]


@dataclass(frozen=True)
class Refused:
    """A call that must fail with this phrase, which the sender must take for this kind of failure."""

    phrase: str
    failure: Failure
    provoke: Check

    async def __call__(self, trial: Trial) -> None:
        error = await _error_of(self.provoke(trial))
        if self.phrase not in error.message.lower() or failure_of(error) is not self.failure:
            raise Mismatch(
                f"We expect “{self.phrase}”, taken as {self.failure.name}, "
                f"but got “{error.message}”, taken as {failure_of(error).name}."
            )


def _expect(what: str, got: object, wanted: object) -> None:
    if got != wanted:
        raise Mismatch(f"We expect {what} to be {wanted!r}, but got {got!r}.")


async def _error_of(call: Awaitable[object]) -> TelegramError:
    try:
        await call
    except TelegramError as error:
        return error
    raise Mismatch("We expect an error, but the call went through.")


def _with_button(button: InlineKeyboardButton) -> Outgoing:
    return Outgoing(_PLAIN.text, [[button]], silent=True)


_PLAIN = Outgoing("Contract test", silent=True)
_LONGEST = "<b>" + "x" * 4096 + "</b>"


async def _identity(trial: Trial) -> None:
    me = await trial.bot.get_me()
    _expect("the type of has_main_web_app", type(me.has_main_web_app), bool)
    _expect("the type of can_join_groups", type(me.can_join_groups), bool)


async def _wrong_token(trial: Trial) -> None:
    _expect("the error", type(await _error_of(trial.stranger.get_me())), InvalidToken)


async def _webhook(trial: Trial) -> None:
    _expect("the type of the webhook's address", type((await trial.bot.get_webhook_info()).url), str)


async def _polling_beside_a_webhook(trial: Trial) -> None:
    # Without a webhook, this call would end the poll of a running bot.
    if not (await trial.bot.get_webhook_info()).url:
        raise Skipped("The bot has no webhook, and this test sets none.")
    _expect("the error", type(await _error_of(trial.bot.get_updates(limit=1))), Conflict)


async def _formatting(trial: Trial) -> None:
    html = f'<b>Contract test</b> &lt;i&gt; &amp; <a href="tg://user?id={trial.bot.id}">🗡</a> @\u2060someone'
    sent = await trial.bot.send_message(trial.chat, html, "HTML", disable_notification=True)
    _expect("the text", sent.text, "Contract test <i> & 🗡 @\u2060someone")
    marked = [(entity.type, text) for entity, text in sent.parse_entities().items()]
    _expect("the entities", marked, [("bold", "Contract test"), ("text_mention", "🗡")])


async def _buttons(trial: Trial) -> None:
    link = InlineKeyboardButton("Open", url=f"https://t.me/{trial.bot.username}?start={'x' * 64}")
    markup = InlineKeyboardMarkup([[InlineKeyboardButton("Tap", callback_data="é" * 32), link]])
    number = await trial.send(_PLAIN)
    for text, buttons in ((_LONGEST, markup), (_PLAIN.text, None)):
        edited = await trial.bot.edit_message_text(
            text, trial.chat, number, parse_mode="HTML", reply_markup=buttons
        )
        _expect("the buttons", edited.reply_markup if isinstance(edited, Message) else edited, buttons)


async def _files(trial: Trial) -> None:
    picture = BytesIO()
    segno.make(_PLAIN.text).save(picture, kind="png", scale=10)
    for file in (("game.json", b"{}"), ("invite.png", picture.getvalue())):
        await trial.send(Outgoing(_PLAIN.text, file=file))


async def _reply(trial: Trial) -> None:
    first = await trial.send(_PLAIN)
    sent = await trial.bot.send_message(
        trial.chat, _PLAIN.text, reply_parameters=ReplyParameters(first), disable_notification=True
    )
    _expect("the message replied to", sent.reply_to_message and sent.reply_to_message.id, first)
    _expect("is_topic_message", bool(sent.is_topic_message), False)


async def _comment_on_deleted(trial: Trial) -> None:
    await _PLAIN.send(trial.bot, trial.chat, -await trial.deleted_message())


async def _same_edit(trial: Trial) -> None:
    await trial.edit(await trial.send(_PLAIN), _PLAIN)


async def _long_edit(trial: Trial) -> None:
    await trial.edit(await trial.send(_PLAIN), Outgoing(_LONGEST + "x"))


async def _edit_of_deleted(trial: Trial) -> None:
    await trial.edit(await trial.deleted_message(), _PLAIN)


async def _second_deletion(trial: Trial) -> None:
    await trial.bot.delete_message(trial.chat, await trial.deleted_message())


def _sending(message: Outgoing) -> Check:
    return lambda trial: trial.send(message)


CHECKS: dict[str, Check] = {
    "who the bot is": _identity,
    "a wrong token": _wrong_token,
    "reading the webhook": _webhook,
    "polling beside a webhook": _polling_beside_a_webhook,
    "HTML, mentions and plain names": _formatting,
    "the longest text and button data": _buttons,
    "a document and a picture": _files,
    "a reply": _reply,
    "replying to a deleted message": Refused(
        "to be replied not found", Failure.TOPIC_GONE, _comment_on_deleted
    ),
    "an edit that changes nothing": Refused("message is not modified", Failure.ALREADY_SO, _same_edit),
    "editing a deleted message": Refused("message to edit not found", Failure.MESSAGE_GONE, _edit_of_deleted),
    "deleting a message twice": Refused(
        "message to delete not found", Failure.MESSAGE_GONE, _second_deletion
    ),
    "a topic that isn't there": Refused(
        "message thread not found",
        Failure.TOPIC_GONE,
        lambda trial: trial.bot.send_message(trial.chat, _PLAIN.text, message_thread_id=NO_SUCH_MESSAGE),
    ),
    "a chat that isn't there": Refused(
        "chat not found", Failure.REMOVED, lambda trial: _PLAIN.send(trial.bot, NO_SUCH_CHAT, None)
    ),
    "answering an unknown tap": Refused(
        "query is too old", Failure.MALFORMED, lambda trial: trial.bot.answer_callback_query("1")
    ),
    "broken HTML": Refused("can't parse entities", Failure.MALFORMED, _sending(Outgoing("<b>Contract test"))),
    "a Mini App button in a group": Refused(
        "button_type_invalid",
        Failure.MALFORMED,
        _sending(_with_button(InlineKeyboardButton("Open", web_app=WebAppInfo("https://example.com/")))),
    ),
    "too much button data": Refused(
        "button_data_invalid",
        Failure.MALFORMED,
        _sending(_with_button(InlineKeyboardButton("Tap", callback_data="é" * 33))),
    ),
    "too long a message": Refused(
        "message is too long", Failure.MALFORMED, _sending(Outgoing(_LONGEST + "x"))
    ),
    "too long an edit": Refused("message_too_long", Failure.MALFORMED, _long_edit),
}
