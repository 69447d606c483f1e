"""Dealing a practice game: the role that its player asked for, and the wait until they have read it."""

from dataclasses import dataclass, replace

from tgbot.game import OPTIONAL_ROLES, Illegal, Role, Rules, mix
from tgbot.rooms.commands import Command, Context, require_playing
from tgbot.rooms.log import Happened
from tgbot.rooms.model import Practice, Room
from tgbot.rooms.rules import guided, moves


@dataclass(frozen=True)
class DealPractice(Command):
    """Start a lobby whose first seat is the player's, and whose others are computers."""

    chosen: Practice

    def apply(self, room: Room, ctx: Context) -> Room:
        chosen, (player, *computers) = self.chosen, room.seats
        if chosen.guided:
            game, place = guided.deal(ctx.rng), guided.LEARNER
        else:
            game = ctx.deal(rules_for(chosen), chosen.players, ctx.rng)
            # Any seat with the role is as likely as another, or the player's place would give others away.
            place = ctx.rng.choice([seat for seat in game.seats if chosen.role in (None, game.roles[seat])])
        seats = (*computers[:place], player, *computers[place:])
        room = replace(room, seats=seats, setup=replace(room.setup, rules=game.rules))
        room = moves.advance(room.logging(Happened("started")), game, ctx.now)
        return replace(room, phase=replace(require_playing(room), paused="reading" if chosen.wait else None))


def rules_for(chosen: Practice) -> Rules:
    """The chosen rules, with the chosen role added if they lack it. Raises `Illegal` with the reason."""
    rules, role, players = chosen.rules, chosen.role, chosen.players
    dealt = mix(rules, players)
    if role is None or role in dealt:
        return rules
    if role == "assassin":
        raise Illegal("There is no Assassin when another role takes the last shot.")
    picked = [each for each in OPTIONAL_ROLES if each in dealt]
    # The standard mix's roles make way for it, last first. Roles that the player picked never do.
    for kept in range(len(picked), -1, -1) if rules.roles == "standard" else [len(picked)]:
        if wider := _with_role(rules, picked[:kept], role, players):
            return wider
    raise Illegal("These rules leave no seat for that role. Drop another role, or pick a larger table.")


def _with_role(rules: Rules, others: list[Role], role: Role, players: int) -> Rules | None:
    changes: dict[str, object] = {"roles": [*others, role] if role in OPTIONAL_ROLES else others}
    if role in ("good_lancelot", "evil_lancelot"):
        changes["lancelots"] = "switch"
    wider = Rules.model_validate(rules.model_dump() | changes)
    try:
        return wider if role in mix(wider, players) else None
    except Illegal:
        return None
