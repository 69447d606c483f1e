"""Where a visit begins, and the pages that are loaded on demand."""

from datetime import UTC, datetime
from functools import lru_cache

from babel.dates import format_date
from flask import Blueprint, Response, request

from miniapp.auth import Door, finished
from miniapp.limits import COSTLY
from miniapp.routes.replies import encoded_reply, reply
from miniapp.screens.painter import Painter
from miniapp.screens.regions import ledger
from miniapp.screens.rendering import render
from miniapp.signin import Caller
from tgbot import ai
from tgbot.game import sides_after
from tgbot.rooms import Snapshot, settings
from tgbot.rooms.links import DEBRIEF, STANDINGS

GROUPS_LISTED = 8


def routes(door: Door) -> Blueprint:
    pages, rooms = Blueprint("pages", __name__, url_prefix="/api"), door.rooms

    def page(caller: Caller, name: str, **context: object) -> Response:
        w = door.words_for(caller)
        return reply(
            {
                "language": w.language,
                "direction": "rtl" if w.rtl else "ltr",
                "#notes": render("regions/notes.html", w),
                "#page": render(f"pages/{name}.html", w, **context),
            }
        )

    def room_page(caller: Caller, name: str, snapshot: Snapshot, **context: object) -> Response:
        table = snapshot.table
        seat = snapshot.view(caller.person.id).seat
        known = {"table": table, "board": table.board, "names": table.names, "seat": seat}
        return page(caller, name, host=seat is not None and seat == table.host, **known, **context)

    @lru_cache(maxsize=128)
    def debrief_of(room_id: str) -> ai.Debrief:
        return ai.debrief(finished(door.room(room_id)))

    @pages.get("/start")
    def start() -> Response:
        """The room and page to open, with the room's whole screen, to save a slow phone one more trip."""
        caller = door.caller()
        chosen = request.args.get("room", "")
        asked = chosen or caller.start
        if asked.startswith(STANDINGS):
            return reply({"page": f"groups/{asked.removeprefix(STANDINGS)}"})
        snapshot = door.find(asked.removeprefix(DEBRIEF))
        first = "null"
        if snapshot and asked.startswith(DEBRIEF) and snapshot.table.status == "finished":
            first = f'"rooms/{snapshot.id}/debrief"'
        elif snapshot is None or not (snapshot.open or chosen):
            # Some clients drop the link's value, or keep an old one.
            mine = rooms.people.open_rooms(caller.person.id)
            real = [room for room in mine if room.table.kind != "practice"]
            candidates = real or ([snapshot] if snapshot else mine)
            if len(candidates) != 1:
                return reply({"page": "home"})
            [snapshot] = candidates
        painter = Painter(door.words_for(caller), door.links, shared=False)
        screen = painter.whole(snapshot.view(caller.person.id), rooms.now())
        return encoded_reply(f'{{"room":"{snapshot.id}","page":{first},"screen":{screen}}}'.encode())

    @pages.get("/pages/home")
    def home() -> Response:
        caller = door.caller()
        user = caller.person.id
        groups = rooms.people.profile(user).groups[::-1][:GROUPS_LISTED]
        return page(
            caller,
            "home",
            games=[room.view(user) for room in rooms.people.open_rooms(user)],
            tally=rooms.statistics.overall(user),
            groups={group: rooms.statistics.report(group, user) for group in groups},
        )

    @pages.get("/pages/<any(language, guide):name>")
    def plain(name: str) -> Response:
        return page(door.caller(), name, table=None)

    @pages.get("/pages/statistics")
    def statistics() -> Response:
        caller = door.caller()
        return page(caller, "statistics", tally=rooms.statistics.overall(caller.person.id))

    @pages.get("/pages/groups/<group>")
    def standings(group: str) -> Response:
        caller = door.caller()
        door.require_group(group, caller)
        return page(caller, "standings", group=group, report=rooms.statistics.report(group, caller.person.id))

    @pages.get("/pages/groups/<group>/games")
    def past_games(group: str) -> Response:
        caller = door.caller()
        door.require_group(group, caller)
        number = min(max(request.args.get("page", 0, type=int), 0), 10**6)
        games, older = rooms.statistics.past(group, number)
        language = door.words_for(caller).language
        dated = [(g, format_date(datetime.fromtimestamp(g.ended_at, UTC), locale=language)) for g in games]
        return page(caller, "games", group=group, games=dated, number=number, older=older)

    @pages.get("/pages/rooms/<room_id>/guide")
    def guide(room_id: str) -> Response:
        return room_page(door.caller(), "guide", door.room(room_id))

    @pages.get("/pages/rooms/<room_id>/history")
    def history(room_id: str) -> Response:
        caller, snapshot = door.caller(), door.room(room_id)
        quest = request.args.get("quest", type=int)
        return room_page(caller, "history", snapshot, quest=quest, **ledger(snapshot.table))

    @pages.get("/pages/rooms/<room_id>/settings")
    def room_settings(room_id: str) -> Response:
        caller, snapshot = door.caller(), door.room(room_id)
        values = settings.current(snapshot.table.setup)
        if snapshot.table.status != "lobby":
            values = {key: values[key] for key in settings.DURING_PLAY}
        return room_page(caller, "settings", snapshot, values=values, choices=settings.SETTINGS)

    @pages.get("/pages/rooms/<room_id>/<any(menu, share):name>")
    def menu(room_id: str, name: str) -> Response:
        caller, snapshot = door.caller(), door.room(room_id)
        secret = snapshot.screen_secret(caller.person.id)
        link = secret and door.address(f"/screen#room={snapshot.id}&key={secret}")
        played = rooms.statistics.has_played(snapshot.group, caller.person.id)
        return room_page(caller, name, snapshot, link=link, group=snapshot.group if played else None)

    @pages.get("/pages/rooms/<room_id>/debrief")
    def debrief(room_id: str) -> Response:
        step = request.args.get("step", type=int)
        caller, snapshot = door.caller(COSTLY), door.room(room_id)
        board, found = finished(snapshot), debrief_of(room_id)
        step = found.turning_point if step is None else min(max(step, 0), len(found.points) - 1)
        until = found.points[step].events
        events = board.events[found.points[max(step - 1, 0)].events : until]
        team = next((e.team for e in board.events[:until][::-1] if e.type == "proposed"), ())
        context = {"events": events, "team": team, "sides": sides_after(board, until)}
        return room_page(caller, "debrief", snapshot, debrief=found, step=step, **context)

    return pages
