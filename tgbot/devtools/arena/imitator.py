"""Players that imitate people, as a yardstick that shares no judgement with our own player.

For each kind of decision a small network scores the options from the seat's view, and one is drawn as often
as people in that position chose it. They neither talk nor listen. scripts/fit_imitator.py fits them.
"""

import json
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from tgbot.ai.inference.seat_sets import Floats
from tgbot.devtools.arena.imitator_features import describe
from tgbot.game import Option, View

PARAMETERS = Path(__file__).with_name("imitator.json")
KINDS = ("team", "vote", "card", "shot")
# People also talk, which the records leave out, so Good finds better teams and Evil finds Merlin more often
# than their moves explain. To make up for that, imitators favour their best answers by these factors.
SHARPNESS = {("good", "team"): 1.7, ("good", "vote"): 1.1, ("evil", "shot"): 3.0}


def decide(view: View, rng: Random) -> tuple[Option, ...]:
    prompt, secret = view.prompt, view.secret
    assert prompt is not None
    assert secret is not None
    if prompt.kind == "card" and secret.side == "good":
        return ("success",)
    if prompt.kind not in KINDS:
        # The real games have no optional rules, so there is nobody to imitate.
        return ("none",) if "none" in prompt.options else tuple(rng.sample(prompt.options, prompt.pick))
    choices, features = describe(view)
    hidden, output = _networks()[prompt.kind]
    scores = (np.maximum(features @ hidden, 0) @ output).ravel() * SHARPNESS.get(
        (secret.side, prompt.kind), 1
    )
    return rng.choices(choices, np.exp(scores - scores.max()).tolist())[0]


@cache
def _networks() -> dict[str, list[Floats]]:
    stored = json.loads(PARAMETERS.read_bytes())
    return {kind: [np.array(layer) for layer in stored[kind]] for kind in KINDS}
