"""Where a visit begins, and the pages that are loaded on demand."""

from flask import Blueprint, Response, request

from miniapp.auth import Access
from miniapp.routes.replies import encoded_reply, page_reply, reply
from miniapp.screens.painter import Painter
from miniapp.screens.regions import Audience, ledger
from miniapp.screens.rendering import render
from miniapp.screens.transcript import transcript
from miniapp.signin import Caller
from tgbot.clubs.statistics import Top
from tgbot.presenter import offers
from tgbot.presenter.links import ADMIN, DEBRIEF, SETTINGS, STANDINGS, STATISTICS
from tgbot.presenter.news import describe
from tgbot.presenter.settings import changeable
from tgbot.rooms import Snapshot, settings
from tgbot.rooms.log import SeatMoved

GROUPS_LISTED = 8


def routes(access: Access) -> Blueprint:
    pages, service, rooms = (
        Blueprint("pages", __name__, url_prefix="/api"),
        access.service,
        access.service.rooms,
    )

    def page(caller: Caller, name: str, **context: object) -> Response:
        return page_reply(access.words_for(caller), name, **context)

    def room_page(caller: Caller, name: str, snapshot: Snapshot, **context: object) -> Response:
        table, w = snapshot.table, access.words_for(caller)
        may = offers.rights_of(table, snapshot.viewer(caller.user.id))
        # Events are told apart by identity, because the same vote can come out twice in a game.
        numbers = {
            id(table.board.events[entry.event]): number for number, entry in table.played if table.board
        }
        known: dict[str, object] = {
            "table": table,
            "board": table.board,
            "names": table.names,
            "host": may.host,
        }
        # Between two turns a shared phone is nobody's, so its menu has nothing personal.
        offered = offers.menu_offers(w, table, may)
        known |= {
            "offers": [
                offer for offer in offered if "between" not in request.args or offer.action == "pause"
            ],
            "told": lambda event: describe(w, table, numbers[id(event)]),
        }
        return page(caller, name, **known | context)

    @pages.get("/start")
    def start() -> Response:
        """The room and page to open, with the room's whole screen, to save a slow phone one more trip."""
        caller = access.caller(guests=True)
        chosen = request.args.get("room", "")
        asked = chosen or (service.guests.home(caller.user.id) if caller.user.guest else caller.start)
        if asked.startswith(STANDINGS):
            return reply({"page": f"groups/{asked.removeprefix(STANDINGS)}"})
        if asked.startswith(ADMIN):
            return reply({"page": f"groups/{asked.removeprefix(ADMIN)}/admin"})
        if asked == STATISTICS:
            return reply({"page": "statistics"})
        snapshot = access.find(asked.removeprefix(DEBRIEF).removeprefix(SETTINGS))
        first = "null"
        if snapshot and asked.startswith(DEBRIEF) and snapshot.table.status == "finished":
            first = f'"rooms/{snapshot.id}/debrief"'
        elif snapshot and asked.startswith(SETTINGS) and snapshot.open:
            first = f'"rooms/{snapshot.id}/settings"'
        elif snapshot is None or not (snapshot.open or chosen):
            # Some clients drop the link's value, or keep an old one.
            mine = rooms.open_for(caller.user.id)
            real = [room for room in mine if room.table.kind != "practice"]
            candidates = real or ([snapshot] if snapshot else mine)
            if len(candidates) != 1:
                return reply({"page": "home"})
            [snapshot] = candidates
        access.membership.require_for_room(snapshot, caller.user)
        painter = Painter(Audience(access.words_for(caller), access.links, shared=False))
        screen = painter.whole(snapshot, caller.user.id, rooms.now())
        return encoded_reply(f'{{"room":"{snapshot.id}","page":{first},"screen":{screen}}}'.encode())

    def own_groups(caller: Caller) -> dict[str, Top]:
        played_in = service.players.profile(caller.user.id).groups[::-1][:GROUPS_LISTED]
        groups = (group for group in played_in if access.membership.admits(group, caller.user))
        return {group: service.statistics.top(group, size=4) for group in groups}

    @pages.get("/pages/home")
    def home() -> Response:
        caller = access.caller()
        user = caller.user.id
        profile = service.players.profile(user)
        return page(
            caller,
            "home",
            games=[room.view(user) for room in rooms.open_for(user)],
            tally=profile.tally,
            practised=bool(profile.practised),
            newcomer=not (profile.practised or profile.groups),
            groups=own_groups(caller),
        )

    @pages.get("/pages/<any(language, guide):name>")
    def plain(name: str) -> Response:
        return page(access.caller(guests=True), name, table=None)

    @pages.get("/pages/statistics")
    def statistics() -> Response:
        caller = access.caller()
        tally = service.players.profile(caller.user.id).tally
        return page(caller, "statistics", tally=tally, groups=own_groups(caller))

    @pages.get("/handover")
    def handover() -> Response:
        return reply({"parts": render("handover.html", access.words_for(access.caller(guests=True)))})

    @pages.get("/pages/rooms/<room_id>/<any(guide, players, erase):name>")
    def about_room(room_id: str, name: str) -> Response:
        caller = access.caller()
        return room_page(caller, name, access.room(room_id, caller))

    @pages.get("/pages/rooms/<room_id>/history")
    def history(room_id: str) -> Response:
        caller = access.caller()
        snapshot = access.room(room_id, caller)
        quest = request.args.get("quest", type=int)
        table, w = snapshot.table, access.words_for(caller)
        # The news soon moves on, and a host mustn't be able to bury a hand-over under it.
        moves = [
            describe(w, table, n)[0] for n, entry in enumerate(table.log) if isinstance(entry, SeatMoved)
        ]
        context = {"quest": quest, "moves": moves, "exchanges": transcript(w, table, quest)}
        return room_page(caller, "history", snapshot, **context, **ledger(table)._asdict())

    @pages.get("/pages/rooms/<room_id>/settings")
    def room_settings(room_id: str) -> Response:
        caller = access.caller()
        snapshot = access.room(room_id, caller)
        return room_page(
            caller,
            "settings",
            snapshot,
            values=changeable(snapshot.table),
            choices=settings.SETTINGS,
            host=snapshot.hosted_by(caller.user.id) or access.admins.seems(snapshot.group, caller.user),
            locked=service.moderation.peek(snapshot.group).locked,
        )

    @pages.get("/pages/rooms/<room_id>/<any(menu, share):name>")
    def menu(room_id: str, name: str) -> Response:
        caller = access.caller()
        snapshot = access.room(room_id, caller)
        admin = access.admins.seems(snapshot.group, caller.user)
        shown = service.screens.link(snapshot, caller.user, admin)
        link = shown and access.address("/screen#room={}&key={}".format(*shown))
        played = snapshot.group in service.players.profile(caller.user.id).groups
        member = played and access.membership.admits(snapshot.group, caller.user)
        groups = {"group": snapshot.group if member else None, "admin_of": snapshot.group if admin else None}
        return room_page(caller, name, snapshot, link=link, tv_address=access.address("/tv"), **groups)

    @pages.get("/pages/television")
    def television() -> Response:
        caller = access.caller(guests=True)
        hosted = [room.table for room in rooms.open_for(caller.user.id) if room.hosted_by(caller.user.id)]
        return page(caller, "television", tables=hosted, code=request.args.get("code", "")[:40])

    return pages
