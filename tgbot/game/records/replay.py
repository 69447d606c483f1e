"""Plays a record through the same engine as a live game, and says where it breaks a rule."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from tgbot.game.engine import apply_together, start
from tgbot.game.events import Option, QuestEnded
from tgbot.game.records.record import ProposalRecord, QuestRecord, RecordSoFar
from tgbot.game.refusals import Refusal
from tgbot.game.roles.specs import OPTIONAL_ROLES
from tgbot.game.rules import Rules
from tgbot.game.state import Move, State, Step
from tgbot.game.statements import check_statement


class BadRecord(Exception):
    """The record breaks a rule. The text says where, and which."""


class WrongDeal(BadRecord):
    """The record breaks a rule that it might keep if the roles sat elsewhere."""


def opening(record: RecordSoFar) -> State:
    """The position after the record's deal."""
    roles, seat = record.roles or [], record.assassin
    shooter = roles[seat] if seat is not None and 0 <= seat < len(roles) else None
    if shooter not in ("assassin", "mordred", "morgana"):
        raise BadRecord("assassin must be the seat of the Assassin, Mordred or Morgana")
    picked = tuple(role for role in OPTIONAL_ROLES if role in roles)
    rules = (record.rules or Rules()).model_copy(update={"roles": picked, "shooter": shooter})
    try:
        return start(rules, roles, record.first_leader, record.loyalty or ())
    except Refusal as refusal:
        raise BadRecord(f"the deal: {refusal}") from None


def replay(record: RecordSoFar, may_stop: bool = False) -> tuple[State, list[Move]]:
    """The last position, and moves that reach it. Unless the record `may_stop`, that must be the end."""
    game = _Replay(opening(record))
    for number, quest in enumerate(record.quests, 1):
        try:
            game.play_quest(quest, may_stop and number == len(record.quests) and quest.fails is None)
        except (Refusal, BadRecord) as error:
            kind = WrongDeal if isinstance(error, WrongDeal) else BadRecord
            raise kind(f"quest {number}, {game.place}: {error}") from None
    if record.shot is not None:
        try:
            game.choose(game.expect("shot"), record.shot)
        except (Refusal, BadRecord) as error:
            raise BadRecord(f"the shot: {error}") from None
    state = _with_statements(game.state, record)
    if state.step is not None:
        stops = f"the record stops while the game waits for a {state.step.kind}"
        if not may_stop:
            raise BadRecord(stops)
        if record.winner or record.ending:
            raise BadRecord(f"{stops}, so it can have no winner or ending")
    elif (outcome := state.outcome) and (
        record.winner not in (None, outcome.winner) or record.ending not in (None, outcome.ending)
    ):
        raise BadRecord(f"the moves end in {outcome.ending} and a win for {outcome.winner}, not as recorded")
    return state, game.moves


def _with_statements(state: State, record: RecordSoFar) -> State:
    """`state` is where the record's moves end. No move depends on a statement, so they are added last."""
    statements, earliest = tuple(each.statement for each in record.statements or ()), 0
    for number, statement in enumerate(statements, 1):
        try:
            check_statement(statement, state.players)
        except Refusal as refusal:
            raise BadRecord(f"statement {number}: {refusal}") from None
        if not earliest <= statement.events <= len(state.events):
            raise BadRecord(f"statement {number}: after must be from {earliest} to {len(state.events)}")
        earliest = statement.events
    return replace(state, statements=statements)


