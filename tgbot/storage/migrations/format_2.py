"""From format 1, where a person was a Telegram id and a room held its chat's cursor, to format 2."""

from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

from tgbot.storage.migrations.format_2_game import upgrade_game
from tgbot.storage.migrations.format_2_talk import cursor, is_spoken, statements

Json = dict[str, Any]
Documents = Iterator[tuple[str, str, Any]]

# The keys of a room that format 2 keeps in another form. Any other key is carried over as it is.
_RESHAPED = ("topic", "game", "wait", "notices", "cancelling", "takeover", "closed", "post", "counted")

# The keys that format 1 had in each part that is built anew here.
_KNOWN = {
    "clock": "seen_at downtime",
    "seats": "key owner computer autopilot absent counts_until missed covered former",
    "notices": "kind after seats people value",
    "person": "id name",
    "wait": "prompt since timer stage forcing forcing_since drafts suggestions returned awake",
    "takeover": "by at answered",
}


def chat(key: str, value: Json) -> Documents:
    yield "chats", key if int(key) < 0 else _player(key), value


def clock(key: str, value: Json) -> Documents:
    new = {"reading": value["seen_at"] - value["downtime"], "seen_at": value["seen_at"]}
    yield "clock", key, new | _unknown(clock=[value])


def group(key: str, value: Json) -> Documents:
    """A topic had one room, which is now its first table."""
    rooms = {f"{topic}/1": room_id for topic, room_id in value["rooms"].items()}
    yield "groups", key, value | {"rooms": rooms, "to_call": _people(value["to_call"])}


def profile(key: str, value: Json) -> Documents:
    yield "profiles", _player(key), value


def trail(key: str, value: Json) -> Documents:
    yield "identities", _player(key), {"telegram": int(key)}
    yield "trails", _player(key), value


def standings(key: str, value: Json) -> Documents:
    members = {
        _player(user): member | {"partners": {_player(other): s for other, s in member["partners"].items()}}
        for user, member in value["members"].items()
    }
    yield "standings", key, value | {"members": members}


def unsettled(key: str, value: Json) -> Documents:
    """This is used only where the room is damaged, and can't give its own mark."""
    yield "unsettled", key, value | {"in_chat": True}


def room(key: str, old: Json) -> Documents:
    log, seats = _log(old), [_seat(old, index) for index in range(len(old["seats"]))]
    mark = {
        "group": old["group"],
        "slot": old["topic"] or 0,
        "language": old["language"],
        "in_chat": bool(old["post"]),
    }
    if old["post"]:
        yield "deliveries", key, cursor(old)
    if old["post"] or not (old["closed"] or old["counted"]):
        yield "unsettled", key, mark
    if old["closed"] or old["kind"] == "practice" or old["rematch"]:
        # The hour 0 means that the room has yet to be given a date for its deletion.
        yield "expiring", f"0-{key}", {}
    kept = {name: value for name, value in old.items() if name not in _RESHAPED}
    kept |= _unknown(
        seats=old["seats"],
        notices=old["notices"],
        person=[person for notice in old["notices"] for person in notice["people"]],
        wait=[old["wait"]],
        takeover=[old["takeover"]],
    )
    yield "rooms", key, kept | mark | {
        "host": _player(old["host"]) if old["host"] else None,
        "seats": seats,
        "phase": _phase(old, len(log)),
        "log": log,
        "polls": list(_polls(old, seats)),
        "muted": bool(old["post"] and old["post"]["blocked"]),
        "version": old["version"] + 1,
    }  # fmt: skip


def _unknown(**parts: list[Json | None]) -> Json:
    """No key is dropped unread. One that format 1 never had stays in the document, which is then refused."""
    return {
        f"{name}.{index}.{key}": value
        for name, found in parts.items()
        for index, part in enumerate(found)
        for key, value in (part or {}).items()
        if key not in _KNOWN[name].split()
    }


def _player(user: int | str) -> str:
    return blake2b(f"telegram {user}".encode(), digest_size=10).hexdigest()


def _people(people: list[Json]) -> list[Json]:
    return [person | {"id": _player(person["id"]) if person["id"] else None} for person in people]


