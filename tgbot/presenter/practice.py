"""Practice in words: the choices for a game, what they would deal, and a game that is over."""

from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tgbot.clubs.practised import PractisedGame
from tgbot.game import Illegal, Role, Rules, mix
from tgbot.presenter import settings
from tgbot.presenter.catalogue import N_, Words
from tgbot.presenter.roles import role_about, role_name
from tgbot.rooms.model import Practice
from tgbot.rooms.rules.practice import rules_for

# NOTE: "Level" is how well the computers play.
_TITLES = {"role": N_("Your role"), "level": N_("Level"), "players": N_("Table size")}
# Each level has a name, and a line that explains it.
_LEVELS = {
    "beginner": (N_("Beginner"), N_("The computers make many mistakes.")),
    "regular": (N_("Regular"), N_("The computers slip now and then.")),
    "expert": (N_("Expert"), N_("The computers play their best, as they do in real games.")),
}


def title(w: Words, key: str) -> str:
    return w.t(_TITLES[key]) if key in _TITLES else settings.title(w, key)


def value_label(w: Words, value: str) -> str:
    if value in _LEVELS:
        return w.t(_LEVELS[value][0])
    return w.t("Any role") if value == "any" else settings.value_label(w, value)


def setting_line(w: Words, key: str, value: str) -> str:
    return w.labelled(title(w, key), value_label(w, value))


def explanation(w: Words, key: str, value: str) -> str:
    """It is blank where the title says it all."""
    match key:
        case "role":
            return "" if value == "any" else role_about(w, value)
        case "level":
            return w.t(_LEVELS[value][1])
        case "players":
            return ""
    return settings.explanation(w, key, value)


class Preview(NamedTuple):
    """What some choices would deal. Without `roles` they can't be dealt, and the `note` says why."""

    rules: Rules
    roles: tuple[Role, ...] = ()
    note: str = ""


def preview(w: Words, chosen: Practice) -> Preview:
    try:
        rules = rules_for(chosen)
    except Illegal as refusal:
        return Preview(chosen.rules, note=w.refusal(refusal))
    note = w.t("The roles in play are changed to include yours.") if rules != chosen.rules else ""
    return Preview(rules, mix(rules, chosen.players), note)


def players_line(w: Words, players: int) -> str:
    return w.n("{count} player", "{count} players", players)


def result_line(w: Words, game: PractisedGame) -> str:
    """Such as "Merlin: win"."""
    return w.labelled(role_name(w, game.role), w.t("win") if game.won else w.t("loss"))


def details_line(w: Words, game: PractisedGame, zone: ZoneInfo) -> str:
    """Such as "7 players · Expert · 8 Jan 2027"."""
    chosen, day = game.chosen, w.date(datetime.fromtimestamp(game.ended_at, zone))
    level = w.t("Guided game") if chosen.guided else value_label(w, chosen.level)
    return " · ".join((players_line(w, chosen.players), level, day))
