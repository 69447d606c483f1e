"""Answers any prompt, from the seat's view alone."""

from collections import Counter
from collections.abc import Callable
from random import Random
from typing import Literal

from tgbot.ai.strategy import evil, good, optional
from tgbot.ai.strategy.perspective import Perspective
from tgbot.game import Option, View

Level = Literal["beginner", "regular", "expert"]


def suspicions(view: View) -> tuple[float, ...]:
    """Each seat's chance of being Evil, in the view's seat's own eyes."""
    return tuple(Perspective(view, Random(0)).beliefs.evil.tolist())


def opinion(view: View, stance: Literal["trust", "suspect"], rng: Random) -> int:
    """The other seat that this one would say it trusts, or suspects."""
    me = Perspective(view, rng)
    scores = me.as_servant.evil * (1 if stance == "suspect" else -1)
    scores[me.seat] = -2
    return me.best(scores)


def preferences(view: View) -> list[tuple[tuple[Option, ...], float]]:
    """How likely the expert is to give each answer to `view.prompt`, likeliest first."""
    answers = Counter(decide(view, Random(seed)) for seed in range(8))
    return [(answer, count / 8) for answer, count in answers.most_common()]


def decide(view: View, rng: Random, level: Level = "expert") -> tuple[Option, ...]:
    """The answer to `view.prompt`."""
    prompt = view.prompt
    if prompt is None:
        raise ValueError("this seat has nothing to decide")
    me = Perspective(view, rng)
    if prompt.kind == "team":
        return evil.team(me) if me.is_evil else good.team(me)
    if prompt.kind in _ANSWERS:
        return (_ANSWERS[prompt.kind](me),)
    # A new rule can be played at once, before anyone has taught it here.
    return tuple(rng.sample(prompt.options, prompt.pick))


_ANSWERS: dict[str, Callable[[Perspective], Option]] = {
    "vote": lambda me: "approve" if (evil.approves(me) if me.is_evil else good.approves(me)) else "reject",
    "card": lambda me: "fail" if me.is_evil and evil.fails(me) else "success",
    "shot": lambda me: me.best_seat(me.beliefs.merlin),
    "lady": optional.examine,
    "quest": optional.pick_quest,
    "sword": optional.hand_over,
    "flip": lambda me: optional.flip_to_sink(me) if me.is_evil else optional.flip_to_save(me),
}
