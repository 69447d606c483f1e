"""What the scripts that fit small networks to real games share."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SOURCE = "Games played on avalongame.online, from the logs at github.com/WhoaWhoa/avalonlogs, commit dd5242e3"

Array = NDArray[np.float32]


def random_layers(widths: Sequence[int], rng: np.random.Generator) -> list[Array]:
    return [rng.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in pairwise(widths)]


def run(layers: Sequence[Array], inputs: Array) -> tuple[Array, Callable[[Array], list[Array]]]:
    """The network's outputs, and a function that turns slopes by those into slopes by each layer."""
    values = [inputs]
    for layer in layers[:-1]:
        values.append(np.maximum(values[-1] @ layer, 0))

    def backwards(slope: Array) -> list[Array]:
        slopes = []
        for layer, value in zip(layers[:0:-1], values[:0:-1], strict=True):
            slopes.append(value.T @ slope)
            slope = np.dot(slope, layer.T)
            slope *= value > 0
        return [inputs.T @ slope, *reversed(slopes)]

    return values[-1] @ layers[-1], backwards


def batches(count: int, size: int, epochs: int, rng: np.random.Generator) -> list[NDArray[np.intp]]:
    order = np.concatenate([rng.permutation(count) for _ in range(epochs)])
    return np.array_split(order, max(1, len(order) // size))


def climb(
    layers: Sequence[Array], slopes: Iterator[list[Array]], steps: int, rate: float, decay: float
) -> None:
    """Move the layers up each of the slopes in turn, by AdamW, at a rate that falls to zero."""
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step, each in enumerate(slopes, 1):
        pace = rate * min(step / 30, 1 - (step - 1) / steps)
        for layer, mean, square, slope in zip(layers, means, squares, each, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            layer += pace * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) - decay * layer)


def write(path: Path, networks: Mapping[str, Sequence[Array]]) -> None:
    stored = {
        name: [(layer.astype(float).round(3) + 0.0).tolist() for layer in layers]
        for name, layers in networks.items()
    }
    text = json.dumps({"source": SOURCE, **stored}, separators=(",", ":"))
    path.write_text(text.replace("],", "],\n") + "\n", encoding="utf-8")
