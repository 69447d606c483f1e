"""The geometry of the drawings that templates make."""

from collections.abc import Sequence
from math import cos, pi, sin


def line(values: Sequence[float], low: float, high: float) -> list[tuple[float, float]]:
    """Points spread across a box of 100 by 100, with `high` at the top."""
    across, span = max(len(values) - 1, 1), (high - low) or 1
    return [
        (round(100 * index / across, 1), round(100 * (high - value) / span, 1))
        for index, value in enumerate(values)
    ]


def path(points: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in points)


def ring(count: int, radius: float) -> list[tuple[float, float]]:
    """Places around a table, clockwise from the top."""
    angles = (2 * pi * index / count for index in range(count))
    return [(round(radius * sin(angle), 1), round(-radius * cos(angle), 1)) for angle in angles]


def percent(share: float) -> str:
    return f"{round(100 * share)}%"
