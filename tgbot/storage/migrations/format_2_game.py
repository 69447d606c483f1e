"""A game from format 1, with a numbered `moment` and one deck, to format 2, with a stack of what follows."""

from typing import Any

_ORDER = ["before_team", "team", "before_vote", "vote", "before_cards", "card", "before_count", "count"]
# The prompt of an optional rule is asked at a hook, and what follows that hook is still to come.
_HOOKS = {"quest": "before_team", "sword": "before_vote", "flip": "before_count"}


def upgrade_game(raw: dict[str, Any]) -> dict[str, Any]:
    kind = raw["step"] and raw["step"]["kind"]
    if kind in (None, "shot"):
        pending = []
    elif kind == "lady":
        pending = ["loyalty", *_ORDER] if raw["rules"]["lancelots"] else [*_ORDER]
    else:
        pending = _ORDER[_ORDER.index(_HOOKS.get(kind, kind)) + 1 :]
    return {key: value for key, value in raw.items() if key not in ("moment", "deck")} | {
        "pending": pending,
        "variant_data": {"lancelots": {"deck": raw["deck"]}} if raw["deck"] else {},
        # No rule of format 1 asks a prompt twice, so the earlier ones can't affect a later id.
        "asked": [kind] if kind else [],
    }