class _Replay:
    def __init__(self, state: State) -> None:
        self.state = state
        self.moves: list[Move] = []
        self.place = ""

    def play_quest(self, quest: QuestRecord, may_stop: bool) -> None:
        self.place = "before the first team"
        played, made = len(self.state.results), len(self.moves)
        if not (quest.proposals or may_stop):
            raise BadRecord("a quest needs at least one proposal")
        self.answer_optional(quest)
        for attempt, proposal in enumerate(quest.proposals, 1):
            self.place = f"proposal {attempt}"
            if len(self.state.results) > played:
                raise BadRecord("the quest was already lost to rejections")
            self.play_proposal(proposal, may_stop and attempt == len(quest.proposals))
        self.place = "the cards"
        if quest.fails is not None:
            self.play_cards(quest)
        elif not may_stop and self.state.step is not None and len(self.state.results) == played:
            raise BadRecord(f"fails is null, but the quest still waits for a {self.state.step.kind}")
        self.refuse_unused_keys(quest, made)

    def play_proposal(self, proposal: ProposalRecord, may_stop: bool) -> None:
        made = len(self.moves)
        self.answer_optional(proposal)
        step = self.expect("team")
        if proposal.leader != self.state.leader:
            raise BadRecord(f"seat {self.state.leader} leads, not seat {proposal.leader}")
        if len(proposal.team) != step.pick:
            raise BadRecord(f"the team must have {step.pick} players, not {len(proposal.team)}")
        if not set(proposal.team) <= set(step.options):
            raise BadRecord("the team must be seats at this table")
        self.answer(step, {proposal.leader: tuple(proposal.team)})
        self.answer_optional(proposal)
        self.refuse_unused_keys(proposal, made)
        if proposal.approvals is None:
            if not may_stop:
                self.expect("card")
            return
        step = self.expect("vote")
        if len(set(proposal.approvals) & set(step.seats)) != len(proposal.approvals):
            raise BadRecord("approvals must be seats at this table, each at most once")
        self.answer(step, {s: ("approve" if s in proposal.approvals else "reject",) for s in step.seats})

    def play_cards(self, quest: QuestRecord) -> None:
        """A record has only the count, so find cards that give it. Which ones makes no difference after."""
        step, before, made = self.expect("card"), self.state, len(self.moves)
        for failing in self.possible_fails(step, quest):
            self.state = before
            del self.moves[made:]
            self.answer(step, {seat: ("fail" if seat in failing else "success",) for seat in step.seats})
            if len(self.state.results) == len(before.results):
                self.answer_optional(quest)
            ended = [event for event in self.state.events[len(before.events) :] if type(event) is QuestEnded]
            if not ended:
                raise BadRecord("an optional rule's answer is missing between the cards and the count")
            if ended[0].fails == quest.fails:
                return
        if quest.failed_by is not None:
            raise WrongDeal(f"failed_by doesn't give a count of {quest.fails}")
        raise WrongDeal(f"this team can't give a count of {quest.fails}: only Evil players can play Fail")

    def possible_fails(self, step: Step, quest: QuestRecord) -> Iterator[tuple[int, ...]]:
        evil = [seat for seat in step.seats if self.state.side(seat) == "evil"]
        if quest.failed_by is not None:
            if len(set(quest.failed_by) & set(evil)) != len(quest.failed_by):
                raise WrongDeal("failed_by must be Evil players on the team, each at most once")
            yield tuple(quest.failed_by)
            return
        for count in sorted(range(len(evil) + 1), key=lambda count: count != quest.fails):
            yield from combinations(evil, count)

    def answer_optional(self, entry: QuestRecord | ProposalRecord) -> None:
        step = self.state.step
        if step is not None and step.kind in entry.answers:
            self.choose(step, entry.answers[step.kind])

    def refuse_unused_keys(self, entry: QuestRecord | ProposalRecord, since: int) -> None:
        for kind in entry.answers:
            if not any(move.prompt.endswith(f".{kind}") for move in self.moves[since:]):
                raise BadRecord(f'the rules in force have no "{kind}" here')

    def expect(self, kind: str) -> Step:
        step = self.state.step
        if step is None:
            raise BadRecord("the game was already over")
        if step.kind != kind:
            raise BadRecord(f'the rules call for a "{step.kind}" here, not a "{kind}"')
        return step

    def choose(self, step: Step, option: Option) -> None:
        if option not in step.options:
            allowed, given = json.dumps(step.options), json.dumps(option)[:40]
            raise BadRecord(f'the rules allow a "{step.kind}" from {allowed} here, not {given}')
        self.answer(step, {step.seats[0]: (option,)})

    def answer(self, step: Step, answers: dict[int, tuple[Option, ...]]) -> None:
        moves = [Move(seat, step.id, choice) for seat, choice in answers.items()]
        self.state = apply_together(self.state, moves)
        self.moves += moves
