"""A room's view in the HTTP API. Its keys are declared here, so no change to the engine can alter them."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import to_json

from tgbot.game import Board, View
from tgbot.rooms import RoomView, Table, log
from tgbot.rooms.model import Scoring
from tgbot.rooms.view import PublicSeat


def _keys(names: str, **nested: object) -> dict[str, object]:
    return dict.fromkeys(names.split(), True) | nested


def _each(names: str) -> dict[str, object]:
    return {"__all__": _keys(names)}


_PROMPT = "id kind options pick"
# The keys that each of the engine's values is shown with.
_DECLARED: dict[str, Any] = {
    "prompt": _keys(_PROMPT),
    "secret": _keys("role knows side shooter", learned=_each("seat kind about value played")),
    "board": _keys(
        "rules players roles_in_play first_leader quest leader rejections team badges face_up outcome",
        track=_each("number size fails_needed success"),
        waiting=_keys(f"{_PROMPT} secrecy awaited answered needed"),
        events=_each(
            "type quest leader team forced approvals approved attempt fails success "
            "kind seat value shooter target outcome"
        ),
        reveal=_keys("roles sides shooter deck"),
    ),
}


def view_json(view: RoomView, downtime: int) -> bytes:
    """`downtime` is how far the wall clock is ahead of the one that times deadlines."""
    table, scoring = view.table, view.table.scoring or Scoring()
    counts = {kind: count._asdict() for kind, count in table.polls.items()}
    if table.status == "playing":
        counts.setdefault("cancel", {"votes": 0, "needed": table.votes_to_cancel})
    shown = {
        "version": table.version,
        "id": table.id,
        "status": table.status,
        "kind": table.kind,
        "language": table.language,
        "rules": table.setup.rules,
        "timer": table.setup.timer,
        "guide": table.setup.guide,
        "seating": table.setup.seating,
        "seats": list(map(_seat, table.seats)),
        "host": table.host,
        "wants_to_host": table.wants_to_host,
        "roles_in_play": table.roles_in_play,
        "by_computer": [{"event": e.event, "seats": e.by_computer} for _, e in table.played if e.by_computer],
        "outcome": table.board and table.board.outcome,
        "times_out_at": table.times_out_at and round(table.times_out_at) + downtime,
        "paused": table.paused is not None,
        "force": counts.get("move_on"),
        "cancel": counts.get("cancel"),
        "change_host": counts.get("host"),
        "seat_requests": [asked._asdict() for asked in table.seat_requests],
        "closed": table.closed,
        "notices": _notices(table),
        "muted": table.muted,
        "shared_screen": table.shared_screen,
        "rematch": table.rematch,
        "waiting_list": table.waiting_list,
        "table_number": table.number,
        "ratings": [each and {"before": each[0], "after": each[1]} for each in scoring.ratings],
        "unrated": scoring.unrated,
    }
    return _with_the_game(shown, view, table.board)


def decision_json(game: int, view: View) -> bytes:
    """What an outside player in the arena is sent."""
    return _with_the_game({"game": game}, view, view.board)


def _with_the_game(keys: Mapping[str, object], view: RoomView | View, board: Board | None) -> bytes:
    shown = {
        **keys,
        "seat": view.seat,
        "prompt": view.prompt,
        "secret": view.secret,
        "board": board,
        "statements": [said.as_json() for said in board.statements] if board else [],
    }
    return to_json(shown, include=dict.fromkeys(shown, True) | _DECLARED)


def _seat(seat: PublicSeat) -> dict[str, object]:
    gone = "removed" if seat.removed else "left" if seat.left_group else "resigned"
    absent = {"here": None, "away": "silent", "vacant": gone}[seat.state]
    known = {"key": seat.key, "name": seat.name, "computer": seat.computer}
    return known | {"autopilot": absent is not None, "absent": absent, "free": seat.free}


def _notices(table: Table) -> list[dict[str, object]]:
    """The log's entries apart from the game's events. Each came `after` so many of those."""
    notices: list[dict[str, object]] = []
    for number, entry in enumerate(table.log):
        if not isinstance(entry, log.Played):
            kind, seats, value = _details(entry)
            names = [person.name for person in entry.people] if isinstance(entry, log.WithPeople) else []
            if isinstance(entry, log.Reminded):
                names = [table.names_at(number)[seat] for seat in seats]
            notices.append(
                {"kind": kind, "after": number - len(notices), "seats": seats, "names": names, "value": value}
            )
    return notices


def _details(entry: log.Entry) -> tuple[str, tuple[int, ...], str]:
    match entry:
        case log.Happened(what) | log.HostNews(what) | log.SeatPassed(what):
            return what, (), ""
        case log.Reminded(step, seats, seconds_left):
            return "warning" if seconds_left else "reminder", seats, step
        case log.Skipped(why, seats) | log.PresenceChanged(why, seats):
            return "handed_over" if why == "away" else why, seats, ""
        case log.SeatTaken(seat):
            return "replaced", (seat,), ""
        case log.TimerChanged(seconds):
            return "timer", (), str(seconds or "off")
        case log.Paused(reason, seats):
            return entry.type, seats, reason
        case log.SplitOff(room=room):
            return entry.type, (), room
        case log.Closed(word) | log.PollLapsed(word):
            return entry.type, (), word
    return entry.type, (), ""
