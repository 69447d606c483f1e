"""Answers to the prompts that optional rules add. These aren't trained. Each gives all its best options."""

from collections.abc import Callable, Sequence

import numpy as np

from tgbot.ai.inference.beliefs import Beliefs
from tgbot.ai.inference.seat_sets import Floats, members, overlap, sets_of
from tgbot.ai.strategy.perspective import Perspective
from tgbot.game import Option

# A Good bearer of Excalibur expects Evil to play Fail this often.
_FAILS = 0.85


def card(me: Perspective) -> Option | None:
    """The card that the seat must play, if it has no real choice."""
    if not me.is_evil:
        return "success"
    # With Excalibur, a lone Fail can be given its second.
    return "fail" if me.board.badges.get("sword") == me.seat and me.quest.fails_needed > 1 else None


def examine(me: Perspective) -> Sequence[Option]:
    """Examine whoever is most in doubt. Those who have no doubts pick as a Servant would."""
    own, cover = me.beliefs.evil, me.as_servant.evil
    return _best(me, cover * (1 - cover) + (0 if me.is_evil else 3 * own * (1 - own)))


def pick_quest(me: Perspective) -> Sequence[Option]:
    """Good goes where its best team is safest. So does Evil, but never by choice where it needs two Fails."""
    scores = np.zeros(len(me.board.track) + 1)
    for quest in me.board.track:
        teams = sets_of(me.board.players, quest.size)
        safest = _in_public(me).safe(teams.compress(teams >> me.seat & 1), quest.fails_needed).max()
        scores[quest.number] = safest - (me.is_evil and quest.fails_needed > 1)
    return _best(me, scores)


def hand_over(me: Perspective) -> Sequence[Option]:
    """Hand the sword to an ally, or else to the most trusted."""
    return _best(me, (me.beliefs.evil > 0.9) * me.is_evil - _in_public(me).evil)


def flip_to_sink(me: Perspective) -> Sequence[Option]:
    """A flip is public, so Evil makes one only for a second Fail that would otherwise be missing."""
    if me.beliefs.safe(me.team, me.quest.fails_needed)[0] < 0.5:
        return ["none"]
    return _best(me, -me.beliefs.evil)


def flip_to_save(me: Perspective) -> Sequence[Option]:
    """Flip a card only where that makes success likelier than leaving them all."""
    beliefs, needed = _in_public(me), me.quest.fails_needed
    on_team = overlap(me.team, beliefs.sets)[0]
    is_evil = members(beliefs.sets, me.board.players).T
    untouched = np.where(on_team < needed, 1, 1 - _FAILS) @ beliefs.chances
    # Flipping Evil's only needed Fail saves the quest. Flipping a Good card adds a Fail.
    flipped = (is_evil * (on_team <= needed) * _FAILS + (on_team + 1 < needed)) @ beliefs.chances
    targets = _best(me, flipped)
    return targets if flipped[targets[0]] > untouched + 0.05 else ["none"]


def _in_public(me: Perspective) -> Beliefs:
    """Evil acts as a Servant would, and so does Merlin until a lost quest would lose the game."""
    hides = me.is_evil or (me.secret.role == "merlin" and not me.evil_can_win)
    return me.as_servant if hides else me.beliefs


def _best(me: Perspective, scores: Floats) -> list[int]:
    """The numbered options with the highest score, and any that only rounding tells from them."""
    options = [option for option in me.options if isinstance(option, int)]
    return [option for option in options if scores[option] >= scores[options].max() - 1e-5]


ANSWERS: dict[str, Callable[[Perspective], Sequence[Option]]] = {
    "lady": examine,
    "quest": pick_quest,
    "sword": hand_over,
    "flip": lambda me: flip_to_sink(me) if me.is_evil else flip_to_save(me),
}
