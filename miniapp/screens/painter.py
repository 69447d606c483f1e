"""Turns a room into the members of a screen's messages. A screen is sent those whose value has changed."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from markupsafe import escape
from pydantic_core import to_json

from miniapp.screens import regions
from miniapp.screens.own_regions import own_regions
from miniapp.screens.rendering import render
from tgbot.players import PlayerId
from tgbot.presenter import Words
from tgbot.presenter.prompts import progress_line
from tgbot.rooms import RoomView, Snapshot, Table, Viewer

# A screen's members by name and value, always in the same order. A region's value is its model.
Frame = tuple[tuple[str, Any], ...]


class Painter:
    """Builds one room's frames for one audience. Its screens share them."""

    def __init__(self, audience: regions.Audience) -> None:
        self._to = audience
        self._table: Table | None = None
        self._steady: Table | None = None
        self._regions: Frame = ()
        self._public: Frame = ()
        self._own: dict[Viewer, Frame] = {}

    def frames(self, snapshot: Snapshot, player: PlayerId | None) -> tuple[Frame, Frame]:
        """The public frame, and one person's own."""
        if snapshot.table is not self._table or self._steady is None:
            self._steady = self._build_public(snapshot.table)
        viewer = snapshot.viewer(player)
        if viewer not in self._own:
            mine = snapshot.view(player)
            models = own_regions(
                self._to.w, RoomView(self._steady, viewer, mine.prompt, mine.secret), self._to.shared
            )
            facts = () if self._to.shared else (("seat", mine.seat), ("prompt", mine.prompt))
            self._own[viewer] = (*facts, *models.items())
        return self._public, self._own[viewer]

    def whole(self, snapshot: Snapshot, player: PlayerId | None, now: float) -> str:
        public, own = self.frames(snapshot, player)
        return message(snapshot.table, now, encode(self._to.w, public + own))

    def _build_public(self, table: Table) -> Table:
        board, waiting, steady = table.board, table.waiting, _without_progress(table)
        if steady != self._steady:
            self._steady, self._regions, self._own = steady, self._build_regions(steady), {}
        self._table = table
        self._public = (
            ("awaited", waiting.awaited if waiting and waiting.secrecy == "named" else ()),
            ("#progress", str(escape(progress_line(self._to.w, board, table.names))) if board else ""),
            *self._regions,
        )
        return self._steady or steady

    def _build_regions(self, table: Table) -> Frame:
        to = self._to
        builders = regions.ON_SHARED_SCREENS if to.shared else regions.ON_PHONES
        return (
            ("language", to.w.language),
            ("direction", "rtl" if to.w.rtl else "ltr"),
            ("status", table.status),
            ("host", table.host),
            # A group's rematch is a new room with no shared screen, so there is nothing for one to follow.
            ("rematch", None if to.shared and table.kind != "table" else table.rematch),
            ("team", table.board.team if table.board else ()),
            ("marks", regions.marks(table)),
            *((name, build(to, table)) for name, build in builders.items()),
        )


def _without_progress(table: Table) -> Table:
    """The table as if nobody had answered yet. Regions are built from this, so one vote rebuilds none."""
    board = table.board
    if board and board.waiting and board.waiting.needed > 1:
        awaited = tuple(range(board.players)) if board.waiting.secrecy == "named" else board.waiting.awaited
        board = replace(board, waiting=replace(board.waiting, awaited=awaited, answered=0))
    return table._replace(version=0, times_out_at=None, board=board)


def changed(before: Frame, after: Frame) -> Frame:
    differing = (
        tuple([new for old, new in zip(before, after, strict=True) if old != new]) if before else after
    )
    # A shared screen follows its room's language. In a new one, even unchanged models read differently.
    return after if any(name == "language" for name, _ in differing) else differing


def encode(w: Words, members: Iterable[tuple[str, Any]]) -> str:
    """Each member as `,"name":value`."""
    return "".join([f',"{name}":{_value(w, name, value)}' for name, value in members])


def message(table: Table, now: float, members: str = "") -> str:
    due = table.times_out_at
    timer = "" if due is None else f',"seconds_left":{max(due - now, 0):.1f}'
    return f'{{"version":{table.version}{timer}{members}}}'


def _value(w: Words, name: str, value: Any) -> str:
    if name.startswith("#") and not isinstance(value, str):
        return _region(w, name, value)
    return to_json([_marks(w, marks) for marks in value] if name == "marks" else value).decode()


@lru_cache(maxsize=512)
def _region(w: Words, name: str, model: Any) -> str:
    return to_json(render(f"regions/{name.removeprefix('#')}.html", w, **model._asdict())).decode()


@lru_cache(maxsize=2048)
def _marks(w: Words, marks: regions.Marks) -> str:
    return render("regions/marks.html", w, **marks._asdict())
