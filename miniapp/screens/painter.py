"""Paints one room for one audience, as JSON members that are encoded once and shared among screens."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from markupsafe import escape
from pydantic_core import to_json

from miniapp.screens import regions
from miniapp.screens.own_regions import own_regions
from miniapp.screens.rendering import render
from tgbot.players import PlayerId
from tgbot.presenter import Words
from tgbot.presenter.prompts import progress_line
from tgbot.rooms import Snapshot, Table, Viewer

# A screen's members, each as `,"name":value`, always in the same order.
Frame = tuple[str, ...]


class Painter:
    def __init__(self, audience: regions.Audience) -> None:
        self._to = audience
        # For each region, and for each seat's own regions, its last model and the member that it gave.
        self._painted: dict[tuple[str, int | None], tuple[tuple[str, Any], str]] = {}
        self._version = 0
        self._steady: Table | None = None
        self._regions: Frame = ()
        self._public: Frame = ()
        self._own: dict[Viewer, Frame] = {}

    def frames(self, snapshot: Snapshot, player: PlayerId | None) -> tuple[Frame, Frame]:
        """The public frame, and one person's own."""
        if snapshot.version != self._version or self._steady is None:
            self._steady = self._paint_public(snapshot.table)
        viewer = snapshot.viewer(player)
        if viewer not in self._own:
            view = replace(snapshot.view(player), table=self._steady)
            models = own_regions(self._to.w, view, self._to.shared)
            facts = () if self._to.shared else (_member("seat", view.seat), _member("prompt", view.prompt))
            self._own[viewer] = (
                *facts,
                *(self._region(name, model, view.seat) for name, model in models.items()),
            )
        return self._public, self._own[viewer]

    def whole(self, snapshot: Snapshot, player: PlayerId | None, now: float) -> str:
        public, own = self.frames(snapshot, player)
        return message(snapshot.table, now, (*public, *own))

    def _paint_public(self, table: Table) -> Table:
        w, board, steady = self._to.w, table.board, _without_progress(table)
        if steady != self._steady:
            self._regions, self._own = self._paint_regions(steady), {}
        waiting = table.waiting
        self._version = table.version
        self._public = (
            _member("awaited", waiting.awaited if waiting and waiting.secrecy == "named" else ()),
            _member("#progress", str(escape(progress_line(w, board, table.names))) if board else ""),
            *self._regions,
        )
        return steady

    def _paint_regions(self, table: Table) -> Frame:
        to = self._to
        # A group's rematch is a new room with no shared screen, so there is nothing for one to follow.
        rematch = None if to.shared and table.kind != "table" else table.rematch
        builders = regions.ON_SHARED_SCREENS if to.shared else regions.ON_PHONES
        return (
            _member("language", to.w.language) + _member("direction", "rtl" if to.w.rtl else "ltr"),
            _member("status", table.status) + _member("host", table.host) + _member("rematch", rematch),
            _member("team", table.board.team if table.board else ()),
            _member("marks", [_marks(to.w, marks) for marks in regions.marks(table)]),
            *(self._region(name, build(to, table)) for name, build in builders.items()),
        )

    def _region(self, name: str, model: Any, seat: int | None = None) -> str:
        """Seats whose models are equal share one rendering."""
        key = name, model
        member = next((member for painted, member in self._painted.values() if painted == key), None)
        member = member or _member(f"#{name}", render(f"regions/{name}.html", self._to.w, **model._asdict()))
        self._painted[name, seat] = key, member
        return member


def _without_progress(table: Table) -> Table:
    """The table as if nobody had answered yet. Regions are built from this, so one vote rebuilds none."""
    board = table.board
    if board and board.waiting and board.waiting.needed > 1:
        awaited = tuple(range(board.players)) if board.waiting.secrecy == "named" else board.waiting.awaited
        board = replace(board, waiting=replace(board.waiting, awaited=awaited, answered=0))
    return replace(table, version=0, times_out_at=None, board=board)


def message(table: Table, now: float, members: Iterable[str]) -> str:
    due = table.times_out_at
    timer = "" if due is None else f',"seconds_left":{max(due - now, 0):.1f}'
    return f'{{"version":{table.version}{timer}{"".join(members)}}}'


@cache
def _marks(w: Words, marks: regions.Marks) -> str:
    return render("regions/marks.html", w, **marks._asdict())


def _member(name: str, value: object) -> str:
    return f',"{name}":{to_json(value).decode()}'
