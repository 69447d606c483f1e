"""A Telegram account, as chats and the bot see it."""

from dataclasses import dataclass

from tgbot.devtools.sandbox.params import Json, present


@dataclass(eq=False)
class User:
    id: int
    name: str
    last_name: str | None
    username: str | None
    language: str | None

    def json(self) -> Json:
        optional = present(last_name=self.last_name, username=self.username, language_code=self.language)
        return {"id": self.id, "is_bot": False, "first_name": self.name} | optional
