"""What a player may do besides answering a prompt. It is decided here, and the doors only lay it out."""

from collections.abc import Iterator
from typing import NamedTuple

from tgbot.game import MAX_PLAYERS, MIN_PLAYERS
from tgbot.presenter.catalogue import N_, Words
from tgbot.rooms import Table, Viewer
from tgbot.rooms.log import PollKind, SplitOff
from tgbot.rooms.view import SeatAsked

_POLLS: tuple[PollKind, ...] = ("move_on", "host", "cancel")
_CANCELLING = N_("A majority of the players can cancel the game. Only the count is shown.")
_GIVEN_UP = N_("The computer plays your seat until you return or a spectator takes it.")
_REMOVED = N_("They can't join this lobby or its rematches again.")
_GUEST_REMOVED = N_("A guest who has the link can still come back under a new name.")


class Offer(NamedTuple):
    """A button for one of `rooms.actions.ACTIONS`. A grave one has a `warning` to confirm."""

    action: str
    label: str
    value: str = ""
    warning: str = ""


class Alert(NamedTuple):
    """A line about something that holds just now, and what can be done about it."""

    key: str
    text: str
    offers: tuple[Offer, ...] = ()


class Rights(NamedTuple):
    """Which kinds of offer are meant for whoever is looking."""

    player: bool = False
    host: bool = False
    ask_to_host: bool = False
    join: bool = False
    seats_to_take: tuple[int, ...] = ()
    come_back: bool = False
    take_back: bool = False
    add_minute: bool = False
    vote: tuple[PollKind, ...] = ()
    withdraw: tuple[PollKind, ...] = ()
    rematch: bool = False
    stop_waiting: bool = False
    # Whose screen it is. A chat or a shared screen is nobody's.
    viewer: Viewer = Viewer()


def rights_in_chat(table: Table) -> Rights:
    """For a chat, whose buttons are the same for all. A tap there shows that one is in the group."""
    seats = tuple(range(len(table.seats))) if table.kind == "group" else ()
    return Rights(True, True, True, True, seats, True, True, True, _POLLS, _POLLS, True, True)


def rights_of(table: Table, viewer: Viewer) -> Rights:
    """For a person's own screen. In a group, a stranger's seat is taken only from the chat."""
    own, invited = viewer.own_seat, table.kind == "table"
    if viewer.seat is None and viewer.guest and viewer.shut_out:
        return Rights(viewer=viewer)
    if viewer.seat is None:
        may_return = viewer.absent and not viewer.shut_out
        seats = range(len(table.seats)) if own is None else (own,)
        return Rights(
            join=table.kind != "practice" and not viewer.wants_seat,
            stop_waiting=viewer.place_on_list is not None,
            seats_to_take=tuple(seats) if invited and not viewer.absent else (),
            come_back=may_return,
            rematch=may_return or viewer.place_on_list is not None,
            viewer=viewer,
        )
    # Someone who is away can vote in a poll, but not open one.
    here = not viewer.absent
    voting = [kind for kind in _POLLS if here or (kind in table.polls and table.polls[kind].votes)]
    return Rights(
        player=True,
        host=viewer.seat == table.host,
        ask_to_host=viewer.seat != table.host,
        come_back=viewer.absent,
        take_back=not viewer.asked,
        add_minute=not viewer.added_minute,
        vote=tuple(kind for kind in voting if kind not in viewer.votes),
        withdraw=viewer.votes,
        rematch=True,
        viewer=viewer,
    )


def lobby_offers(w: Words, table: Table, may: Rights) -> Iterator[Offer]:
    computers = [seat for seat in table.seats if seat.computer]
    if may.join:
        yield Offer("join", w.t("Join"))
    if may.player:
        yield Offer("leave", w.t("Leave"), "lobby")
    if may.host:
        yield Offer("start", w.t("Start"))
        if len(table.seats) < MAX_PLAYERS:
            yield Offer("add_computer", w.t("Add a computer player"))
        if len(table.seats) < MIN_PLAYERS:
            yield Offer("fill", w.t("Fill the table"))
        if computers:
            yield Offer("remove", w.t("Remove a computer"), str(computers[-1].key))
    yield from _ask_to_host(w, table, may)


