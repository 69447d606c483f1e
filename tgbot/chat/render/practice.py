"""The messages in which a practice game is chosen, and finished ones are listed. Their buttons edit them."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from tgbot.chat.render.buttons import Data, Row, app_row, in_rows
from tgbot.chat.render.outgoing import Outgoing
from tgbot.chat.render.replies import said
from tgbot.clubs.practised import PractisedGame
from tgbot.presenter import Words, practice
from tgbot.presenter.links import DEBRIEF, Links
from tgbot.presenter.rules import rules_lines
from tgbot.rooms import Setup, practice_settings
from tgbot.rooms.model import Practice

# A button's value is the choices' code, and then one of these, a key to open, or a key and its new value.
DEAL, GAMES = "deal", "games"


def _data(chosen: Practice, *then: str) -> Data:
    return Data("practice", value=" ".join((practice_settings.code(chosen), *then)))


def choices(w: Words, chosen: Practice, *notes: str) -> Outgoing:
    would = practice.preview(w, chosen)
    buttons = []
    for key, value in practice_settings.current(chosen).items():
        others = [other for other in practice_settings.SETTINGS[key] if other != value]
        data = _data(chosen, key, *others) if len(others) == 1 else _data(chosen, key)
        buttons.append([data.button(practice.setting_line(w, key, value))])
    last = [_data(chosen, GAMES).button(w.t("Past games")), _data(chosen, DEAL).button(w.t("Start"))]
    lines = [w.t("Practice"), *rules_lines(w, Setup(would.rules), would.roles), would.note, *notes]
    return Outgoing(said(w, *filter(None, lines)), [*buttons, last], alone=True)


def options(w: Words, chosen: Practice, key: str) -> Outgoing:
    now = practice_settings.current(chosen)[key]
    buttons = (
        _data(chosen, key, value).button(("● " if value == now else "") + practice.value_label(w, value))
        for value in practice_settings.SETTINGS[key]
    )
    text = said(w, *filter(None, (practice.setting_line(w, key, now), practice.explanation(w, key, now))))
    return Outgoing(text, [*in_rows(buttons, 2), _back(w, chosen)])


def games(
    w: Words, links: Links, chosen: Practice, finished: Sequence[PractisedGame], zone: ZoneInfo
) -> Outgoing:
    """Each leads to its debrief, or where there is no Mini App, to its record."""
    rows: list[Row] = []
    for game in finished:
        label = f"{practice.result_line(w, game)} · {practice.details_line(w, game, zone)}"
        rows += app_row(links, label, DEBRIEF + game.id, True) or [[Data("record", game.id).button(label)]]
    text = w.t("Finished practice games") if finished else w.t("No finished games yet.")
    kept = w.t("They are kept for 7 days, and count for no statistics.")
    return Outgoing(said(w, text, kept), [*rows, _back(w, chosen)])


def _back(w: Words, chosen: Practice) -> Row:
    return [_data(chosen).button(w.t("Back"))]
