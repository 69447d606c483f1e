"""The demo's other players: they join by the real button, and play as the computer would."""

import threading
import time
from contextlib import suppress
from random import Random

from tgbot import ai
from tgbot.clubs import Service
from tgbot.devtools import sandbox
from tgbot.game import Refusal, View
from tgbot.players import telegram_player, telegram_user
from tgbot.rooms import Snapshot
from tgbot.rooms.rules.moves import Answer

LOOK_EVERY = 0.3
# Seconds before the first of them answers, and between one and the next: long enough to follow.
THINKING = 2.0
IN_TURN = 0.3


class DemoPlayers(threading.Thread):
    def __init__(self, service: Service, page: sandbox.Page) -> None:
        super().__init__(name="demo players", daemon=True)
        self._service, self._page, self._group = service, page, page.group
        self._rng = Random()
        self._stopping = threading.Event()
        self._greeted: str | None = None
        self._step: tuple[str, float] = ("", 0.0)

    def run(self) -> None:
        while not self._stopping.wait(LOOK_EVERY):
            # The visitor may take a seat over, or cancel the game, between our look and our move.
            with suppress(Refusal):
                self.act(time.monotonic())

    def stop(self) -> None:
        self._stopping.set()

    def act(self, now: float) -> None:
        room = next(iter(self._service.groups.rooms(self._group.id)), None)
        if room is None:
            self._page.hint("You are Guest, in a group with some friends. Open a lobby to begin.", "/newgame")
        elif not room.open:
            self._page.hint("That's the game. Open the debrief on your phone, or tap Rematch.", "/newgame")
        elif room.table.board is None:
            self._page.hint("Your friends are joining. Look at Settings if you like, then tap Start.")
            self._join(room)
        else:
            self._page.hint("Look at your role, then play on your phone or by the buttons in the chat.")
            self._play(room, now)

    def _join(self, room: Snapshot) -> None:
        lobby = next(
            (m for m in self._group.bot_messages if any(b.data == f"do|{room.id}|join" for b in m.buttons)),
            None,
        )
        if lobby is None or self._greeted == room.id:
            return
        self._greeted = room.id
        for person in self._page.telegram.people.values():
            if room.view(telegram_player(person.id)).seat is None:
                person.tap_data(lobby, f"do|{room.id}|join")
            if not person.autopilot:
                person.open_app(room.id, chat=self._group)

    def _play(self, room: Snapshot, now: float) -> None:
        board = room.table.board
        assert board is not None
        assert board.waiting is not None
        if self._step[0] != (step := f"{room.id} {board.waiting.id}"):
            self._step = (step, now)
        for index, person in enumerate(self._page.telegram.people.values()):
            mine = room.view(telegram_player(person.id))
            # A covert step takes everyone equally long, or the wait would name its player.
            wait = 4 * THINKING if board.waiting.secrecy == "covert" else THINKING + index * IN_TURN
            if person.autopilot and mine.prompt and now >= self._step[1] + wait:
                choice = ai.decide(View(board, mine.seat, mine.prompt, mine.secret), self._rng)
                self._service.do(
                    room.id, telegram_user(person.id, person.name), Answer(mine.prompt.id, choice)
                )
