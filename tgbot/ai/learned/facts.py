"""What the networks are told. Each fact is an array by game and seat, of numbers between about -2 and 2."""

from typing import Any

import numpy as np

from tgbot.ai.inference.seat_sets import Ints
from tgbot.ai.learned import minds as parts
from tgbot.ai.learned.arrays import Numbers, by_seat
from tgbot.ai.learned.minds import Belief, Minds, PublicMinds
from tgbot.ai.learned.tables import APPROVALS, MIX, TEAM, Tables
from tgbot.game import EVIL_SEATS

Facts = dict[str, Any]


def log_of(chance: Numbers) -> Numbers:
    """It tells small chances apart, and runs from about -1 to 1."""
    scaled: Numbers = np.log(chance + 0.02) / 2 + 1
    return scaled


def of_table(minds: PublicMinds) -> Facts:
    """All that is public before a team is named."""
    return of_position(minds.tables) | _of_seat(minds)


def of_position(tables: Tables) -> Facts:
    players = tables.players
    by_game = {
        **{role: tables.mix[:, column] for column, role in enumerate(MIX)},
        "first_quest": tables.played == 0,
        "one_won": tables.successes == 1,
        "two_won": tables.successes == 2,
        "one_lost": tables.failures == 1,
        "two_lost": tables.failures == 2,
        "first_team": tables.rejections == 0,
        "last_team": tables.spare == 0,
        "one_spare": tables.spare == 1,
        "two_spare": tables.spare == 2,
        "takes_two": tables.fails_needed > 1,
        "team_size": 4 * tables.size / (players - EVIL_SEATS[players]) - 3,
        "pair": tables.size == 2,
        "ballots": np.full(len(tables.game), np.log(tables.past.shape[1] + 1) - 1.5),
        "computers": tables.computers,
        "table_rejects": 4 * (tables.rejects.sum(axis=1) + 1) / (tables.votes.sum(axis=1) + 3) - 1.5,
    }
    return {
        "players": (players - 7) / 2,
        "evil_share": 20 * EVIL_SEATS[players] / players - 7.7,
        "five": players == 5,
        "seven": players == 7,
        **{name: fact[:, None] for name, fact in by_game.items()},
    }


def _of_seat(minds: PublicMinds) -> Facts:
    """How each seat stands at the table, whatever its role."""
    tables = minds.tables
    turns_to_lead = (np.arange(tables.players) - tables.leader[:, None]) % tables.players
    return {
        "leads": turns_to_lead == 0,
        "leads_next": turns_to_lead == 1,
        "leads_last": turns_to_lead == tables.spare[:, None],
        "suspected": 4 * minds.spectator.evil[:, 0] - 1.5,
        "proven": by_seat(tables.proven, tables.players),
        "on_last_success": by_seat(tables.last_success, tables.players),
        "on_previous": by_seat(tables.previous(TEAM), tables.players),
        "approved_previous": by_seat(tables.previous(APPROVALS), tables.players),
        "rejects": 4 * (tables.rejects + 0.7) / (tables.votes + 2) - 1.5,
        **_prospects("servant", minds.servant, tables),
    }


def of_secrets(minds: Minds) -> Facts:
    tables, part = minds.tables, minds.part
    good_seats = tables.players - EVIL_SEATS[tables.players]
    exposure = np.einsum("gps,gps->gp", minds.own.chances, minds.public.merlin_by_side)
    return {
        "merlin": part == parts.MERLIN,
        "is_percival": part == parts.PERCIVAL,
        "evil": 2.0 * (part >= parts.ALLIED),
        "is_morgana": part == parts.MORGANA,
        "alone": part == parts.ALONE,
        # These are how much the seat looks like Merlin to Evil, and how much the likeliest seat does.
        "exposure": np.minimum(exposure * good_seats, 3) - 1,
        "top_exposure": 4 * minds.own.of(minds.public.merlin_by_side.max(axis=1)) - 1.5,
        **_prospects("own", minds.own, tables),
    }


def _prospects(name: str, belief: Belief, tables: Tables) -> Facts:
    def evil_after(turns: Ints | int) -> Numbers:
        return belief.evil[np.arange(len(tables.game)), :, (tables.leader + turns) % tables.players]

    return {
        f"{name}_safest": belief.safest,
        f"{name}_leader_evil": 3 * evil_after(0) - 1,
        f"{name}_next_evil": 3 * evil_after(1) - 1,
        f"{name}_last_evil": 3 * evil_after(tables.spare) - 1,
    }


def of_team(minds: PublicMinds, team: Ints) -> Facts:
    tables = minds.tables
    return {
        "on_team": 2 * by_seat(team, tables.players) - 1,
        "repeated": (tables.past[:, :, TEAM] == team[:, None]).any(axis=1, keepdims=True),
        "dropped": np.bitwise_count(tables.last_success & ~team)[:, None],
        "public_safe": log_of(minds.spectator.safe(team)),
        **of_safety("servant", minds.servant, team),
    }


def of_safety(name: str, belief: Belief, team: Ints) -> Facts:
    safe = belief.safe(team)
    return {
        f"{name}_safe": safe,
        f"{name}_log_safe": log_of(safe),
        # This is 1 where the team looks as safe as the best that the seat could name.
        f"{name}_share": np.minimum(safe / (belief.safest + 1e-3), 1.5),
    }


def of_allies(minds: Minds, team: Ints) -> Facts:
    """Allies can't confer about their cards, but all can count round from the leader."""
    tables = minds.tables
    turn = (np.arange(tables.players) - tables.leader[:, None]) % tables.players
    evil = minds.own.evil * by_seat(team, tables.players)[:, None]
    return {
        "evil_ahead": np.einsum("gpo,gpo->gp", evil, turn[:, None] < turn[:, :, None]),
        "evil_behind": np.einsum("gpo,gpo->gp", evil, turn[:, None] > turn[:, :, None]),
    }
