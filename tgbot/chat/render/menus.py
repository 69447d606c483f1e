"""The commands that the bot offers, for Telegram's menus and for /help."""

from telegram import (
    Bot,
    BotCommand,
    BotCommandScopeAllGroupChats,
    BotCommandScopeAllPrivateChats,
    MenuButtonCommands,
    MenuButtonWebApp,
    WebAppInfo,
)

from tgbot.presenter import LANGUAGES, N_, words
from tgbot.presenter.links import Links

_ANYWHERE = {
    "rules": N_("How to play, and the settings in force"),
    "stats": N_("Your statistics"),
    "language": N_("Change the language"),
    "privacy": N_("What is kept about you"),
    "help": N_("What the commands do"),
}

IN_GROUPS = {
    "newgame": N_("Open a lobby"),
    "join": N_("Take a seat"),
    "leave": N_("Give up your seat"),
    "startgame": N_("Deal the roles"),
    "status": N_("Bring the board to the bottom"),
    "settings": N_("Change the settings"),
    "pause": N_("Pause the game"),
    "resume": N_("Go on after a pause"),
    "host": N_("Ask to be host"),
    "cancel": N_("Cancel the game"),
    "nextgame": N_("Be called when a lobby opens"),
    "top": N_("The group's ranking and past games"),
    "export": N_("The group's games as a file"),
    **_ANYWHERE,
}

IN_PRIVATE = {
    "practice": N_("Play against computers now"),
    "newgame": N_("Invite people at one table"),
    "status": N_("Your open games"),
    "leave": N_("Give up your seat"),
    "cancel": N_("Cancel the game"),
    "notify": N_("Get a note when it's your turn"),
    **_ANYWHERE,
    "forgetme": N_("Erase your name and statistics"),
}


async def publish(bot: Bot, links: Links) -> None:
    if links.public_url:
        # One label serves every language, so it is the name.
        await bot.set_chat_menu_button(
            menu_button=MenuButtonWebApp("Round Table", WebAppInfo(links.web_app()))
        )
    else:
        await bot.set_chat_menu_button(menu_button=MenuButtonCommands())
    for language in LANGUAGES:
        w = words(language)
        for scope, offered in (
            (BotCommandScopeAllGroupChats(), IN_GROUPS),
            (BotCommandScopeAllPrivateChats(), IN_PRIVATE),
        ):
            commands = [BotCommand(name, w.t(about)) for name, about in offered.items()]
            await bot.set_my_commands(commands, scope, None if language == "en" else language)
