"""Where each player is named, and the turns that writers and erasure take.

No write covers two documents, so a player's trail is also their lock: a writer holds it while it puts them
into a room or a group, and an erasure can't start until it is free.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from tgbot.game import Stale
from tgbot.players.ids import PlayerId
from tgbot.storage import Store, Unavailable

# After this many seconds, whoever holds a trail is taken to have crashed.
LONGEST_HOLD = 300


@dataclass(frozen=True, slots=True)
class Trail:
    """Every room and group that holds a player's id or name, so that they can be erased."""

    rooms: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    # When each write that is under way began, and when an erasure did.
    writing: tuple[float, ...] = ()
    erasing: float | None = None
    # An earlier trail was damaged, so this one may leave places out.
    lost: bool = False


class Trails:
    def __init__(self, store: Store) -> None:
        self.stored = store.collection("trails", Trail, if_lost=lambda _: Trail(lost=True))

    def of(self, player: PlayerId) -> Trail:
        return self.stored.get(player) or Trail()

    @contextmanager
    def held(self, player: PlayerId, now: float, group: str, *rooms: str, asked: bool) -> Iterator[None]:
        """Add places to a trail, and hold it. Only a player who has `asked` can get a new trail."""

        def taken(old: Trail | None) -> Trail:
            trail = old or Trail()
            if _lasts(trail.erasing, now) or not (old or asked):
                raise _busy()
            return replace(
                trail,
                rooms=tuple(dict.fromkeys((*trail.rooms, *rooms))),
                groups=tuple(dict.fromkeys((*trail.groups, group))),
                writing=(*(since for since in trail.writing if _lasts(since, now)), now),
                erasing=None,
            )

        def released(trail: Trail | None) -> Trail | None:
            if trail is None or now not in trail.writing:
                return trail
            mine = trail.writing.index(now)
            return replace(trail, writing=trail.writing[:mine] + trail.writing[mine + 1 :])

        self.stored.update(player, taken)
        try:
            yield
        finally:
            # The write may have been stored, so this must not report it as failed. The hold runs out.
            with suppress(Unavailable):
                self.stored.update(player, released)

    @contextmanager
    def erasing(self, player: PlayerId, now: float, alone: bool) -> Iterator[Trail]:
        """Shut writers out, and delete the trail at the end. If the caller is `alone`, no hold is live."""

        def taken(old: Trail | None) -> Trail:
            trail = old or Trail()
            if not alone and any(_lasts(since, now) for since in trail.writing):
                raise _busy()
            return replace(trail, writing=(), erasing=now)

        def deleted(trail: Trail | None) -> None:
            if trail and trail.erasing is None:
                raise _busy()

        yield self.stored.update(player, taken) or Trail()
        self.stored.update(player, deleted)


def _busy() -> Stale:
    return Stale("Another change to your data is under way. Try again in a few minutes.")


def _lasts(since: float | None, now: float) -> bool:
    return since is not None and abs(now - since) < LONGEST_HOLD
