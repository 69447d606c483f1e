"""The standard mix of roles, and the checks that any mix must pass."""

from tgbot.game.refusals import Illegal
from tgbot.game.roles.specs import ROLES, Role, dealt_side
from tgbot.game.sizes import EVIL_SEATS, MIN_PLAYERS

# By the size of the table, these join Merlin and the Assassin.
STANDARD: dict[int, tuple[Role, ...]] = {
    5: ("percival", "morgana"),
    6: ("percival", "morgana"),
    7: ("percival", "morgana", "oberon"),
    8: ("percival", "morgana", "minion"),
    9: ("percival", "morgana", "mordred"),
    10: ("percival", "morgana", "mordred", "oberon"),
}


def fill_table(roles: list[Role], players: int) -> tuple[Role, ...]:
    """Add Minions and Servants to `roles`, or raise `Illegal` with the reason why they don't fit."""
    evil, evil_seats = sum(dealt_side(role) == "evil" for role in roles), EVIL_SEATS[players]
    if evil > evil_seats:
        raise Illegal(
            "Too many Evil roles: {roles} picked, and a table of {players} has room for {seats}. "
            "Drop a role, or hand the shot to Mordred or Morgana.",
            roles=evil,
            players=players,
            seats=evil_seats,
        )
    if players == MIN_PLAYERS and "percival" in roles and not {"morgana", "mordred"} & set(roles):
        raise Illegal("With five players, Percival needs Morgana or Mordred in the game.")
    roles = roles + ["minion"] * (evil_seats - evil)
    if len(roles) > players:
        raise Illegal("These roles are not a legal mix for this table.")
    return tuple(sorted(roles + ["servant"] * (players - len(roles)), key=ROLES.index))
