"""Adds a finished game to its group's standings and its players' totals. Doing it twice changes nothing."""

from dataclasses import replace
from functools import partial

from tgbot.game import Board, Voted, view
from tgbot.rooms import ratings, settings
from tgbot.rooms.documents import Collections, Member, Page, PastGame, Profile, Standings
from tgbot.rooms.room import Person, Room
from tgbot.rooms.tally import Score, bumped, with_game

PAGE = 50
# How many ratings a chart shows, and how many game ids a profile keeps to recognise a repeat.
REMEMBERED = 30

# Someone whose time ran out near the end hasn't abandoned the game, up to this many moves.
FORGIVEN = 3

# Who is credited with a seat, and whether they abandoned it.
Credits = dict[int, tuple[Person, bool]]


def count(collections: Collections, room: Room, ended_at: float) -> None:
    assert room.game is not None
    if room.kind == "practice":
        return
    board = view(room.game, None).board
    credited = _credits(room, board)
    collections.standings.update(
        room.group,
        lambda old: _standings_with(collections, old or Standings(), room, board, credited, ended_at),
    )
    for index, seat in enumerate(room.seats):
        for user_id in {person.id for person in seat.owners if person.id}:
            collections.profiles.update(
                str(user_id), partial(_profile_with, room, board, credited, index, user_id)
            )


def _credits(room: Room, board: Board) -> Credits:
    """A seat's result is its first owner's. If they didn't see the game out, it counts only as a loss."""
    assert board.reveal is not None
    assert board.outcome is not None
    credited: Credits = {}
    votes = {place for place, event in enumerate(board.events) if isinstance(event, Voted)}
    for index, seat in enumerate(room.seats):
        first = seat.owners[0]
        abandoned = (
            any(person.id != first.id for person in seat.owners)
            or (seat.autopilot and (seat.absent in ("left", "resigned") or seat.missed > FORGIVEN))
            or len(votes.intersection(seat.covered)) > len(votes) / 2
        )
        if first.id and not (abandoned and board.reveal.sides[index] == board.outcome.winner):
            credited[index] = (first, abandoned)
    return credited


def _profile_with(
    room: Room, board: Board, credited: Credits, seat: int, user_id: int, old: Profile | None
) -> Profile:
    old = old or Profile()
    if room.id in old.counted:
        return old
    person, abandoned = credited.get(seat, (None, False))
    return replace(
        old,
        tally=with_game(old.tally, board, seat, abandoned, room.seats[seat].covered)
        if person and person.id == user_id
        else old.tally,
        counted=(*old.counted, room.id)[-REMEMBERED:],
        groups=(*(group for group in old.groups if group != room.group), room.group),
    )


def _standings_with(
    collections: Collections, old: Standings, room: Room, board: Board, credited: Credits, ended_at: float
) -> Standings:
    assert board.outcome is not None
    if any(game.id == room.id for game in old.recent):
        return old
    balance = old.balance
    for setting in _settings_of(room):
        balance = bumped(balance, setting, board.outcome.winner == "good")
    recent, pages = (*old.recent, PastGame(room.id, ended_at, board.players, board.outcome)), old.pages
    if len(recent) >= 2 * PAGE:
        collections.pages.update(f"{room.group}-{pages}", lambda _: Page(old.recent[:PAGE]))
        recent, pages = recent[PAGE:], pages + 1
    return Standings(old.members | _members_after(old, room, board, credited), balance, recent, pages)


def _members_after(old: Standings, room: Room, board: Board, credited: Credits) -> dict[int, Member]:
    assert board.reveal is not None
    assert board.outcome is not None
    sides, winner = board.reveal.sides, board.outcome.winner
    owners = [seat.owners[0] for seat in room.seats]
    before = [old.members.get(owner.id, Member(owner.name)) for owner in owners]
    good, evil = ([seat for seat in range(board.players) if sides[seat] == side] for side in ("good", "evil"))
    skills = ratings.rate(
        [(before[seat].mu, before[seat].sigma) for seat in good],
        [(before[seat].mu, before[seat].sigma) for seat in evil],
        winner == "good",
        old.balance.get(f"players={board.players}", Score()),
    )
    # One person among computers is practising, whatever the room is called.
    rated = sum(not seat.computer for seat in room.seats) > 1
    after: dict[int, Member] = {}
    for seat, (mu, sigma) in zip(good + evil, skills, strict=True):
        if seat not in credited:
            continue
        person, abandoned = credited[seat]
        member, partners = before[seat], before[seat].partners
        for other, (partner, gone) in credited.items():
            if other != seat and sides[other] == sides[seat] and not (gone or abandoned):
                partners = bumped(partners, partner.id, sides[seat] == winner)
        tally = with_game(member.tally, board, seat, abandoned, room.seats[seat].covered)
        member = replace(member, name=person.name, tally=tally, partners=partners)
        if rated:
            member = replace(member, mu=mu, sigma=sigma)
            member = replace(member, ratings=(*member.ratings, ratings.shown(member))[-REMEMBERED:])
        after[person.id] = member
    return after


def _settings_of(room: Room) -> list[str]:
    """The headings that a game is counted under: "all", its size, and each rule as `key=value`."""
    values = settings.current(room.setup)
    rules = (key for key in values if key not in ("preset", "timer", "guide", "seating"))
    return ["all", f"players={len(room.seats)}", *(f"{key}={values[key]}" for key in rules)]
