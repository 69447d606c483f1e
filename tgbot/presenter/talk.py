"""Table talk in words: what a seat may say, what was said, and where that leaves each seat."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tgbot.game import Board, Fact, Proposed, Reason, Role, Statement, StatementKind, standing
from tgbot.presenter.catalogue import N_, Words
from tgbot.presenter.roles import role_name, side_name
from tgbot.rooms import Table

# What a statement says, by its kind, or by the side that it reports.
_PLAIN = {
    "trust": N_("I trust {name}."),
    "suspect": N_("I suspect {name}."),
    "claim": N_("My role is {role}."),
    "good": N_("My check shows that {name} is Good."),
    "evil": N_("My check shows that {name} is Evil."),
}
_TRUST_ME = N_("You can trust me.")

# How a computer player opens, by its occasion and what it says of another. "self" is trust of its own seat.
_OPENINGS = {
    ("opinion", "trust"): (_PLAIN["trust"], N_("I'll vouch for {name}."), N_("{name} looks Good to me.")),
    ("opinion", "suspect"): (_PLAIN["suspect"], N_("I don't trust {name}."), N_("Keep an eye on {name}.")),
    ("changed_mind", "trust"): (N_("I've changed my mind: I trust {name} now."),),
    ("changed_mind", "suspect"): (N_("I've changed my mind: I suspect {name} now."),),
    ("approved", "trust"): (N_("I approved that team because I trust {name}."),),
    ("rejected", "suspect"): (N_("I voted against that team because I suspect {name}."),),
    ("approved", "self"): (N_("I approved that team."),),
    ("rejected", "self"): (N_("I voted against that team."),),
    ("team", "self"): (N_("Here is my team."), N_("Give this team a chance."), N_("I stand by this team.")),
    ("defence", "self"): (N_("You have the wrong player."), N_("I'm on Good's side."), _TRUST_ME),
    ("lady", "good"): (N_("The Lady tells me that {name} is Good."),),
    ("lady", "evil"): (N_("The Lady tells me that {name} is Evil."),),
}
_HUNCHES = (N_("It's only a hunch."), N_("I can't prove it yet."))

# Each fact as it is said of another seat and then, where that can happen, of one's own.
_FACTS: dict[Fact, tuple[str, ...]] = {
    "on_both_failed": (N_("{name} was on both teams that failed."),),
    "approved_both_failed": (N_("{name} approved both teams that failed."),),
    "reported_evil": (N_("{other} reported that {name} is Evil."),),
    "led_failed": (N_("{name} picked the team that failed quest {quest}."),),
    "on_failed": (N_("{name} was on the team that failed quest {quest}."),),
    "approved_failed": (N_("{name} approved the team that failed quest {quest}."),),
    "rejected_passed": (N_("{name} voted against the team that won quest {quest}."),),
    "on_both_passed": (
        N_("{name} was on both teams that succeeded."),
        N_("I was on both teams that succeeded."),
    ),
    "rejected_both_failed": (
        N_("{name} voted against both teams that failed."),
        N_("I voted against both teams that failed."),
    ),
    "reported_good": (N_("{other} reported that {name} is Good."), N_("{other} reported that I am Good.")),
    "rejected_failed": (
        N_("{name} voted against the team that failed quest {quest}."),
        N_("I voted against the team that failed quest {quest}."),
    ),
    "led_passed": (
        N_("{name} picked the team that won quest {quest}."),
        N_("I picked the team that won quest {quest}."),
    ),
    "on_passed": (
        N_("{name} was on the team that won quest {quest}."),
        N_("I was on the team that won quest {quest}."),
    ),
    "never_failed": (
        N_("{name} has been on no team that failed."),
        N_("I have been on no team that failed."),
    ),
    "own_report": (N_("I stand by my report."),),
    "last_chance": (N_("It is the last team allowed for this quest."),),
    "opening": (N_("We have nothing to go on yet."),),
    "proven": (N_("Most of its players have been on a quest that succeeded."),),
    "avoiding": (N_("It leaves out the players from a failed quest."),),
    "fresh": (N_("It is a new combination."),),
    "tainted": (N_("It has someone from a failed quest."),),
    "left_out": (N_("I'm not on it."),),
}


class Phrase(NamedTuple):
    """A statement that is on offer, short of whom it is about."""

    kind: StatementKind
    value: str | None
    label: str


class Line(NamedTuple):
    """The game's statement at the index `place`, in words."""

    place: int
    speaker: str
    text: str


