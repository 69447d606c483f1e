"""The board's buttons: the presenter's offers, laid out in rows. They are the same for everyone."""

from collections.abc import Iterable, Sequence

from tgbot.chat.render.buttons import Data, Row, app_row, choose_practice_row, in_rows
from tgbot.game import MIN_PLAYERS, Board, variants
from tgbot.presenter import Words, offers
from tgbot.presenter.links import DEBRIEF, Links
from tgbot.presenter.prompts import prompt_text
from tgbot.presenter.settings import changeable, setting_line, value_label
from tgbot.rooms import Table
from tgbot.rooms.settings import SETTINGS

SETTINGS_PAGE = "all"
_REMOVING_PAGE = "remove"
# The voice host and the shared screen belong to the Mini App, and so does choosing them.
_ONLY_IN_APP = ("guide",)


def chat_names(table: Table, names: Sequence[str] = ()) -> list[str]:
    """By seat: now, or with the `names` of an earlier time."""
    names = names or table.names
    return [f"🤖 {name}" if seat.computer else name for seat, name in zip(table.seats, names, strict=True)]


def keyboard(w: Words, table: Table, links: Links, page: str) -> list[Row]:
    private, may = table.kind != "group", offers.rights_in_chat(table)
    if table.status == "finished":
        again = Data("rematch", table.id).button(offers.rematch_label(w, table))
        record = Data("record", table.id).button(w.t("Game record"))
        rows = [*app_row(links, w.t("Open the debrief"), DEBRIEF + table.id, private), [again, record]]
        return [*rows, choose_practice_row(w, table.id)] if table.kind == "practice" else rows
    if table.status == "cancelled":
        return []
    rows = app_row(links, w.t("Open the game"), table.id, private)
    if table.board:
        rows += _prompt_rows(w, table, table.board)
        rows += in_rows(_buttons(table, offers.step_offers(w, table, may)), 3)
    else:
        join, leave, start, *more = _buttons(table, offers.lobby_offers(w, table, may))
        settings = Data("page", table.id, SETTINGS_PAGE).button(w.t("Settings"))
        if any(offers.removal_offers(w, table)):
            more.append(Data("page", table.id, _REMOVING_PAGE).button(w.t("Remove a player")))
        rows += [[join, leave, start]] if page else in_rows([join, leave, settings, start, *more], 2)
    if not page:
        rows += in_rows(_buttons(table, offers.table_offers(w, table, may)), 2 if table.board else 1)
        if table.board and len(table.waiting_list) >= MIN_PLAYERS:
            rows.append([Data("command", key="newgame").button(w.t("Open another table"))])
    for alert in offers.alerts(w, table, may):
        rows += in_rows(_buttons(table, alert.offers), 2)
    return rows + _settings_rows(w, table, page)


def _buttons(table: Table, offered: Iterable[offers.Offer]) -> Row:
    return [Data("do", table.id, offer.action, offer.value).button(offer.label) for offer in offered]


def _prompt_rows(w: Words, table: Table, board: Board) -> list[Row]:
    if board.waiting is None:
        return []
    names = chat_names(table)
    asked = prompt_text(w, board, board.waiting)
    picks = [Data("pick", table.id, asked.id, str(seat)).button(names[seat]) for seat in asked.seats]
    answers = [Data("answer", table.id, asked.id, str(value)).button(label) for value, label in asked.options]
    rows = in_rows(picks + answers, 2)
    if picks:
        rows.append([Data("confirm", table.id, asked.id).button("✔️ " + asked.confirm)])
    private = [Data("role", table.id).button(w.t("My role"))]
    if any(stage.tells for variant in variants.in_force(board.rules) for stage in variant.stages):
        private.append(Data("learned", table.id).button(w.t("What I learned")))
    if table.paused == "reading":
        return [private] if table.guided else [choose_practice_row(w, table.id), private]
    if offers.may_ask_why(table):
        private.append(Data("hint", table.id).button(w.t("Why?")))
    return [*rows, private]


def _settings_rows(w: Words, table: Table, page: str) -> list[Row]:
    if not page:
        return []
    done = [Data("page", table.id).button(w.t("Done"))]
    if page == _REMOVING_PAGE:
        return [*in_rows(_buttons(table, offers.removal_offers(w, table)), 2), done]
    values = {key: value for key, value in changeable(table).items() if key not in _ONLY_IN_APP}
    if page in values:
        choices = (
            Data("set", table.id, page, value).button(
                ("● " if value == values[page] else "") + value_label(w, value)
            )
            for value in SETTINGS[page]
        )
        back = Data("page", table.id, SETTINGS_PAGE).button(w.t("Back"))
        return [*in_rows(choices, 4 if page == "limit" else 2), [back]]
    rows: list[Row] = []
    for key, value in values.items():
        others = [other for other in SETTINGS[key] if other != value]
        data = Data("set", table.id, key, others[0]) if len(others) == 1 else Data("page", table.id, key)
        rows.append([data.button(setting_line(w, key, value))])
    return [*rows, done]
