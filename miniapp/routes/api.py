"""The JSON calls: views, moves, rules, actions, new rooms, and a screen for those who must poll."""

from typing import Annotated, Literal, TypeVar

from flask import Blueprint, Response, request
from pydantic import BaseModel, Field, StrictInt, StrictStr

from miniapp.auth import Door, checked, credentials
from miniapp.limits import COSTLY
from miniapp.routes.replies import encoded_reply, reply
from miniapp.routes.views import view_json
from miniapp.screens.painter import Painter, message
from miniapp.signin import Unauthorized
from tgbot.game import MAX_PLAYERS, Illegal, Rules, parse
from tgbot.presenter import LANGUAGES, words
from tgbot.rooms import ACTIONS, Snapshot

M = TypeVar("M", bound=BaseModel)


class Answer(BaseModel):
    prompt: StrictStr
    choice: Annotated[tuple[StrictInt | StrictStr, ...], Field(max_length=MAX_PLAYERS)]


class Action(BaseModel):
    action: StrictStr
    value: StrictStr = ""


class NewRoom(BaseModel):
    kind: Literal["table", "practice"]
    players: StrictInt | None = None


class Language(BaseModel):
    language: StrictStr


def routes(door: Door) -> Blueprint:
    api, rooms = Blueprint("api", __name__, url_prefix="/api"), door.rooms

    @api.get("/rooms/<room_id>")
    def view(room_id: str) -> Response:
        user = door.caller().person.id
        return encoded_reply(view_json(door.room(room_id).view(user), round(door.wall() - rooms.now())))

    @api.post("/rooms/<room_id>/moves")
    def move(room_id: str) -> Response:
        person, answer = door.caller().person, _body(Answer)
        return _stored(rooms.move(checked(room_id), person, answer.prompt, answer.choice))

    @api.post("/rooms/<room_id>/picks")
    def pick(room_id: str) -> Response:
        """Every phone sends its pick for the shot here and gets the same reply, so none stands out."""
        person, answer = door.caller().person, _body(Answer)
        return _stored(rooms.suggest(checked(room_id), person, answer.prompt, answer.choice))

    @api.put("/rooms/<room_id>/rules")
    def set_rules(room_id: str) -> Response:
        return _stored(rooms.set_rules(checked(room_id), door.caller().person, _body(Rules)))

    @api.post("/rooms/<room_id>/actions")
    def act(room_id: str) -> Response:
        person, asked = door.caller().person, _body(Action)
        if asked.action not in ACTIONS:
            raise Illegal("That is not one of your options.")
        return _stored(rooms.act(checked(room_id), person, asked.action, asked.value))

    @api.post("/rooms")
    def open_room() -> Response:
        caller, asked = door.caller(COSTLY), _body(NewRoom)
        language = door.words_for(caller).language
        if asked.kind == "table":
            return reply({"room": rooms.opening.table(caller.person, language).id})
        players = "" if asked.players is None else str(asked.players)
        return reply({"room": rooms.opening.practice(caller.person, language, players).id})

    @api.post("/rooms/<room_id>/rematch")
    def rematch(room_id: str) -> Response:
        person = door.caller(COSTLY).person
        return reply({"room": rooms.opening.rematch(checked(room_id), person).id})

    @api.put("/me/language")
    def set_language() -> Response:
        person, language = door.caller().person, _body(Language).language
        if language not in LANGUAGES:
            raise Illegal("That is not one of your options.")
        rooms.people.set_language(person.id, language)
        return reply({"language": language})

    @api.get("/rooms/<room_id>/screen")
    def screen(room_id: str) -> Response:
        user: int | None
        try:
            secret = credentials("screen")
        except Unauthorized:
            caller = door.caller()
            snapshot, user, w = door.room(room_id), caller.person.id, door.words_for(caller)
        else:
            snapshot, user = door.shared(room_id, secret), None
            w = words(snapshot.table.language)
        table = snapshot.table
        if request.args.get("version", type=int) == snapshot.version:
            return encoded_reply(message(table, rooms.now(), ()).encode())
        painter = Painter(w, door.links, shared=user is None)
        return encoded_reply(painter.whole(snapshot.view(user), rooms.now()).encode())

    return api


def _body(model: type[M]) -> M:
    return parse(model, request.get_data().removeprefix(b"\xef\xbb\xbf"))


def _stored(snapshot: Snapshot) -> Response:
    return reply({"version": snapshot.version})
