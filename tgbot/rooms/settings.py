"""The host's settings as one table of keys and values, which both doors lay out as buttons."""

from dataclasses import replace
from typing import Any, get_args

from pydantic import TypeAdapter

from tgbot.game import (
    LIMITS,
    MIN_PLAYERS,
    OPTIONAL_ROLES,
    PRESETS,
    Illegal,
    LancelotVariant,
    RejectionRule,
    Rules,
    Shooter,
    check_playable,
    mix,
)
from tgbot.rooms.model import Setup

_SWITCH = ("off", "on")

SETTINGS: dict[str, tuple[str, ...]] = {
    "preset": tuple(PRESETS),
    "rule": get_args(RejectionRule),
    "limit": tuple(map(str, LIMITS)),
    "roles": ("standard", "picked"),
    **dict.fromkeys(OPTIONAL_ROLES, _SWITCH),
    "shooter": get_args(Shooter),
    "lady": _SWITCH,
    "targeting": _SWITCH,
    "excalibur": _SWITCH,
    "lancelots": ("off", *get_args(LancelotVariant)),
    "timer": ("off", "60", "300", "3600", "86400"),
    "guide": ("screen", "voice"),
    "seating": ("random", "arranged"),
}

# These change no rule, so the host may still change them after the deal.
DURING_PLAY = ("timer", "guide")

_SETUP = TypeAdapter(Setup)


def current(setup: Setup) -> dict[str, str]:
    """The value of each setting that applies now. The preset is "" where the rejection rule matches none."""
    rules = setup.rules
    values: dict[str, Any] = {
        **rules.model_dump(),
        **rules.rejections.model_dump(),
        "preset": next((name for name, preset in PRESETS.items() if preset == rules.rejections), ""),
        "timer": setup.timer,
        "guide": setup.guide,
        "seating": setup.seating,
    }
    if rules.roles == "standard":
        del values["shooter"]
    else:
        values.update({role: role in rules.roles for role in OPTIONAL_ROLES}, roles="picked")
    return {key: _word(values[key]) for key in SETTINGS if key in values}


def changed(setup: Setup, key: str, value: str, players: int) -> Setup:
    if value not in SETTINGS.get(key, ()):
        raise Illegal("That is not one of the settings.")
    if key in ("timer", "guide", "seating"):
        return _SETUP.validate_python(_SETUP.dump_python(setup) | {key: None if value == "off" else value})
    rules = Rules.model_validate(setup.rules.model_dump() | _rule_changes(setup.rules, key, value, players))
    return with_rules(setup, rules)


def with_rules(setup: Setup, rules: Rules) -> Setup:
    check_playable(rules)
    return replace(setup, rules=rules)


def _rule_changes(rules: Rules, key: str, value: str, players: int) -> dict[str, Any]:
    if key == "preset":
        return {"rejections": PRESETS[value]}
    if key in ("rule", "limit"):
        return {"rejections": rules.rejections.model_dump() | {key: int(value) if key == "limit" else value}}
    if (key, value) == ("roles", "standard"):
        return {"roles": "standard", "shooter": "assassin"}
    if key in ("roles", "shooter", *OPTIONAL_ROLES):
        # Picking starts from what the standard mix would deal, so that one tap changes one thing.
        in_play = mix(rules, max(players, MIN_PLAYERS)) if rules.roles == "standard" else rules.roles
        picked = {role for role in OPTIONAL_ROLES if role in in_play} | {key, value}
        shooter = value if key == "shooter" else rules.shooter
        if value == "off":
            picked.remove(key)
        return {
            "roles": [role for role in OPTIONAL_ROLES if role in picked],
            "shooter": shooter if shooter in picked else "assassin",
        }
    if SETTINGS[key] == _SWITCH:
        return {key: value == "on"}
    return {key: None if value == "off" else value}


def _word(value: object) -> str:
    return "on" if value is True else "off" if value in (False, None) else str(value)
