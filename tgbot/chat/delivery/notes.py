"""Private "your turn" notes, for players who asked for them."""

from collections import deque
from functools import partial

from tgbot.chat.delivery.replies import Reply
from tgbot.chat.render.buttons import app_row
from tgbot.chat.render.keyboard import chat_names
from tgbot.chat.render.markup import line
from tgbot.chat.render.outgoing import Outgoing
from tgbot.clubs import Service
from tgbot.players import PlayerId
from tgbot.presenter import Words, words
from tgbot.presenter.links import Links
from tgbot.presenter.prompts import status_line
from tgbot.rooms import Snapshot

# Someone who answers within this time was looking already.
DELAY = 15.0


class Notes:
    def __init__(self, service: Service, links: Links) -> None:
        self._now, self._players, self._links = service.rooms.now, service.players, links
        # The newest version of each game that is being played.
        self._rooms: dict[str, Snapshot] = {}
        self._queue: deque[tuple[float, str, str]] = deque()

    def hear(self, room: Snapshot, now: float) -> None:
        before = self._rooms.pop(room.id, None)
        if not room.prompt or room.table.kind == "practice":
            return
        self._rooms[room.id] = room
        # A step that was already under way before a restart has had its notes.
        if before.prompt != room.prompt if before else self._now() - room.opened_at < DELAY:
            self._queue.append((now + DELAY, room.id, room.prompt))

    def forget(self) -> None:
        """Another instance sends the notes now, and we no longer hear what would make ours untrue."""
        self._rooms.clear()

    @property
    def next_at(self) -> float | None:
        return self._queue[0][0] if self._queue else None

    def take_due(self, now: float) -> list[Snapshot]:
        due = []
        while self._queue and self._queue[0][0] <= now:
            _, room_id, prompt = self._queue.popleft()
            if (room := self._rooms.get(room_id)) and room.prompt == prompt:
                due.append(room)
        return due

    def write(self, rooms: list[Snapshot]) -> list[tuple[int, Reply]]:
        """The notes, each with its private chat. This reads profiles from storage."""
        notes = []
        for room in rooms:
            for player in filter(None, map(room.player_at, range(len(room.table.seats)))):
                owed = partial(self._is_owed, room.id, room.prompt, player)
                if not (owed() and (profile := self._players.profile(player)).wants_notes):
                    continue
                if identity := self._players.identity(player):
                    w = words(profile.language or profile.app_language or room.table.language)
                    notes.append((identity.telegram, Reply(None, self._note(w, room), owed)))
        return notes

    def _is_owed(self, room_id: str, prompt: str, player: PlayerId) -> bool:
        """A note about the shot goes to every player, because who got one would name the Assassin."""
        room = self._rooms.get(room_id)
        if room is None or room.prompt != prompt:
            return False
        viewer = room.viewer(player)
        return viewer.seat is not None if _is_covert(room) else viewer.asked and not viewer.absent

    def _note(self, w: Words, room: Snapshot) -> Outgoing:
        assert room.table.board is not None
        lines = [] if _is_covert(room) else [line(w, w.t("Your turn"), bold=True)]
        lines.append(line(w, status_line(w, room.table.board, chat_names(room.table))))
        return Outgoing("\n".join(lines), app_row(self._links, w.t("Open the game"), room.id, True))


def _is_covert(room: Snapshot) -> bool:
    return room.table.waiting is not None and room.table.waiting.secrecy == "covert"
