"""New rooms: a group's lobby, a table with an invite link, a practice game, and the rematch of each."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace

from tgbot.clubs.groups import Groups
from tgbot.clubs.lobbies import Lobbies
from tgbot.clubs.rematches import rematches
from tgbot.clubs.seating import Seating
from tgbot.clubs.waiting import WaitingLists
from tgbot.game import Forbidden, Stale
from tgbot.players import PlayerId, Players, User
from tgbot.rooms import Rooms, Setup, Snapshot, TooMany
from tgbot.rooms.commands import Command
from tgbot.rooms.handle import handle
from tgbot.rooms.model import Finished, Kind, Practice, Room, Seat
from tgbot.rooms.repository import found
from tgbot.rooms.rules.erasing import named, unnamed
from tgbot.rooms.rules.hosting import SwitchScreen, make_host
from tgbot.rooms.rules.lobby import Fill
from tgbot.rooms.rules.practice import DealPractice
from tgbot.rooms.rules.upkeep import EndPractice, LinkRematch
from tgbot.storage.locks import KeyLocks


class Opening:
    def __init__(
        self, groups: Groups, players: Players, rooms: Rooms, seating: Seating, lists: WaitingLists
    ) -> None:
        self._groups, self._players, self._rooms, self._seating = groups, players, rooms, seating
        self.lobbies = Lobbies(groups, rooms, seating, lists, self._prepare, self._add)
        # Each is given a new room before it is stored, and may raise a `Refusal` to stop it.
        self.before_storing: list[Callable[[Room], None]] = []
        # Whether an admin has locked the settings of the group with this key.
        self.is_locked: Callable[[str], bool] = lambda group: False
        # One player's practice games are opened in turn, so that two taps at once leave only one running.
        self._practising = KeyLocks()

    def lobby(
        self,
        chat: int,
        slot: int,
        host: User,
        language: str,
        leaving: bool = False,
        in_sight: Sequence[Snapshot] = (),
    ) -> Snapshot:
        """Open a group's lobby. `language` becomes the group's if it has none yet.

        With `leaving`, the host gives up any seat that they have in the group.
        """
        new = replace(self._new("group", self._groups.register(chat), host, language), slot=slot)
        return Snapshot(self.lobbies.open(new, host, "game" if leaving else "list", in_sight))

    def table(self, host: User, language: str, chat: int | None = None) -> Snapshot:
        """A lobby that people join by its link. Asking again gives the same one until it starts.

        Its games count for the group in `chat`, or else for the host's own.
        """
        group = self._groups.register(chat or host.id)
        for mine in (room for room in self._rooms.open_for(host.id) if self._is_of(room, chat)):
            table = mine.table
            if (table.kind, table.status) == ("table", "lobby") and mine.viewer(host.id).seat == table.host:
                return mine
        return Snapshot(self._add_table(self._new("table", group, host, language), host))

    def practice(
        self,
        user: User,
        language: str,
        chosen: Practice | None = None,
        in_chat: bool = False,
        start: Command | None = None,
    ) -> Snapshot:
        """Deal a game against computers, in place of the user's last. `in_chat` posts its board.

        A `start` takes the place of the deal, and is given the lobby with the user in its first seat.
        """
        chosen, ctx = chosen or Practice(), self._rooms.context(user.person)
        room = self._new("practice", self._groups.register(user.id), user, language)
        room = replace(room, setup=Setup(chosen.rules), in_chat=in_chat, practice=chosen)
        room = handle(handle(room, Fill(chosen.players), ctx), start or DealPractice(chosen), ctx)
        self._prepare(room)
        lock = self._practising.of("practice", user.id)
        with lock.mutex:
            for old in self._rooms.open_for(user.id):
                self._rooms.tell(old.id, EndPractice())
            return Snapshot(self._add(room, user))

    def guided(self, user: User, language: str, in_chat: bool = False) -> Snapshot:
        """The guided first game. Asking again gives the same one until it ends."""
        running = self.running_practice(user.id)
        if running and running.table.guided:
            return running
        return self.practice(user, language, Practice(level="beginner", guided=True), in_chat)

    def running_practice(self, player: PlayerId) -> Snapshot | None:
        return next((room for room in self._rooms.open_for(player) if room.table.kind == "practice"), None)

    def rematch(self, room_id: str, user: User, in_chat: bool = False) -> Snapshot:
        """A new lobby with a game's settings. A second tap finds it.

        A group's asks who is in. A table's seats those who saw the game out, since they are all there.
        """
        old = found(self._rooms.repository.find(room_id))
        if old.open:
            raise Stale("This game isn't over yet.")
        mine = next((seat for seat in old.seats if seat.owner.id == user.id), None)
        # Once a group's rematch has been asked for, the same button is anyone's way to join it.
        may_ask = mine or old.waiter(user.id) or (old.kind == "group" and self._is_open(old.rematch))
        if not may_ask or not (in_chat or self._may_be_seated(old, user.id)):
            raise Forbidden("Only someone who played can ask for a rematch.")
        if user.id in old.removed:
            raise Forbidden("The host or an admin removed you from this table.")
        if old.kind == "practice":
            # Whoever has finished the guided game goes on to one that has no script.
            chosen = replace(old.choices, guided=False) if isinstance(old.phase, Finished) else old.choices
            return self.running_practice(user.id) or self.practice(user, old.language, chosen, in_chat)
        self._seating.require_welcome(old.group, user.id)
        new = replace(self._new(old.kind, old.group, user, old.language), removed=old.removed)
        # Another table may have been dealt with other settings since, and it is those that are locked.
        if not self.is_locked(old.group):
            new = replace(new, setup=old.setup)
        elif old.kind == "table":
            new = replace(new, setup=replace(new.setup, guide=old.setup.guide, seating=old.setup.seating))
        if old.kind == "group":
            return self.lobbies.rematch(old, new, user)
        # A lobby that was cancelled is passed over.
        last = old
        for last in rematches(self._rooms, old):
            if last.open:
                return Snapshot(last)
            if last.game:
                break
        if last is not old and last.game:
            raise Stale("That has expired: this game is over.")
        seats = tuple(
            Seat(index, user.person if seat is mine else seat.owner, seat.computer)
            for index, seat in enumerate(old.seats)
            if seat is mine or seat.computer or (seat.here and self._is_carried_over(old, seat.owner.id))
        )
        new = replace(new, slot=old.slot, seats=seats)
        if user.id != old.host:
            new = make_host(new, new.seat_of(user.id) or 0)
        linked = self._rooms.tell(last.id, LinkRematch(new.id)).table.rematch
        room = self._add_table(replace(new, id=linked or new.id, screen=last.screen), user)
        if last.screen and self._rooms.get(last.id).screen != last.screen:
            # The link was switched off before there was a rematch to switch it off in.
            return self._rooms.tell(room.id, SwitchScreen(False))
        return Snapshot(room)

    def _is_open(self, room_id: str | None) -> bool:
        room = self._rooms.repository.find(room_id or "")
        return room is not None and room.open

    def _is_of(self, room: Snapshot, chat: int | None) -> bool:
        return self._groups.get(room.group).chat == chat

    def _is_carried_over(self, room: Room, player: PlayerId | None) -> bool:
        return self._may_be_seated(room, player) and self._seating.is_welcome(room.group, player)

    def _may_be_seated(self, room: Room, player: PlayerId | None) -> bool:
        """Someone who has left a group's chat has no part in its rematches. A table is open to outsiders."""
        return player is not None and not (
            room.kind == "group" and self._groups.members.has_left(room.group, player)
        )

    def _new(self, kind: Kind, group: str, host: User, language: str) -> Room:
        setup, seats = self._groups.get(group).setup, (Seat(0, host.person),)
        return Room(self._groups.new_id(), kind, group, 0, language, host.id, setup, seats, self._rooms.now())

    def _prepare(self, room: Room) -> None:
        for prepare in self.before_storing:
            prepare(room)

    def _add_table(self, room: Room, host: User) -> Room:
        """A rematch leaves out whoever has found another place in the group meanwhile."""
        self._prepare(room)
        with ExitStack() as moves:
            moves.enter_context(self._seating.taking(host.person, room, "list"))
            for seat in (seat for seat in room.seats if seat.owner.id != host.id):
                try:
                    moves.enter_context(self._seating.taking(seat.owner, room, "nothing"))
                except Stale:
                    room = replace(room, seats=tuple(other for other in room.seats if other is not seat))
            return self._add(room, host)

    def _add(self, room: Room, host: User | None) -> Room:
        """Whoever has been erased, or is in too many games, is left out, rather than stopping the room."""
        with ExitStack() as others:
            if host:
                others.enter_context(self._players.naming(host, room.active_at, room.group, room.id))
                self._rooms.admit(host.id, room)
            for player in (player for player in named(room) if player != (host and host.id)):
                try:
                    others.enter_context(self._players.copying(player, room.active_at, room.group, room.id))
                    if room.seat_of(player) is not None or room.waiter(player):
                        self._rooms.admit(player, room)
                except Stale:
                    room = unnamed(room, player)
                except TooMany:
                    seat = room.seat_of(player)
                    room = (
                        room.without_waiters(player) if seat is None else room.without_seat(room.seats[seat])
                    )
            return self._rooms.repository.add(room)
