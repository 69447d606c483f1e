"""The regions of a room's screen: what each depends on, and what its template is given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from tgbot.game import Board, Chose, Event, Prompt, Proposed, QuestEnded, Secret, Voted, rounds, variants
from tgbot.presenter import Words
from tgbot.presenter.prompts import status_line
from tgbot.presenter.story import tell
from tgbot.rooms import Notice, RoomView, Table

# Notices that another region shows for as long as they hold.
_SHOWN_ELSEWHERE = ("started", "called", "host_asked", "reminder", "closed")
_LATEST = 3
_SPOKEN = 8


@dataclass(frozen=True)
class Region:
    """It is rendered again only when `inputs` gives something new."""

    inputs: Callable[[Table], object]
    context: Callable[[Words, Table], dict[str, Any]] = lambda w, table: {}


class Dock(NamedTuple):
    """All that the foot of a phone depends on, besides the table. No role may make a difference to it."""

    asked: Prompt | None
    seated: bool
    host: bool = False
    away: bool = False
    answered: bool = False
    # That a seat was lately told something is public; what it was told is not.
    learned: bool = False


def dock_of(view: RoomView) -> Dock:
    table, seat, asked = view.table, view.seat, view.prompt
    if seat is None:
        return Dock(None, seated=False)
    board, me = table.board, table.seats[seat]
    if board is None or (waiting := board.waiting) is None:
        return Dock(None, seated=True, host=seat == table.host)
    if waiting.secrecy == "covert":
        asked = Prompt(waiting.id, waiting.kind, waiting.options, waiting.pick)
    took_part = seat in waiting.awaited or waiting.needed == board.players
    return Dock(
        asked,
        seated=True,
        away=me.autopilot or me.absent is not None,
        answered=took_part and asked is None,
        learned=_told_lately(board, view.secret),
    )


def _told_lately(board: Board, secret: Secret | None) -> bool:
    if secret is None or not secret.learned:
        return False
    return secret.learned[-1].played >= sum(quest.success is not None for quest in board.track) - 1


def step_of(table: Table) -> object:
    """Changes with each step of the game and each change of seats, but not with one vote or one card."""
    board = table.board
    position = board and (len(board.events), board.waiting and board.waiting.id)
    return table.status, table.seats, table.host, position


def _told(table: Table) -> object:
    return step_of(table), table.notices


def _lobby(table: Table) -> object:
    return table.board is None and (table.status, table.seats, table.host, table.setup)


def _track(table: Table) -> object:
    board = table.board
    return _lobby(table) or (
        table.status,
        board and (board.track, board.quest, board.rejections, board.face_up),
    )


def _alerts(table: Table) -> object:
    asked = table.wants_to_host is not None and (table.wants_to_host, table.host)
    return (
        table.status,
        table.seats,
        table.muted,
        asked,
        table.force and step_of(table),
        table.force,
        table.cancel,
    )


def _news(w: Words, table: Table) -> dict[str, Any]:
    """The newest result, and the little that has happened since."""
    result: tuple[int, Event] | None = None
    since: list[Event | Notice] = []
    previous: Event | Notice | None = None
    for index, item in enumerate(table.story):
        match item:
            case QuestEnded(fails=fails) if previous and (fails is None or isinstance(previous, Chose)):
                # A flip or a last rejection that ends a quest is part of its result.
                result, since = (index, item), [previous]
            case Voted() | QuestEnded():
                result, since = (index, item), []
            case Notice(kind) if kind not in _SHOWN_ELSEWHERE:
                since.append(item)
            case Chose(kind) if variants.recorded().get(kind) != "proposal":
                since.append(item)
            case Proposed(forced=True):
                since.append(item)
        previous = item
    closing = next((notice for notice in table.notices if notice.kind == "closed"), None)
    return {"result": result, "since": since[-_LATEST:], "closing": closing}


def _voice(w: Words, table: Table) -> dict[str, Any]:
    """What the voice host may say, each line under a key so that it is said once."""
    if table.setup.guide != "voice":
        return {"lines": None}
    board = table.board
    story = list(enumerate(table.story))[-_SPOKEN:]
    lines = [(str(index), tell(w, table, item)) for index, item in story]
    if board and board.waiting:
        lines.append((board.waiting.id, [status_line(w, board, table.names)]))
    return {"lines": lines}


def ledger(table: Table) -> dict[str, Any]:
    return {"rounds": rounds(table.board.events) if table.board else []}


_COMMON = {
    "notes": Region(lambda table: None),
    "track": Region(_track),
    "alerts": Region(_alerts),
    "news": Region(lambda table: (_told(table), table.setup), _news),
    "seats": Region(lambda table: (table.status, table.seats, table.board is None and table.host)),
    "lobby": Region(_lobby),
    "step": Region(lambda table: _lobby(table) or step_of(table)),
    "voice": Region(
        lambda table: table.setup.guide == "voice" and (_told(table), table.shared_screen), _voice
    ),
}
ON_PHONES = {"tools": Region(lambda table: table.status), **_COMMON}
ON_SHARED_SCREENS = {**_COMMON, "ledger": Region(step_of, lambda w, table: ledger(table))}
