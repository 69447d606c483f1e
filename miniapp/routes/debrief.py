"""The debrief of a finished game, with the coach's lessons, and the replay of a move from it."""

import threading
from collections.abc import Mapping

from cachetools import LRUCache, cached
from flask import Blueprint, Response, request
from pydantic import BaseModel, StrictInt

from miniapp.auth import Access, finished
from miniapp.limits import COSTLY
from miniapp.membership import not_for_guests
from miniapp.routes.replies import body_as, page_reply, practice_warning, reply
from tgbot.game import Board, Shot, sides_after
from tgbot.players import PlayerId
from tgbot.presenter.news import describe
from tgbot.rooms import Snapshot, Table
from tgbot.rooms.own_moves import own_moves
lazy from tgbot import ai


class Replayed(BaseModel):
    event: StrictInt
    seat: StrictInt


def routes(access: Access) -> Blueprint:
    pages, service = Blueprint("debrief", __name__, url_prefix="/api"), access.service

    @cached(LRUCache(128), key=lambda room_id, board: (room_id, board.events), lock=threading.Lock())
    def debrief_of(room_id: str, board: Board) -> ai.Debrief:
        return ai.debrief(board)

    def coached(room: Snapshot, reader: PlayerId) -> dict[str, object]:
        """The lessons of the person asked for, or else the reader's own, or else the first person's."""
        people = own_moves(room)
        own = next((index for index, person in enumerate(people) if person.player == reader), 0)
        asked = request.args.get("player", own, type=int)
        chosen = asked if asked in range(len(people)) else own
        review = service.coaching.review(room.id, finished(room), people[chosen]) if people else ()
        return {"people": people, "chosen": chosen, "review": review}

    @pages.get("/pages/rooms/<room_id>/debrief")
    def debrief(room_id: str) -> Response:
        caller = access.caller(COSTLY)
        room, w = access.room(room_id, caller), access.words_for(caller)
        table, board = room.table, finished(room)
        found = debrief_of(room_id, board)
        step = min(max(request.args.get("step", 0, type=int), 0), len(found.points) - 1)
        since, until = found.points[max(step - 1, 0)].events, found.points[step].events
        played = table.played[since:until]
        return page_reply(
            w,
            "debrief",
            table=table,
            board=board,
            names=table.names,
            debrief=found,
            step=step,
            told=[(board.events[entry.event], describe(w, table, number)) for number, entry in played],
            by_computer=played[-1][1].by_computer if played else (),
            team=next((event.team for event in board.events[:until][::-1] if event.type == "proposed"), ()),
            sides=sides_after(board, until),
            guesses=_guesses(table, board, found),
            may_replay=not caller.user.guest,
            **coached(room, caller.user.id),
        )

    @pages.post("/rooms/<room_id>/replay")
    def replay(room_id: str) -> Response:
        caller, asked = access.caller(COSTLY), body_as(Replayed)
        # A guest's token is for their table alone.
        if caller.user.guest:
            raise not_for_guests()
        board, w = finished(access.room(room_id, caller)), access.words_for(caller)
        # With `?ask`, the caller gets a warning instead of losing a running practice game.
        agreed = "ask" not in request.args
        room = service.replays.open(caller.user, w.language, board, asked.event, asked.seat, agreed)
        return reply({"room": room.id}) if room else practice_warning(w)

    return pages


def _guesses(table: Table, board: Board, found: ai.Debrief) -> Mapping[int, int]:
    """By seat, whom it took for Merlin. Nothing is guessed in a person's name."""
    computers = {seat: guess for seat, guess in found.guesses if table.seats[seat].computer}
    shot = {event.shooter: event.target for event in board.events if isinstance(event, Shot)}
    return computers | dict(table.guesses) | shot