def _seat(old: Json, index: int) -> Json:
    """Someone who was only slow is here, because being slow no longer marks anyone away."""
    seat, shown = old["seats"][index], {}
    if seat["absent"] in ("left", "resigned"):
        shown = {"state": "vacant", "left_group": seat["absent"] == "left"}
    elif seat["autopilot"]:
        shown = {"state": "away", "kept_until": None if seat["absent"] else old["active_at"] + 300}
    returned = old["wait"] and index in old["wait"].get("returned", ())
    *former, owner = _people([*seat["former"], seat["owner"]])
    known = {"key": seat["key"], "owner": owner, "computer": seat["computer"], "former": former}
    return known | {"presence": {} if returned else shown, "shown": shown}


def _phase(old: Json, entries: int) -> Json:
    game, wait = old["game"] and upgrade_game(old["game"]) | {"statements": statements(old)}, old["wait"]
    if old["closed"]:
        return {"status": "cancelled", "reason": old["closed"], "game": game}
    if not game:
        return {"status": "lobby"}
    if game["outcome"]:
        return {"status": "finished", "game": game, "counted": old["counted"]}
    timer = wait.get("timer", old["setup"]["timer"])
    longer = {"team": 2, "shot": 3}.get(game["step"]["kind"], 1) if timer and timer < 3600 else 1
    # The step gets its whole time again, from when the chat shows its new board.
    clock = {"opened_at": wait["since"], "timer": timer, "limit": timer and timer * longer}
    return {
        "status": "playing",
        "game": game,
        "clock": clock | {"reminded": wait["stage"] != "fresh", "unseen": entries if old["post"] else None},
        "by_computer": _by_computer(old, len(game["events"])),
        "drafts": wait["drafts"],
        "suggestions": wait["suggestions"],
    }


def _by_computer(old: Json, event: int) -> list[int]:
    return [index for index, seat in enumerate(old["seats"]) if event in seat.get("covered", ())]


def _polls(old: Json, seats: list[Json]) -> Iterator[Json]:
    here, wait = sum(not seat["computer"] and not seat["shown"] for seat in seats), old["wait"] or {}

    def poll(kind: str, needed: int, opened_at: float, votes: list[str]) -> Json:
        # No poll is decided by the upgrade itself.
        return {"kind": kind, "needed": max(needed, len(votes) + 1), "opened_at": opened_at, "votes": votes}

    if old["cancelling"]:
        yield poll(
            "cancel", here // 2 + 1, old["active_at"], [seats[i]["owner"]["id"] for i in old["cancelling"]]
        )
    if wait.get("forcing"):
        yield poll(
            "move_on",
            (here + 1) // 2,
            wait["forcing_since"],
            [seats[i]["owner"]["id"] for i in wait["forcing"]],
        )
    if (asked := old["takeover"]) and asked["by"]:
        details = {"candidate": _player(asked["by"]), "host_acted": asked.get("answered", False)}
        yield poll("host", here // 2 + 1, asked["at"], [_player(asked["by"])]) | details


def _log(old: Json) -> list[Json]:
    """Each event becomes one entry, and so does each notice but a computer's line, in the same order."""
    events = range(len(old["game"]["events"]) if old["game"] else 0)
    played = [((n, 1), {"type": "played", "event": n, "by_computer": _by_computer(old, n)}) for n in events]
    notices, said = [], 0
    for notice in old["notices"]:
        if is_spoken(notice):
            said += 1
        else:
            notices.append(((notice["after"], 0), _entry(notice, said)))
    return [entry for _, entry in sorted([*notices, *played], key=lambda placed: placed[0])]


def _entry(notice: Json, said: int) -> Json:
    kind, seats, value, people = notice["kind"], notice["seats"], notice["value"], _people(notice["people"])
    match kind:
        case "started" | "restored":
            return {"type": "happened", "what": kind}
        case "called":
            return {"type": "called", "people": people}
        case "reminder":
            return {"type": "reminded", "step": value, "seats": seats}
        case "forced" | "timed_out":
            return {"type": "skipped", "why": kind, "seats": seats}
        case "left" | "resigned" | "handed_over":
            return {
                "type": "presence_changed",
                "change": "away" if kind == "handed_over" else kind,
                "seats": seats,
            }
        case "replaced":
            return {"type": "seat_taken", "seat": seats[0], "people": people, "statements": said}
        case "host_asked" | "host_changed":
            return {"type": "host", "what": kind, "people": people}
        case "timer":
            return {"type": "timer_changed", "seconds": None if value == "off" else int(value)}
        case "closed":
            return {"type": "closed", "reason": value}
    raise ValueError(kind)
