"""A group's standings and past games, as they are stored."""

from dataclasses import dataclass, field, replace

from tgbot.game import Outcome
from tgbot.players import PlayerId
from tgbot.players.tally import Score, Tally
from tgbot.storage import Store


@dataclass(frozen=True, slots=True)
class Member:
    """One person's standing in one group. `partners` are their games on the same side, by partner."""

    name: str
    tally: Tally = field(default_factory=Tally)
    mu: float = 25.0
    sigma: float = 25 / 3
    ratings: tuple[int, ...] = ()
    partners: dict[PlayerId, Score] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class PastGame:
    id: str
    ended_at: float
    players: int
    outcome: Outcome


@dataclass(frozen=True, slots=True)
class Standings:
    """`balance` holds Good's wins under each setting. Games older than `recent` fill `pages` documents."""

    members: dict[PlayerId, Member] = field(default_factory=dict)
    balance: dict[str, Score] = field(default_factory=dict)
    recent: tuple[PastGame, ...] = ()
    pages: int = 0


@dataclass(frozen=True, slots=True)
class Page:
    games: tuple[PastGame, ...]


class Archive:
    def __init__(self, store: Store) -> None:
        self.standings = store.collection("standings", Standings)
        self.pages = store.collection("pages", Page)

    def erase(self, group: str, player: PlayerId) -> None:
        def without(standings: Standings) -> Standings:
            members = {
                key: replace(
                    member, partners={k: score for k, score in member.partners.items() if k != player}
                )
                for key, member in standings.members.items()
                if key != player
            }
            return replace(standings, members=members)

        self.standings.update(group, lambda standings: standings and without(standings))
