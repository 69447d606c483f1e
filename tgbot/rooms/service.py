"""What the rest of the product does with rooms. It is synchronous and thread-safe."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from random import Random

from tgbot.game import Forbidden, Refusal, TooMany
from tgbot.players import NOBODY, Person, PlayerId, Players, Profile, User
from tgbot.rooms.commands import Command, Context, Deal
from tgbot.rooms.handle import handle
from tgbot.rooms.model import Room
from tgbot.rooms.repository import Repository, found
from tgbot.rooms.rules.erasing import may_have_forgotten
from tgbot.rooms.rules.handover import AskForSeat, displaced
from tgbot.rooms.rules.lobby import Join
from tgbot.rooms.rules.presence import Arrive, ComeBack, TakeSeat
from tgbot.rooms.view import Snapshot
from tgbot.storage import Invalid, Store, TooNew, Unavailable

MAX_OPEN_ROOMS = 20


class Rooms:
    """A method returns once its change is stored, or raises and changes nothing."""

    def __init__(
        self, store: Store, players: Players, now: Callable[[], float], rng: Random, deal: Deal
    ) -> None:
        self.now, self.repository = now, Repository(store, now, self._while_writing)
        self._players, self._rng, self._deal = players, rng, deal
        self._listeners: list[Callable[[Snapshot], None]] = []
        # This is told of a room while it is being stored, to get ready. It must show the room to nobody yet.
        self.prepare: Callable[[Snapshot], None] = lambda snapshot: None
        self._prepared: tuple[Room, Snapshot] | None = None
        self.repository.watch(self._notify)

    def watch(self, listener: Callable[[Snapshot], None]) -> None:
        """Hear of each stored room, on any thread. Its version is unchanged if the change was private."""
        self._listeners.append(listener)

    def find(self, room_id: str) -> Snapshot | None:
        room = self.repository.find(room_id)
        return Snapshot(room) if room else None

    def peek(self, room_id: str) -> Snapshot | None:
        """As `find`, from a cached copy, which another instance may have just replaced."""
        room = self.repository.peek(room_id)
        return Snapshot(room) if room else None

    def get(self, room_id: str) -> Snapshot:
        return Snapshot(found(self.repository.find(room_id)))

    def open_for(self, player: PlayerId) -> list[Snapshot]:
        """The lobbies and running games in which a player holds a seat or can take it back, newest first."""
        rooms = reversed(self._open(player, self._players.profile(player)))
        return [Snapshot(room) for room in rooms if _owns_a_seat(room, player)]

    def places_in(self, group: str, player: PlayerId) -> list[Room]:
        """The open rooms of a group in which a player holds a seat or is on the waiting list."""
        rooms = self._open(player, self._players.profile(player))
        ours = (room for room in rooms if room.group == group)
        return [room for room in ours if room.seat_of(player) is not None or room.waiter(player)]

    def do(
        self, room_id: str, user: User, command: Command, member: bool = False, admin: bool = False
    ) -> Snapshot:
        """A person's command. The door says whether it knows them as a member, or an admin, of the group."""
        ctx = self.context(user.person, member, admin)
        with self._arriving_if_refused(room_id, ctx), self._entering(room_id, user, command, ctx):
            return Snapshot(self.repository.commit(room_id, command, ctx))

    def dry_run(self, room: Room, user: User, command: Command, member: bool, admin: bool) -> Room:
        """What `do` would make of a room. It refuses in the same way, but stores no result."""
        ctx = self.context(user.person, member, admin)
        with self._arriving_if_refused(room.id, ctx):
            return self._tried(room, user, command, ctx)

    def tell(self, room_id: str, command: Command) -> Snapshot:
        """A command from the server itself."""
        return Snapshot(self.repository.commit(room_id, command, self.context()))

    def context(self, by: Person = NOBODY, member: bool = False, admin: bool = False) -> Context:
        return Context(self.now(), self._rng, self._deal, by, member, admin)

    def admit(self, player: PlayerId, room: Room) -> None:
        """List a room among a player's own. This comes before they are written into it."""

        def listed(profile: Profile) -> Profile:
            if room.id in profile.rooms:
                return profile
            rooms = self._open(player, profile)
            if sum(each.seat_of(player) is not None for each in rooms) >= MAX_OPEN_ROOMS:
                raise TooMany(
                    "You are in {limit} open games, the most allowed. Leave one first.", limit=MAX_OPEN_ROOMS
                )
            return replace(profile, rooms=(*(each.id for each in rooms), room.id))

        self._players.change(player, listed)

    @contextmanager
    def _arriving_if_refused(self, room_id: str, ctx: Context) -> Iterator[None]:
        try:
            yield
        except Refusal:
            # Even a refused command shows that its sender is here. The refusal has just checked our copy.
            with suppress(Unavailable):
                if (seen := self.repository.peek(room_id)) and handle(seen, Arrive(), ctx) is not seen:
                    self.repository.commit(room_id, Arrive(), ctx)
            raise

    @contextmanager
    def _entering(self, room_id: str, user: User, command: Command, ctx: Context) -> Iterator[None]:
        """A command that can write its sender into a room lists the room among theirs first."""
        if not isinstance(command, Join | TakeSeat | ComeBack | AskForSeat):
            yield
            return
        room = found(self.repository.find(room_id))
        # A dry run comes first, so that a refused request leaves no trace of its sender.
        self._tried(room, user, command, ctx)
        with self._players.naming(user, ctx.now, room.group, room.id):
            self.admit(user.id, room)
            yield

    def _tried(self, room: Room, user: User, command: Command, ctx: Context) -> Room:
        after = handle(room, command, ctx)
        if (
            not after.waiter(user.id)
            and may_have_forgotten(room, user.id)
            and user.id in self._players.erased
        ):
            raise Forbidden(
                "Your data was erased, so I can't tell whether you have seen a role in this game. "
                "You can join the next one."
            )
        return after

    def _open(self, player: PlayerId, profile: Profile) -> list[Room]:
        rooms: list[Room] = []
        for room_id in profile.rooms:
            # A room that storage refuses must not keep its players out of every other.
            with suppress(Invalid, TooNew):
                rooms += filter(None, [self.repository.find(room_id)])
        return [room for room in rooms if room.open and (_owns_a_seat(room, player) or room.waiter(player))]

    def _while_writing(self, room: Room) -> None:
        prepared = self._prepared = room, Snapshot(room)
        self.prepare(prepared[1])

    def _notify(self, room: Room) -> None:
        prepared = self._prepared
        snapshot = prepared[1] if prepared and prepared[0] is room else Snapshot(room)
        for listener in self._listeners:
            listener(snapshot)


def _owns_a_seat(room: Room, player: PlayerId) -> bool:
    return any(seat.owner.id == player for seat in room.seats) or player in displaced(room)
