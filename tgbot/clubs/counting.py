"""Adds a finished game to its group's standings and its players' totals. Doing it twice changes nothing."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tgbot.clubs import ratings
from tgbot.clubs.standings import Archive, Member, Page, PastGame, Standings
from tgbot.game import Voted, view
from tgbot.players import PlayerId, Players, Profile
from tgbot.players.tally import Result, Score, bumped, with_game
from tgbot.rooms import settings
from tgbot.rooms.log import Happened, Played, PresenceChanged
from tgbot.rooms.model import Room

PAGE = 50
# How many ratings a chart shows, and how many game ids a profile keeps to recognise a repeat.
REMEMBERED = 30
# Someone who went away near the end hasn't abandoned the game, up to this many of the computer's moves.
FORGIVEN = 3


class Credit(NamedTuple):
    """A seat's result goes to its first owner. If they abandoned the seat, only a loss does."""

    seat: int
    name: str
    abandoned: bool
    # The indexes of the events that the computer made for them.
    by_computer: frozenset[int]


class Counting:
    def __init__(self, archive: Archive, players: Players, wall: Callable[[], float]) -> None:
        self._archive, self._players, self._wall = archive, players, wall

    def count(self, room: Room) -> None:
        board = room.game and view(room.game, None).board
        if room.kind == "practice" or not (board and board.reveal and board.outcome):
            return
        result = Result(board, board.reveal.roles, board.reveal.sides, board.outcome)
        credits = {} if _restored_in_play(room) else _credits(room, result)
        self._archive.standings.update(
            room.group, lambda old: self._standings_with(old or Standings(), room, result, credits)
        )
        for player in {person.id for seat in room.seats for person in seat.owners if person.id}:
            self._players.change_unless_erased(
                player, partial(_profile_with, room, result, credits.get(player))
            )

    def _standings_with(
        self, old: Standings, room: Room, result: Result, credits: dict[PlayerId, Credit]
    ) -> Standings:
        if any(game.id == room.id for game in old.recent):
            return old
        balance = old.balance
        for heading in () if _restored_in_play(room) else _headings(room):
            balance = bumped(balance, heading, result.outcome.winner == "good")
        recent, pages = (
            (*old.recent, PastGame(room.id, self._wall(), len(room.seats), result.outcome)),
            old.pages,
        )
        if len(recent) >= 2 * PAGE:
            self._archive.pages.update(f"{room.group}-{pages}", lambda _: Page(old.recent[:PAGE]))
            recent, pages = recent[PAGE:], pages + 1
        return Standings(old.members | _members_after(old, room, result, credits), balance, recent, pages)


def _restored_in_play(room: Room) -> bool:
    """Such a game may have been played to its end before, with every role shown, so it is only listed."""
    return Happened("restored") in room.log[room.log.index(Happened("started")) :]


def _credits(room: Room, result: Result) -> dict[PlayerId, Credit]:
    credits = {}
    votes = {index for index, event in enumerate(result.board.events) if isinstance(event, Voted)}
    for index, seat in enumerate(room.seats):
        first, by_computer, missed = seat.owners[0], set(), 0
        for entry in room.log:
            if isinstance(entry, Played) and index in entry.by_computer:
                by_computer.add(entry.event)
                missed += 1
            elif isinstance(entry, PresenceChanged) and entry.change == "returned" and index in entry.seats:
                missed = 0
        abandoned = (
            any(person.id != first.id for person in seat.owners)
            or seat.presence.state == "vacant"
            or (seat.presence.state == "away" and missed > FORGIVEN)
            or len(votes & by_computer) > len(votes) / 2
        )
        if first.id and not (abandoned and result.won(index)):
            credits[first.id] = Credit(index, first.name, abandoned, frozenset(by_computer))
    return credits


def _profile_with(room: Room, result: Result, credit: Credit | None, old: Profile) -> Profile:
    if room.id in old.counted:
        return old
    return replace(
        old,
        tally=with_game(old.tally, result, credit.seat, credit.abandoned, credit.by_computer)
        if credit
        else old.tally,
        counted=(*old.counted, room.id)[-REMEMBERED:],
        groups=(*(group for group in old.groups if group != room.group), room.group),
    )


def _members_after(
    old: Standings, room: Room, result: Result, credits: dict[PlayerId, Credit]
) -> dict[PlayerId, Member]:
    sides, owners = result.sides, [seat.owners[0] for seat in room.seats]
    before = [(owner.id and old.members.get(owner.id)) or Member(owner.name) for owner in owners]
    good, evil = ([seat for seat in range(len(sides)) if sides[seat] == side] for side in ("good", "evil"))
    skills = ratings.rate(
        [(before[seat].mu, before[seat].sigma) for seat in good],
        [(before[seat].mu, before[seat].sigma) for seat in evil],
        result.outcome.winner == "good",
        old.balance.get(f"players={len(sides)}", Score()),
    )
    skill_of = dict(zip(good + evil, skills, strict=True))
    # One person among computers is practising, whatever the room is called.
    rated = sum(not seat.computer for seat in room.seats) > 1
    after = {}
    for player, (seat, name, abandoned, by_computer) in credits.items():
        member, partners = before[seat], before[seat].partners
        for partner, other in credits.items():
            if partner != player and sides[other.seat] == sides[seat] and not (other.abandoned or abandoned):
                partners = bumped(partners, partner, result.won(seat))
        tally = with_game(member.tally, result, seat, abandoned, by_computer)
        member = replace(member, name=name, tally=tally, partners=partners)
        if rated:
            member = replace(member, mu=skill_of[seat][0], sigma=skill_of[seat][1])
            member = replace(member, ratings=(*member.ratings, ratings.shown(member))[-REMEMBERED:])
        after[player] = member
    return after


def _headings(room: Room) -> list[str]:
    """What a game is counted under: "all", its size, and each rule as `key=value`."""
    values = settings.current(room.setup)
    rules = (key for key in values if key not in ("preset", "timer", "guide", "seating"))
    return ["all", f"players={len(room.seats)}", *(f"{key}={values[key]}" for key in rules)]
