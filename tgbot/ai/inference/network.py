"""What proposals and votes say of each seat's role.

A small network reads one seat's part in one ballot, from public facts alone. Its outputs are evidence, in
log-odds, for statements such as "this seat is Merlin, and he saw Evil on that team". Summed over the
ballots they make a few tables, in which a deal's evidence is then looked up.
"""

import json
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from tgbot.ai.inference.features import PAIR_RELATIONS, RELATIONS, NetworkInput
from tgbot.ai.inference.seat_sets import Floats
from tgbot.ai.inference.timeline import Timeline

# A seat can play these parts towards a set of Evil seats: Good, Evil with known allies, Evil alone, and
# Merlin. Some Merlins hide and some don't, so a second table of his counts only where it is positive.
GOOD, ALLIED, ALONE, MERLIN, BLATANT = range(5)
PARTS = 5
OUTPUTS = PARTS * RELATIONS + PAIR_RELATIONS


@dataclass(frozen=True, slots=True, eq=False)
class Model:
    # These are the network's two layers.
    hidden: Floats
    output: Floats
    # This is the chance of each number of Fails, by `cards.situation` and the Evil players on the team.
    fails: Floats


# scripts/fit_beliefs.py writes this file.
PARAMETERS = Path(__file__).with_name("parameters.json")
_STORED = json.loads(PARAMETERS.read_bytes())
FITTED = Model(*(np.array(_STORED[field.name], np.float64) for field in fields(Model)))


@dataclass(frozen=True, slots=True)
class Evidence:
    # This is indexed by whether the Lancelots were swapped, then by part, place in `small_sets` and seat.
    parts: dict[bool, Floats]
    # This is indexed by Percival's seat, Morgana's (one past the last, if she isn't in play) and Merlin's.
    percival: Floats


def read_evidence(seen: Timeline, inputs: NetworkInput, model: Model) -> Evidence:
    evidence = np.maximum(inputs.features @ model.hidden, 0) @ model.output
    by_part = evidence[..., :-PAIR_RELATIONS].reshape(-1, seen.players, PARTS, RELATIONS)
    swapped = [ballot.when.swapped for ballot in seen.ballots]
    parts = {}
    for phase in sorted(set(swapped)):
        then = np.equal(swapped, phase)
        summed = np.tensordot(by_part[then], inputs.relations[then], ((0, 3), (0, 1)))
        parts[phase] = summed.transpose(1, 2, 0)
    percival = np.tensordot(evidence[..., -PAIR_RELATIONS:], inputs.pair_relations, ((0, 2), (0, 1)))
    return Evidence(parts, percival)
