"""The choices for a practice game as keys and values, which both doors lay out as buttons.

Choices that are still being made are stored nowhere. Each button carries them as a code, a letter a key.
"""

from dataclasses import replace
from string import ascii_lowercase
from typing import cast, get_args

from tgbot.game import MAX_PLAYERS, MIN_PLAYERS, ROLES, Illegal, Stale
from tgbot.rooms import settings
from tgbot.rooms.model import Level, Practice, Setup

_FOR_PEOPLE = ("timer", "guide", "seating")
SETTINGS: dict[str, tuple[str, ...]] = {
    "role": ("any", *ROLES),
    "level": get_args(Level),
    "players": tuple(map(str, range(MIN_PLAYERS, MAX_PLAYERS + 1))),
    **{key: values for key, values in settings.SETTINGS.items() if key not in _FOR_PEOPLE},
}
# A code has this for a key that has no value, such as Percival under the standard mix.
_UNSET = "-"


def current(chosen: Practice) -> dict[str, str]:
    own = {"role": chosen.role or "any", "level": chosen.level, "players": str(chosen.players)}
    return own | {
        key: value for key, value in settings.current(Setup(chosen.rules)).items() if key in SETTINGS
    }


def changed(chosen: Practice, key: str, value: str) -> Practice:
    if value not in SETTINGS.get(key, ()):
        raise Illegal("That is not one of the settings.")
    match key:
        case "role":
            return replace(chosen, role=None if value == "any" else value)
        case "level":
            return replace(chosen, level=cast(Level, value))
        case "players":
            return replace(chosen, players=int(value))
    return replace(chosen, rules=settings.changed(Setup(chosen.rules), key, value, chosen.players).rules)


def code(chosen: Practice) -> str:
    values = current(chosen)
    return "".join(
        ascii_lowercase[options.index(values[key])] if values.get(key) else _UNSET
        for key, options in SETTINGS.items()
    )


def from_code(letters: str) -> Practice:
    """A button from another version may have a code that no longer fits."""
    expired = Stale("These choices have expired. Start again.")
    if len(letters) != len(SETTINGS):
        raise expired
    chosen = Practice()
    for (key, options), letter in zip(SETTINGS.items(), letters, strict=True):
        if value := dict(zip(ascii_lowercase, options, strict=False)).get(letter):
            chosen = changed(chosen, key, value)
        elif letter != _UNSET:
            raise expired
    return chosen
