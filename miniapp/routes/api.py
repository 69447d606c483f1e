"""The JSON calls: views, moves, rules, actions, new rooms, and a screen for those who must poll."""

from typing import Annotated, Literal

from flask import Blueprint, Response, request
from pydantic import BaseModel, Field, StrictBool, StrictInt, StrictStr

from miniapp.auth import Access, browser_language, checked, credentials
from miniapp.limits import COSTLY
from miniapp.routes.guests import Newcomer
from miniapp.routes.replies import body_as, encoded_reply, practice_warning, reply
from miniapp.routes.views import view_json
from miniapp.screens.painter import Painter, message
from miniapp.screens.regions import Audience
from miniapp.signin import Unauthorized
from tgbot.clubs.admins import Admin
from tgbot.game import MAX_PLAYERS, MIN_PLAYERS, Illegal, Role, Rules, Stale
from tgbot.players import PlayerId, User
from tgbot.players.marks import Mark
from tgbot.presenter import LANGUAGES, words
from tgbot.rooms import Snapshot
from tgbot.rooms.actions import DECIDED_BY_ADMINS, command_for
from tgbot.rooms.commands import Command
from tgbot.rooms.model import Level, Practice
from tgbot.rooms.rules.lobby import Join, SetRules
from tgbot.rooms.rules.moves import Answer, Suggest
from tgbot.rooms.rules.presence import ComeBack, TakeSeat


class Choice(BaseModel):
    prompt: StrictStr
    choice: Annotated[tuple[StrictInt | StrictStr, ...], Field(max_length=MAX_PLAYERS)]
    # The sender's own name for this answer. A repeat under it is accepted, and changes nothing.
    id: Annotated[StrictStr, Field(pattern=r"^[0-9A-Za-z_-]{0,16}$")] = ""


class NewMark(BaseModel):
    seat: StrictInt
    mark: Mark | None


class Action(BaseModel):
    action: StrictStr
    value: StrictStr = ""


class NewRoom(BaseModel):
    kind: Literal["table", "practice"]
    players: StrictInt | None = None
    rules: Rules = Rules()
    role: Role | None = None
    level: Level = Practice().level
    guided: StrictBool = False
    # A program has no role to read, so the game waits only if it is asked to. The Mini App always asks.
    wait: StrictBool = False


class NewTable(Newcomer):
    kind: Literal["table"]


class Language(BaseModel):
    language: StrictStr


