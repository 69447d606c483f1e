"""What is stored about one player, under their id."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from tgbot.players.ids import Identity, PlayerId, User
from tgbot.players.marks import Marks
from tgbot.players.tally import Tally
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


@dataclass(frozen=True, slots=True)
class Trail:
    """Every room and group that holds a player's id or name, so that they can be erased."""

    rooms: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()


class Players:
    def __init__(self, store: Store) -> None:
        self._profiles = store.collection("profiles", Profile)
        self._trails = store.collection("trails", Trail)
        self._identities = store.collection("identities", Identity)
        self.marks = Marks(store)

    def profile(self, player: PlayerId) -> Profile:
        return self._profiles.get(player) or Profile()

    def peek(self, player: PlayerId) -> Profile:
        """As `profile`, from a cached copy, which another instance may have just replaced."""
        return self._profiles.peek(player) or Profile()

    def change(self, player: PlayerId, change: Callable[[Profile], Profile]) -> None:
        self._profiles.update(player, lambda old: change(old or Profile()))

    def set_language(self, player: PlayerId, language: str) -> None:
        self.change(player, lambda profile: replace(profile, language=language))

    def identity(self, player: PlayerId) -> Identity | None:
        return self._identities.peek(player)

    def register(self, user: User) -> None:
        self._identities.update(user.id, lambda old: old or user.identity)

    def trail(self, player: PlayerId) -> Trail:
        return self._trails.get(player) or Trail()

    def extend_trail(self, player: PlayerId, group: str, *rooms: str) -> None:
        """Call this before writing a player into a room or a group, so that no crash can hide them there."""

        def extended(old: Trail | None) -> Trail:
            old = old or Trail()
            new = Trail(*(tuple(dict.fromkeys(ids)) for ids in (old.rooms + rooms, (*old.groups, group))))
            return old if new == old else new

        self._trails.update(player, extended)

    def erase(self, player: PlayerId) -> None:
        self.marks.erase(player)
        # The trail goes last, so that asking again finishes what a crash cut short.
        for collection in (self._profiles, self._identities, self._trails):
            collection.update(player, lambda _: None)
