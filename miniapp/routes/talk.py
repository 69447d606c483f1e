"""Table talk: the call that makes a statement, and the page that offers them all."""

from flask import Blueprint, Response
from pydantic import BaseModel, StrictInt

from miniapp.auth import Access, checked
from miniapp.routes.replies import body_as, page_reply, reply
from tgbot.game import STATEMENTS_A_STEP, Stale, Statement, StatementKind, Tidied
from tgbot.presenter import talk
from tgbot.rooms.rules.talk import Say


class NewStatement(BaseModel):
    kind: Tidied[StatementKind]
    seat: StrictInt | None = None
    value: Tidied[str] | None = None


def routes(access: Access) -> Blueprint:
    api = Blueprint("talk", __name__, url_prefix="/api")

    @api.post("/rooms/<room_id>/statements")
    def say(room_id: str) -> Response:
        user, body = access.caller().user, body_as(NewStatement)
        room = access.service.do(checked(room_id), user, Say(body.kind, body.seat, body.value))
        return reply({"version": room.version})

    @api.get("/pages/rooms/<room_id>/talk")
    def page(room_id: str) -> Response:
        caller = access.caller()
        room, w = access.room(room_id, caller), access.words_for(caller)
        table, me = room.table, room.viewer(caller.user.id).seat
        if table.board is None:
            raise Stale("The game hasn't started yet.")

        def sentence(phrase: talk.Phrase, seat: int | None = None) -> str:
            return talk.sentence(
                w, Statement(-1 if me is None else me, phrase.kind, seat, phrase.value), table.names
            )

        return page_reply(
            w, "talk", board=table.board, names=table.names, me=me, sentence=sentence, limit=STATEMENTS_A_STEP
        )

    return api
