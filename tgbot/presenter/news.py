"""Each entry of a room's log as a headline and details, for the chat, the page and the voice alike."""

from collections.abc import Sequence

from tgbot.game import Board, Chose, Ended, Event, Outcome, Proposed, QuestEnded, Shot, Voted, variants
from tgbot.players import Person
from tgbot.presenter.catalogue import N_, Words
from tgbot.presenter.roles import role_name
from tgbot.presenter.rules import rules_lines
from tgbot.presenter.settings import setting_line
from tgbot.rooms import Table, log

_ENDINGS = {
    "three_fails": N_("Three quests failed."),
    "rejections": N_("Too many teams were rejected in a row."),
    "merlin_shot": N_("Good won three quests, but the shot found Merlin."),
    "merlin_missed": N_("Good won three quests, and the shot missed Merlin."),
}

# An optional rule's step, by its kind, or by its kind and value where the value is a word.
_CHOICES: dict[str | tuple[str, str], str] = {
    "lady": N_("{name} examined {other}, who now holds the Lady of the Lake."),
    "quest": N_("{name} chose quest {value}."),
    "sword": N_("{name} gave Excalibur to {other}."),
    "flip": N_("{name} flipped the card of {other} with Excalibur."),
    ("flip", "none"): N_("{name} left the cards as they were."),
    ("loyalty", "blank"): N_("Loyalty card: the Lancelots keep their sides."),
    ("loyalty", "switch"): N_("Loyalty card: the Lancelots switch sides."),
}

_TIME_LEFT = {20: N_("20 seconds"), 60: N_("1 minute"), 600: N_("10 minutes")}

# An entry, by its type and its one-word detail. {names} are its seats; {first} and {second} are its people.
_ENTRIES = {
    ("happened", "minute_added"): N_("A minute was added to this step."),
    ("happened", "resumed"): N_("The game goes on."),
    ("happened", "restored"): N_(
        "The server was restored from a backup. The game goes on from where it was saved."
    ),
    ("happened", "replayed"): N_("The game is replayed from here, against computers. It counts for nothing."),
    ("happened", "rematch"): N_("A rematch: who is in? Join to take a seat."),
    ("seat_passed", "made_way"): N_(
        "{first} makes way for {second}, who has waited longer, and goes on the waiting list."
    ),
    ("seat_passed", "seated"): N_("A seat has come free, and goes to {first}."),
    ("reminded", ""): N_("A gentle reminder: the table is waiting for {names}."),
    ("reminded", "card"): N_("A gentle reminder to the whole team: some cards are still out."),
    ("reminded", "shot"): N_("A gentle reminder to the whole table: the shot is still to come."),
    ("skipped", "forced"): N_("The table chose to move on. The missing answers were played by the computer."),
    ("skipped", "timed_out"): N_("Time is up. The missing answers were played by the computer."),
    ("presence_changed", "away"): N_("The computer plays for {names} until they return."),
    ("presence_changed", "returned"): N_("Back at the table: {names}"),
    ("presence_changed", "left"): N_(
        "{names} left the chat. The computer plays the seat, and a spectator can take it."
    ),
    ("presence_changed", "resigned"): N_(
        "{names} gave up their seat. The computer plays it, and a spectator can take it."
    ),
    ("presence_changed", "removed"): N_(
        "The computer plays the seat of {names}, and a spectator can take it."
    ),
    ("host", "host_asked"): N_(
        "{first} asks to be host. That happens if more than half agree, "
        "or if {second} does nothing for 90 seconds."
    ),
    ("seat_taken", ""): N_("{first} takes the seat of {second}."),
    ("seat_moved", ""): N_("{first}, as host, moved the seat of {second} to another device."),
    ("host", "host_changed"): N_("{first} is the host now."),
    ("poll_lapsed", "move_on"): N_("The vote to move on has ended without a result."),
    ("poll_lapsed", "host"): N_("The vote on a new host has ended, and the host stays."),
    ("poll_lapsed", "cancel"): N_("The vote to cancel has ended without a majority."),
    ("paused", "asked"): N_("{names} paused the game."),
    ("paused", "time_up"): N_("Time is up, but too many answers are missing. The game is paused instead."),
    ("paused", "nobody_here"): N_("Nobody is at the table, so the game is paused."),
    ("closed", "host"): N_("The host cancelled the game."),
    ("closed", "majority"): N_("A majority of the players chose to cancel the game."),
    ("closed", "admin"): N_("A group admin cancelled the game."),
    ("closed", "idle"): N_("The lobby closed after an hour with nothing happening."),
    ("closed", "empty"): N_("The lobby closed because everyone left."),
    ("closed", "abandoned"): N_("The game closed after two weeks without a move."),
    ("closed", "lost"): N_("This game can't go on: its saved copy was damaged. Please start a new one."),
}


