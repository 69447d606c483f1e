"""Adds a statement to a game, within each seat's limits."""

from collections.abc import Sequence
from dataclasses import replace

from tgbot.game.refusals import Stale, TooMany
from tgbot.game.state import State
from tgbot.game.statements import STATEMENTS_A_GAME, STATEMENTS_A_STEP, Statement, check_statement


def say(state: State, statement: Statement) -> State:
    """The position with `statement` said now. Saying the same again within a step changes nothing."""
    if state.step is None:
        raise Stale("That has expired: this game is over.")
    check_statement(statement, state.players)
    statement = replace(statement, events=len(state.events))
    own = [said for said in state.statements if said.by == statement.by]
    if [said for said in own if said.topic == statement.topic][-1:] == [statement]:
        return state
    if len(own) >= STATEMENTS_A_GAME:
        raise TooMany("You have made all {limit} of your statements in this game.", limit=STATEMENTS_A_GAME)
    if not statements_left(own, statement.by, statement.events):
        raise TooMany(
            "You can make {limit} statements at each step. Say more once the game has moved on.",
            limit=STATEMENTS_A_STEP,
        )
    return replace(state, statements=(*state.statements, statement))


def statements_left(statements: Sequence[Statement], seat: int, events: int) -> int:
    """How many more the seat may make before the event that follows the first `events`."""
    own = [said.events for said in statements if said.by == seat]
    return max(0, min(STATEMENTS_A_GAME - len(own), STATEMENTS_A_STEP - own.count(events)))
