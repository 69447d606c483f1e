"""Replays a record that may stop early, and may lack what the table doesn't know yet."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, permutations

from tgbot.game import variants
from tgbot.game.dealing import mix
from tgbot.game.history import rounds
from tgbot.game.records.record import RecordSoFar
from tgbot.game.records.replay import BadRecord, WrongDeal, replay
from tgbot.game.refusals import Refusal
from tgbot.game.roles.specs import SPECS, Role
from tgbot.game.rules import Rules
from tgbot.game.state import State


def replay_so_far(record: RecordSoFar) -> State:
    """Where the record stops. Missing roles and cards are made up to fit, so read only what is public."""
    players = len(record.roles) if record.roles else record.players
    if players is None:
        raise BadRecord('give "roles" and "assassin", or "players" if the roles are not known yet')
    if record.players not in (None, players):
        raise BadRecord(f"players is {record.players}, but there are {players} roles")
    rules, known = record.rules or Rules(), record.loyalty or []
    decks = (variant.deck(rules, players) for variant in variants.in_force(rules))
    filler = [cards[0] for cards, kept in decks for _ in range(kept)]
    record = record.model_copy(update={"loyalty": known + filler[len(known) :]})
    state = replay(record, may_stop=True)[0] if record.roles else _with_any_deal(record, rules, players)
    # A card that was turned after the last team changes nothing that the record tells of.
    turned = [each for played in rounds(state.events) if played.proposals for each in played.choices]
    if len(known) < (needed := sum(each.kind == "loyalty" for each in turned)):
        raise BadRecord(f"loyalty must give the cards turned so far: {needed}, not {len(known)}")
    return state


def _with_any_deal(record: RecordSoFar, rules: Rules, players: int) -> State:
    if record.shot is not None:
        raise BadRecord('the shot shows the roles, so give "roles" and "assassin"')
    try:
        in_play = mix(rules, players)
    except Refusal as refusal:
        raise BadRecord(f"the deal: {refusal}") from None
    for roles in _deals(in_play):
        with suppress(WrongDeal):
            dealt = record.model_copy(update={"roles": roles, "assassin": roles.index(rules.shooter)})
            return replay(dealt, may_stop=True)[0]
    raise BadRecord("no deal of these roles gives these Fails: only Evil players can play one")


def _deals(in_play: Sequence[Role]) -> Iterator[list[Role]]:
    """One deal for each way of seating the sides, and the roles that can change sides."""
    seats = range(len(in_play))
    changing = [role for role in in_play if SPECS[role].switches_on]
    evil = [role for role in in_play if role not in changing and SPECS[role].side == "evil"]
    good = [role for role in in_play if role not in changing + evil]
    for theirs in permutations(seats, len(changing)):
        for evils in combinations([seat for seat in seats if seat not in theirs], len(evil)):
            order = [*theirs, *evils, *(seat for seat in seats if seat not in theirs + evils)]
            yield [role for _, role in sorted(zip(order, changing + evil + good, strict=True))]