def describe(
    w: Words, table: Table, number: int, names: Sequence[str] = (), entry: log.Entry | None = None
) -> list[str]:
    """An entry's headline, then any details. A door may give its own `names`, and a part of the `entry`."""
    names, entry = names or table.names_at(number), entry or table.log[number]

    def said(detail: str, seats: Sequence[int] = (), people: Sequence[Person] = ()) -> list[str]:
        first, second = (person_name(w, people[i]) if people else "" for i in (0, -1))
        listed = w.listing(names[seat] for seat in seats)
        return [w.t(_ENTRIES[entry.type, detail], names=listed, first=first, second=second)]

    match entry:
        case log.Played(event, by_computer):
            return (
                _event(w, table.board, table.board.events[event], names, by_computer) if table.board else []
            )
        case log.Happened("started"):
            return [w.t("The roles are dealt."), *rules_lines(w, table.setup, table.roles_in_play)]
        case log.Happened("restored") if log.Happened("started") in table.log[:number]:
            why = w.t("Its roles may have been shown since, so it won't count in ratings or statistics.")
            return [*said("restored"), why]
        case log.Called(why="split"):
            return [w.t("The lobby was split by rating. You play at this table.")]
        case log.SplitOff(people, to):
            moved = w.listing(person_name(w, person) for person in people)
            return [w.t("To table {number}: {names}", number=to, names=moved)]
        case log.Called():
            return [w.t("A lobby is open. You asked to be called for the next game.")]
        case log.Reminded(step, seats, None):
            return said(step if ("reminded", step) in _ENTRIES else "", seats)
        case log.Reminded(seconds_left=seconds):
            left = w.t(_TIME_LEFT[seconds or 0])
            return [
                w.t("Time is running out: {time} left. Any player can add a minute, or pause.", time=left)
            ]
        case log.SeatTaken(_, people) | log.SeatMoved(_, people):
            return said("", people=people)
        case log.TimerChanged(seconds):
            return [setting_line(w, "timer", str(seconds or "off"))]
        case log.HostNews(what, people) | log.SeatPassed(what, people):
            return said(what, people=people)
        case log.Skipped(detail, seats) | log.PresenceChanged(detail, seats) | log.Paused(detail, seats):
            return said(detail, seats)
        case log.Happened(word) | log.PollLapsed(word) | log.Closed(word):
            return said(word)


def goes_with_the_team(event: Event | log.Entry) -> bool:
    """Whether it is one of a leader's further choices for a team, which are told with that team."""
    return isinstance(event, Chose) and variants.recorded().get(event.kind) == "proposal"


def verdict(w: Words, outcome: Outcome) -> tuple[str, str]:
    """Who won, and why."""
    return w.t("Good wins!") if outcome.winner == "good" else w.t("Evil wins!"), w.t(_ENDINGS[outcome.ending])


def _event(
    w: Words, board: Board, event: Event, names: Sequence[str], by_computer: Sequence[int]
) -> list[str]:
    # Whoever made a choice is marked if the computer made it for them.
    makers = [
        w.t("{name} (by the computer)", name=name) if seat in by_computer else name
        for seat, name in enumerate(names)
    ]

    def listed(seats: Sequence[int]) -> str:
        return w.listing(names[seat] for seat in seats) or w.t("Nobody")

    match event:
        case Proposed(quest, leader, team, forced):
            headline = w.t(
                "Quest {quest}: {name} proposes {team}.", quest=quest, name=makers[leader], team=listed(team)
            )
            return [headline, w.t("This team goes without a vote.")] if forced else [headline]
        case Voted(approvals, approved):
            against = [seat for seat in range(board.players) if seat not in approvals]
            result = (
                N_("Team approved: {yes} for, {no} against.")
                if approved
                else N_("Team rejected: {yes} for, {no} against.")
            )
            return [
                w.t(result, yes=len(approvals), no=len(against)),
                w.t("For: {names}", names=listed(approvals)),
                w.t("Against: {names}", names=listed(against)),
                *(
                    [w.t("The computer voted in place of: {names}", names=listed(sorted(by_computer)))]
                    if by_computer
                    else []
                ),
            ]
        case QuestEnded(quest, team, fails, success):
            if fails is None:
                return [w.t("Quest {quest} failed: too many teams were rejected.", quest=quest)]
            result = N_("Quest {quest} succeeded.") if success else N_("Quest {quest} failed.")
            count = w.n("{count} Fail card", "{count} Fail cards", fails) if fails else w.t("No Fail cards")
            return [w.t(result, quest=quest), count, w.t("Team: {names}", names=listed(team))]
        case Chose(kind, seat, value):
            if isinstance(value, str):
                return [w.t(_CHOICES[kind, value], name=makers[seat or 0])]
            return [w.t(_CHOICES[kind], name=makers[seat or 0], other=names[value % len(names)], value=value)]
        case Shot(shooter, target):
            return [
                w.t("{name} takes the shot, and names {other}.", name=makers[shooter], other=names[target])
            ]
        case Ended(outcome):
            roles = zip(names, board.reveal.roles if board.reveal else (), strict=False)
            shown = (w.labelled(name, role_name(w, role)) for name, role in roles)
            return [*verdict(w, outcome), *shown]


def person_name(w: Words, person: Person) -> str:
    return person.name or w.t("A player")
