"""What a computer player reports of a check, which is the truth only if it is Good."""

from random import Random

from tgbot.ai.strategy.perspective import Perspective
from tgbot.game import Side, View


def claim(view: View, rng: Random) -> Side:
    """What the seat tells the table of its newest answer from the Lady."""
    me = Perspective(view)
    fact = next(fact for fact in reversed(me.secret.learned) if fact.kind == "lady")
    if not me.is_evil:
        return "evil" if fact.value == "evil" else "good"
    if fact.value == "evil":
        return "good"
    # Calling a Good player Evil shows that player who is lying. It pays when Good is one quest from
    # winning, or when the table half believes it already.
    pays = me.good_can_win or me.as_servant.evil[fact.about] > 0.5
    return "evil" if rng.random() < (0.75 if pays else 0.15) else "good"
