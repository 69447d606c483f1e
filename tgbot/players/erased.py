"""What remains of someone who was erased: a one-way mark, and a time. A restore erases them again by it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2b

from tgbot.players.ids import PlayerId, player_under
from tgbot.storage import Invalid, Store
from tgbot.storage.backend import ERASURES, Item, Marker
from tgbot.storage.document import Codec


@dataclass(frozen=True, slots=True)
class Erased:
    at: float


def mark_of(player: PlayerId) -> str:
    return blake2b(f"erased {player}".encode(), digest_size=16).hexdigest()


class Erasures:
    def __init__(self, store: Store) -> None:
        self._stored = store.collection(ERASURES, Erased, if_lost=lambda _: Erased(0.0))

    def __contains__(self, player: PlayerId) -> bool:
        return self._stored.get(mark_of(player)) is not None

    def record(self, player: PlayerId, now: float) -> None:
        """The time always grows, whatever the clock says, so a backup shows which erasures came before it."""
        self._stored.update(mark_of(player), lambda old: Erased(max(now, old.at + 1) if old else now))


def erased_since(backup: Iterable[Marker | Item], stored: Iterable[Item]) -> set[PlayerId]:
    """Who is in a backup, of any format, and was erased after it was made."""
    now = _times(stored)
    if not now:
        return set()
    players, marks = set(), []
    for part in backup:
        if isinstance(part, Item):
            players.add(player_under(part.key))
            marks += [part] if part.collection == ERASURES else []
    # An erasure that the backup knows of is already in it. What it has of that player, they gave afterwards.
    then = _times(marks)
    later = {mark for mark, at in now.items() if mark not in then or then[mark] < at}
    return {player for player in players if mark_of(player) in later}


def _times(items: Iterable[Item]) -> dict[str, float]:
    """A damaged mark has no time, so it counts as later than any backup."""
    codec, times = Codec(ERASURES, Erased), {}
    for item in items:
        times[item.key] = float("inf")
        with suppress(Invalid, KeyError):
            times[item.key] = codec.parse(item.body)["_default"]["1"]["value"].at
    return times
