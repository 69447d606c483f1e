"""Each event and notice as a headline and details: the same words for the chat, the page and the voice."""

from collections.abc import Sequence

from tgbot.game import Board, Chose, Ended, Event, Outcome, Proposed, QuestEnded, Shot, Voted
from tgbot.presenter.catalogue import N_, Words
from tgbot.presenter.roles import role_name
from tgbot.presenter.rules import rules_lines
from tgbot.presenter.settings import setting_line
from tgbot.rooms import Notice, Person, Table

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

# A notice, by its kind and value, or else by its kind.
# {names}, {speaker} and {subject} are its seats; {first} and {second} are its people.
_NOTICES: dict[str | tuple[str, str], str] = {
    "called": N_("A lobby is open. You asked to be called for the next game."),
    "reminder": N_("A gentle reminder: the table is waiting for {names}."),
    ("reminder", "card"): N_("A gentle reminder to the whole team: some cards are still out."),
    ("reminder", "shot"): N_("A gentle reminder to the whole table: the shot is still to come."),
    "forced": N_("The table chose to move on. The missing answers were played by the computer."),
    "timed_out": N_("Time is up. The computer plays for {names} until they return."),
    "left": N_("{names} left the chat. A spectator or the computer can take the seat."),
    "resigned": N_("{names} gave up their seat. The computer plays it, and a spectator can take it."),
    "replaced": N_("{first} takes the seat of {second}."),
    "handed_over": N_("The computer plays for {names} until they return."),
    "host_asked": N_("{first} becomes host unless {second} answers within 90 seconds."),
    "host_changed": N_("{first} is the host now."),
    "restored": N_("The server was restored from a backup. The game goes on from where it was saved."),
    ("pitch", "opening"): N_("{names}: “We have nothing to go on yet, so let's try these.”"),
    ("pitch", "proven"): N_("{names}: “I'm building on a quest that succeeded.”"),
    ("pitch", "avoiding"): N_("{names}: “I'm leaving out players from a failed quest.”"),
    ("pitch", "fresh"): N_("{names}: “Let's try a new combination.”"),
    ("pitch", "last_chance"): N_("{names}: “This is our last team for this quest.”"),
    ("claim", "good"): N_("{speaker}: “The Lady tells me that {subject} is Good.”"),
    ("claim", "evil"): N_("{speaker}: “The Lady tells me that {subject} is Evil.”"),
    ("closed", "host"): N_("The host cancelled the game."),
    ("closed", "majority"): N_("A majority of the players chose to cancel the game."),
    ("closed", "admin"): N_("A group admin cancelled the game."),
    ("closed", "idle"): N_("The lobby closed after an hour with nothing happening."),
    ("closed", "empty"): N_("The lobby closed because everyone left."),
    ("closed", "abandoned"): N_("The game closed after two weeks without a move."),
    ("closed", "lost"): N_("This game can't go on: its saved copy was damaged. Please start a new one."),
}


def tell(w: Words, table: Table, item: Event | Notice, names: Sequence[str] | None = None) -> list[str]:
    """The headline, then any details. `names` stand in for the table's own, by seat."""
    names = names or table.names_when(item)
    if isinstance(item, Notice):
        return _notice(w, table, item, names)
    assert table.board is not None
    return _event(w, table.board, item, names)


def verdict(w: Words, outcome: Outcome) -> tuple[str, str]:
    """Who won, and why."""
    return w.t("Good wins!") if outcome.winner == "good" else w.t("Evil wins!"), w.t(_ENDINGS[outcome.ending])


def _event(w: Words, board: Board, event: Event, names: Sequence[str]) -> list[str]:
    def listed(seats: Sequence[int]) -> str:
        return w.listing(names[seat] for seat in seats) or w.t("Nobody")

    match event:
        case Proposed(quest, leader, team, forced):
            headline = w.t(
                "Quest {quest}: {name} proposes {team}.", quest=quest, name=names[leader], team=listed(team)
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
            ]
        case QuestEnded(quest, team, fails, success):
            if fails is None:
                return [w.t("Quest {quest} failed: too many teams were rejected.", quest=quest)]
            result = N_("Quest {quest} succeeded.") if success else N_("Quest {quest} failed.")
            count = w.n("{count} Fail card", "{count} Fail cards", fails) if fails else w.t("No Fail cards")
            return [w.t(result, quest=quest), count, w.t("Team: {names}", names=listed(team))]
        case Chose(kind, seat, value):
            if isinstance(value, str):
                return [w.t(_CHOICES[kind, value], name=names[seat or 0])]
            return [w.t(_CHOICES[kind], name=names[seat or 0], other=names[value % len(names)], value=value)]
        case Shot(shooter, target):
            return [
                w.t("{name} takes the shot, and names {other}.", name=names[shooter], other=names[target])
            ]
        case Ended(outcome):
            assert board.reveal is not None
            roles = zip(names, board.reveal.roles, strict=True)
            shown = (w.t("{label}: {value}", label=name, value=role_name(w, role)) for name, role in roles)
            return [*verdict(w, outcome), *shown]


def _notice(w: Words, table: Table, notice: Notice, names: Sequence[str]) -> list[str]:
    if notice.kind == "started":
        return [w.t("The roles are dealt."), *rules_lines(w, table.setup, table.roles_in_play)]
    if notice.kind == "timed_out" and not notice.seats:
        return [w.t("Time is up. The missing answers were played by the computer.")]
    if notice.kind == "timer":
        return [setting_line(w, "timer", notice.value)]
    seats = [names[seat] for seat in notice.seats] or [""]
    if notice.kind in ("pitch", "claim") and not table.seats[notice.seats[0]].computer:
        seats[0] = w.t("The computer, for {name}", name=seats[0])
    people = [person_name(w, person) for person in notice.people] or [""]
    text = _NOTICES.get((notice.kind, notice.value)) or _NOTICES[notice.kind]
    return [
        w.t(
            text,
            names=w.listing(seats),
            speaker=seats[0],
            subject=seats[-1],
            first=people[0],
            second=people[-1],
        )
    ]


def person_name(w: Words, person: Person) -> str:
    return person.name or w.t("A player")