def table_offers(w: Words, table: Table, may: Rights) -> Iterator[Offer]:
    """What a group's game offers when more people want to play than one table seats."""
    if table.kind != "group":
        return
    if table.status == "playing":
        if may.join:
            yield Offer("join", w.t("Join the waiting list"))
        if may.stop_waiting and table.waiting_list:
            yield Offer("stop_waiting", w.t("Leave the waiting list"))
    elif table.status == "lobby":
        # In a chat, Leave does this too.
        if may.stop_waiting and not may.player:
            yield Offer("stop_waiting", w.t("Leave the waiting list"))
        if may.host and table.may_split:
            splits = sum(isinstance(entry, SplitOff) for entry in table.log)
            moved = w.t("The tables are balanced by rating, and some people move to a new one.")
            yield Offer("split", w.t("Split into tables"), str(splits), moved)
        if may.join and table.number:
            yield Offer("join", w.t("Quit my game and sit here"), "leaving_game", w.t(_GIVEN_UP))


def seat_offers(w: Words, table: Table, index: int) -> Iterator[Offer]:
    """What the host can do with one seat in the lobby."""
    keys, seat = [str(each.key) for each in table.seats], table.seats[index]
    if index:
        keys[index - 1], keys[index] = keys[index], keys[index - 1]
        yield Offer("arrange", w.t("Move {name} up", name=seat.name), ",".join(keys))
    if index != table.host:
        barred = "" if seat.computer else w.t(_GUEST_REMOVED if seat.guest else _REMOVED)
        yield Offer("remove", w.t("Remove {name}", name=seat.name), str(seat.key), barred)


def step_offers(w: Words, table: Table, may: Rights) -> Iterator[Offer]:
    """What goes with the open prompt."""
    waiting = table.waiting
    if waiting and may.take_back and waiting.secrecy == "named" and waiting.needed > 1:
        yield Offer("take_back", w.t("Take my vote back"), waiting.id)
    if table.timer and not table.paused:
        if may.add_minute:
            yield Offer("more_time", w.t("Add a minute"))
        if may.player:
            yield Offer("pause", w.t("Pause"))


def menu_offers(w: Words, table: Table, may: Rights) -> Iterator[Offer]:
    """What is seldom needed. In a chat, these are commands."""
    if table.status == "lobby" and may.player:
        yield from _ask_to_host(w, table, may)
        handed_on = w.t("You stop being the host. If nobody else is here, the lobby closes.")
        yield Offer("leave", w.t("Leave"), "lobby", handed_on if may.host else "")
        if may.host:
            yield Offer("cancel", w.t("Close the lobby"), warning=w.t("This closes it for everyone."))
    elif table.status == "playing" and may.player:
        if not table.paused:
            yield Offer("pause", w.t("Pause"))
        yield from _ask_to_host(w, table, may)
        yield Offer("leave", w.t("Give up my seat"), warning=w.t(_GIVEN_UP))
        if "cancel" in may.vote:
            yield Offer("cancel", w.t("Vote to cancel"), warning=w.t(_CANCELLING))


def admin_offers(w: Words, table: Table) -> Iterator[Offer]:
    """What an admin can do in the host's place, with a seat or without."""
    if table.status == "lobby":
        yield from lobby_offers(w, table, Rights(host=True))
        yield from table_offers(w, table, Rights(host=True))
        yield Offer("cancel", w.t("Close the lobby"), warning=w.t("This closes it for everyone."))
        return
    if table.waiting and "move_on" in table.polls:
        yield Offer("force", w.t("Move on without them"), table.waiting.id)
    yield Offer("cancel", w.t("Cancel the game"), warning=w.t("This closes it for everyone."))


