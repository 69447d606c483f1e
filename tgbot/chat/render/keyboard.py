"""The board's buttons. They come from the public table, so they are the same for everyone."""

from tgbot.chat.render.buttons import Data, Row, app_row, in_rows
from tgbot.game import MAX_PLAYERS, MIN_PLAYERS, Board, Event, variants
from tgbot.presenter import Words
from tgbot.presenter.prompts import PROMPTS, option_label
from tgbot.presenter.settings import setting_line, value_label
from tgbot.rooms import Links, Notice, Table, settings
from tgbot.rooms.links import DEBRIEF

SETTINGS_PAGE = "all"
# The voice host and the shared screen belong to the Mini App, and so does choosing them.
_ONLY_IN_APP = ("guide",)


def chat_names(table: Table, when: Event | Notice | None = None) -> list[str]:
    """By seat: now, or at an earlier item of the story."""
    names = table.names if when is None else table.names_when(when)
    return [f"🤖 {name}" if seat.computer else name for seat, name in zip(table.seats, names, strict=True)]


def keyboard(w: Words, table: Table, links: Links, page: str) -> list[Row]:
    private = table.kind != "group"
    if table.status == "finished":
        again = Data("rematch", table.id).button(w.t("Rematch"))
        record = Data("record", table.id).button(w.t("Game record"))
        return [*app_row(links, w.t("Open the debrief"), DEBRIEF + table.id, private), [again, record]]
    if table.status == "cancelled":
        return []
    rows = app_row(links, w.t("Open the game"), table.id, private)
    if table.board:
        rows += _prompt_rows(w, table, table.board) + _absence_rows(w, table)
    else:
        rows += _lobby_rows(w, table, brief=bool(page))
    if table.wants_to_host is not None:
        rows.append(host_answer_row(w, table))
    return rows + _settings_rows(w, table, page)


def host_answer_row(w: Words, table: Table) -> Row:
    return [Data("do", table.id, "stay_host").button(w.t("I'm the host, and I'm here"))]


def _lobby_rows(w: Words, table: Table, brief: bool) -> list[Row]:
    def do(action: str, value: str = "") -> Data:
        return Data("do", table.id, action, value)

    rows: list[Row] = [[do("join").button(w.t("Join")), do("leave", "lobby").button(w.t("Leave"))]]
    if brief:
        return [[*rows[0], do("start").button(w.t("Start"))]]
    rows.append(
        [Data("page", table.id, SETTINGS_PAGE).button(w.t("Settings")), do("start").button(w.t("Start"))]
    )
    more = []
    if len(table.seats) < MAX_PLAYERS:
        more.append(do("add_computer").button(w.t("Add a computer player")))
    if len(table.seats) < MIN_PLAYERS:
        more.append(do("fill").button(w.t("Fill the table")))
    if computers := [seat for seat in table.seats if seat.computer]:
        more.append(do("remove", str(computers[-1].key)).button(w.t("Remove a computer")))
    if len(table.seats) - len(computers) > 1:
        more.append(do("ask_to_host").button(w.t("Ask to be host")))
    return rows + in_rows(more, 2)


def _prompt_rows(w: Words, table: Table, board: Board) -> list[Row]:
    waiting, names = board.waiting, chat_names(table)
    assert waiting is not None
    verb = "pick" if waiting.needs_confirming else "answer"
    rows = in_rows(
        (
            Data(verb, table.id, waiting.id, str(option)).button(
                option_label(w, waiting.kind, option, board, names)
            )
            for option in waiting.options
        ),
        2,
    )
    if waiting.needs_confirming:
        rows.append([Data("confirm", table.id, waiting.id).button("✔️ " + w.t(PROMPTS[waiting.kind].confirm))])
    private = [Data("role", table.id).button(w.t("My role"))]
    if any(stage.tells for variant in variants.in_force(board.rules) for stage in variant.stages):
        private.append(Data("learned", table.id).button(w.t("What I learned")))
    return [*rows, private]


def _absence_rows(w: Words, table: Table) -> list[Row]:
    rows: list[Row] = []
    for index, seat in enumerate(table.seats):
        if seat.absent and table.kind == "group":
            row = [
                Data("do", table.id, "take_seat", str(index)).button(w.t("Take seat: {name}", name=seat.name))
            ]
            if not seat.autopilot:
                label = w.t("Computer for: {name}", name=seat.name)
                row.append(Data("do", table.id, "hand_to_computer", str(index)).button(label))
            rows.append(row)
    if any(seat.absent or seat.autopilot for seat in table.seats):
        rows.append([Data("do", table.id, "come_back").button(w.t("I'm back"))])
    if table.force and table.board and table.board.waiting:
        rows.append(
            [Data("do", table.id, "force", table.board.waiting.id).button(w.t("Move on without them"))]
        )
    if table.cancel and table.cancel.votes:
        rows.append(
            [
                Data("do", table.id, "cancel").button(w.t("Cancel the game")),
                Data("do", table.id, "carry_on").button(w.t("Play on")),
            ]
        )
    return rows


def _settings_rows(w: Words, table: Table, page: str) -> list[Row]:
    values = {
        key: value
        for key, value in settings.current(table.setup).items()
        if key not in _ONLY_IN_APP and (table.board is None or key in settings.DURING_PLAY)
    }
    if page in values:
        choices = (
            Data("set", table.id, page, value).button(
                ("● " if value == values[page] else "") + value_label(w, value)
            )
            for value in settings.SETTINGS[page]
        )
        back = Data("page", table.id, SETTINGS_PAGE).button(w.t("Back"))
        return [*in_rows(choices, 4 if page == "limit" else 2), [back]]
    if not page:
        return []
    rows: list[Row] = []
    for key, value in values.items():
        others = [other for other in settings.SETTINGS[key] if other != value]
        data = Data("set", table.id, key, others[0]) if len(others) == 1 else Data("page", table.id, key)
        rows.append([data.button(setting_line(w, key, value))])
    return [*rows, [Data("page", table.id).button(w.t("Done"))]]