def routes(access: Access) -> Blueprint:
    api, service = Blueprint("api", __name__, url_prefix="/api"), access.service

    def do(
        room_id: str, user: User, command: Command, once: str = "", admin: Admin | None = None
    ) -> Response:
        def run(found: Admin | None) -> Snapshot:
            # Whoever joins a group's game has just been checked against its chat.
            member = isinstance(command, Join)
            return service.do(checked(room_id), user, command, member, found or admin, once)

        return reply({"version": access.admins.attempt("", user, run).version})

    @api.get("/rooms/<room_id>")
    def view(room_id: str) -> Response:
        caller, downtime = access.caller(), round(access.wall() - service.rooms.now())
        return encoded_reply(view_json(access.room(room_id, caller).view(caller.user.id), downtime))

    @api.post("/rooms/<room_id>/moves")
    def move(room_id: str) -> Response:
        user, body = access.caller().user, body_as(Choice)
        return do(room_id, user, Answer(body.prompt, body.choice), body.id)

    @api.post("/rooms/<room_id>/picks")
    def pick(room_id: str) -> Response:
        """Every phone sends its pick for the shot here and gets the same reply, so none stands out."""
        user, body = access.caller().user, body_as(Choice)
        return do(room_id, user, Suggest(body.prompt, body.choice), body.id)

    @api.get("/rooms/<room_id>/marks")
    def marks(room_id: str) -> Response:
        return reply({"private_marks": service.players.marks.of(access.caller().user.id, checked(room_id))})

    @api.put("/rooms/<room_id>/marks")
    def mark(room_id: str) -> Response:
        caller, body = access.caller(), body_as(NewMark)
        table, player = access.room(room_id, caller).table, caller.user.id
        if table.board is None:
            raise Stale("The game hasn't started yet.")
        if body.seat not in range(len(table.seats)):
            raise Illegal("There is no such seat.")
        playing = {room.id for room in service.rooms.open_for(player)}
        stored = service.players.marks.put(player, room_id, body.seat, body.mark, keep=playing)
        return reply({"private_marks": stored})

    @api.put("/rooms/<room_id>/rules")
    def set_rules(room_id: str) -> Response:
        return do(room_id, access.caller().user, SetRules(body_as(Rules)))

    @api.post("/rooms/<room_id>/actions")
    def act(room_id: str) -> Response:
        caller, body = access.caller(), body_as(Action)
        command = command_for(body.action, body.value)
        if isinstance(command, ComeBack | TakeSeat | Join):
            access.require_still_in(room_id, caller)
        if body.action in DECIDED_BY_ADMINS:
            admin = access.admins.find(service.rooms.get(checked(room_id)).group, caller.user)
            return do(room_id, caller.user, command, admin=admin)
        return do(room_id, caller.user, command)

    @api.post("/rooms")
    def open_room() -> Response:
        if access.standalone and "Authorization" not in request.headers:
            access.unsigned.spend()
            host = body_as(NewTable)
            language = words(browser_language()).language
            room_id, token = service.guests.open_table(host.name, language, host.id, access.unsigned.admit)
            return reply({"room": room_id, "token": token})
        caller, asked = access.caller(COSTLY), body_as(NewRoom)
        w = access.words_for(caller)
        if asked.kind == "table":
            return reply({"room": service.opening.table(caller.user, w.language).id})
        # A new practice game ends the running one. With `?ask`, the caller gets a warning instead.
        running = service.opening.running_practice(caller.user.id) if "ask" in request.args else None
        if running and not (asked.guided and running.table.guided):
            return practice_warning(w)
        if asked.guided:
            return reply({"room": service.opening.guided(caller.user, w.language).id})
        players = MIN_PLAYERS if asked.players is None else asked.players
        chosen = Practice(players, asked.rules, asked.role, asked.level, wait=asked.wait)
        return reply({"room": service.opening.practice(caller.user, w.language, chosen).id})

    @api.post("/rooms/<room_id>/rematch")
    def rematch(room_id: str) -> Response:
        caller = access.caller(COSTLY)
        access.require_still_in(room_id, caller)
        return reply({"room": service.opening.rematch(room_id, caller.user).id})

    @api.post("/rooms/<room_id>/tables")
    def open_another_table(room_id: str) -> Response:
        """Like a rematch, it finds a lobby that is open already."""
        caller = access.caller(COSTLY)
        room = service.rooms.get(checked(room_id))
        chat = service.groups.get(room.group).chat
        if room.table.kind != "group" or chat is None:
            raise Illegal("That is not one of your options.")
        access.require_still_in(room_id, caller)
        spacious = (each for each in service.groups.open_in(room.group, room.slot) if each.has_space)
        lobby = next(spacious, None) or service.opening.lobby(
            chat, room.slot, caller.user, room.table.language
        )
        return reply({"room": lobby.id})

    @api.put("/me/language")
    def set_language() -> Response:
        user, language = access.caller(guests=True).user, body_as(Language).language
        if language not in LANGUAGES:
            raise Illegal("That is not one of your options.")
        service.players.set_language(user.id, language)
        return reply({"language": language})

    @api.get("/rooms/<room_id>/screen")
    def screen(room_id: str) -> Response:
        user: PlayerId | None
        try:
            secret = credentials("screen")
        except Unauthorized:
            caller = access.caller()
            snapshot, user, w = access.room(room_id, caller), caller.user.id, access.words_for(caller)
        else:
            snapshot, user = access.shared(room_id, secret), None
            w = words(snapshot.table.language)
        table = snapshot.table
        if request.args.get("version", type=int) == snapshot.version:
            return encoded_reply(message(table, service.rooms.now()).encode())
        painter = Painter(Audience(w, access.links, shared=user is None))
        return encoded_reply(painter.whole(snapshot, user, service.rooms.now()).encode())

    return api
