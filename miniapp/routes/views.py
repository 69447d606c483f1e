"""A room's view as JSON. Its public part is listed key by key, and serialised once for each version."""

from functools import lru_cache

from pydantic_core import to_json

from tgbot.rooms import RoomView, Table


class _Version:
    """Stands for a table as a cache's key: a board has a dict in it, so a table can't be hashed."""

    def __init__(self, table: Table) -> None:
        self.table = table

    def __hash__(self) -> int:
        return hash((self.table.id, self.table.version))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Version) and self.table == other.table


def view_json(view: RoomView, downtime: int) -> bytes:
    """`downtime` is how far the wall clock is ahead of the one that times deadlines."""
    due = view.table.times_out_at
    rest = {
        "times_out_at": None if due is None else round(due) + downtime,
        "seat": view.seat,
        "prompt": view.prompt,
        "secret": view.secret,
    }
    return _public(_Version(view.table))[:-1] + b"," + to_json(rest)[1:]


@lru_cache(maxsize=256)
def _public(version: _Version) -> bytes:
    table = version.table
    return to_json(
        {
            "version": table.version,
            "id": table.id,
            "status": table.status,
            "kind": table.kind,
            "language": table.language,
            "rules": table.setup.rules,
            "timer": table.setup.timer,
            "guide": table.setup.guide,
            "seating": table.setup.seating,
            "seats": table.seats,
            "host": table.host,
            "wants_to_host": table.wants_to_host,
            "roles_in_play": table.roles_in_play,
            "board": table.board,
            "outcome": table.board and table.board.outcome,
            "force": table.force,
            "cancel": table.cancel,
            "closed": table.closed,
            "notices": [
                {
                    "kind": notice.kind,
                    "after": notice.after,
                    "seats": notice.seats,
                    "names": [person.name for person in notice.people],
                    "value": notice.value,
                }
                for notice in table.notices
            ],
            "muted": table.muted,
            "shared_screen": table.shared_screen,
            "rematch": table.rematch,
        }
    )
