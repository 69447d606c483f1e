"""The trained networks, and the file that holds their weights."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from tgbot.ai.learned.arrays import Numbers

# A network is a list of layers. A layer has a row for each output, and its last column is the bias.
Network = list[Numbers]
Networks = Mapping[str, Network]

# `roundtable train` writes this file.
WEIGHTS = Path(__file__).with_name("weights.npz")


def activations(network: Network, inputs: Numbers) -> list[Numbers]:
    """The inputs, and then each layer's outputs. All have a column for each case."""
    values = [inputs]
    for layer in network:
        outputs = layer[:, :-1] @ values[-1]
        outputs += layer[:, -1:]
        values.append(outputs if layer is network[-1] else np.maximum(outputs, 0, out=outputs))
    return values


def run(network: Network, inputs: Numbers) -> Numbers:
    return activations(network, inputs)[-1]


def load(path: Path) -> dict[str, Network]:
    networks: dict[str, Network] = {}
    with np.load(path) as stored:
        for key in sorted(stored):
            networks.setdefault(key.rpartition(".")[0], []).append(stored[key].astype(np.float32))
    return networks


@cache
def trained() -> Networks:
    return load(WEIGHTS)
