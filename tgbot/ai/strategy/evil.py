"""How Evil names teams, votes and plays cards."""

import numpy as np

from tgbot.ai.inference.seat_sets import overlap
from tgbot.ai.strategy import good
from tgbot.ai.strategy.perspective import Perspective
from tgbot.game import EVIL_SEATS

# An Evil player stops pretending once the table is this sure of them.
_FOUND_OUT = 0.9
# They vote for their side this often, by the size of Evil, because a larger side swings more votes.
_OPEN_VOTE = {2: 0.05, 3: 0.25, 4: 0.6}
_OPEN_VOTE_WHEN_LOSING = 0.7
# They let the first quest succeed this often, to earn trust, on a team of two and on a larger one.
_PASS_IN_A_PAIR = 0.7
_PASS_IN_A_GROUP = 0.55


def team(me: Perspective) -> tuple[int, ...]:
    """A team that a Servant might have named, with just enough Evil on it to sink the quest."""
    teams, needed = me.own_teams(me.quest.size), me.quest.fails_needed
    on_team = overlap(teams, me.beliefs.sets)
    useful = np.select([on_team == needed, on_team > needed], [1.0, 0.6], 0.01) @ me.beliefs.chances
    return me.best_team(teams, me.as_servant.safe(teams, needed) * useful)


def approves(me: Perspective) -> bool:
    if me.seat == me.board.leader:
        return True
    sinkable = bool(me.beliefs.safe(me.team, me.quest.fails_needed)[0] < 0.5)
    found_out = me.public_beliefs.evil[me.seat] > _FOUND_OUT
    if me.spare == 0:
        # Good approves the last team, so Evil rejects it only when being found out costs nothing.
        return sinkable or not (found_out or me.good_can_win)
    if me.evil_can_win and (sinkable or me.good_can_win):
        return sinkable
    chance = _OPEN_VOTE_WHEN_LOSING if me.good_can_win else _OPEN_VOTE[EVIL_SEATS[me.board.players]]
    if found_out or me.rng.random() < chance:
        return sinkable
    return good.looks_safe(me, me.as_servant)


def fails(me: Perspective) -> bool:
    if me.good_can_win or me.evil_can_win:
        return True
    board, needed = me.board, me.quest.fails_needed
    # One Fail too few is wasted, unless the seat can add another with Excalibur.
    if me.beliefs.safe(me.team, needed)[0] > 0.7 and board.badges.get("sword") != me.seat:
        return False
    # Allies can't confer, but all can count round from the leader: the first of them plays the Fail.
    from_leader = sorted(board.team, key=lambda seat: (seat - board.leader) % board.players)
    ahead = [seat for seat in from_leader[: from_leader.index(me.seat)] if seat in me.secret.knows]
    if me.beliefs.evil[ahead].sum() > needed - 0.25:
        return False
    if me.seen.now.played:
        return True
    return me.rng.random() > (_PASS_IN_A_PAIR if len(board.team) == 2 else _PASS_IN_A_GROUP)
