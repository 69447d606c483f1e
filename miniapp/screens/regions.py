"""The regions of a room's screen that are the same for everyone.

Each has a function here that builds a frozen model from the table. That model is all that the region's
template is given and the key under which its HTML is cached, and the region is sent again when it changes.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from tgbot.game import (
    Ended,
    Event,
    Proposed,
    QuestEnded,
    QuestToken,
    Rejections,
    Role,
    Shot,
    Side,
    Voted,
)
from tgbot.presenter import Words, offers, talk
from tgbot.presenter.links import Links
from tgbot.presenter.news import describe, goes_with_the_team
from tgbot.presenter.offers import Offer
from tgbot.presenter.prompts import cards_used, lobby_line, status_line
from tgbot.presenter.rules import rejection_line, rules_lines
from tgbot.presenter.settings import setting_line
from tgbot.presenter.standings import rating_changes, why_unrated
from tgbot.presenter.waiting import table_name, waiting_lines
from tgbot.rooms import Table, log
from tgbot.rooms.view import PublicSeat

_LATEST = 3
_SPOKEN = 8
# How many of the newest statements a phone and a shared screen show.
_TALK_ON_PHONES, _TALK_ON_SHARED = 8, 3


class Audience(NamedTuple):
    w: Words
    links: Links
    # Whether it is a shared screen rather than someone's phone.
    shared: bool


class Toolbar(NamedTuple):
    room: str
    dealt: bool
    name: str


class Track(NamedTuple):
    room: str
    players: int
    shared: bool
    quests: tuple[QuestToken, ...] = ()
    face_up: tuple[str, ...] = ()
    cards_used: int = 0
    # While the game is being played: the quest at stake, if any, and the rejections so far.
    current: int | None = None
    rule: Rejections | None = None
    rejections: int = 0


def track(to: Audience, table: Table) -> Track:
    model, board = Track(table.id, len(table.seats), to.shared), table.board
    if board:
        model = model._replace(quests=board.track, face_up=board.face_up, cards_used=cards_used(board))
    if board and board.waiting:
        current = None if board.waiting.secrecy == "covert" else board.quest
        model = model._replace(current=current, rule=board.rules.rejections, rejections=board.rejections)
    return model


class Headline(NamedTuple):
    number: int
    event: Event
    lines: tuple[str, ...]


class News(NamedTuple):
    """The newest result, or before the first the briefing, and the little that has happened since."""

    players: int
    result: Headline | None
    since: tuple[tuple[str, ...], ...]
    ending: Headline | None
    closing: str
    roles_in_play: tuple[Role, ...]
    briefing: tuple[str, ...]
    unrated: str


def news(to: Audience, table: Table) -> News:
    w, events = to.w, table.board.events if table.board else ()
    latest: dict[str, tuple[int, Event]] = {}
    since: list[int] = []
    for number, entry in enumerate(table.log):
        match events[entry.event] if isinstance(entry, log.Played) else entry:
            case QuestEnded(fails=fails) as event:
                # A flip or a last rejection that ends a quest is part of its result.
                latest["result"] = number, event
                since = [number - 1] if fails is None or since[-1:] == [number - 1] else []
            case Voted() | Shot() as event:
                latest["result"], since = (number, event), []
            case Ended() as event:
                latest["ending"] = number, event
            case log.Happened("started") | log.Called() | log.Closed() | log.Reminded(seconds_left=None):
                pass
            case log.Happened("rematch") | log.SeatPassed() | log.SplitOff() if table.board:
                pass
            case Proposed(forced=False):
                pass
            case other if not goes_with_the_team(other):
                since.append(number)
    told = {
        key: Headline(number, event, tuple(describe(w, table, number)))
        for key, (number, event) in latest.items()
    }
    briefed = table.board is not None and not latest
    obvious = rejection_line(w, table.setup.rules.rejections)
    return News(
        len(table.seats),
        told.get("result"),
        tuple(tuple(describe(w, table, number)) for number in since[-_LATEST:]),
        told.get("ending"),
        next((describe(w, table, n)[0] for n, e in enumerate(table.log) if isinstance(e, log.Closed)), "")
        if table.closed
        else "",
        table.roles_in_play if briefed else (),
        tuple(line for line in rules_lines(w, table.setup, ()) if line != obvious) if briefed else (),
        why_unrated(w, table),
    )


class Talk(NamedTuple):
    lines: tuple[talk.Line, ...]


def latest_talk(to: Audience, table: Table) -> Talk:
    count = _TALK_ON_SHARED if to.shared else _TALK_ON_PHONES
    return Talk(talk.latest(to.w, table, count) if table.status == "playing" else ())


class Seats(NamedTuple):
    seats: tuple[PublicSeat, ...]
    live: bool
    shared: bool
    # In the lobby: the host's seat, and what the host can do with each seat.
    host: int | None
    offers: tuple[tuple[Offer, ...], ...]
    # At the end: each seat's role and side, and the seat that was shot.
    revealed: tuple[tuple[Role, Side], ...]
    target: int | None
    ratings: tuple[str, ...]


def seats(to: Audience, table: Table) -> Seats:
    board, arranging = table.board, table.status == "lobby" and not to.shared
    reveal = board and board.reveal
    return Seats(
        table.seats,
        table.status == "playing",
        to.shared,
        None if board else table.host,
        tuple(tuple(offers.seat_offers(to.w, table, seat)) for seat in range(len(table.seats)))
        if arranging
        else (),
        tuple(zip(reveal.roles, reveal.sides, strict=True)) if reveal else (),
        next((event.target for event in board.events[-2:] if isinstance(event, Shot)), None)
        if board
        else None,
        rating_changes(to.w, table) if reveal else (),
    )


class LobbyPanel(NamedTuple):
    lines: tuple[str, ...] = ()
    computers: tuple[Offer, ...] = ()
    invite: str = ""
    shared: bool = False
    problem: str = ""
    roles_in_play: tuple[Role, ...] = ()
    room: str = ""


def lobby(to: Audience, table: Table) -> LobbyPanel:
    if table.status != "lobby":
        return LobbyPanel()
    w, for_host = to.w, offers.lobby_offers(to.w, table, offers.Rights(host=True))
    return LobbyPanel(
        (*rules_lines(w, table.setup, ()), setting_line(w, "seating", table.setup.seating)),
        tuple(offer for offer in for_host if offer.action in ("add_computer", "fill")),
        to.links.invite(table.id) if table.kind == "table" else "",
        to.shared,
        w.refusal(table.problem) if table.problem else "",
        table.roles_in_play,
        table.id,
    )


class WaitingList(NamedTuple):
    lines: tuple[str, ...] = ()
    for_host: tuple[Offer, ...] = ()


def waiting_list(to: Audience, table: Table) -> WaitingList:
    if table.status not in ("lobby", "playing"):
        return WaitingList()
    for_host = offers.table_offers(to.w, table, offers.Rights(host=True))
    return WaitingList(tuple(waiting_lines(to.w, table)), tuple(for_host))


class StatusLine(NamedTuple):
    line: str = ""
    team: tuple[int, ...] = ()
    names: tuple[str, ...] = ()


def status(to: Audience, table: Table) -> StatusLine:
    if table.board and table.status == "playing":
        return StatusLine(status_line(to.w, table.board, table.names), table.board.team, table.names)
    return StatusLine(lobby_line(to.w, table)) if table.status == "lobby" else StatusLine()


class Voice(NamedTuple):
    """What the voice host may say, each line under a key so that it is said once."""

    room: str = ""
    shared: bool = False
    opening: bool = False
    lines: tuple[tuple[str, tuple[str, ...]], ...] = ()


def voice(to: Audience, table: Table) -> Voice:
    """A shared screen always offers the voice. A phone does if the table asked for one and has no screen."""
    if not to.shared and (table.shared_screen or table.setup.guide != "voice"):
        return Voice()
    board = table.board
    lines = [
        (str(number), tuple(describe(to.w, table, number))) for number in range(len(table.log))[-_SPOKEN:]
    ]
    if board and board.waiting:
        said = talk.latest(to.w, table, _SPOKEN)
        lines += [(f"said-{index}", (talk.quoted(to.w, speaker, text),)) for index, speaker, text in said]
        lines.append((board.waiting.id, (status_line(to.w, board, table.names),)))
    opening = board is not None and not any(isinstance(event, Proposed) for event in board.events)
    return Voice(table.id, to.shared, opening, tuple(lines))


class Ledger(NamedTuple):
    names: tuple[str, ...]
    events: tuple[Event, ...]
    # By a proposal's place among the events: the seats for which the computer named its team, and voted.
    led_by_computer: tuple[tuple[int, ...], ...]
    voted_by_computer: tuple[tuple[int, ...], ...]


def ledger(table: Table) -> Ledger:
    events, made = table.board.events if table.board else (), [entry.by_computer for _, entry in table.played]
    voted: list[tuple[int, ...]] = [()] * len(events)
    place = 0
    for index, event in enumerate(events):
        if isinstance(event, Proposed):
            place = index
        elif isinstance(event, Voted):
            voted[place] = made[index]
    return Ledger(table.all_owners, events, tuple(made), tuple(voted))


class Marks(NamedTuple):
    """What lies in front of a seat. It changes at every step, so it travels apart from the list of names."""

    badges: tuple[str, ...]
    leads: bool
    voting: bool
    approved: bool | None
    by_computer: bool
    # The role that it claims, and how many others say each thing of it.
    claims: Role | None
    said: tuple[tuple[str, int], ...]


def marks(table: Table) -> list[Marks]:
    board = table.board
    if board is None or (waiting := board.waiting) is None:
        return []
    vote, by_computer = _face_up_vote(table, board.events)
    return [
        Marks(
            badges=tuple(badge for badge, holder in board.badges.items() if holder == seat),
            leads=seat == board.leader and waiting.secrecy != "covert",
            voting=waiting.secrecy == "named" and waiting.needed > 1,
            approved=seat in vote.approvals if vote else None,
            by_computer=seat in by_computer,
            claims=known.claims,
            said=tuple((key, len(getattr(known, key))) for key in talk.REPUTATION if getattr(known, key)),
        )
        for seat, known in enumerate(talk.reputations(board))
    ]


def _face_up_vote(table: Table, events: tuple[Event, ...]) -> tuple[Voted | None, tuple[int, ...]]:
    """The votes stay on the table until the next team is named or a quest's cards are counted."""
    for entry in reversed(table.log):
        match events[entry.event] if isinstance(entry, log.Played) else None:
            case Voted() as vote if isinstance(entry, log.Played):
                return vote, entry.by_computer
            case Proposed() | QuestEnded(fails=int()):
                break
    return None, ()


class Empty(NamedTuple):
    """The model of a region that only has fixed words."""


# Each region's builder, by the id of its element, which is its template's name too.
Regions = dict[str, Callable[[Audience, Table], Any]]
_COMMON: Regions = {
    "#notes": lambda to, table: Empty(),
    "#track": track,
    "#news": news,
    "#talk": latest_talk,
    "#seats": seats,
    "#lobby": lobby,
    "#step": status,
    "#voice": voice,
}
ON_PHONES: Regions = {
    "#tools": lambda to, table: Toolbar(table.id, table.board is not None, table_name(to.w, table)),
    "#waiting": waiting_list,
    **_COMMON,
}
ON_SHARED_SCREENS: Regions = {
    **_COMMON,
    "#ledger": lambda to, table: ledger(table),
    "#controls": lambda to, table: Empty(),
}
