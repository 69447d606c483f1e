"""What people see: messages, their buttons, and the answers to taps."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tgbot.devtools.sandbox.params import Json, Upload, present

if TYPE_CHECKING:
    from tgbot.devtools.sandbox.chats import Chat, Topic
    from tgbot.devtools.sandbox.people import Person


@dataclass(frozen=True, slots=True)
class Button:
    text: str
    data: str | None = None
    url: str | None = None
    web_app: str | None = None
    style: str | None = None

    def json(self) -> Json:
        web_app = self.web_app and {"url": self.web_app}
        return present(
            text=self.text, callback_data=self.data, url=self.url, web_app=web_app, style=self.style
        )


Keyboard = tuple[tuple[Button, ...], ...]


@dataclass(frozen=True, slots=True, eq=False)
class Message:
    """One version of a message. Keep it to tap its buttons after they are gone."""

    id: int
    chat: Chat = field(repr=False)
    # The chat as it was then: a group gets a new id when it is upgraded.
    chat_json: Json = field(repr=False)
    sender: Json = field(repr=False)
    date: float = field(repr=False)
    text: str = ""
    entities: tuple[Json, ...] = field(default=(), repr=False)
    keyboard: Keyboard = ()
    topic: Topic | None = field(default=None, repr=False)
    reply_to: Message | None = field(default=None, repr=False)
    edited: float | None = field(default=None, repr=False)
    silent: bool = field(default=False, repr=False)
    file: Upload | None = field(default=None, repr=False)
    extra: Json = field(default_factory=dict, repr=False)

    @property
    def from_bot(self) -> bool:
        return bool(self.sender["id"] == self.chat.telegram.bot_id)

    @property
    def current(self) -> Message | None:
        """The newest version, or None once it is gone from the chat."""
        return self.chat.message(self.id) if self.chat_json["id"] == self.chat.id else None

    @property
    def buttons(self) -> list[Button]:
        return [button for row in self.keyboard for button in row]

    @property
    def mentions(self) -> list[int]:
        """The ids of the people mentioned by a `tg://user` link."""
        return [entity["user"]["id"] for entity in self.entities if entity["type"] == "text_mention"]

    def button(self, label: str) -> Button | None:
        """The button with that label, or else the first whose label contains it, in any case."""
        exact = [button for button in self.buttons if button.text == label]
        close = [button for button in self.buttons if label.casefold() in button.text.casefold()]
        return next(iter(exact + close), None)

    def json(self, *, nested: bool = False) -> Json:
        # In a forum topic, whatever answers nothing else counts as a reply to the topic's first message.
        quoted = self.reply_to or (self.topic.opening if self.topic else None)
        rows = [[button.json() for button in row] for row in self.keyboard]
        body = {"message_id": self.id, "from": self.sender, "chat": self.chat_json, "date": int(self.date)}
        if self.file:
            body |= present(caption=self.text, caption_entities=list(self.entities))
        else:
            body |= present(text=self.text, entities=list(self.entities))
        body |= present(
            edit_date=int(self.edited or 0),
            message_thread_id=self._thread_id(),
            is_topic_message=self.topic is not None,
            reply_to_message=quoted and not nested and quoted.json(nested=True),
            reply_markup=rows and {"inline_keyboard": rows},
        )
        return body | self.extra

    def _thread_id(self) -> int | None:
        if self.topic:
            return self.topic.id
        if self.reply_to and self.chat_json["type"] == "supergroup":
            return self.reply_to._thread_id() or self.reply_to.id
        return None


@dataclass(slots=True, eq=False)
class Tap:
    """A press of a button, and the bot's answer once it has come. A link needs no answer."""

    person: Person = field(repr=False)
    message: Message = field(repr=False)
    time: float = field(repr=False)
    id: str = ""
    answered: bool = False
    text: str = ""
    alert: bool = False
    url: str | None = None

    def wait(self, timeout: float = 10) -> Tap:
        """For a bot that runs in another thread or process."""
        self.person.telegram.wait_for(lambda: self.answered, timeout)
        return self
