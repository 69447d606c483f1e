"""Paints one room in one language, as JSON members that are encoded once and shared among screens."""

from collections.abc import Iterable

from markupsafe import escape
from pydantic_core import to_json

from miniapp.screens.marks import marks_by_seat
from miniapp.screens.regions import ON_PHONES, ON_SHARED_SCREENS, Dock, dock_of, step_of
from miniapp.screens.rendering import render
from tgbot.presenter import Words
from tgbot.presenter.prompts import progress_line
from tgbot.rooms import Links, RoomView, Snapshot, Table

# A screen's members, each as `,"name":value`, always in the same order.
Frame = tuple[str, ...]


class Painter:
    def __init__(self, w: Words, links: Links, shared: bool) -> None:
        self._w, self._links, self._shared = w, links, shared
        self._regions = ON_SHARED_SCREENS if shared else ON_PHONES
        # By a public region's name, or by the seat whose secret it is.
        self._painted: dict[str | int | None, tuple[object, str]] = {}
        self._docks: dict[Dock, str] = {}
        self._docks_for: object = None
        self._facts: Frame = ()
        self._facts_for: object = None
        self._version = 0
        self._public: Frame = ()
        self._private: dict[object, Frame] = {}

    def _public_frame(self, table: Table) -> Frame:
        if table.version != self._version:
            self._public, self._version = self._paint_public(table), table.version
        return self._public

    def frames(self, snapshot: Snapshot, user: int | None) -> tuple[Frame, Frame]:
        """The public frame and one person's own. One vote or card changes no other seat's own frame."""
        public, standing = self._public_frame(snapshot.table), snapshot.standing(user)
        if standing not in self._private:
            self._private[standing] = self._paint_private(snapshot.view(user))
        return public, self._private[standing]

    def _paint_private(self, view: RoomView) -> Frame:
        if self._shared:
            return ()
        table, seat = view.table, view.seat
        inputs = (table.status, table.seats, table.rematch, table.board is None and table.setup)
        if inputs != self._docks_for:
            self._docks_for, self._docks = inputs, {}
        # Seats that are asked the same thing share one rendering, and so do all that are only waiting.
        dock = dock_of(view)
        if dock not in self._docks:
            if dock.asked:
                still_open = (None, dock.asked.id)
                self._docks = {k: v for k, v in self._docks.items() if (k.asked and k.asked.id) in still_open}
            self._docks[dock] = self._render("dock", table, {"dock": dock})
        kept = self._painted.get(seat)
        if kept is None or kept[0] != (view.secret, table.seats):
            secret = _member("seat", seat) + self._render("secret", table, {"secret": view.secret})
            kept = self._painted[seat] = (view.secret, table.seats), secret
        return kept[1], _member("prompt", view.prompt), self._docks[dock]

    def whole(self, view: RoomView, now: float) -> str:
        return message(view.table, now, (*self._public_frame(view.table), *self._paint_private(view)))

    def _paint_public(self, table: Table) -> Frame:
        w, board = self._w, table.board
        waiting = board.waiting if board else None
        if (step := (step_of(table), table.rematch, table.setup)) != self._facts_for:
            self._facts_for, self._facts, self._private = step, self._paint_facts(table), {}
        members = [
            *self._facts,
            _member("awaited", waiting.awaited if waiting and waiting.secrecy == "named" else ()),
            _member("#progress", str(escape(progress_line(w, board, table.names))) if board else ""),
        ]
        for name, region in self._regions.items():
            inputs, kept = region.inputs(table), self._painted.get(name)
            if kept is None or kept[0] != inputs:
                kept = self._painted[name] = inputs, self._render(name, table, region.context(w, table))
            members.append(kept[1])
        return tuple(members)

    def _paint_facts(self, table: Table) -> Frame:
        # A group's rematch is a new room with no shared screen, so there is nothing for one to follow.
        rematch = None if self._shared and table.kind != "table" else table.rematch
        return (
            _member("language", self._w.language) + _member("direction", "rtl" if self._w.rtl else "ltr"),
            _member("status", table.status) + _member("host", table.host) + _member("rematch", rematch),
            _member("team", table.board.team if table.board else ()),
            _member("marks", marks_by_seat(self._w, table.board)),
        )

    def _render(self, name: str, table: Table, context: dict[str, object]) -> str:
        known = {"table": table, "board": table.board, "names": table.names, "links": self._links}
        return _member(
            f"#{name}", render(f"regions/{name}.html", self._w, shared=self._shared, **known, **context)
        )


def message(table: Table, now: float, members: Iterable[str]) -> str:
    due = table.times_out_at
    timer = "" if due is None else f',"seconds_left":{max(due - now, 0):.1f}'
    return f'{{"version":{table.version}{timer}{"".join(members)}}}'


def _member(name: str, value: object) -> str:
    return f',"{name}":{to_json(value).decode()}'
