"""The one service behind both doors: players, rooms and groups on one store."""

import time
from collections.abc import Callable
from contextlib import suppress
from random import Random, SystemRandom

from tgbot import game
from tgbot.clubs.admins import Admin
from tgbot.clubs.admins.actions import AdminActions
from tgbot.clubs.admins.bans import Bans
from tgbot.clubs.admins.in_rooms import InRooms
from tgbot.clubs.admins.link_tables import LinkTables
from tgbot.clubs.admins.lock import Lock
from tgbot.clubs.admins.moderation import Moderation
from tgbot.clubs.admins.people import People
from tgbot.clubs.admins.topics import ChosenTopics
from tgbot.clubs.allowed_chats import AllowedChats
from tgbot.clubs.coaching import Coaching
from tgbot.clubs.counting import Counting
from tgbot.clubs.erasure import Erasure
from tgbot.clubs.exports import Exports
from tgbot.clubs.groups import Groups
from tgbot.clubs.guests import Guests
from tgbot.clubs.history import History
from tgbot.clubs.opening import Opening
from tgbot.clubs.pairing import Pairings
from tgbot.clubs.practised import Practised
from tgbot.clubs.replays import Replays
from tgbot.clubs.retention import Retention
from tgbot.clubs.screens import Screens
from tgbot.clubs.seasons import Seasons
from tgbot.clubs.seating import Seating
from tgbot.clubs.splitting import Splitting
from tgbot.clubs.standings.archive import Archive
from tgbot.clubs.statistics import Statistics
from tgbot.clubs.voiding import Voiding
from tgbot.clubs.waiting import WaitingLists
from tgbot.players import Players, User
from tgbot.rooms import Rooms, Snapshot
from tgbot.rooms.commands import Command, Deal
from tgbot.rooms.receipts import Attempt, Repeated
from tgbot.rooms.rules.hosting import ShareScreen
from tgbot.rooms.rules.splitting import Split
from tgbot.rooms.scheduler import Scheduler
from tgbot.rooms.thinking import Thinking
from tgbot.storage import Store


class Service:
    """`now` times the deadlines, and `wall` dates past games."""

    def __init__(
        self,
        store: Store,
        now: Callable[[], float] = time.time,
        wall: Callable[[], float] | None = None,
        rng: Random | None = None,
        deal: Deal = game.deal,
        thinking: Thinking | None = None,
    ) -> None:
        rng = rng or SystemRandom()
        self.wall = wall or now
        self.store, self.players = store, Players(store)
        self.rooms = Rooms(store, self.players, now, rng, deal)
        self.groups = Groups(store, self.players, self.rooms, lambda: f"{rng.getrandbits(80):020x}")
        lists = WaitingLists(self.groups, self.players, self.rooms)
        self.seating = Seating(store, self.groups, self.rooms, lists)
        self.moderation = Moderation(store, self.players, now, self.wall)
        self.opening = Opening(self.groups, self.players, self.rooms, self.seating, lists)
        self.screens = Screens(self.rooms)
        self.pairings = Pairings(store, self.screens, self.wall)
        self.archive = archive = Archive(store, self.rooms, self.wall, self.groups.zone)
        self.history, self.seasons = History(archive, self.rooms), Seasons(archive, self.moderation)
        self.statistics = Statistics(archive, self.history)
        self.counting = Counting(archive, self.players)
        self.voiding = Voiding(store, archive, self.players, self.rooms)
        self.splitting = Splitting(self.rooms, self.opening.lobbies, self.seating, self.statistics.ratings)
        self.scheduler = Scheduler(self.rooms, self.counting.count, thinking or Thinking())
        self.scheduler.on_resume.append(lists.take_in)
        self.erasure = Erasure(
            self.players, self.rooms, self.groups, archive, self.scheduler, self.moderation
        )
        self.practised = Practised(self.players, self.rooms, self.wall)
        self.scheduler.on_settled.append(self.practised.note)
        retention = Retention(store, self.players, self.rooms, self.groups, self.wall)
        self.scheduler.on_settled.append(retention.note)
        self.scheduler.on_tick.append(retention.step)
        self.scheduler.on_tick.append(self.voiding.tick)
        self.guests = Guests(self.players, self.rooms, self.groups, self.opening, self.wall)
        self.scheduler.on_settled.append(self.guests.note)
        self.scheduler.on_tick.append(self.guests.step)
        self._add_moderation()
        self.coaching, self.replays = Coaching(), Replays(self.rooms, self.opening)
        self.exports = Exports(self.groups, self.history, self.statistics)

    def _add_moderation(self) -> None:
        moderation, groups, rooms = self.moderation, self.groups, self.rooms
        self.lock = Lock(moderation, groups)
        self.topics, self.bans = ChosenTopics(moderation), Bans(moderation)
        self.allowed_chats = AllowedChats(self.store, groups)
        self.admin_people = People(moderation, self.bans, groups, rooms)
        self.admin_actions = AdminActions(
            moderation, self.lock, self.topics, self.bans, self.admin_people, self.history, self.voiding
        )
        self._in_rooms = InRooms(moderation, self.lock, self.admin_people, groups, rooms)
        self.opening.is_locked = lambda group: moderation.of(group).locked
        self.seating.checks.append(self.bans.require_welcome)
        self.opening.before_storing += [
            self.allowed_chats.require_allowed,
            self.topics.require_allowed,
            self.bans.require_host_welcome,
            LinkTables(moderation, groups, rooms).note,
        ]

    def do(
        self,
        room_id: str,
        user: User,
        command: Command,
        member: bool = False,
        admin: Admin | None = None,
        once: str = "",
    ) -> Snapshot:
        """A person's command. It raises `NeedsAdmin` if being an `admin` would let it through.

        `once` is the sender's id for it. If a command with that id has changed the room, this one doesn't.
        """
        if once:
            # The sign keeps a sender from using up the number of someone else's request.
            with suppress(Repeated), self.rooms.repository.serving(Attempt(f"#{once}", user.id)):
                return self.do(room_id, user, command, member, admin)
            return self.rooms.get(room_id)

        def run(as_admin: bool) -> Snapshot:
            if isinstance(command, ShareScreen):
                return self.screens.switch(room_id, user, command, as_admin)
            if isinstance(command, Split):
                return self.splitting.do(room_id, user, command, member, as_admin)
            return self.seating.do(room_id, user, command, member, as_admin)

        return self._in_rooms.run(room_id, command, admin, run)
