"""The one service behind both doors. Every change goes the same way: check, apply, store, notify."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from random import Random, SystemRandom

from tgbot.game import Option, Refusal, Rules, Stale
from tgbot.rooms import counting, deadlines, hosting, lobby, play, seating
from tgbot.rooms.documents import Collections, Unsettled
from tgbot.rooms.groups import Groups
from tgbot.rooms.opening import Opening
from tgbot.rooms.people import People
from tgbot.rooms.refusals import no_such_game
from tgbot.rooms.room import Call, Person, Post, Room, Setup
from tgbot.rooms.snapshot import Snapshot, public
from tgbot.rooms.statistics import Statistics
from tgbot.storage import Invalid, Store, TooNew, Unavailable

log = logging.getLogger(__name__)

Action = Callable[[Room, Call], Room]

# What a person can do in a room besides answering a prompt. Each says what it takes as `value`.
ACTIONS: dict[str, Action] = {
    "join": lobby.join,
    "leave": seating.leave,
    "add_computer": lobby.add_computer,
    "fill": lobby.fill,
    "remove": lobby.remove,
    "arrange": lobby.arrange,
    "set": lobby.configure,
    "start": lobby.start,
    "ask_to_host": hosting.ask_to_host,
    "stay_host": hosting.stay_host,
    "share_screen": hosting.share_screen,
    "revoke_screen": hosting.revoke_screen,
    "cancel": hosting.cancel,
    "carry_on": hosting.carry_on,
    "force": deadlines.vote_to_force,
    "take_seat": seating.take_seat,
    "hand_to_computer": seating.hand_to_computer,
    "come_back": seating.come_back,
}

# The table sees only a count of these. Showing an away player back at the same moment would sign theirs.
_ANONYMOUS = ("cancel", "carry_on")

RETRY_AFTER = 5.0


class Rooms:
    """Synchronous and thread-safe. A method returns once its change is stored, or raises and changes nothing.

    `now` times the deadlines, and `wall` dates past games.
    """

    def __init__(
        self,
        store: Store,
        now: Callable[[], float] = time.time,
        rng: Random | None = None,
        wall: Callable[[], float] | None = None,
    ) -> None:
        self.now = now
        self._wall = wall or now
        self._rng = rng or SystemRandom()
        self._collections = Collections(store, now)
        self._due: dict[str, float] = {}
        self._blocked: dict[str, int] = {}
        self._listeners: list[Callable[[Snapshot], None]] = []
        self.people = People(self._collections)
        self.groups = Groups(self._collections, self.people, self._new_id)
        self.statistics = Statistics(self._collections)
        self.opening = Opening(self._collections, self.groups, self.people, now, self._rng, self._new_id)
        self._collections.rooms.watch(self._changed)
        self._collections.unsettled.watch(self._marked)

    def watch(self, listener: Callable[[Snapshot], None]) -> None:
        """Hear of each stored room, from any thread. Its `version` is unchanged if no screen would change."""
        self._listeners.append(listener)

    def find(self, room_id: str) -> Snapshot | None:
        room = self._collections.rooms.get(room_id)
        return Snapshot(room) if room else None

    def get(self, room_id: str) -> Snapshot:
        return Snapshot(_found(self._collections.rooms.get(room_id)))

    def move(self, room_id: str, person: Person, prompt: str, choice: tuple[Option, ...]) -> Snapshot:
        def change(room: Room, call: Call) -> Room:
            try:
                return play.move(seating.attend(room, call, _in_secret(room)), call, prompt, choice)
            except Stale:
                if seating.would_relieve_computer(room, call):
                    raise Stale(
                        "That came too late: the computer was playing for you. The seat is yours again."
                    ) from None
                raise

        call = Call(person, self.now(), self._rng)
        return self._call(
            room_id, call, change, lambda room, call: seating.stir(room, call, _in_secret(room))
        )

    def draft(self, room_id: str, person: Person, prompt: str, option: Option) -> Snapshot:
        return self._attended(room_id, person, lambda room, call: play.draft(room, call, prompt, option))

    def suggest(self, room_id: str, person: Person, prompt: str, choice: tuple[Option, ...]) -> Snapshot:
        return self._attended(room_id, person, lambda room, call: play.suggest(room, call, prompt, choice))

    def set_rules(self, room_id: str, person: Person, rules: Rules) -> Snapshot:
        snapshot = self._attended(room_id, person, lambda room, call: lobby.set_rules(room, call, rules))
        return self._remember_setup(snapshot)

    def act(
        self,
        room_id: str,
        person: Person,
        action: str,
        value: str = "",
        *,
        in_chat: bool = False,
        admin: bool = False,
    ) -> Snapshot:
        """Do one of `ACTIONS`. The chat door says whether it came from the room's chat, and from an admin."""
        if action not in ACTIONS:
            raise Stale("That has expired: the game has moved on.")
        call = Call(person, self.now(), self._rng, value, in_chat, admin)
        if action in ("join", "take_seat"):
            room = _found(self._collections.rooms.get(room_id))
            # A dry run first, so that a refused request leaves no trace of its sender.
            ACTIONS[action](room, call)
            self.people.admit(person.id, room.id, room.group)
        if action in _ANONYMOUS:
            return self._call(room_id, call, ACTIONS[action], lambda room, call: room)
        snapshot = self._call(
            room_id, call, lambda room, call: ACTIONS[action](seating.attend(room, call), call)
        )
        return self._remember_setup(snapshot) if action == "set" else snapshot

    def heard_from(self, room_id: str, person: Person) -> None:
        """Someone has shown that they are here, without changing anything else."""
        self._sign_of_life(room_id, Call(person, self.now(), self._rng), seating.stir)

    def posting_to(self, chat_id: int) -> list[Snapshot]:
        """The chat's current rooms, and earlier ones that the bot wasn't allowed to finish telling."""
        held_up = (self.find(room_id) for room_id, chat in self._blocked.copy().items() if chat == chat_id)
        rooms = {room.id: room for room in (*held_up, *self.groups.rooms(chat_id)) if room}
        return [room for room in rooms.values() if room.post]

    def left_chat(self, chat_id: int, user_id: int) -> None:
        for snapshot in self.groups.rooms(chat_id):
            self._change(snapshot.id, lambda room: seating.left_chat(room, user_id))
        if any(person.id == user_id for person in self.groups.of_chat(chat_id).to_call):
            self.groups.call_next_time(chat_id, Person(user_id, ""), wanted=False)

    def change_post(self, room_id: str, change: Callable[[Post], Post | None]) -> Snapshot:
        """Store the sender's progress. None says that the chat has been told everything."""

        def changed(room: Room | None) -> Room:
            room = _found(room)
            if room.post is None or (post := change(room.post)) == room.post:
                return room
            new = replace(room, post=post)
            if new.muted == room.muted:
                return new
            if room.muted and room.untold:
                new = deadlines.start_again(new, self.now())
            return replace(new, version=room.version + 1)

        return Snapshot(_found(self._collections.rooms.update(room_id, changed)))

    def resume(self) -> None:
        """Wake each room that has deadlines or news outstanding. It may run while moves are coming in."""
        for room_id in self._collections.unsettled.keys():  # noqa: SIM118 - a collection, not a dict
            # Within the room's lock, so that listeners can't hear of an older version after a newer one.
            try:
                self._collections.rooms.update(room_id, self._wake)
            except (TooNew, Invalid) as refusal:
                log.error("%s", refusal)

    def stand_by(self) -> None:
        """Forget the deadlines, which another instance runs. `resume` finds them again."""
        self._due.clear()

    def tick(self, afresh: Callable[[], float] | None = None) -> None:
        """Carry out every deadline that has come. One failing room doesn't hold up the others.

        `afresh` tells the time again once a room is read: a restore may have put both back in between.
        """
        now = self.now()
        for room_id in [room_id for room_id, due in self._due.copy().items() if due <= now]:
            try:
                self._run_due(room_id, afresh or self.now)
            except Unavailable:
                raise
            except Exception:
                log.exception("a deadline failed in room %.6s", room_id)
                self._due[room_id] = now + RETRY_AFTER

    def next_due(self) -> float | None:
        return min(self._due.copy().values(), default=None)

    @property
    def unsettled(self) -> int:
        """How many rooms are open, or still being counted or announced."""
        return len(self._due)

    def _run_due(self, room_id: str, now: Callable[[], float]) -> None:
        room = self._collections.rooms.get(room_id)
        if room is None or room.settled:
            self._collections.unsettled.update(room_id, lambda _: None)
            self._due.pop(room_id, None)
        elif room.status == "finished" and not room.counted:
            counting.count(self._collections, room, self._wall())
            self._collections.rooms.update(room_id, lambda old: old and replace(old, counted=True))
        else:
            self._change(room_id, lambda room: deadlines.elapse(room, now(), self._rng))

    def _attended(self, room_id: str, person: Person, change: Action) -> Snapshot:
        call = Call(person, self.now(), self._rng)
        return self._call(room_id, call, lambda room, call: change(seating.attend(room, call), call))

    def _call(self, room_id: str, call: Call, change: Action, if_refused: Action = seating.stir) -> Snapshot:
        try:
            return self._change(room_id, lambda room: _active(room, change, call))
        except Refusal:
            self._sign_of_life(room_id, call, if_refused)
            raise

    def _sign_of_life(self, room_id: str, call: Call, change: Action) -> None:
        # The answer that its sender is due doesn't depend on this being stored.
        with suppress(Unavailable):
            self._change(room_id, lambda room: _active(room, change, call))

    def _change(self, room_id: str, change: Callable[[Room], Room]) -> Snapshot:
        def changed(old: Room | None) -> Room:
            old = _found(old)
            new = change(old)
            if new is old:
                return old
            new = deadlines.follow_up(new, self.now(), self._rng)
            shows = new.game is not old.game or public(new) != public(old)
            return replace(new, version=old.version + 1) if shows else new

        return Snapshot(_found(self._collections.rooms.update(room_id, changed)))

    def _remember_setup(self, snapshot: Snapshot) -> Snapshot:
        chosen = snapshot.table.setup
        setup = Setup(chosen.rules, chosen.timer, chosen.guide)
        self.groups.change(snapshot.group, lambda group: replace(group, setup=setup))
        return snapshot

    def _wake(self, room: Room | None) -> Room | None:
        if room is not None:
            self._changed(room.id, room)
        return room

    def _changed(self, room_id: str, room: Room | None) -> None:
        if room is None:
            return
        tidy_up = room.settled or (room.status == "finished" and not room.counted)
        self._due[room_id] = 0.0 if tidy_up else deadlines.next_due(room) or 0.0
        if room.post and room.post.blocked:
            self._blocked[room_id] = room.post.chat
        else:
            self._blocked.pop(room_id, None)
        snapshot = Snapshot(room)
        for listener in self._listeners:
            listener(snapshot)

    def _marked(self, room_id: str, mark: Unsettled | None) -> None:
        """An instance that runs no deadlines learns in this way that it can forget a room."""
        if mark is None:
            self._due.pop(room_id, None)

    def _new_id(self) -> str:
        return f"{self._rng.getrandbits(80):020x}"


def _active(room: Room, change: Action, call: Call) -> Room:
    new = change(room, call)
    return replace(new, active_at=call.now) if new is not room and room.open else new


def _in_secret(room: Room) -> bool:
    """Whether the table mustn't know who has answered the open prompt."""
    return room.game is not None and room.game.step is not None and room.game.step.secrecy != "named"


def _found(room: Room | None) -> Room:
    if room is None:
        raise no_such_game()
    return room
