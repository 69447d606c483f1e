"""A group's past games, its latest night and its time zone."""

from zoneinfo import ZoneInfo

from flask import Blueprint, Response, request
from pydantic import BaseModel, Field

from miniapp.auth import Access, device_zone
from miniapp.limits import COSTLY
from miniapp.routes.replies import body_as, page_reply, reply
from tgbot.clubs import zones
from tgbot.clubs.nights import latest_night


class ZoneChoice(BaseModel, extra="forbid"):
    zone: str = Field(max_length=100)


def routes(access: Access) -> Blueprint:
    api, service = Blueprint("past_games", __name__, url_prefix="/api"), access.service

    @api.get("/pages/groups/<group>/games")
    def games(group: str) -> Response:
        caller = access.caller()
        access.membership.require(group, caller.user)
        number = min(max(request.args.get("page", 0, type=int), 0), 10**6)
        shown, older = service.history.page(group, number)
        device, chosen = device_zone(), service.groups.get(group).zone
        return page_reply(
            access.words_for(caller),
            "games",
            group=group,
            games=shown,
            number=number,
            older=older,
            reader=caller.user.id,
            zone=_shown_in(chosen, device),
            offered=device if device and device.key != chosen else None,
        )

    @api.get("/pages/groups/<group>/recap")
    def recap(group: str) -> Response:
        caller = access.caller(COSTLY)
        access.membership.require(group, caller.user)
        return page_reply(
            access.words_for(caller),
            "recap",
            night=latest_night(service.history, group),
            reader=caller.user.id,
            zone=_shown_in(service.groups.get(group).zone, device_zone()),
        )

    @api.post("/groups/<group>/zone")
    def choose_zone(group: str) -> Response:
        user, name = access.caller().user, body_as(ZoneChoice).zone
        access.membership.require(group, user)
        if (zone := zones.named(name)) is None:
            raise zones.unknown()
        access.admins.attempt(group, user, lambda admin: service.lock.set_zone(group, zone.key, admin))
        return reply({"zone": zone.key})

    return api


def _shown_in(chosen: str | None, device: ZoneInfo | None) -> ZoneInfo:
    """Until the group has chosen a zone, each reader has the times of their own device."""
    return ZoneInfo(chosen) if chosen else device or ZoneInfo("UTC")
