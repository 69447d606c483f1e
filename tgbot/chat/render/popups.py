"""Private pop-ups: the only place in a chat where a secret is ever shown. They can't be forwarded."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tgbot.chat.render.markup import length
from tgbot.game import Option, Secret
from tgbot.presenter import Words, words
from tgbot.presenter.hints import hint_text
from tgbot.presenter.prompts import PROMPTS
from tgbot.presenter.roles import (
    how_to_play,
    learned_briefly,
    learned_lines,
    role_name,
    secret_lines,
    side_name,
)
from tgbot.rooms import Table
lazy from tgbot import ai

LIMIT = 200


class Popup(NamedTuple):
    """An `alert` stays until it is dismissed; otherwise it is a passing note."""

    text: str = ""
    alert: bool = False


def role(w: Words, table: Table, seat: int, secret: Secret) -> Popup:
    title = w.labelled(side_name(w, secret.side), role_name(w, secret.role))
    if table.numbered(seat):
        title = w.t("You are #{number}.", number=seat + 1) + " " + title

    def lines(names: Sequence[str]) -> list[str]:
        return [title, *secret_lines(w, secret, names), how_to_play(w, secret)]

    return Popup(fitted(table, lines), alert=True)


def learned(w: Words, table: Table, secret: Secret) -> Popup:
    text = "\n".join(learned_lines(w, secret, table.names))
    if length(text) > LIMIT:
        text = fitted(table, lambda names: learned_briefly(w, secret, names))
    return Popup(text or w.t("You have learned nothing in private yet."), alert=True)


def hint(w: Words, table: Table, found: ai.Hint) -> Popup:
    """The advice and its main reason always, and the other reasons as far as there is room."""

    def lines(names: Sequence[str]) -> list[str]:
        advice, (main, *others) = hint_text(w, table, found, names)
        shown = [advice, main]
        for other in others:
            shown += [other] if length("\n".join([*shown, other])) <= LIMIT else []
        return shown

    return Popup(fitted(table, lines), alert=True)


def picks(w: Words, table: Table, picked: Sequence[Option]) -> Popup:
    waiting = table.waiting
    if waiting is None:
        return Popup()

    def lines(names: Sequence[str]) -> list[str]:
        listed = w.listing(names[int(seat)] for seat in picked) or w.t("Nobody")
        first = w.t("Picked {count} of {pick}: {names}", count=len(picked), pick=waiting.pick, names=listed)
        if len(picked) < waiting.pick:
            return [first]
        label = words(table.language).t(PROMPTS[waiting.kind].confirm)
        return [first, w.t("Now tap “{button}”.", button=label)]

    return Popup(fitted(table, lines))


def clipped(text: str) -> str:
    while length(text) > LIMIT:
        text = text[:-2] + "…"
    return text


def fitted(table: Table, lines: Callable[[Sequence[str]], list[str]]) -> str:
    """Shorten the names until the text fits. A shortened name gets its seat's number, to stay its own."""
    shown = lines(table.names)
    for keep in (12, 6, 0):
        if length("\n".join(shown)) <= LIMIT:
            break
        shown = lines(
            [
                name if len(name) <= keep + 3 else f"{name[:keep]}… #{n}"
                for n, name in enumerate(table.names, 1)
            ]
        )
    return "\n".join(shown)
