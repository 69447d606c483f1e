"""A statement's two taps in a chat: first what, and then who."""

from typing import cast, get_args

from tgbot.chat.inbound.request import Request
from tgbot.chat.render import talk
from tgbot.chat.render.buttons import Data
from tgbot.chat.render.popups import Popup
from tgbot.clubs import Service
from tgbot.game import Illegal, Statement, StatementKind
from tgbot.presenter import Words
from tgbot.rooms import Snapshot
from tgbot.rooms.rules.talk import Begin, Finish, NothingBegun


def begin(service: Service, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
    if data.key not in get_args(StatementKind):
        raise Illegal("That is not one of your options.")
    command = Begin(cast(StatementKind, data.key), data.value or None)
    room = service.do(room.id, request.user, command, member=True)
    return talk.begun(w, room.table, Statement(0, command.kind, 1, command.value))


def finish(service: Service, room: Snapshot, request: Request, data: Data, w: Words) -> Popup:
    """A name by itself shows what the table says of that player."""
    board = room.table.board
    if board is None or data.value not in map(str, range(board.players)):
        raise Illegal("There is no such seat.")
    seat = int(data.value)
    try:
        room = service.do(room.id, request.user, Finish(seat), member=True)
    except NothingBegun as refusal:
        return talk.reputation(w, room.table, board, seat, w.refusal(refusal))
    said = room.just_said(request.user.id)
    return talk.finished(w, room.table, said) if said else Popup()
