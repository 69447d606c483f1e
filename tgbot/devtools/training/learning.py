"""Networks that are being trained: their gradients, and Adam's steps."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from tgbot.ai.learned.arrays import Numbers
from tgbot.ai.learned.networks import Network, activations

# A network's hidden layers, by the start of its name. Any other network has none.
HIDDEN = {"ballots": (32,), "expert": (64, 32), "critic": (48, 32), "people": (32,), "rival": (32,)}
_AVERAGED_STEPS = 300


class Learner:
    def __init__(self, networks: dict[str, Network], rng: np.random.Generator) -> None:
        self.networks, self._rng = networks, rng
        self._slopes: dict[str, Network] = {}
        self._moments: dict[str, list[Numbers]] = {}
        self._steps: dict[str, int] = {}
        # The sides chase each other's habits in circles. Their average over many steps is harder to exploit.
        self.averaged: dict[str, Network] = {}

    def ensure(self, name: str, inputs: int, outputs: int) -> None:
        """A new network starts by giving zero for every input."""
        if name not in self.networks:
            sizes = (inputs, *HIDDEN.get(name.partition(".")[0], ()))
            hidden = [
                self._rng.normal(0, before**-0.5, (after, before + 1)) for before, after in pairwise(sizes)
            ]
            layers = [*hidden, np.zeros((outputs, sizes[-1] + 1))]
            self.networks[name] = [layer.astype(np.float32) for layer in layers]

    def learn(self, name: str, inputs: Numbers, wanted: Callable[[Numbers], Numbers]) -> None:
        """`wanted` gets the network's outputs, and says how much each should rise."""
        network = self.networks[name]
        values = activations(network, inputs)
        slope = wanted(values.pop())
        totals = self._slopes.setdefault(name, [np.zeros_like(layer) for layer in network])
        for layer, total in zip(reversed(network), reversed(totals), strict=True):
            below = values.pop()
            total[:, :-1] += slope @ below.T
            total[:, -1] += slope.sum(axis=1)
            if values:
                slope = layer[:, :-1].T @ slope
                slope *= below > 0

    def step(self, rate: Callable[[str], float], games: int, decay: float = 0.0) -> None:
        """Apply all that was learned from that many games. `rate` is given each network's name."""
        for name, slopes in self._slopes.items():
            steps = self._steps[name] = self._steps.get(name, 0) + 1
            moments = self._moments.setdefault(
                name, [np.zeros((2, *each.shape), np.float32) for each in slopes]
            )
            for layer, slope, (mean, square) in zip(self.networks[name], slopes, moments, strict=True):
                mean += 0.1 * (slope / games - mean)
                square += 0.005 * ((slope / games) ** 2 - square)
                rise = mean / (1 - 0.9**steps) / (np.sqrt(square / (1 - 0.995**steps)) + 1e-7)
                layer += rate(name) * (rise - decay * layer)
            averaged = self.averaged.setdefault(name, [layer.copy() for layer in self.networks[name]])
            for average, layer in zip(averaged, self.networks[name], strict=True):
                average += (layer - average) * max(1 / _AVERAGED_STEPS, 5 / (steps + 4))
        self._slopes = {}

    def save(self, path: Path, without: Sequence[str] = ()) -> None:
        kept = {
            name: network
            for name, network in (self.networks | self.averaged).items()
            if not name.startswith(tuple(without))
        }
        layers = {f"{name}.{n}": layer for name, network in kept.items() for n, layer in enumerate(network)}
        np.savez_compressed(
            path, allow_pickle=False, **{key: layer.astype(np.float16) for key, layer in layers.items()}
        )
