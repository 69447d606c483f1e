"""Which part of a chat a message is in: a forum's topic, the comments under a channel's post, or neither."""

from cachetools import LRUCache
from telegram import Message

from tgbot.chat.delivery.deliveries import Deliveries
from tgbot.chat.render.outgoing import comments_under

_REMEMBERED = 10_000


class Topics:
    def __init__(self, deliveries: Deliveries) -> None:
        self._deliveries = deliveries
        self._comments = LRUCache[tuple[int, int], bool](_REMEMBERED)

    def of(self, message: Message) -> int | None:
        """A plain reply has a thread id too, and is in no topic.

        So is an answer to a comment, as far as its update says. It counts as a comment when its thread is
        known from an earlier comment or from a game.
        """
        thread, chat = message.message_thread_id, message.chat_id
        if thread is None or message.is_topic_message:
            return thread
        topic = comments_under(thread)
        if message.reply_to_message and message.reply_to_message.is_automatic_forward:
            self._comments[chat, topic] = True
        return topic if (chat, topic) in self._comments or self._deliveries.goes_to(chat, topic) else None
