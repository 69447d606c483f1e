"""Answers to the prompts that optional rules add."""

import numpy as np

from tgbot.ai.inference.beliefs import Beliefs
from tgbot.ai.inference.seat_sets import members, overlap
from tgbot.ai.strategy import good
from tgbot.ai.strategy.perspective import Perspective
from tgbot.game import Option

# A Good bearer of Excalibur expects Evil to play Fail this often.
_FAILS = 0.85


def _as_seen(me: Perspective) -> Beliefs:
    return me.as_servant if me.is_evil else good.beliefs_to_act_on(me)


def examine(me: Perspective) -> Option:
    """Examine whoever is most in doubt. Those who have no doubts pick as a Servant would."""
    own, cover = me.beliefs.evil, me.as_servant.evil
    return me.best_seat(cover * (1 - cover) + (0 if me.is_evil else 3 * own * (1 - own)))


def pick_quest(me: Perspective) -> Option:
    """Good goes where its best team is safest. So does Evil, but never by choice where it needs two Fails."""
    quests, beliefs = [quest for quest in me.board.track if quest.number in me.options], _as_seen(me)
    scores = [
        beliefs.safe(me.own_teams(quest.size), quest.fails_needed).max()
        - (me.is_evil and quest.fails_needed > 1)
        for quest in quests
    ]
    return quests[me.best(np.array(scores))].number


def hand_over(me: Perspective) -> Option:
    """Hand the sword to an ally, or else to the most trusted."""
    return me.best_seat((me.beliefs.evil > 0.9) * me.is_evil - _as_seen(me).evil)


def flip_to_sink(me: Perspective) -> Option:
    """A flip is public, so Evil makes one only for a second Fail that would otherwise be missing."""
    if me.beliefs.safe(me.team, me.quest.fails_needed)[0] < 0.5:
        return "none"
    return me.best_seat(-me.beliefs.evil)


def flip_to_save(me: Perspective) -> Option:
    """Flip a card only where that makes success likelier than leaving them all."""
    beliefs, needed = good.beliefs_to_act_on(me), me.quest.fails_needed
    on_team = overlap(me.team, beliefs.sets)[0]
    is_evil = members(beliefs.sets, me.board.players).T
    untouched = np.where(on_team < needed, 1, 1 - _FAILS) @ beliefs.chances
    # Flipping Evil's only needed Fail saves the quest. Flipping a Good card adds a Fail.
    flipped = (is_evil * (on_team <= needed) * _FAILS + (on_team + 1 < needed)) @ beliefs.chances
    target = me.best_seat(flipped)
    return target if flipped[target] > untouched + 0.05 else "none"
