"""Win rates and their differences, with 95% intervals."""

from dataclasses import dataclass
from math import sqrt

_Z_95 = 1.96


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} [{100 * self.low:.1f}, {100 * self.high:.1f}]"


def win_rate(wins: int, games: int) -> Estimate:
    """With Wilson's interval, which holds near 0 and 1 too."""
    share, pull = wins / games, _Z_95**2 / games
    middle = (share + pull / 2) / (1 + pull)
    reach = _Z_95 * sqrt((share * (1 - share) + pull / 4) / games) / (1 + pull)
    return Estimate(share, max(0.0, middle - reach), min(1.0, middle + reach))


def difference(ours: Estimate, theirs: Estimate) -> Estimate:
    """Of two win rates, with Newcombe's interval."""
    value = ours.value - theirs.value
    return Estimate(
        value,
        value - sqrt((ours.value - ours.low) ** 2 + (theirs.high - theirs.value) ** 2),
        value + sqrt((ours.high - ours.value) ** 2 + (theirs.value - theirs.low) ** 2),
    )
