"""What is stored about one player, under their id."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace

from tgbot.game import Stale
from tgbot.players.erased import Erasures
from tgbot.players.guests import Guest
from tgbot.players.ids import Identity, PlayerId, User, old_keys, player_under
from tgbot.players.marks import Marks
from tgbot.players.tally import Tally
from tgbot.players.trails import Trail, Trails
from tgbot.storage import Store


@dataclass(frozen=True, slots=True)
class Profile:
    language: str | None = None
    wants_notes: bool = False
    # The language of their Telegram app when they asked for notes, for use if they have chosen none.
    app_language: str | None = None
    # Rooms that may still be open, oldest first.
    rooms: tuple[str, ...] = ()
    # Groups in which they have finished a game.
    groups: tuple[str, ...] = ()
    tally: Tally = field(default_factory=Tally)
    # The latest games in the tally, so that none is counted twice.
    counted: tuple[str, ...] = ()
    # Their latest finished practice games, oldest first.
    practised: tuple[str, ...] = ()


class Players:
    def __init__(self, store: Store) -> None:
        self._profiles = store.collection("profiles", Profile)
        self._identities = store.collection("identities", Identity)
        self.guests = store.collection("guests", Guest)
        self._store, self._trails = store, Trails(store)
        self.marks, self.erased = Marks(store), Erasures(store)

    def profile(self, player: PlayerId) -> Profile:
        return self._profiles.get(player) or Profile()

    def peek(self, player: PlayerId) -> Profile:
        """As `profile`, from a cached copy, which another instance may have just replaced."""
        return self._profiles.peek(player) or Profile()

    def change(self, player: PlayerId, change: Callable[[Profile], Profile]) -> None:
        self._profiles.update(player, lambda old: change(old or Profile()))

    def change_unless_erased(self, player: PlayerId, change: Callable[[Profile], Profile]) -> None:
        """This is for a change that they didn't ask for, which must not bring them back."""
        self._profiles.update(
            player, lambda old: None if old is None and player in self.erased else change(old or Profile())
        )

    def set_language(self, player: PlayerId, language: str) -> None:
        self.change(player, lambda profile: replace(profile, language=language))

    def identity(self, player: PlayerId) -> Identity | None:
        return self._identities.peek(player)

    def register(self, user: User) -> None:
        if not user.guest:
            self._identities.update(user.id, lambda old: old or user.identity)
        elif self.guests.get(user.id) is None:
            raise Stale("Your guest sign-in has expired or was erased. Open the table's link to join again.")

    def trail(self, player: PlayerId) -> Trail:
        return self._trails.of(player)

    @contextmanager
    def naming(self, user: User, now: float, group: str, *rooms: str) -> Iterator[None]:
        """Write a user into a group or a room inside this, so that no erasure can miss them there."""
        with self._trails.held(user.id, now, group, *rooms, asked=True):
            self.register(user)
            yield

    def copying(self, player: PlayerId, now: float, group: str, *rooms: str) -> AbstractContextManager[None]:
        """As `naming`, for someone found in another document. It raises `Stale` if they have been erased."""
        return self._trails.held(player, now, group, *rooms, asked=False)

    def drop_room(self, player: PlayerId, room_id: str) -> None:
        """The room has been deleted."""

        def others(rooms: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(other for other in rooms if other != room_id)

        self._trails.stored.update(player, lambda old: old and replace(old, rooms=others(old.rooms)))
        self._profiles.update(
            player, lambda old: old and replace(old, rooms=others(old.rooms), practised=others(old.practised))
        )

    def drop_guest(self, player: PlayerId) -> None:
        """Delete a guest's own documents. The one that leads to the others goes last."""
        self.marks.erase(player)
        self._profiles.update(player, lambda _: None)
        self._trails.stored.update(player, lambda _: None)
        self.guests.update(player, lambda _: None)

    @contextmanager
    def erasing(self, player: PlayerId, now: float, alone: bool) -> Iterator[Trail]:
        """The caller takes a player out of their trail's places inside this. Their own documents go next.

        The trail goes last, so that asking again finishes what a crash cut short.
        """
        with self._trails.erasing(player, now, alone) as trail:
            self.erased.record(player, now)
            old_trails = old_keys(self._trails.stored.keys(), player)
            yield replace(trail, lost=True) if old_trails else trail
            self.marks.erase(player)
            self._identities.update(player, lambda _: None)
            for key in (player, *old_keys(self._profiles.keys(), player)):
                self._profiles.update(key, lambda _: None)
            for key in old_trails:
                self._trails.stored.update(key, lambda _: None)
            # Reading a damaged document sets it aside, so this comes after all the reading.
            places = {*trail.rooms, *trail.groups}
            self._store.erase_set_aside(lambda _, key, body: key in places or _holds(key, body, player))
            # The time moves on, so that a backup made in the middle of this counts as made before it.
            self.erased.record(player, now)
        # A guest needs their token to ask again, so it outlasts even the trail.
        self.guests.update(player, lambda _: None)


def _holds(key: str, body: bytes, player: PlayerId) -> bool:
    """Whether a damaged document has the player's id, or their Telegram id as format 1 kept it."""
    text = f"{key} {body.decode(errors='replace')}"
    return player in text or any(player_under(number) == player for number in re.findall("[0-9]+", text))
