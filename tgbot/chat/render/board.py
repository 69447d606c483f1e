"""The text of a room's messages: the news, and under the newest, where the game stands."""

from collections.abc import Sequence
from dataclasses import replace

from tgbot.chat.render.keyboard import chat_names
from tgbot.chat.render.markup import line, mention
from tgbot.game import (
    MAX_PLAYERS,
    MIN_PLAYERS,
    Board,
    Ended,
    Event,
    Proposed,
    QuestEnded,
    Shot,
    Voted,
    Waiting,
)
from tgbot.presenter import Words, offers, words
from tgbot.presenter.lesson import lesson_line
from tgbot.presenter.news import describe, person_name
from tgbot.presenter.prompts import BADGES, face_up_line, progress_line, status_line
from tgbot.presenter.rules import rejection_line, rules_lines
from tgbot.presenter.settings import setting_line
from tgbot.presenter.standings import rating_changes, why_unrated
from tgbot.presenter.waiting import table_name, waiting_lines
from tgbot.rooms import Snapshot, Table
from tgbot.rooms.log import Called, Entry, Happened, HostNews, Played, Reminded, SeatPassed

# Telegram notifies only the first few people that a message mentions.
MENTIONS = 5
# The board has space for this many names of those who wait.
_WAITING_SHOWN = 12
# Good is blue and round, Evil orange and pointed.
MARKS = {True: "🔵", False: "🔶"}


def news(room: Snapshot, number: int, part: int = -1) -> str:
    """One entry of the log. Of one that has several `parts`, the last stays with the board."""
    table, w = room.table, words(room.table.language)
    entry, names, mentions = parts(table.log[number])[part], chat_names(table, table.names_at(number)), []
    match entry:
        case Reminded(_, seats):
            for seat in seats:
                names[seat] = _mention(room, seat, names[seat])
                mentions.append(names[seat])
        case Called(people):
            mentions = [mention(person.id, person_name(w, person)) for person in people]
        case SeatPassed(what, [first, *others]):
            entry = SeatPassed(what, (replace(first, name=mention(first.id, person_name(w, first))), *others))
        case HostNews("host_asked", [asker, host]):
            entry = replace(entry, people=(asker, replace(host, name=mention(host.id, person_name(w, host)))))
    headline, *details = describe(w, table, number, names, entry)
    opening = entry == Happened("started")
    if opening:
        # A tap on a namesake then shows who it is.
        names = [_mention(room, i, name) if table.numbered(i) else name for i, name in enumerate(names)]
        details = [*_seat_lines(w, table, names), "", *details]
    if mentions and mentions[0] not in headline:
        details.append(w.listing(mentions))
    if isinstance(entry, Played) and table.board:
        headline = _icon(table.board.events[entry.event]) + headline
        if isinstance(table.board.events[entry.event], Ended):
            details = _with_ratings(w, table, details)
    headline = line(w, headline, bold=opening or isinstance(entry, Played))
    return "\n".join([headline, *(line(w, detail) for detail in details)])


def titled(room: Snapshot, text: str) -> str:
    """Where a chat has several tables, each message says whose it is."""
    w = words(room.table.language)
    return f"{line(w, table_name(w, room.table), bold=True)}\n{text}" if room.table.number else text


def _with_ratings(w: Words, table: Table, ending: list[str]) -> list[str]:
    """The ending's details are its reason, and then a line for each seat."""
    why, *seats = ending
    rated = (" · ".join(filter(None, pair)) for pair in zip(seats, rating_changes(w, table), strict=True))
    return [why, *rated, *filter(None, [why_unrated(w, table)])]


def calls_on_someone(entry: Entry) -> bool:
    return isinstance(entry, Called | Reminded | SeatPassed) or (
        isinstance(entry, HostNews) and entry.what == "host_asked"
    )


def parts(entry: Entry) -> list[Entry]:
    """An entry split so that no part mentions more people than Telegram notifies."""
    match entry:
        case Called(people) if people:
            return [
                replace(entry, people=people[first : first + MENTIONS])
                for first in range(0, len(people), MENTIONS)
            ]
        case Reminded(_, seats) if seats:
            return [
                replace(entry, seats=seats[first : first + MENTIONS])
                for first in range(0, len(seats), MENTIONS)
            ]
    return [entry]


def _mention(room: Snapshot, seat: int, name: str) -> str:
    """The name of someone who has since been replaced stays plain."""
    return mention(room.player_at(seat), name) if name == room.table.names[seat] else name


