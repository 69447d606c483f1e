"""The three promises of "Time and absence", judged by what the chat showed, and when."""

import re

from tests.simulation.reading import calls_to, has_button_for, name_in, names_in, shown_at, text_of

COULD_KNOW = "nothing is played for a person who couldn't know"
PEOPLE_PLAY = "a game never plays itself"
MARKED = "the computer's votes and teams are marked"

TIMERS = {"1 minute": 60, "5 minutes": 300, "1 hour": 3600, "1 day": 86400}
REMINDER, SHORTEST_WARNING, HELD_AFTER_RESTART = 180, 20, 120
# The bot learns of a failure only from the reply, which may be this late.
SLACK = 15

MARK = 'aria-label="Played by the computer"'
TIMER = re.compile(r"^Time for a move: (.+)$", re.MULTILINE)
VOTE = re.compile(r"^For: (.*)\nAgainst: (.*)(?:\nThe computer voted in place of: (.*))?", re.MULTILINE)
TEAM = re.compile(r"Quest (\d): (.*?)( \(by the computer\))? proposes (.*)")


def check_could_know(witness, room, person):
    """The computer has just answered for a person, in the open step of `room`."""
    if not witness.is_in(person):
        witness.gave_up.add(person)
    if person in witness.gave_up or person in witness.passed_over:
        witness.seen["moves for absent people"] += 1
        return
    step, now = room.game.step, witness.world.clock.now
    if step.secrecy == "named":
        witness.passed_over.add(person)
    shown = witness.group.shown
    boards = [message for message in shown if has_button_for(message, room.id, step.id)]
    what = f"{person} at {step.kind} {step.id}"
    if not boards:
        witness.expect(False, COULD_KNOW, f"the chat never asked {what}")
        return
    since, timer = shown_at(boards[0]), TIMER.search(text_of(boards[0]))
    allowed, had = TIMERS[timer[1]] if timer else float("inf"), _usable_seconds(witness, since, now)
    if witness.asked_to_move_on:
        witness.seen["moves on"] += 1
        allowed = min(allowed, REMINDER)
    else:
        witness.seen["time-outs"] += 1
        witness.timed_out = True
        warnings = [shown_at(message) for message in shown if "Time is running out" in message.text]
        warned = any(since <= at <= now - SHORTEST_WARNING + 0.01 for at in warnings)
        witness.expect(warned, COULD_KNOW, f"nobody warned {what}")
    witness.expect(had + SLACK >= allowed, COULD_KNOW, f"{what} had {had:.0f} of {allowed} s")


def _usable_seconds(witness, start, end):
    """The time in between, but for that after a restart, or from a failed call to the next that worked."""
    lost = [(at, at + HELD_AFTER_RESTART) for at in witness.world.restarts if at > witness.opened_at]
    calls = calls_to(witness)
    for call, following in zip(calls, [*calls[1:], None], strict=True):
        if call.status in (0, 401, 429, 500, 502):
            lost.append((call.time, following.time if following else end))
    usable, at = 0, start
    for begins, ends in sorted([*lost, (end, end)]):
        usable += max(0, min(begins, end) - at)
        at = max(at, ends)
    return usable


def check_people_played(witness, owners):
    """A vote has ended. Every quest has one, so a game that played itself would fail here."""
    staying = {
        person for person in owners if person and person not in witness.gave_up and witness.is_in(person)
    }
    present = {person for person in owners if person in witness.heard_from}
    witness.expect(present or witness.asked_to_move_on, PEOPLE_PLAY, "nobody did anything during a vote")
    if witness.timed_out:
        enough = 2 * len(present) >= len(staying)
        witness.expect(enough, PEOPLE_PLAY, f"a time-out left {len(present)} of {len(staying)} people")


def check_marks(witness):
    """Every version of every message tells only true teams and votes, and each is told."""
    true = {_fact(made) for made in witness.made}
    told = set()
    for text in {text_of(message) for message in witness.group.shown}:
        told |= {tuple(map(names_in, vote)) for vote in VOTE.findall(text)}
        for quest, leader, mark, team in TEAM.findall(text):
            told.add((int(quest), name_in(leader), names_in(team), bool(mark)))
    witness.expect(told == true, MARKED, f"the chat said {told - true} and never {true - told}")
    witness.seen["marked moves"] += sum(bool(made.by_computer) for made in witness.made)
    for room in witness.rooms:
        _check_marks_in_app(witness, room, {m.number: m.by_computer for m in witness.made if m.room == room})


def _fact(made):
    def people(seats):
        return frozenset(filter(None, (made.names[seat] for seat in seats)))

    event = made.event
    if event.type == "proposed":
        return event.quest, made.names[event.leader], people(event.team), bool(made.by_computer)
    against = set(range(len(made.names))) - set(event.approvals)
    return people(event.approvals), people(against), people(made.by_computer)


def _check_marks_in_app(witness, room, true):
    if not true:
        return
    view = witness.world.in_app(witness.group.owner, f"rooms/{room}").json
    marked = {mark["event"]: set(mark["seats"]) for mark in view["by_computer"]}
    witness.expect({number: marked.get(number, set()) for number in true} == true, MARKED, "in the view")
    if marks := sum(map(len, true.values())):
        paths = (f"pages/rooms/{room}/history?quest={quest}" for quest in range(1, 6))
        pages = "".join(witness.world.in_app(witness.group.owner, path).json["#page"] for path in paths)
        witness.expect(pages.count(MARK) == marks, MARKED, "on the History pages")