def removal_offers(w: Words, table: Table) -> Iterator[Offer]:
    """The people whom the host can remove from the lobby."""
    for index, seat in enumerate(table.seats):
        if table.status == "lobby" and not seat.computer:
            yield from (offer for offer in seat_offers(w, table, index) if offer.action == "remove")


def may_rematch(table: Table, may: Rights) -> bool:
    return may.rematch and (
        table.status == "finished" or (table.status == "cancelled" and table.kind != "group")
    )


def rematch_label(w: Words, table: Table) -> str:
    if table.guided and table.status == "finished":
        return w.t("Play without a script")
    return w.t("Play again") if table.kind == "practice" else w.t("Rematch")


def may_ask_why(table: Table) -> bool:
    """Whether a prompt comes with a button for a hint. The guided game has its lesson instead."""
    return table.kind == "practice" and not table.guided


def alerts(w: Words, table: Table, may: Rights) -> Iterator[Alert]:
    if table.paused == "reading":
        read = (Offer("resume", w.t("I've read my role")),) if may.player else ()
        yield Alert("reading", w.t("Read your role first. Nothing moves until you have."), read)
    elif table.paused:
        resume = (Offer("resume", w.t("Resume")),) if may.player and table.paused != "nobody_here" else ()
        yield Alert("paused", w.t("The game is paused."), resume)
    absent = [index for index, seat in enumerate(table.seats) if seat.state != "here"]
    if table.status == "playing" and (absent or may.come_back):
        yield from _absence(w, table, may, absent)
    if table.status in ("lobby", "playing"):
        yield from _seat_requests(w, table, may)
    for kind, count in table.polls.items():
        yield _poll(w, table, may, kind, count.votes, count.needed)


def _absence(w: Words, table: Table, may: Rights, absent: list[int]) -> Iterator[Alert]:
    final = w.t("Its player loses the seat, and you can't take another in this game.")
    offers = [
        _ask_for_seat(w, table, index)
        if may.viewer.guest
        else Offer("take_seat", w.t("Take seat: {name}", name=table.seats[index].name), str(index), final)
        for index in absent
        if _seats_may_move(table) and index in may.seats_to_take and table.seats[index].free
        if may.viewer.request is None
    ]
    if may.come_back:
        offers.append(Offer("come_back", w.t("I'm back")))
    if absent:
        names = w.listing(table.seats[index].name for index in absent)
        yield Alert("absent", w.t("Played by the computer: {names}", names=names), tuple(offers))
    elif not may.player:
        # During a secret step, only the leaver's own screen knows that they have gone.
        yield Alert("absent", w.t("You have left."), tuple(offers))


def _seats_may_move(table: Table) -> bool:
    return table.paused == "nobody_here" or table.waiting is None or table.waiting.secrecy == "named"


def _seat_requests(w: Words, table: Table, may: Rights) -> Iterator[Alert]:
    """A request is shown to those whom it concerns. Everyone sees the newest, so none goes unnoticed."""
    me = may.viewer
    for asked in reversed(table.seat_requests):
        if asked.number == me.request:
            text = w.t(
                "Waiting for the host to approve. Show them this number: {number}", number=asked.number
            )
            yield Alert("my_request", text, (Offer("decline_seat", w.t("Withdraw"), str(asked.number)),))
        elif me.seat in (table.host, asked.seat) or asked is table.seat_requests[-1]:
            yield _seat_request(w, table, may, asked)
    if me.refused is not None:
        text = w.t("Your request for a seat wasn't approved.")
        yield Alert("my_request", text, (_ask_for_seat(w, table, me.refused),))
    elif me.displaced is not None and me.request is None:
        text = w.t("The host moved your seat to another device. If it isn't yours, tell the table.")
        yield Alert("my_request", text, () if me.guest else (_ask_for_seat(w, table, me.displaced),))