def state_of_play(w: Words, room: Snapshot, mentions: bool) -> str:
    """The part of the board that is kept up to date; once the room has closed, only a lesson's last line."""
    table = room.table
    lesson = [line(w, f"💡 {text}") for text in filter(None, [lesson_line(w, table)])]
    if not room.open:
        return "".join(lesson)
    if table.board and table.board.waiting:
        position = _position(w, table, table.board, table.board.waiting)
        lines = [
            *(line(w, text) for text in position),
            *_turn(w, room, table.board, table.board.waiting, mentions),
        ]
    else:
        lines = [
            line(w, w.t("A game of Avalon is gathering"), bold=True),
            *(line(w, t) for t in _lobby(w, table)),
        ]
    lines += [*lesson, *(line(w, text) for text in waiting_lines(w, table, _WAITING_SHOWN))]
    return "\n".join(
        [*lines, *(line(w, alert.text) for alert in offers.alerts(w, table, offers.rights_in_chat(table)))]
    )


def _icon(event: Event) -> str:
    match event:
        case Proposed():
            return "👑 "
        case Voted(approved=approved):
            return "👍 " if approved else "👎 "
        case QuestEnded(success=success):
            return MARKS[success] + " "
        case Shot():
            return "🗡 "
        case Ended(outcome):
            return MARKS[outcome.winner == "good"] + " "
    return ""


def _seat_lines(w: Words, table: Table, names: Sequence[str]) -> list[str]:
    return [
        f"{w.number(seat + 1)}. "
        + (w.t("{name} (host)", name=name) if seat == table.host else w.isolated(name))
        for seat, name in enumerate(names)
    ]


def _lobby(w: Words, table: Table) -> list[str]:
    short = MIN_PLAYERS - len(table.seats)
    if table.problem:
        advice = "⚠️ " + w.refusal(table.problem)
    elif short > 0:
        advice = w.n("{count} more player is needed.", "{count} more players are needed.", short)
    elif len(table.seats) < MAX_PLAYERS:
        advice = w.t("The host can start, or wait for more: up to ten can play.")
    else:
        advice = w.t("The table is full. The host can start.")
    return [
        *_seat_lines(w, table, chat_names(table)),
        "",
        *rules_lines(w, table.setup, table.roles_in_play),
        "",
        advice,
    ]


def _token(size: str) -> str:
    """Only the digits 0 to 9 have keycap emoji."""
    return f"{size}\ufe0f\u20e3" if size.isascii() else f"({size})"


def _position(w: Words, table: Table, board: Board, waiting: Waiting) -> list[str]:
    names = chat_names(table)
    track = (_token(w.number(q.size)) if q.success is None else MARKS[q.success] for q in board.track)
    lines = [w.labelled(w.t("Quests"), w.directed(" ".join(track)))]
    if table.timer:
        lines.append(setting_line(w, "timer", str(table.timer)))
    if waiting.secrecy == "covert":
        return lines
    if board.track[board.quest - 1].fails_needed > 1:
        lines.append(w.t("Quest {quest} takes two Fails.", quest=board.quest))
    rejected = w.t("Rejections so far: {count}.", count=board.rejections)
    lines.append(f"{rejected} {rejection_line(w, board.rules.rejections)}")
    if board.face_up:
        lines.append(face_up_line(w, board))
    lines += [w.labelled(w.t(BADGES[key]), names[seat]) for key, seat in board.badges.items()]
    return lines


def _turn(w: Words, room: Snapshot, board: Board, waiting: Waiting, mentions: bool) -> list[str]:
    """Whose turn it is. Those who must act are mentioned, unless that is the whole table."""
    table = room.table
    names = chat_names(table)
    if mentions and waiting.needed < board.players and waiting.secrecy != "covert":
        for seat in waiting.awaited:
            names[seat] = (
                _mention(room, seat, names[seat]) if table.seats[seat].state == "here" else names[seat]
            )
    lines = [line(w, status_line(w, board, names), bold=True)]
    if board.team:
        lines.append(line(w, w.t("Team: {names}", names=w.listing(names[seat] for seat in board.team))))
    if waiting.secrecy == "counted":
        lines.append(line(w, w.t("A Good player's Fail counts as Success.")))
    if progress := progress_line(w, board, names):
        lines.append(line(w, progress))
    return lines
