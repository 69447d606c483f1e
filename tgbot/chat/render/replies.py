"""The texts that answer commands, apart from statistics."""

from collections.abc import Collection, Iterable

from tgbot.chat.render import menus
from tgbot.chat.render.buttons import Data, choose_practice_row, in_rows
from tgbot.chat.render.markup import own_line
from tgbot.chat.render.outgoing import Outgoing
from tgbot.clubs.exports import Export
from tgbot.game import Role
from tgbot.presenter import LANGUAGES, Words
from tgbot.presenter.links import Links
from tgbot.presenter.roles import role_about, role_name
from tgbot.presenter.rules import HOW_TO_PLAY, rules_lines
from tgbot.presenter.waiting import table_label
from tgbot.rooms import Setup, Snapshot


def said(w: Words, *lines: str) -> str:
    return "\n".join(own_line(w, text) for text in lines)


def help_text(w: Words, links: Links, private: bool) -> Outgoing:
    if private:
        about = w.t(
            "To play with a group, add me to it and send {command} there.", command=links.command("newgame")
        )
    else:
        about = w.t("Open a lobby, tap Join, and play by the buttons under the newest message.")
    offered = menus.IN_PRIVATE if private else menus.IN_GROUPS | {"admin": menus.FOR_ADMINS["admin"]}
    commands = (f"{w.isolated(links.command(name))} – {w.t(text)}" for name, text in offered.items())
    title = own_line(w, w.t("Round Table: Avalon for 5 to 10 players"), bold=True)
    learn = [Data("command", key="learn").button(w.t(menus.IN_PRIVATE["learn"]))]
    rows = [learn, choose_practice_row(w)] if private else []
    return Outgoing(f"{title}\n{said(w, about, '', *commands)}", rows)


def rules(w: Words, setup: Setup, roles: tuple[Role, ...]) -> Outgoing:
    about = [w.labelled(role_name(w, r), role_about(w, r)) for r in dict.fromkeys(roles)]
    parts = [
        own_line(w, w.t("How to play"), bold=True),
        said(w, *map(w.t, HOW_TO_PLAY), ""),
        own_line(w, w.t("At this table"), bold=True),
        said(w, *rules_lines(w, setup, roles), "", *about),
    ]
    return Outgoing("\n".join(parts).strip())


def languages(w: Words) -> Outgoing:
    buttons = (Data("command", key="language", value=code).button(name) for code, name in LANGUAGES.items())
    return Outgoing(said(w, w.t("Pick a language.")), in_rows(buttons, 2))


def which_table(w: Words, rooms: Iterable[Snapshot], command: str, argument: str, own: bool) -> Outgoing:
    """Each button sends the command again, for one room. It has space for only a short argument.

    The rooms are one chat's tables, or else the sender's `own` games.
    """
    value = argument.encode()[:16].decode(errors="ignore")
    buttons = (
        Data("command", room.id, command, value).button(
            own_label(w, room) if own else table_label(w, room.table, 3)
        )
        for room in rooms
    )
    return Outgoing(said(w, w.t("Which table?")), in_rows(buttons, 1))


def own_label(w: Words, room: Snapshot) -> str:
    """A button's words for one of a player's games: how far it is, and who is in it."""
    table = room.table
    stage = w.t("Quest {quest}", quest=table.board.quest) if table.board else w.t("Lobby")
    who = w.t("Practice") if table.kind == "practice" else ", ".join(table.names)[:40]
    return w.labelled(stage, who)


def privacy(w: Words, links: Links) -> Outgoing:
    return Outgoing(
        said(
            w,
            w.t(
                "I keep your Telegram id and name, your language and note settings, your private marks, "
                "the groups I have seen you in, the finished games you sat in, and your statistics. "
                "They stay until you erase them."
            ),
            w.t(
                "Lobbies that never started and practice games are deleted after 7 days, "
                "and cancelled games after 30."
            ),
            w.t("I keep no chat messages. Who played which quest card is erased once the cards are counted."),
            w.t(
                "A group's games and ranking are shown only to its members. "
                "You can always see a game that you sat in."
            ),
            w.t(
                "To erase your id, name and statistics everywhere, send me {command} in private.",
                command=links.command("forgetme"),
            ),
            w.t("I then keep only a one-way mark, so that restoring a backup erases you again."),
            w.t(
                "A group's admins have a log of their acts, which names whom they removed or banned. "
                "Erasing takes your name out of it, but doesn't lift a ban: "
                "for that I keep only a keyed hash."
            ),
        )
    )


def confirm_forgetting(w: Words) -> Outgoing:
    question = w.t(
        "Erase your id, name and statistics everywhere? Your seats in past games stay, without a name. "
        "This can't be undone."
    )
    return Outgoing(
        said(w, question), [[Data("command", key="forgetme", value="confirmed").button(w.t("Erase my data"))]]
    )


def export_file(w: Words, name: str, export: Export, games: Collection[bytes]) -> Outgoing:
    """`games` are those of the export that are to be sent."""
    if not games:
        return Outgoing(said(w, w.t("No finished games yet.")))
    caption = said(w, w.n("{count} game record", "{count} game records", len(games)))
    return Outgoing(caption, file=(f"round-table-{name}.{export.suffix}", b"".join([export.header, *games])))
