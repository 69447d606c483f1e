"""Which roles are dealt and whom each is shown, under the rules in force."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from tgbot.game import variants
from tgbot.game.refusals import Illegal
from tgbot.game.roles.mixes import STANDARD, fill_table
from tgbot.game.roles.specs import SPECS, Label, Role
from tgbot.game.rules import Rules
from tgbot.game.sizes import MAX_PLAYERS, MIN_PLAYERS


@dataclass(frozen=True, slots=True)
class Sighting:
    """Seats that a player was shown at the deal, with nothing to tell them apart, and what as."""

    label: Label
    seats: tuple[int, ...]


@lru_cache(maxsize=1024)
def mix(rules: Rules, players: int) -> tuple[Role, ...]:
    """The roles in play, Good first. Raises `Illegal` with the reason where they don't fit the table."""
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise Illegal("A game takes 5 to 10 players, and this table has {players}.", players=players)
    roles = ["merlin", *(STANDARD[players] if rules.roles == "standard" else rules.roles)]
    if rules.shooter == "assassin":
        roles.append("assassin")
    elif rules.roles == "standard" or rules.shooter not in rules.roles:
        raise Illegal("To hand the shot to Mordred or Morgana, pick the roles yourself and include that one.")
    for variant in variants.in_force(rules):
        roles = variant.roles(rules, players, roles)
    return fill_table(roles, players)


def check_playable(rules: Rules) -> None:
    """Refuse rules that no table could play. The largest has the most room."""
    mix(rules, MAX_PLAYERS)


def sightings(rules: Rules, roles: Sequence[Role], seat: int) -> tuple[Sighting, ...]:
    labels = SPECS[roles[seat]].sees
    for variant in variants.in_force(rules):
        labels = variant.sees(rules, roles[seat], labels)
    others = [(other, SPECS[role].appears_as) for other, role in enumerate(roles) if other != seat]
    shown = {label: tuple(other for other, looks in others if label in looks) for label in labels}
    return tuple(Sighting(label, seats) for label, seats in shown.items() if seats)
