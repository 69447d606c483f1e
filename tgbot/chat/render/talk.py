"""Table talk on a board: its lines, its buttons and their pop-ups. It never has a message of its own."""

from itertools import groupby
from math import ceil

from tgbot.chat.render.buttons import Data, Row, in_rows
from tgbot.chat.render.keyboard import chat_names
from tgbot.chat.render.markup import length, line
from tgbot.chat.render.popups import Popup, fitted
from tgbot.game import Board, Statement, dealt_side, standing
from tgbot.presenter import Words, talk
from tgbot.rooms import Table

# The most room that talk takes on a board.
TALK_LENGTH = 900
# These many of the newest statements stay on the board when a step ends.
_KEPT = 4
_NAMES_IN_A_ROW = 5
_SIGNS = {"trust": "💙", "suspect": "🤨", "report": "🔎", "claim": "🙋"}


def talk_text(w: Words, table: Table, space: int) -> str:
    """This step's talk, the newest before it, and the claims and reports that stand, as far as they fit."""
    statements, now = table.statements, len(table.board.events) if table.board else 0
    lasting = {said for said in standing(statements) if said.kind in ("claim", "report")}
    shown = [
        (index, said)
        for index, said in talk.current(table)
        if said.events == now or index >= len(statements) - _KEPT or said in lasting
    ]
    lines: list[str] = []
    space = min(space, TALK_LENGTH)
    # One speaker's statements in a row share a line.
    for _, run in groupby(reversed(shown), lambda each: (each[1].by, each[1].by_computer, each[1].events)):
        said = [talk.line(w, table, i, chat_names(table, table.names_when_said(i))) for i, _ in run]
        text = line(w, "💬 " + talk.quoted(w, said[0].speaker, " ".join(each.text for each in said[::-1])))
        if (space := space - length(text) - 2) < 0:
            break
        lines.insert(0, text)
    return "\n".join(lines)


def talk_rows(w: Words, table: Table, board: Board) -> list[Row]:
    """First what, then who. The rows are the same all through a game, so no statement moves a button.

    Only Good roles can be claimed here, to keep the rows few.
    """
    claims = [phrase for phrase in talk.claims(w, board) if dealt_side(str(phrase.value)) == "good"]
    phrases = [
        [
            Data("say", table.id, kind, value or "").button(f"{_SIGNS[kind]} {label}")
            for kind, value, label in row
        ]
        for row in (talk.about_a_seat(w), claims)
    ]
    names = [
        Data("about", table.id, value=str(seat)).button(f"{w.number(seat + 1)}. {name}")
        for seat, name in enumerate(table.names)
    ]
    return [*phrases, *in_rows(names, ceil(len(names) / ceil(len(names) / _NAMES_IN_A_ROW)))]


def begun(w: Words, table: Table, said: Statement) -> Popup:
    words = talk.sentence(w, said, ["…"] * len(table.seats))
    if said.kind == "claim":
        return Popup(w.t("Now tap your own name below, to say: “{words}”", words=words))
    return Popup(w.t("Now tap a name below, to say: “{words}”", words=words))


def finished(w: Words, table: Table, said: Statement) -> Popup:
    return Popup(fitted(table, lambda names: [talk.quoted(w, w.t("You"), talk.sentence(w, said, names))]))


def reputation(w: Words, table: Table, board: Board, seat: int, hint: str) -> Popup:
    """What the table says of a seat, or else the `hint` on how to say something."""
    known = talk.reputations(board)[seat]
    if known == talk.Reputation():
        return Popup(hint, alert=True)
    return Popup(
        fitted(table, lambda names: [names[seat], *talk.reputation_lines(w, known, names)]), alert=True
    )
