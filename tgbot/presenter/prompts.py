"""Each kind of prompt in words: what the table is told, what its player is asked, and the options."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tgbot.game import MIN_PLAYERS, Board, Chose, Option, Prompt, Rules
from tgbot.presenter.catalogue import N_, Words
from tgbot.presenter.rules import shooter_lines
from tgbot.rooms import Table


@dataclass(frozen=True)
class Wording:
    """`status` may use {name}, the player awaited, and {pick}. `seats` says that numbers are seats."""

    status: str
    ask: str
    confirm: str = N_("Confirm")
    seats: bool = True


PROMPTS = {
    "team": Wording(
        N_("{name} leads, and picks a team of {pick}."),
        N_("You lead. Pick a team of {pick}, with or without yourself."),
        N_("Propose this team"),
    ),
    "vote": Wording(
        N_("Everyone votes on the team."),
        N_("Should this team go? More than half must approve."),
    ),
    "card": Wording(
        N_("The team plays its cards in secret."),
        N_("Play a card. A Good player's Fail counts as Success."),
    ),
    "shot": Wording(
        N_("Evil talks it over, then the Assassin names Merlin."),
        N_("Who is Merlin? Only the Assassin's pick is the shot."),
        N_("Confirm my pick"),
    ),
    "lady": Wording(
        N_("{name} holds the Lady of the Lake, and picks whom to examine."),
        N_("Pick a player. You alone learn their side, and they get the Lady."),
    ),
    "quest": Wording(
        N_("{name} leads, and picks which quest to play."),
        N_("You lead. Pick the quest to play next."),
        seats=False,
    ),
    "sword": Wording(
        N_("{name} picks who carries Excalibur."),
        N_("Hand Excalibur to another member of the team."),
    ),
    "flip": Wording(
        N_("The cards are in. {name} may flip one with Excalibur."),
        N_("Flip one player's card, or nobody's. You alone see what it was."),
    ),
}

# A game in which another role takes the shot has no Assassin.
_CARRIED_SHOT = Wording(
    N_("Evil talks it over, then names Merlin."),
    N_("Who is Merlin? Only the pick of whoever takes the shot counts."),
    PROMPTS["shot"].confirm,
)

_OPTIONS = {
    "approve": N_("Approve"),
    "reject": N_("Reject"),
    "success": N_("Success"),
    "fail": N_("Fail"),
    "none": N_("Flip no card"),
}

# The tokens that `Board.badges` can name, and the cards that `Board.face_up` can hold.
BADGES = {"lady": N_("Lady of the Lake"), "sword": N_("Excalibur")}
FACE_UP = {"blank": N_("No change"), "switch": N_("Switch")}


def _wording(board: Board, kind: str) -> Wording:
    return _CARRIED_SHOT if kind == "shot" and board.rules.shooter != "assassin" else PROMPTS[kind]


def status_line(w: Words, board: Board, names: Sequence[str]) -> str:
    """What the game is waiting on, for everyone to see or hear."""
    waiting = board.waiting
    if waiting is None:
        return ""
    status = w.t(_wording(board, waiting.kind).status, name=names[waiting.awaited[0]], pick=waiting.pick)
    if waiting.secrecy != "covert":
        return status
    risk = [w.t("With the Lancelots in play, naming an ally counts, and is a miss.")]
    shown = w.t("Everyone's pick is shown after the game.")
    return " ".join([status, *shooter_lines(w, board.rules), *(risk if board.rules.lancelots else ()), shown])


def lobby_line(w: Words, table: Table) -> str:
    """What a lobby is waiting on."""
    if (missing := MIN_PLAYERS - len(table.seats)) > 0:
        return w.n("{count} more player is needed.", "{count} more players are needed.", missing)
    if table.problem:
        return w.refusal(table.problem)
    return w.t("The game begins when {name} starts it.", name=table.names[table.host or 0])


def not_the_shot(w: Words, rules: Rules) -> str:
    """For a pick after which the game goes on. It gives every possible reason, so it fits every seat."""
    if rules.lancelots:
        return w.t("Your pick was not the shot: either the shot isn't yours, or you named yourself.")
    return w.t(
        "Your pick was not the shot: either the shot isn't yours, or you named yourself or a known ally."
    )


def cards_used(board: Board) -> int:
    """How many of the face-up cards have taken effect. They go in order of play, not by a quest's number."""
    return sum(isinstance(event, Chose) and event.kind == "loyalty" for event in board.events)


def face_up_label(w: Words, card: str, used: bool) -> str:
    return w.t(FACE_UP[card]) + (" ✓" if used else "")


def face_up_line(w: Words, board: Board) -> str:
    cards = (face_up_label(w, card, place < cards_used(board)) for place, card in enumerate(board.face_up))
    return w.labelled(w.t("Loyalty cards, in order of play"), w.listing(cards))


def progress_line(w: Words, board: Board, names: Sequence[str]) -> str:
    """Who is awaited, as far as the table may know; empty where the status line has said it."""
    waiting = board.waiting
    if waiting is None or waiting.needed == 1:
        return ""
    if waiting.secrecy == "counted":
        return w.t("Cards in: {played} of {needed}", played=waiting.answered, needed=waiting.needed)
    return w.t("Waiting for: {names}", names=w.listing(names[seat] for seat in waiting.awaited))


class PromptText(NamedTuple):
    """A prompt as both doors lay it out. `seats` are picked and then confirmed; an option is one tap."""

    id: str
    kind: str
    text: str
    pick: int
    seats: tuple[int, ...]
    options: tuple[tuple[Option, str], ...]
    confirm: str


def prompt_text(w: Words, board: Board, prompt: Prompt) -> PromptText:
    wording, kind = _wording(board, prompt.kind), prompt.kind
    seats = tuple(option for option in prompt.options if isinstance(option, int) and wording.seats)
    options = tuple((each, option_label(w, each, board)) for each in prompt.options if each not in seats)
    return PromptText(
        prompt.id, kind, w.t(wording.ask, pick=prompt.pick), prompt.pick, seats, options, w.t(wording.confirm)
    )


def option_label(w: Words, option: Option, board: Board | None = None) -> str:
    """For a word, or for the number of a quest."""
    if isinstance(option, str) or board is None:
        return w.t(_OPTIONS[str(option)])
    return w.t("Quest {quest}, team of {size}", quest=option, size=board.track[option - 1].size)
