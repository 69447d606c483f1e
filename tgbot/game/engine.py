"""Deals a game and applies moves to it. No I/O, no clock, and no randomness but what is passed in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from random import Random
from typing import get_args

from tgbot.game import variants
from tgbot.game.dealing import mix
from tgbot.game.events import Option
from tgbot.game.phases.proposal import NameTeam, Vote
from tgbot.game.phases.quest import CountCards, PlayCards, TakeShot
from tgbot.game.refusals import Forbidden, Illegal, Stale
from tgbot.game.roles.specs import Role
from tgbot.game.rules import Rules
from tgbot.game.stage import Hook, Stage, Variant
from tgbot.game.state import Move, State, Step
from tgbot.game.transitions import NEW_QUEST

_BASE_STAGES = (NameTeam(), Vote(), PlayCards(), CountCards(), TakeShot())
_HOOKS = get_args(Hook)


def deal(rules: Rules, players: int, rng: Random) -> State:
    roles = rng.sample(mix(rules, players), players)
    deck = [card for each in variants.in_force(rules) for card in rng.sample(*each.deck(rules, players))]
    return start(rules, roles, rng.randrange(players), deck, rng.getrandbits(52))


def start(
    rules: Rules, roles: Sequence[Role], first_leader: int, deck: Sequence[str] = (), salt: int = 0
) -> State:
    """The opening position of a given deal. `deck` holds each variant's cards, one deck after another."""
    if sorted(roles) != sorted(mix(rules, len(roles))):
        raise Illegal("These roles are not a legal mix for this table.")
    if not 0 <= first_leader < len(roles):
        raise Illegal("The first leader is not a seat at this table.")
    state = State(rules, tuple(roles), first_leader, salt, first_leader, NEW_QUEST, {})
    fits = True
    for variant in variants.in_force(rules):
        cards, kept = variant.deck(rules, len(roles))
        own, deck = tuple(deck[:kept]), deck[kept:]
        fits = fits and len(own) == kept and Counter(own) <= Counter(cards)
        state = state.with_data(variant.key, deck=own) if own else state
    if deck or not fits:
        raise Illegal("The loyalty cards don't fit these rules.")
    return _advance(state, _stages(variants.in_force(rules)))


def apply(state: State, move: Move) -> State:
    """The position after `move`. Raises a `Refusal` for any move that isn't legal now."""
    return apply_together(state, (move,))


def apply_together(state: State, moves: Sequence[Move]) -> State:
    """Apply one or more answers to the open prompt, without the cost of the positions between them."""
    answers = dict(state.answers)
    for move in moves:
        step = open_step(state, move.prompt)
        if move.seat not in step.seats:
            raise Forbidden("This decision isn't yours to make.")
        if move.seat in answers:
            raise Stale("You have already answered.")
        check_choice(move.choice, step.options, step.pick)
        answers[move.seat] = move.choice
    if len(answers) < len(step.seats):
        return replace(state, answers=tuple(answers.items()))
    stages = _stages(variants.in_force(state.rules))
    return _advance(stages[step.kind].settle(state, answers), stages)


def take_back(state: State, seat: int, prompt: str) -> State:
    """Open a vote again for a seat that has voted. The last vote settles it, so that one is final."""
    if open_step(state, prompt).secrecy != "named":
        raise Forbidden("Only a vote can be taken back.")
    others = tuple(answer for answer in state.answers if answer[0] != seat)
    return state if others == state.answers else replace(state, answers=others)


def open_step(state: State | None, prompt: str) -> Step:
    if state is None or state.step is None or state.step.id != prompt:
        raise Stale("That has expired: the game has moved on.")
    return state.step


def check_choice(choice: Sequence[Option], options: Sequence[Option], pick: int) -> None:
    if len(choice) != pick:
        raise Illegal("Pick exactly {pick}.", pick=pick)
    # The type is checked because True and 1.0 both equal 1.
    if any(type(option) not in (int, str) or option not in options for option in choice):
        raise Illegal("That is not one of your options.")
    if len(set(choice)) != pick:
        raise Illegal("Pick each player at most once.")


def _advance(state: State, stages: dict[str, Stage]) -> State:
    """Work down the stack of pending stages until one has a question, or the game is over."""
    pending = state.pending
    while pending:
        name, pending = pending[0], pending[1:]
        if name in _HOOKS:
            pending = (*[kind for kind, stage in stages.items() if stage.hook == name], *pending)
        elif question := stages[name].ask(state):
            seats, options, pick = question
            step = Step(_prompt_id(state, name), name, seats, tuple(options), pick, stages[name].secrecy)
            return replace(state, pending=pending, asked=(*state.asked, name), step=step, answers=())
        else:
            state = stages[name].act(replace(state, pending=pending))
            pending = state.pending
    return state


def _prompt_id(state: State, kind: str) -> str:
    """An id reads "q2.p1.team", or "q2.p1.r2.team" when that is asked a second time."""
    repeat = f"r{state.asked.count(kind) + 1}." if kind in state.asked else ""
    return f"q{len(state.results) + 1}.p{state.rejections + 1}.{repeat}{kind}"


@cache
def _stages(in_force: tuple[Variant, ...]) -> dict[str, Stage]:
    added = (stage for variant in in_force for stage in variant.stages)
    return {stage.kind: stage for stage in (*_BASE_STAGES, *added)}
