"""The little that a computer player says aloud."""

from random import Random
from typing import Literal

from tgbot.ai.inference.timeline import timeline
from tgbot.ai.strategy.perspective import Perspective
from tgbot.game import Board, Side, View

Pitch = Literal["opening", "proven", "avoiding", "fresh", "last_chance"]


def pitch(board: Board) -> Pitch:
    """Something true of the newest team. It is read off the public board, so it gives no role away."""
    seen = timeline(board)
    ballot = seen.ballots[-1]
    went = [quest for quest in seen.quests if quest.when.played < ballot.when.played]
    if ballot.spare == 0:
        return "last_chance"
    if not went:
        return "opening"
    proven = failed = 0
    for quest in went:
        if quest.fails < quest.fails_needed:
            proven |= quest.team
        else:
            proven, failed = proven & ~quest.team, failed | quest.team
    if 2 * (ballot.team & proven).bit_count() > ballot.team.bit_count():
        return "proven"
    return "avoiding" if failed and not ballot.team & failed else "fresh"


def claim(view: View, rng: Random) -> Side:
    """What the seat tells the table of its newest answer from the Lady."""
    me = Perspective(view, rng)
    fact = next(fact for fact in reversed(me.secret.learned) if fact.kind == "lady")
    if not me.is_evil:
        return "evil" if fact.value == "evil" else "good"
    if fact.value == "evil":
        return "good"
    # Calling a Good player Evil shows that player who is lying. It pays when Good is one quest from
    # winning, or when the table half believes it already.
    pays = me.good_can_win or me.as_servant.evil[fact.about] > 0.5
    return "evil" if rng.random() < (0.75 if pays else 0.15) else "good"
