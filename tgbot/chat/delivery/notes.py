"""Private "your turn" notes, for players who asked for them."""

from collections import deque

from tgbot.chat.render.buttons import app_row
from tgbot.chat.render.keyboard import chat_names
from tgbot.chat.render.markup import line
from tgbot.chat.render.outgoing import Outgoing
from tgbot.clubs import Service
from tgbot.presenter import words
from tgbot.presenter.links import Links
from tgbot.presenter.prompts import status_line
from tgbot.rooms import Snapshot

# Someone who answers within this time was looking already.
DELAY = 15.0


class Notes:
    def __init__(self, service: Service, links: Links) -> None:
        self._rooms, self._players, self._links = service.rooms, service.players, links
        self._prompts: dict[str, str] = {}
        self._queue: deque[tuple[float, str, str]] = deque()

    def hear(self, room: Snapshot, now: float) -> None:
        table = room.table
        waiting = table.waiting
        if waiting is None or table.kind == "practice":
            self._prompts.pop(room.id, None)
        elif self._prompts.get(room.id) != waiting.id:
            # A step that was already under way before a restart has had its notes.
            if room.id in self._prompts or self._rooms.now() - room.opened_at < DELAY:
                self._queue.append((now + DELAY, room.id, waiting.id))
            self._prompts[room.id] = waiting.id

    @property
    def next_at(self) -> float | None:
        return self._queue[0][0] if self._queue else None

    def take_due(self, now: float) -> list[tuple[str, str]]:
        due = []
        while self._queue and self._queue[0][0] <= now:
            _, room_id, prompt = self._queue.popleft()
            if self._prompts.get(room_id) == prompt:
                due.append((room_id, prompt))
        return due

    def write(self, due: list[tuple[str, str]]) -> list[tuple[int, Outgoing]]:
        """A note goes to everyone whom the table sees as awaited, so who gets one tells nothing."""
        notes = []
        for room_id, prompt in due:
            room = self._rooms.get(room_id)
            table, board = room.table, room.table.board
            if board is None or board.waiting is None or board.waiting.id != prompt:
                continue
            for player in filter(
                None, (room.player_at(s) for s in board.waiting.awaited if table.seats[s].state == "here")
            ):
                profile = self._players.profile(player)
                if profile.wants_notes and (identity := self._players.identity(player)):
                    w = words(profile.language or table.language)
                    status = status_line(w, board, chat_names(table))
                    text = line(w, w.t("Your turn"), bold=True) + "\n" + line(w, status)
                    rows = app_row(self._links, w.t("Open the game"), room_id, True)
                    notes.append((identity.telegram, Outgoing(text, rows)))
        return notes
