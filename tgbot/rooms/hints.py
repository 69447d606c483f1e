"""Who may have a hint. It is worked out from a snapshot, so it holds no lock and changes nothing."""

from tgbot.game import Forbidden, Stale, View
from tgbot.players import PlayerId
from tgbot.rooms.view import Snapshot
lazy from tgbot import ai


def hint_for(room: Snapshot, player: PlayerId) -> ai.Hint:
    """It raises `Stale` while the player is asked nothing."""
    if room.table.kind != "practice":
        raise Forbidden("Hints are for practice games only.")
    mine, board = room.view(player), room.table.board
    if mine.seat is None:
        raise Forbidden("You don't have a seat in this game.")
    if board is None or mine.prompt is None:
        raise Stale("You have nothing to decide just now.")
    return ai.hint(View(board, mine.seat, mine.prompt, mine.secret))
