"""What the lock, bans and an admin's rights mean for a room's commands, and what a group remembers."""

from collections.abc import Callable
from dataclasses import replace

from tgbot.clubs.admins.lock import Lock
from tgbot.clubs.admins.moderation import Moderation
from tgbot.clubs.admins.people import People
from tgbot.clubs.admins.rights import Admin
from tgbot.clubs.groups import Group, Groups
from tgbot.rooms import Rooms, Setup, Snapshot
from tgbot.rooms.commands import Command
from tgbot.rooms.model import Cancelled, Room
from tgbot.rooms.refusals import NeedsAdmin
from tgbot.rooms.repository import found
from tgbot.rooms.rules.lobby import Arrange, Configure, Join, SetRules, Start
from tgbot.rooms.rules.polls import AskToHost, VoteForHost, VoteToCancel, VoteToMoveOn
from tgbot.rooms.rules.removal import Remove

# How people sit round one table, and who guides them, is that table's own affair and not its group's.
_OF_ONE_TABLE = ("guide", "seating")


class InRooms:
    def __init__(
        self, moderation: Moderation, lock: Lock, people: People, groups: Groups, rooms: Rooms
    ) -> None:
        self._moderation, self._lock, self._people = moderation, lock, people
        self._groups, self._rooms = groups, rooms

    def run(
        self, room_id: str, command: Command, admin: Admin | None, do: Callable[[bool], Snapshot]
    ) -> Snapshot:
        """`do` carries the command out, and is told whether its sender is an admin of the room's group."""
        try:
            plain = admin is None and not isinstance(command, Configure | SetRules | Arrange | Start)
            return do(False) if plain else self._run(room_id, command, admin, do)
        except NeedsAdmin as refusal:
            refusal.group = found(self._rooms.repository.peek(room_id)).group
            raise

    def _run(
        self, room_id: str, command: Command, admin: Admin | None, do: Callable[[bool], Snapshot]
    ) -> Snapshot:
        before = found(self._rooms.repository.find(room_id))
        admin = admin if admin and admin.group == before.group else None
        if before.open and _changes_settings(before, command):
            self._lock.require_open(before.group, admin)
        if isinstance(command, Start):
            self._people.unseat_banned(before)
        after = do(admin is not None)
        if after.table.board and before.kind != "practice" and isinstance(command, Start | Configure):
            self._groups.change(after.group, lambda group: _remembering(group, after))
        if admin:
            self._log(replace(admin, topic=before.slot) if before.kind == "group" else admin, before, command)
        return after

    def _log(self, admin: Admin, before: Room, command: Command) -> None:
        after = found(self._rooms.repository.find(before.id))
        match command:
            case Remove(key) if gone := [s.owner for s in before.seats if s.key == key and s.owner.id]:
                if gone[0].id not in before.removed or not before.game:
                    self._moderation.record(admin, "removed", gone[0])
            case VoteToCancel():
                if isinstance(after.phase, Cancelled) and after.phase.reason == "admin":
                    self._moderation.decide(admin, None, "cancelled", quiet=before.in_chat)
            case VoteToMoveOn() | AskToHost() | VoteForHost():
                if after.host != before.host or isinstance(command, VoteToMoveOn):
                    self._moderation.record(admin, "decided")
            case Join():
                pass
            case _ if after.version != before.version:
                self._once(admin, "set_up" if after.setup != before.setup else "hosted", before.id)

    def _once(self, admin: Admin, deed: str, room_id: str) -> None:
        """Setting a game up takes many taps, and the group hears of them once."""
        by = admin.user.id if admin.user else None
        acts = self._moderation.of(admin.group).acts
        if not any((act.deed, act.by.id, act.values.get("room")) == (deed, by, room_id) for act in acts):
            self._moderation.record(admin, deed, room=room_id)


def _changes_settings(room: Room, command: Command) -> bool:
    if isinstance(command, Arrange):
        return room.kind == "group" and room.setup.seating != "arranged"
    if isinstance(command, Configure):
        return room.kind == "group" or command.key not in _OF_ONE_TABLE
    return isinstance(command, SetRules)


def _remembering(group: Group, dealt: Snapshot) -> Group:
    setup: Setup = dealt.table.setup
    if group.chat and dealt.table.kind == "table":
        setup = replace(setup, guide=group.setup.guide, seating=group.setup.seating)
    return replace(group, setup=setup)
