"""Publishes the command menus. Telegram limits these calls, so only those that changed are made."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from hashlib import blake2b

from telegram import (
    Bot,
    BotCommand,
    BotCommandScopeAllGroupChats,
    BotCommandScopeAllPrivateChats,
    MenuButtonCommands,
    MenuButtonWebApp,
    WebAppInfo,
)

from tgbot.chat.render.menus import IN_GROUPS, IN_PRIVATE
from tgbot.presenter import LANGUAGES, words
from tgbot.presenter.links import Links
from tgbot.storage import Store
from tgbot.storage.backend import MENUS


@dataclass(frozen=True, slots=True)
class Published:
    """For one bot, by the name of each menu, a digest of what Telegram was last given for it."""

    digests: dict[str, str] = field(default_factory=dict)


class Menus:
    def __init__(self, store: Store) -> None:
        self._stored = store.collection(MENUS, Published)

    async def publish(self, bot: Bot, links: Links) -> None:
        """Each menu is recorded as it goes out, so after a flood wait this carries on where it stopped."""
        key = str(bot.id)
        known = (await asyncio.to_thread(self._stored.get, key) or Published()).digests
        for name, content, send in _menus(bot, links):
            digest = blake2b(repr(content).encode(), digest_size=8).hexdigest()
            if known.get(name) != digest:
                await send()
                known = known | {name: digest}
                await asyncio.to_thread(self._record, key, Published(known))

    def _record(self, key: str, published: Published) -> None:
        self._stored.update(key, lambda _: published)


def _menus(bot: Bot, links: Links) -> Iterator[tuple[str, object, Callable[[], Awaitable[bool]]]]:
    """Each menu's name, what it says, and the call that publishes it."""
    # One label serves every language, so it is the name.
    button = (
        MenuButtonWebApp("Round Table", WebAppInfo(links.web_app()))
        if links.public_url
        else MenuButtonCommands()
    )
    yield "button", button.to_json(), partial(bot.set_chat_menu_button, menu_button=button)
    scopes = (BotCommandScopeAllGroupChats(), IN_GROUPS), (BotCommandScopeAllPrivateChats(), IN_PRIVATE)
    for language in LANGUAGES:
        for scope, offered in scopes:
            lines = [(name, words(language).t(about)) for name, about in offered.items()]
            commands, code = [BotCommand(*line) for line in lines], None if language == "en" else language
            yield f"{scope.type} {language}", lines, partial(bot.set_my_commands, commands, scope, code)
