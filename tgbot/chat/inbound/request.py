"""Who asked for something and where, whether by a command or by a tap."""

from collections.abc import Callable
from dataclasses import dataclass

from tgbot.chat.render.outgoing import Outgoing
from tgbot.presenter import Words
from tgbot.rooms import Person


@dataclass(frozen=True)
class Request:
    person: Person
    chat: int
    topic: int | None
    # The language of the person's Telegram app.
    language_code: str | None
    argument: str = ""
    admin: bool = False

    @property
    def private(self) -> bool:
        return self.chat > 0


# It blocks on storage, and returns the reply, if the board isn't answer enough.
Command = Callable[[Request, Words], Outgoing | None]
