"""LogicBot, the arena's baseline, as the DeepRole paper describes it (Serrino and others, 2019).

For each decision it draws one deal from those that fit its own knowledge and the Fail counts.
"""

from random import Random

from tgbot.ai.inference.logic import possible_evil
from tgbot.ai.inference.seat_sets import mask
from tgbot.ai.inference.timeline import timeline
from tgbot.game import Option, View


def decide(view: View, rng: Random) -> tuple[Option, ...]:
    board, prompt, secret = view.board, view.prompt, view.secret
    assert prompt is not None
    assert secret is not None
    assert view.seat is not None
    is_good = secret.side == "good"
    if prompt.kind == "card":
        return ("success" if is_good else "fail",)
    if prompt.kind == "vote" and board.rejections + 1 == board.rules.rejections.limit:
        return ("approve",)
    if prompt.kind == "vote" or (prompt.kind == "team" and is_good):
        evil = int(rng.choice(possible_evil(timeline(board), view.seat, secret)))
        if prompt.kind == "vote":
            clean = not evil & mask({board.leader, *board.team})
            return ("approve" if clean == is_good else "reject",)
        return tuple(rng.sample([seat for seat in range(board.players) if not evil >> seat & 1], prompt.pick))
    return tuple(rng.sample(prompt.options, prompt.pick))
