"""Reads standings and past games. The doors check first that the caller may see the group's."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from pydantic_core import to_json

from tgbot.clubs import ratings
from tgbot.clubs.standings import Archive, Member, PastGame, Standings
from tgbot.game import view, write_record
from tgbot.players import PlayerId
from tgbot.players.names import distinct
from tgbot.players.tally import Score, Tally
from tgbot.rooms import Rooms

PARTNERS = 3
# The records in each piece of an export.
PIECE = 50
# An export pauses after each game. Otherwise other threads would wait 5 ms for the interpreter at every turn.
PAUSE = 0.0001


@dataclass(frozen=True, slots=True)
class Row:
    """One line of a group's ranking. `ratings` are the latest ones, oldest first."""

    rank: int
    name: str
    rating: int
    ratings: tuple[int, ...]
    tally: Tally
    you: bool


@dataclass(frozen=True, slots=True)
class Report:
    """A group's standings as one person sees them. `balance` counts Good's wins, by `counting`'s headings."""

    ranking: tuple[Row, ...]
    mine: Row | None
    partners: tuple[tuple[str, Score], ...]
    balance: dict[str, Score]


class Statistics:
    def __init__(self, archive: Archive, rooms: Rooms) -> None:
        self._archive, self._rooms = archive, rooms

    def report(self, group: str, player: PlayerId) -> Report:
        standings = self._standings(group)
        ranked = sorted(standings.members.items(), key=lambda item: -ratings.shown(item[1]))
        names = dict(zip(dict(ranked), distinct([member.name for _, member in ranked]), strict=True))
        ranking = tuple(
            Row(rank, names[key], ratings.shown(member), member.ratings, member.tally, key == player)
            for rank, (key, member) in enumerate(ranked, 1)
        )
        partners = standings.members.get(player, Member("")).partners
        # A win and a loss are added to each, so that one lucky game doesn't beat nine out of ten.
        best = sorted(partners, key=lambda key: -(partners[key].won + 1) / (partners[key].played + 2))
        return Report(
            ranking,
            next((row for row in ranking if row.you), None),
            tuple((names[key], partners[key]) for key in best[:PARTNERS]),
            standings.balance,
        )

    def past(self, group: str, page: int = 0) -> tuple[tuple[PastGame, ...], bool]:
        """One page of a group's games, newest first, and whether there are older ones."""
        standings = self._standings(group)
        if page == 0:
            return standings.recent[::-1], standings.pages > 0
        stored = self._archive.pages.get(f"{group}-{standings.pages - page}")
        return (stored.games[::-1] if stored else ()), page < standings.pages

    def records(self, group: str) -> Iterator[dict[str, Any]]:
        """Every finished game of a group as a record, oldest first. It leaves no room or page in a cache."""
        standings = self._standings(group)
        pages = chain.from_iterable(
            self._archive.pages.scan([f"{group}-{number}"]) for number in range(standings.pages)
        )
        for games in chain((page.games for page in pages), [standings.recent]):
            for room in self._rooms.repository.scan([past.id for past in games]):
                if room.game and room.game.outcome:
                    yield write_record(room.id, view(room.game, None).board)
                time.sleep(PAUSE)

    def export(self, group: str) -> Iterator[bytes]:
        """The records as a file, in small pieces that are each made when they are asked for."""
        records = self.records(group)
        return iter(lambda: as_lines(islice(records, PIECE)), b"")

    def _standings(self, group: str) -> Standings:
        return self._archive.standings.get(group) or Standings()


def as_lines(records: Iterable[dict[str, Any]]) -> bytes:
    return b"".join(to_json(record) + b"\n" for record in records)
