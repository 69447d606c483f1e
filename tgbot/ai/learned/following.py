"""Follows a real game: reads its board into tables of one row."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from tgbot.ai.inference import hearing
from tgbot.ai.inference.deals import every_deal
from tgbot.ai.inference.hearing import Opinion
from tgbot.ai.inference.logic import by_side
from tgbot.ai.inference.timeline import Ballot, Progress, SideReport, Timeline, timeline
from tgbot.ai.learned.arrays import sides
from tgbot.ai.learned.facts import Facts, of_table, of_team
from tgbot.ai.learned.minds import PublicMinds
from tgbot.ai.learned.networks import trained
from tgbot.ai.learned.reading import (
    Ballots,
    Talk,
    after_ballots,
    after_talk,
    ballot_clues,
    talk_clues,
    weighed,
)
from tgbot.ai.learned.tables import MIX, Tables
from tgbot.game import Board, Event, Role, Rules, Statement

type Heard = tuple[tuple[Opinion, ...], ...]
# These are the roles in play, and how many seats are people's.
type _Company = tuple[tuple[Role, ...], int]

# When the Lancelots change sides, this share of what the table had read from its players still holds.
_KEPT_AFTER_A_SWITCH = 0.5


@dataclass(frozen=True, slots=True)
class Followed:
    """A board's position, with all that was done and said before it."""

    seen: Timeline
    reports: tuple[SideReport, ...]
    minds: PublicMinds
    facts: Facts


def follow(board: Board, people: int = 0) -> Followed:
    company = board.roles_in_play, people
    return _follow(_Key(board.rules, company, board.first_leader, board.events, board.statements, board))


@dataclass(frozen=True, slots=True)
class _Key:
    """The parts of a board that decide all the rest, apart from who has answered."""

    rules: Rules
    company: _Company
    first_leader: int
    events: tuple[Event, ...]
    statements: tuple[Statement, ...]
    board: Board = field(compare=False)


# Every computer at a table asks about the same position, one after another.
@lru_cache(maxsize=16)
def _follow(key: _Key) -> Followed:
    board, seen = key.board, timeline(key.board)
    heard, reports = hearing.opinions(board, seen), hearing.reports(board, seen)
    quest, attempt = board.track[board.quest - 1], board.rejections + 1
    spare = board.rules.rejections.limit - attempt
    now = Ballot(seen.now, board.leader, (1 << quest.size) - 1, quest.fails_needed, attempt, spare)
    tables = _facing(key.company, seen.ballots[: len(heard) - 1], heard, now)
    if heard[-1]:
        tables = _listened(tables, PublicMinds(tables), heard[-1])
    # Unlike the logic of the playouts, this knows the optional rules, the Lady's reports and the claims.
    logic = by_side(seen, every_deal(seen.roles), reports) * hearing.by_claims(board, sides(board.players))
    minds = PublicMinds(replace(tables, logic=np.maximum(logic / logic.max(), 1e-7).astype(np.float32)[None]))
    return Followed(seen, reports, minds, of_table(minds))


def _facing(company: _Company, ballots: tuple[Ballot, ...], heard: Heard, following: Ballot) -> Tables:
    """The tables after those ballots, in the position of the following one."""
    tables, when = _after(company, ballots, heard[: len(ballots)]), following.when
    if when.swapped != (ballots[-1].when if ballots else Progress()).swapped:
        tables = replace(
            tables, conduct=tables.conduct * _KEPT_AFTER_A_SWITCH, merlin=tables.merlin * _KEPT_AFTER_A_SWITCH
        )
    return replace(
        tables,
        leader=np.array([following.leader]),
        size=np.array([following.team.bit_count()]),
        fails_needed=np.array([following.fails_needed]),
        rejections=np.array([following.attempt - 1]),
        spare=np.array([following.spare]),
        successes=np.array([when.successes]),
        failures=np.array([when.failures]),
    )


# Each game's newest entry saves reading all its ballots again. The largest takes 20 KB.
@lru_cache(maxsize=128)
def _after(company: _Company, ballots: tuple[Ballot, ...], heard: Heard) -> Tables:
    if not ballots:
        roles, people = company
        mix = np.array([[role in roles for role in MIX]], np.float32)
        return Tables.at_start(len(roles), mix, np.array([1 - people / len(roles)], np.float32))
    last = ballots[-1]
    minds = PublicMinds(tables := _facing(company, ballots[:-1], heard, last))
    team = np.array([last.team], np.int16)
    row = Ballots(
        team, np.array([last.approvals is not None]), np.array([last.approvals or 0]), np.array([last.fails])
    )
    public = of_table(minds) | of_team(minds, team)
    tables = weighed(tables, ballot_clues(minds, public, row), trained())
    return after_ballots(_listened(tables, minds, heard[-1]) if heard[-1] else tables, row)


def _listened(tables: Tables, minds: PublicMinds, opinions: tuple[Opinion, ...]) -> Tables:
    talk = Talk(np.zeros_like(tables.stances), np.zeros(tables.shape, bool))
    for speaker, subject, stance, computer in opinions:
        talk.said[0, speaker, subject], talk.computer[0, speaker] = stance, computer
    return after_talk(weighed(tables, talk_clues(minds, talk), trained()), talk.said)