def _seat_request(w: Words, table: Table, may: Rights, asked: SeatAsked) -> Alert:
    number, owner = asked.number, table.names[asked.seat]
    asks = (
        N_("Request {number}: a new device asks for the seat of {owner}.")
        if asked.name == owner
        else N_("Request {number}: a device asks for the seat of {owner}, under the name {name}.")
    )
    text = w.t(asks, number=number, owner=owner, name=asked.name)
    host = may.viewer.seat is not None and may.host
    offers = []
    changes_phones = asked.name == owner and table.seats[asked.seat].state == "here"
    if host and (changes_phones or _seats_may_move(table)):
        check = w.t(
            "Check that the new phone shows {number}. It gets this seat and sees its role.",
            number=number,
        )
        offers.append(Offer("approve_seat", w.t("Hand over the seat"), str(number), check))
    elif host:
        text += " " + w.t("A seat can't change hands during a secret step. Try again when it is over.")
    if host or may.viewer.seat == asked.seat:
        offers.append(Offer("decline_seat", w.t("Decline"), str(number)))
    elif asked.seat == table.host and may.viewer.seat is not None:
        text += " " + w.t("If the host's phone has died, a new host can approve it.")
        offers += _ask_to_host(w, table, may)
    return Alert(f"request-{number}", text, tuple(offers))


def _ask_for_seat(w: Words, table: Table, index: int) -> Offer:
    seat = table.seats[index]
    return Offer("ask_for_seat", w.t("Ask for the seat: {name}", name=seat.name), str(seat.key))


# For each poll: its count, and the action and label to vote for it and to take that vote back.
_POLL_WORDS = {
    "move_on": (
        N_("Votes to move on: {votes} of {needed}"),
        ("force", N_("Move on without them")),
        ("keep_waiting", N_("Keep waiting")),
    ),
    "host": (
        N_("Votes to make {name} host: {votes} of {needed}"),
        ("change_host", N_("Change the host")),
        ("keep_host", N_("Keep the host")),
    ),
    "cancel": (
        N_("Votes to cancel: {votes} of {needed}"),
        ("cancel", N_("Cancel the game")),
        # NOTE: a button: take back a vote to cancel.
        ("carry_on", N_("Play on")),
    ),
}


def _poll(w: Words, table: Table, may: Rights, kind: PollKind, votes: int, needed: int) -> Alert:
    count, vote, withdraw = _POLL_WORDS[kind]
    text = w.t(count, votes=votes, needed=needed, name=table.names[table.wants_to_host or 0])
    waiting, offers = table.waiting, []
    if kind in may.vote:
        value = waiting.id if waiting and kind == "move_on" else ""
        offers.append(Offer(vote[0], w.t(vote[1]), value, w.t(_CANCELLING) if kind == "cancel" else ""))
    elif kind in may.withdraw:
        text += " " + w.t("Your vote is counted.")
    if kind in may.withdraw and votes:
        offers.append(Offer(withdraw[0], w.t(withdraw[1])))
    if kind == "host" and may.host:
        offers.append(Offer("stay_host", w.t("I'm the host, and I'm here")))
    return Alert(kind, text, tuple(offers))


def _ask_to_host(w: Words, table: Table, may: Rights) -> Iterator[Offer]:
    if may.ask_to_host and "host" not in table.polls and len(table.people) > 1:
        yield Offer("ask_to_host", w.t("Ask to be host"))


# What the person who took an offer is told in private. Each is true whether or not anything changed.
ACKNOWLEDGEMENTS = {
    "stop_waiting": N_("You are not on the waiting list."),
    "leave": N_("You have left."),
    "take_seat": N_("The seat is yours. Tap “{button}”."),
    "come_back": N_("Welcome back."),
    "take_back": N_("Your vote is open again."),
    **dict.fromkeys(("force", "cancel", "ask_to_host", "change_host"), N_("Your vote is counted.")),
    **dict.fromkeys(("keep_waiting", "carry_on", "keep_host"), N_("You are not counted in this vote.")),
    **dict.fromkeys(("stay_host", "more_time", "pause", "resume"), N_("Got it.")),
}
