"""The commands that the bot offers, for Telegram's menus and for /help."""

from tgbot.presenter import N_

_ANYWHERE = {
    "rules": N_("How to play, and the settings in force"),
    "stats": N_("Your statistics"),
    "language": N_("Change the language"),
    "privacy": N_("What is kept about you"),
    "help": N_("What the commands do"),
}

IN_GROUPS = {
    "newgame": N_("Open a lobby"),
    "table": N_("Play in person, with a link to join"),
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
    "season": N_("The season's ranking, and past seasons"),
    "recap": N_("The night's games, ratings and awards"),
    "games": N_("Past games"),
    "export": N_("The group's games as a file; add csv for a spreadsheet"),
    "timezone": N_("Time zone"),
    **_ANYWHERE,
}

# Telegram shows an admin this menu in place of the group's, so it has those commands too.
FOR_ADMINS = {
    **IN_GROUPS,
    "admin": N_("For admins"),
    "kick": N_("Remove a player"),
    "ban": N_("Ban a player"),
    "unban": N_("Lift a ban"),
    "void": N_("Void a game"),
}

IN_PRIVATE = {
    "learn": N_("Learn to play in five minutes"),
    "practice": N_("Play against computers now"),
    "newgame": N_("Invite people at one table"),
    "status": N_("Your open games"),
    **{
        name: IN_GROUPS[name]
        for name in ("startgame", "settings", "pause", "resume", "host", "leave", "cancel")
    },
    "notify": N_("Get a note when it's your turn"),
    **_ANYWHERE,
    "forgetme": N_("Erase your name and statistics"),
}
