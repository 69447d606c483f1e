"""How Good names teams and votes. Evil borrows `looks_safe` to pass for Good."""

import numpy as np

from tgbot.ai.inference.beliefs import Beliefs, exposure
from tgbot.ai.inference.seat_sets import mask
from tgbot.ai.strategy.perspective import Perspective

# To be approved, a team must look this safe, as a share of the safest that the voter could name. The share
# rises with the number of quests lost. It is low on the first quest, where holding out only takes time.
_STANDARD = (0.65, 0.75, 0.8)
_FIRST_STANDARD = 0.3
# The standard varies by about this share. If it never did, any surprise would point to Merlin.
_VOTE_NOISE = 0.25
# Merlin acts on what he knows until he looks this many times likelier than chance to be Merlin, with no
# quest lost and with one. With two lost, there is nothing left to hide for.
_MAX_EXPOSURE = (1.02, 1.05)


def beliefs_to_act_on(me: Perspective) -> Beliefs:
    """Merlin puts his own beliefs aside, and plays a Servant, while he stands out."""
    # The last team is sure to go, so naming one that he knows to be bad would throw the quest away.
    if me.secret.role != "merlin" or me.evil_can_win or me.spare == 0:
        return me.beliefs
    stands_out = exposure(me.seen, me.seat, me.secret)
    return me.as_servant if stands_out > _MAX_EXPOSURE[me.seen.now.failures] else me.beliefs


def team(me: Perspective) -> tuple[int, ...]:
    teams, needed = me.own_teams(me.quest.size), me.quest.fails_needed
    scores = beliefs_to_act_on(me).safe(teams, needed)
    if me.secret.role == "merlin":
        # Among the teams that he knows to be safe, he prefers one that a Servant might have picked.
        scores = scores * me.as_servant.safe(teams, needed) ** 0.3
        # He may name one known Evil player to stay hidden, but two would help Evil too much.
        scores = np.where(np.bitwise_count(teams & mask(me.secret.knows)) > 1, -1.0, scores)
    return me.best_team(teams, scores)


def approves(me: Perspective) -> bool:
    # The last team can't do worse than its rejection, which loses the quest or the game.
    if me.spare == 0 or me.seat == me.board.leader:
        return True
    return looks_safe(me, beliefs_to_act_on(me))


def looks_safe(me: Perspective, beliefs: Beliefs) -> bool:
    now, needed = me.seen.now, me.quest.fails_needed
    standard = _STANDARD[now.failures] if now.played else _FIRST_STANDARD
    if me.spare == 1:
        # A rejection hands the choice to the next leader alone.
        standard *= 1.2 - beliefs.evil[(me.board.leader + 1) % me.board.players]
    standard = min(0.95, standard * me.rng.lognormvariate(0, _VOTE_NOISE))
    safest = beliefs.safe(me.own_teams(me.quest.size), needed).max()
    return bool(beliefs.safe(me.team, needed)[0] >= standard * safest)
