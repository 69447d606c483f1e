"""Practice: choosing a game, the finished ones, and hints."""

from zoneinfo import ZoneInfo

from flask import Blueprint, Response, request

from miniapp.auth import Access, checked, device_zone
from miniapp.limits import COSTLY
from miniapp.routes.replies import page_reply, reply
from tgbot.game import Stale
from tgbot.presenter import practice
from tgbot.presenter.hints import hint_text
from tgbot.rooms import practice_settings
from tgbot.rooms.hints import hint_for


def routes(access: Access) -> Blueprint:
    api, service = Blueprint("practice", __name__, url_prefix="/api"), access.service

    @api.get("/pages/practice")
    def choose() -> Response:
        """It starts from a `code`, or from the choices for the room that it is to be `like`."""
        caller, asked = access.caller(), request.args
        if "code" in asked:
            chosen = practice_settings.from_code(asked["code"])
        else:
            like = checked(asked["like"]) if "like" in asked else ""
            chosen = service.practised.choices_like(like, caller.user.id)
        if "key" in asked:
            chosen = practice_settings.changed(chosen, asked["key"], asked.get("value", ""))
        w = access.words_for(caller)
        body = {"kind": "practice", "players": chosen.players, "role": chosen.role, "level": chosen.level}
        return page_reply(
            w,
            "practice",
            code=practice_settings.code(chosen),
            values=practice_settings.current(chosen),
            choices=practice_settings.SETTINGS,
            would=practice.preview(w, chosen),
            order=body | {"rules": chosen.rules.model_dump(), "wait": True},
        )

    @api.get("/pages/practice/games")
    def games() -> Response:
        caller = access.caller(COSTLY)
        finished, zone = service.practised.of(caller.user.id), device_zone() or ZoneInfo("UTC")
        return page_reply(access.words_for(caller), "practice_games", games=finished, zone=zone)

    @api.get("/rooms/<room_id>/hint")
    def hint(room_id: str) -> Response:
        caller = access.caller(COSTLY)
        room = access.room(room_id, caller)
        found = hint_for(room, caller.user.id)
        text = hint_text(access.words_for(caller), room.table, found, room.table.names)
        numbers = {"choice": found.choice, "chance": found.chance, "evil": found.suspicions}
        return reply({"prompt": room.prompt, **numbers, "reasons": text.reasons})

    @api.get("/pages/rooms/<room_id>/hint")
    def hint_page(room_id: str) -> Response:
        """The page stays open as the game moves on, so having nothing to decide is no error here."""
        caller = access.caller(COSTLY)
        room, w = access.room(room_id, caller), access.words_for(caller)
        try:
            found = hint_for(room, caller.user.id)
        except Stale:
            return page_reply(w, "hint", hint=None)
        text = hint_text(w, room.table, found, room.table.names)
        return page_reply(w, "hint", hint=found, text=text, table=room.table)

    return api
