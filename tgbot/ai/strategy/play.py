"""Answers any prompt, from the seat's view alone."""

from collections.abc import Sequence
from itertools import combinations
from random import Random
from typing import Literal

import numpy as np

from tgbot.ai.inference.seat_sets import seats_in
from tgbot.ai.learned import policy
from tgbot.ai.learned.arrays import softmax
from tgbot.ai.learned.networks import trained
from tgbot.ai.learned.policy import Level
from tgbot.ai.strategy import optional
from tgbot.ai.strategy.perspective import Perspective
from tgbot.game import Option, View

type Choice = tuple[Option, ...]

# The trained player answers these prompts with no or yes.
_NO_OR_YES = {"vote": ("reject", "approve"), "card": ("success", "fail")}


def decide(view: View, rng: Random, level: Level = "expert") -> Choice:
    """The answer to `view.prompt`."""
    choices, chances = _chances(view, level)
    return rng.choices(choices, chances)[0]


def preferences(view: View) -> list[tuple[Choice, float]]:
    """How likely the expert is to give each answer to `view.prompt`, likeliest first."""
    return sorted(zip(*_chances(view, "expert"), strict=True), key=lambda each: -round(each[1], 5))


def suspicions(view: View) -> tuple[float, ...]:
    """Each seat's chance of being Evil, in the eyes of the view's seat."""
    return tuple(Perspective(view).beliefs.evil.clip(0, 1).round(6).tolist())


def opinion(view: View, stance: Literal["trust", "suspect"], rng: Random) -> int:
    """The other seat that this one would say it trusts, or suspects."""
    asked = Perspective(view).whom_to_name(1 if stance == "suspect" else -1)
    chances = softmax(policy.level_scores(trained(), asked))[:, 0]
    return rng.choices(range(view.board.players), (chances * asked.allowed[:, 0]).tolist())[0]


def _chances(view: View, level: Level) -> tuple[Sequence[Choice], Sequence[float]]:
    prompt = view.prompt
    if prompt is None:
        raise ValueError("this seat has nothing to decide")
    me = Perspective(view)
    if prompt.kind == "card" and (known := optional.card(me)):
        return [(known,)], [1.0]
    if prompt.kind in ("team", "shot", *_NO_OR_YES):
        return _trained_chances(me, prompt.kind, level)
    # A new rule can be played at once, at random, before anyone has taught it here.
    choices = list(combinations(prompt.options, prompt.pick))
    if prompt.kind in optional.ANSWERS:
        choices = [(option,) for option in optional.ANSWERS[prompt.kind](me)]
    return choices, [1 / len(choices)] * len(choices)


def _trained_chances(me: Perspective, kind: str, level: Level) -> tuple[Sequence[Choice], Sequence[float]]:
    asked = me.question(kind)
    choices: list[Choice]
    if kind == "team":
        choices = [seats_in(team) for team in asked.options.tolist()]
    else:
        choices = [(option,) for option in _NO_OR_YES.get(kind, range(me.board.players))]
    # The rules may let the shooter name an ally, who is never Merlin.
    spared = me.secret.knows if kind == "shot" else ()
    legal = [n for n, (first, *_) in enumerate(choices) if first in me.options and first not in spared]
    chances = softmax(policy.level_scores(trained(), asked, level)[legal])[:, 0].astype(np.float64)
    return [choices[n] for n in legal], chances.tolist()
