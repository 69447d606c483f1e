"""The text of a room's messages: the news, and under the newest, where the game stands."""

from collections.abc import Sequence

from tgbot.chat.render.keyboard import chat_names
from tgbot.chat.render.markup import line, mention
from tgbot.game import MAX_PLAYERS, MIN_PLAYERS, Board, Ended, Event, Proposed, QuestEnded, Shot, Voted
from tgbot.presenter import Words
from tgbot.presenter.prompts import BADGES, FACE_UP, progress_line, status_line
from tgbot.presenter.rules import rejection_line, rules_lines
from tgbot.presenter.settings import setting_line
from tgbot.presenter.story import person_name, tell
from tgbot.rooms import Notice, Person, Snapshot, Table

Item = Event | Notice

# Good is blue and round, Evil orange and pointed.
_MARKS = {True: "🔵", False: "🔶"}


def news(w: Words, room: Snapshot, item: Item) -> str:
    table = room.table
    called, names = calls_on(item), chat_names(table, item)
    if isinstance(item, Notice) and item.kind == "reminder":
        for seat, person in zip(item.seats, called, strict=True):
            names[seat] = mention(person.id, names[seat])
        mentions = [names[seat] for seat in item.seats]
    else:
        mentions = [mention(person.id, person_name(w, person)) for person in called]
    headline, *details = tell(w, table, item, names)
    opening = isinstance(item, Notice) and item.kind == "started"
    if opening:
        # A tap on a namesake then shows who it is.
        for seat in filter(table.numbered, range(len(names))):
            if names[seat] == table.names[seat]:
                names[seat] = mention(room.user_at(seat), names[seat])
        details = [*_seat_lines(w, table, names), "", *details]
    if mentions and mentions[0] not in headline:
        details.append(w.listing(mentions))
    headline = line(w, _icon(item) + headline, bold=opening or not isinstance(item, Notice))
    return "\n".join([headline, *(line(w, detail) for detail in details)])


def calls_on(item: Item) -> Sequence[Person]:
    """The people whom an item must notify."""
    if not isinstance(item, Notice):
        return ()
    return {"called": item.people, "reminder": item.people, "host_asked": item.people[1:]}.get(item.kind, ())


def standing(w: Words, room: Snapshot, mentions: bool) -> str:
    """The part of the board that is kept up to date; empty once the room has closed."""
    table = room.table
    if not room.open:
        return ""
    if table.board is None:
        lines = [
            line(w, w.t("A game of Avalon is gathering"), bold=True),
            *(line(w, t) for t in _lobby(w, table)),
        ]
    else:
        lines = [
            *(line(w, text) for text in _position(w, table, table.board)),
            *_turn(w, room, table.board, mentions),
            *(line(w, text) for text in _absences(w, table)),
        ]
    if table.wants_to_host is not None:
        lines.append(line(w, w.t("{name} has asked to be host.", name=table.names[table.wants_to_host])))
    return "\n".join(lines)


def _icon(item: Item) -> str:
    match item:
        case Proposed():
            return "👑 "
        case Voted(approved=approved):
            return "👍 " if approved else "👎 "
        case QuestEnded(success=success):
            return _MARKS[success] + " "
        case Shot():
            return "🗡 "
        case Ended(outcome):
            return _MARKS[outcome.winner == "good"] + " "
    return ""


def _seat_lines(w: Words, table: Table, names: Sequence[str]) -> list[str]:
    return [
        f"{seat + 1}. " + (w.t("{name} (host)", name=name) if seat == table.host else w.isolated(name))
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


def _position(w: Words, table: Table, board: Board) -> list[str]:
    assert board.waiting is not None
    names = chat_names(table)
    track = (f"{q.size}\ufe0f\u20e3" if q.success is None else _MARKS[q.success] for q in board.track)
    lines = [w.t("{label}: {value}", label=w.t("Quests"), value=w.directed(" ".join(track)))]
    if table.setup.timer:
        lines.append(setting_line(w, "timer", str(table.setup.timer)))
    if board.waiting.secrecy == "covert":
        return lines
    if board.track[board.quest - 1].fails_needed > 1:
        lines.append(w.t("Quest {quest} takes two Fails.", quest=board.quest))
    rejected = w.t("Rejections so far: {count}.", count=board.rejections)
    lines.append(f"{rejected} {rejection_line(w, board.rules.rejections)}")
    if board.face_up:
        cards = w.listing(w.t(FACE_UP[card]) for card in board.face_up)
        lines.append(w.t("{label}: {value}", label=w.t("Loyalty cards"), value=cards))
    lines += [
        w.t("{label}: {value}", label=w.t(BADGES[key]), value=names[seat])
        for key, seat in board.badges.items()
    ]
    return lines


def _turn(w: Words, room: Snapshot, board: Board, mentions: bool) -> list[str]:
    """Whose turn it is. Those who must act are mentioned, unless that is the whole table."""
    table, waiting = room.table, board.waiting
    assert waiting is not None
    names = chat_names(table)
    if mentions and waiting.needed < board.players and waiting.secrecy != "covert":
        for seat in waiting.awaited:
            names[seat] = (
                names[seat] if table.seats[seat].autopilot else mention(room.user_at(seat), names[seat])
            )
    lines = [line(w, status_line(w, board, names), bold=True)]
    if board.team:
        lines.append(line(w, w.t("Team: {names}", names=w.listing(names[seat] for seat in board.team))))
    if waiting.secrecy == "counted":
        lines.append(line(w, w.t("A Good player's Fail counts as Success.")))
    if progress := progress_line(w, board, names):
        lines.append(line(w, progress))
    return lines


def _absences(w: Words, table: Table) -> list[str]:
    lines = []
    if away := [seat.name for seat in table.seats if seat.absent and not seat.autopilot]:
        lines.append(w.t("Away: {names}", names=w.listing(away)))
    if played := [seat.name for seat in table.seats if seat.autopilot]:
        lines.append(w.t("Played by the computer: {names}", names=w.listing(played)))
    if table.force:
        lines.append(
            w.t("Votes to move on: {votes} of {needed}", votes=table.force.votes, needed=table.force.needed)
        )
    if table.cancel and table.cancel.votes:
        lines.append(
            w.t("Votes to cancel: {votes} of {needed}", votes=table.cancel.votes, needed=table.cancel.needed)
        )
    return lines
