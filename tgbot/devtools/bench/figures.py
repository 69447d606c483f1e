"""One measured figure, what it is compared with, and whether it meets its target."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Figure:
    """`baseline` was measured in the same run, and `within` bounds the ratio to it.

    A figure that couldn't be measured has no `value`, and a `note` that says why.
    """

    key: str
    name: str
    value: float | None
    unit: str = ""
    baseline: float | None = None
    baseline_name: str = "floor"
    at_most: float | None = None
    at_least: float | None = None
    within: float | None = None
    note: str | None = None

    @property
    def ratio(self) -> float | None:
        return self.value / self.baseline if self.value is not None and self.baseline else None

    @property
    def met(self) -> bool | None:
        """None where there is no target, or no value."""
        if self.value is None or (self.at_most, self.at_least, self.within) == (None, None, None):
            return None
        return (
            (self.at_most is None or self.value <= self.at_most)
            and (self.at_least is None or self.value >= self.at_least)
            and (self.within is None or self.value <= self.within * (self.baseline or 0))
        )

    def json(self) -> dict[str, object]:
        named = self.baseline_name if self.baseline is not None else None
        return asdict(self) | {"baseline_name": named, "ratio": self.ratio, "met": self.met}


def milliseconds(seconds: Sequence[float], percentile: float = 50) -> float:
    """By nearest rank, so it is always a time that really occurred."""
    return 1000 * sorted(seconds)[math.ceil(len(seconds) * percentile / 100) - 1]
