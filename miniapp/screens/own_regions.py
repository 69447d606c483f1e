"""The regions of a screen that depend on who is looking. Their models work like those in `regions`."""

from typing import NamedTuple

from tgbot.game import MIN_PLAYERS, Chose, Secret
from tgbot.presenter import Words, offers
from tgbot.presenter.lesson import lesson_line
from tgbot.presenter.offers import Alert, Offer
from tgbot.presenter.prompts import PromptText, not_the_shot, prompt_text
from tgbot.presenter.waiting import joined
from tgbot.rooms import RoomView


class Alerts(NamedTuple):
    muted: bool
    alerts: tuple[Alert, ...]
    # The same without anything personal, such as one's vote in a poll, for a shared phone between two turns.
    neutral: tuple[Alert, ...] = ()


class RolePanel(NamedTuple):
    secret: Secret | None
    names: tuple[str, ...]


class Dock(NamedTuple):
    """The foot of a phone. No role may make a difference to it."""

    # This is left out during play, where no link needs it, so that rooms can share a rendering.
    room: str
    status: str
    seated: bool
    offers: tuple[Offer, ...] = ()
    # The alert that offers the viewer their seat back, which belongs under their thumb.
    absence: Alert | None = None
    # The same for the alert that a practice game waits for its player to read their role.
    reading: Alert | None = None
    asked: PromptText | None = None
    # At the shot: what to say once a pick has left the game running.
    not_the_shot: str = ""
    answered: bool = False
    # That a seat was lately told something is public. What it was told is not.
    learned: bool = False
    # This changes when the role panel may have something new, so that a shared phone is passed to its owner.
    told: str = ""
    can_start: bool = False
    removed: bool = False
    rematch: str | None = None
    # The words on the button that asks for one, for those who may.
    ask_rematch: str = ""
    # For someone without a seat in a group's game: their place on the list, and the table that they went to.
    place_on_list: str = ""
    moved_to: str | None = None
    in_group: bool = False
    another_table: bool = False
    # In practice: the page that has a hint for the prompt, and what the guided game teaches just now.
    practice: bool = False
    hint: str = ""
    lesson: str = ""


def own_regions(w: Words, view: RoomView, shared: bool) -> dict[str, Alerts | RolePanel | Dock]:
    table = view.table
    may = offers.Rights() if shared else offers.rights_of(table, view.viewer)
    alerts = tuple(offers.alerts(w, table, may))
    absence = next((alert for alert in alerts if alert.key == "absent" and may.come_back), None)
    reading = next((alert for alert in alerts if alert.key == "reading" and may.player), None)
    alerts = tuple(alert for alert in alerts if alert is not reading)
    # The seats say who is absent, so that alert is shown only for its buttons.
    at_top = Alerts(table.muted, tuple(a for a in alerts if a.key != "absent" or (a.offers and not absence)))
    if shared:
        return {"#alerts": at_top}
    if alerts and table.kind == "table":
        impersonal = may._replace(vote=(), withdraw=(), seats_to_take=(), come_back=False)
        at_top = at_top._replace(
            neutral=tuple(a for a in offers.alerts(w, table, impersonal) if a.key != "absent")
        )
    room = "" if table.status == "playing" else table.id
    return {
        "#alerts": at_top,
        "#secret": RolePanel(view.secret, table.names if view.secret else ()),
        "#dock": _dock(
            w,
            view,
            may,
            Dock(room, table.status, may.player, absence=absence, reading=reading),
        ),
    }


def _without_a_seat(w: Words, view: RoomView, may: offers.Rights, dock: Dock) -> Dock:
    table, viewer = view.table, view.viewer
    if viewer.moved_to:
        return dock._replace(room=table.id, in_group=True, moved_to=viewer.moved_to)
    in_lobby = offers.lobby_offers(w, table, may) if table.status == "lobby" else ()
    return dock._replace(
        room=table.id,
        in_group=True,
        offers=(*in_lobby, *offers.table_offers(w, table, may)),
        another_table=table.status == "playing" or viewer.wants_seat,
        place_on_list=joined(w, viewer) if viewer.place_on_list else "",
    )


def _dock(w: Words, view: RoomView, may: offers.Rights, dock: Dock) -> Dock:
    table, board, secret = view.table, view.table.board, view.secret
    if table.kind == "group" and not may.player and table.status in ("lobby", "playing"):
        return _without_a_seat(w, view, may, dock)
    if table.status == "lobby" and view.viewer.shut_out and not may.player:
        return dock._replace(removed=True)
    if table.status == "lobby":
        main = "start" if may.host else "leave" if may.player else "join"
        offered = tuple(offer for offer in offers.lobby_offers(w, table, may) if offer.action == main)
        return dock._replace(offers=offered, can_start=len(table.seats) >= MIN_PLAYERS and not table.problem)
    if table.kind == "practice" and may.rematch:
        hint = f"rooms/{table.id}/hint" if offers.may_ask_why(table) else ""
        dock = dock._replace(practice=True, hint=hint, lesson=lesson_line(w, table))
    if board is None or (waiting := board.waiting) is None:
        label = offers.rematch_label(w, table) if offers.may_rematch(table, may) else ""
        return dock._replace(rematch=table.rematch, ask_rematch=label, in_group=table.kind == "group")
    if secret is None or dock.reading:
        return dock
    # At the shot every phone asks the same, so that none gives the Assassin away.
    prompt = waiting if waiting.secrecy == "covert" else view.prompt
    quests_played = sum(quest.success is not None for quest in board.track)
    switches = sum(isinstance(event, Chose) and event.value == "switch" for event in board.events)
    return dock._replace(
        offers=tuple(offers.step_offers(w, table, may)),
        asked=prompt_text(w, board, prompt) if prompt else None,
        not_the_shot=not_the_shot(w, board.rules) if waiting.secrecy == "covert" else "",
        answered=prompt is None and view.seat in waiting.awaited,
        learned=any(fact.played >= quests_played - 1 for fact in secret.learned),
        # Only the Lancelots change sides, so after a switch every seat must look.
        told=f"{len(secret.learned)}.{switches}" if table.kind == "table" else "",
    )
