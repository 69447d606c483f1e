"""Rates from lists of games won and lost."""

from tgbot.ai.estimates import Estimate, difference, win_rate


def rate(wins: list[bool]) -> Estimate:
    return win_rate(sum(wins), len(wins))


def gain(wins: list[bool], baseline: list[bool]) -> Estimate:
    """Sharing deals only makes the interval cautious."""
    return difference(rate(wins), rate(baseline))
