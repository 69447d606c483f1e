"""Which of a game's public moves each person made themselves."""

from typing import NamedTuple

from tgbot.players import PlayerId
from tgbot.rooms.log import Happened, Played, SeatTaken
from tgbot.rooms.view import Snapshot


class OwnMoves(NamedTuple):
    """`events` are the indexes of the events at which this person was playing the seat."""

    player: PlayerId
    name: str
    seat: int
    events: frozenset[int]


def own_moves(room: Snapshot) -> list[OwnMoves]:
    """Everyone who has had a seat and hasn't been erased, in the order of the seats and then of time."""
    table = room.table
    found: list[OwnMoves] = []
    for seat in (index for index, each in enumerate(table.seats) if not each.computer):
        # The log is read backwards, from the seat's last owner to its first.
        player, name = room.player_at(seat), table.names[seat]
        names, events = {player: name}, {player: list[int]()}
        for entry in reversed(table.log):
            match entry:
                case Played(event, by_computer) if seat not in by_computer:
                    events[player].append(event)
                case SeatTaken(taken, (_, last)) if taken == seat:
                    # Either of them may have cast a vote that was open then, so it counts for neither.
                    board, newest = table.board, events[player][-1:]
                    if board and newest and board.events[newest[0]].type == "voted":
                        events[player].pop()
                    player = last.id
                    names.setdefault(player, last.name)
                    events.setdefault(player, [])
                case Happened("replayed"):
                    # What came before was played in another room.
                    break
        found += [OwnMoves(who, names[who], seat, frozenset(events[who])) for who in reversed(names) if who]
    return found
