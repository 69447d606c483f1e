"""The guided first game: its deal, and the script that its computers follow.

The learner is the Assassin, the one seat for which a team, a vote, a card and the shot are all real choices.
Their ally leads first and takes them along, and they lead next. The three Good seats then lead in turn, and
name only each other. Three computers approve every team, so whatever the learner does, at most two quests
fail and the game reaches the shot.
"""

from random import Random

from tgbot.game import Option, Rules, State, View, start

RULES = Rules(roles=())
LEARNER, GOOD, ALLY = 0, (1, 2, 3), 4


def deal(rng: Random) -> State:
    good = rng.sample(["merlin", "servant", "servant"], len(GOOD))
    return start(RULES, ["assassin", *good, "minion"], ALLY, salt=rng.getrandbits(52))


def answer(view: View) -> tuple[Option, ...]:
    """A computer's answer to its prompt. Only Merlin rejects teams with Evil on them, which is the clue."""
    prompt, secret, seat = view.prompt, view.secret, view.seat
    if prompt is None or secret is None or seat is None:
        raise ValueError("this seat isn't being asked anything")
    match prompt.kind:
        case "team":
            friends = GOOD if seat in GOOD else (LEARNER, ALLY, *GOOD)
            return (seat, *(other for other in friends if other != seat))[: prompt.pick]
        case "vote":
            clean = set(view.board.team) <= set(GOOD)
            objects = not clean if secret.role == "merlin" else clean and seat == ALLY
            return ("reject" if objects else "approve",)
        case "card":
            return ("success",)
    return prompt.options[: prompt.pick]