class Reputation(NamedTuple):
    """The role that a seat now claims, and the other seats that now say each thing of it."""

    claims: Role | None = None
    trust: tuple[int, ...] = ()
    suspect: tuple[int, ...] = ()
    good: tuple[int, ...] = ()
    evil: tuple[int, ...] = ()


REPUTATION = {
    "trust": N_("Trusted by"),
    "suspect": N_("Suspected by"),
    "good": N_("Reported Good by"),
    "evil": N_("Reported Evil by"),
}


def about_a_seat(w: Words) -> list[Phrase]:
    """No seat's secret goes into this or into `claims`, so every seat is offered the same."""
    return [
        Phrase("trust", None, w.t("Trust")),
        Phrase("suspect", None, w.t("Suspect")),
        Phrase("report", "good", side_name(w, "good")),
        Phrase("report", "evil", side_name(w, "evil")),
    ]


def claims(w: Words, board: Board) -> list[Phrase]:
    return [Phrase("claim", role, role_name(w, role)) for role in dict.fromkeys(board.roles_in_play)]


def sentence(w: Words, said: Statement, names: Sequence[str], index: int = 0) -> str:
    """A computer's wording goes by the statement's `index` in the game, so everyone reads the same."""
    own = said.kind == "trust" and said.seat == said.by
    what = "self" if own else str(said.value) if said.kind == "report" else said.kind
    openings = _OPENINGS.get((said.occasion or "", what)) or (_TRUST_ME if own else _PLAIN[what],)
    seat, role = said.seat or 0, role_name(w, said.value) if said.kind == "claim" and said.value else ""
    opening = w.t(openings[(index + said.by) % len(openings)], name=names[seat], role=role)
    if said.reason:
        return f"{opening} {fact(w, said.reason, seat, names, own)}"
    hunch = said.occasion and what in ("trust", "suspect")
    return f"{opening} {w.t(_HUNCHES[index % len(_HUNCHES)])}" if hunch else opening


def fact(w: Words, reason: Reason, seat: int, names: Sequence[str], own: bool = False) -> str:
    """A fact about a seat. If it is the speaker's `own`, it is in the first person."""
    number = reason.number or 0
    text = _FACTS[reason.fact][-1 if own else 0]
    return w.t(text, name=names[seat], other=names[number % len(names)], quest=number)


def line(w: Words, table: Table, index: int, names: Sequence[str] = ()) -> Line:
    """A door may give its own `names`."""
    said, names = table.statements[index], names or table.names_when_said(index)
    speaker = w.t("The computer, for {name}", name=names[said.by]) if said.by_computer else names[said.by]
    return Line(index, speaker, sentence(w, said, names, index))


def current(table: Table) -> list[tuple[int, Statement]]:
    """The statements by index, but for those about an earlier team, which would be taken for this one."""
    events = table.board.events if table.board else ()
    newest = max((place for place, event in enumerate(events) if isinstance(event, Proposed)), default=0)
    return [
        (index, said)
        for index, said in enumerate(table.statements)
        if said.events > newest or said.occasion not in ("team", "approved", "rejected")
    ]


def latest(w: Words, table: Table, count: int) -> tuple[Line, ...]:
    return tuple(line(w, table, index) for index, _ in current(table)[-count:])


def quoted(w: Words, speaker: str, text: str) -> str:
    return w.t("{name}: “{words}”", name=speaker, words=text)


def reputations(board: Board) -> list[Reputation]:
    """By seat."""
    claimed: dict[int, Role | None] = {}
    speakers = defaultdict[tuple[int, str], tuple[int, ...]](tuple)
    for said in standing(board.statements):
        if said.seat is None:
            claimed[said.by] = said.value
        elif said.seat != said.by:
            speakers[said.seat, said.value or said.kind] += (said.by,)
    return [
        Reputation(claimed.get(seat), *(speakers[seat, key] for key in REPUTATION))
        for seat in range(board.players)
    ]


def reputation_lines(w: Words, reputation: Reputation, names: Sequence[str]) -> Iterator[str]:
    if reputation.claims:
        yield w.labelled(w.t("Claims to be"), role_name(w, reputation.claims))
    for key, label in REPUTATION.items():
        if seats := getattr(reputation, key):
            yield w.labelled(w.t(label), w.listing(names[seat] for seat in seats))
