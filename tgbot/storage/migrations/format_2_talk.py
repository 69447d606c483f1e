"""A room's computer lines, from notices in format 1 to the game's statements in format 2."""

from typing import Any

Json = dict[str, Any]

_SPOKEN = ("pitch", "claim")


def is_spoken(notice: Json) -> bool:
    return notice["kind"] in _SPOKEN


def statements(old: Json) -> list[Json]:
    return [_statement(notice, old["seats"]) for notice in old["notices"] if is_spoken(notice)]


def _statement(notice: Json, seats: list[Json]) -> Json:
    by, value = notice["seats"][0], notice["value"]
    common = {"by": by, "events": notice["after"], "by_computer": not seats[by]["computer"]}
    if notice["kind"] == "claim":
        return common | {"kind": "report", "seat": notice["seats"][1], "value": value, "occasion": "lady"}
    return common | {"kind": "trust", "seat": by, "occasion": "team", "reason": {"fact": value}}


def cursor(old: Json) -> Json:
    """The chat's cursor counted those notices, and the log has no entries for them."""
    notices = sorted(old["notices"], key=lambda notice: notice["after"])
    places = [index + notice["after"] for index, notice in enumerate(notices) if is_spoken(notice)]

    def moved(part: Json, *keys: str) -> Json:
        return part | {key: part[key] - sum(place < part[key] for place in places) for key in keys}

    post: Json = old["post"]
    return moved(post, "told") | {
        "board": post["board"] and moved(post["board"], "start", "end"),
        "outdated": [moved(sent, "start", "end") for sent in post["outdated"]],
    }
