"""The only way out of the engine: what a seat, or a spectator, may know, listed field by field."""

from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b

from tgbot.game import variants
from tgbot.game.dealing import Sighting, mix, sightings
from tgbot.game.events import Event, Option, Outcome
from tgbot.game.roles.specs import Role, Side
from tgbot.game.rules import Rules
from tgbot.game.sizes import TEAM_SIZES, fails_needed
from tgbot.game.state import Learned, Secrecy, State, Step
from tgbot.game.statements import Statement


@dataclass(frozen=True, slots=True)
class Prompt:
    id: str
    kind: str
    options: tuple[Option, ...]
    pick: int


@dataclass(frozen=True, slots=True)
class Waiting(Prompt):
    """The open prompt as the whole table sees it.

    Where `secrecy` isn't "named", `awaited` stays the whole team or table until the step is over.
    """

    secrecy: Secrecy
    awaited: tuple[int, ...]
    answered: int
    needed: int


@dataclass(frozen=True, slots=True)
class QuestToken:
    number: int
    size: int
    fails_needed: int
    success: bool | None


@dataclass(frozen=True, slots=True)
class Reveal:
    """The deal, by seat, once the game is over. `sides` are the sides that they ended on."""

    roles: tuple[Role, ...]
    sides: tuple[Side, ...]
    shooter: int
    deck: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Board:
    """Everything public."""

    rules: Rules
    players: int
    roles_in_play: tuple[Role, ...]
    first_leader: int
    track: tuple[QuestToken, ...]
    quest: int
    leader: int
    rejections: int
    team: tuple[int, ...]
    badges: dict[str, int]
    face_up: tuple[str, ...]
    waiting: Waiting | None
    events: tuple[Event, ...]
    statements: tuple[Statement, ...]
    outcome: Outcome | None
    reveal: Reveal | None


@dataclass(frozen=True, slots=True)
class Secret:
    """What one seat alone knows. `knows` is all the seats of its `sightings`, without their labels."""

    role: Role
    knows: tuple[int, ...]
    side: Side
    shooter: bool
    learned: tuple[Learned, ...]
    sightings: tuple[Sighting, ...]


@dataclass(frozen=True, slots=True)
class View:
    board: Board
    seat: int | None
    prompt: Prompt | None
    secret: Secret | None
    # This many seats aren't computer players'. Whoever asks a computer to play passes it in.
    people: int = 0


def view(state: State, seat: int | None, board: Board | None = None, people: int = 0) -> View:
    """Pass the `board` of another view of the same state to share it among a table's screens."""
    board = board or _board(state)
    if seat is None:
        return View(board, None, None, None)
    return View(board, seat, _prompt(state, seat), _secret(state, seat), people)


def _board(state: State) -> Board:
    players, in_force = state.players, variants.in_force(state.rules)
    return Board(
        rules=state.rules,
        players=players,
        roles_in_play=mix(state.rules, players),
        first_leader=state.first_leader,
        track=_track(players, state.results),
        quest=state.quest,
        leader=state.leader,
        rejections=state.rejections,
        team=state.team,
        badges={name: seat for variant in in_force for name, seat in variant.badges(state).items()},
        face_up=tuple(card for variant in in_force for card in variant.face_up(state)),
        waiting=_waiting(state, state.step) if state.step else None,
        events=state.events,
        statements=state.statements,
        outcome=state.outcome,
        reveal=_reveal(state) if state.outcome else None,
    )


@lru_cache(maxsize=1024)
def _track(players: int, results: tuple[tuple[int, bool], ...]) -> tuple[QuestToken, ...]:
    return tuple(
        QuestToken(quest, size, fails_needed(players, quest), dict(results).get(quest))
        for quest, size in enumerate(TEAM_SIZES[players], 1)
    )


def _reveal(state: State) -> Reveal:
    decks = tuple(card for variant in variants.in_force(state.rules) for card in state.deck(variant.key))
    return Reveal(state.roles, tuple(map(state.side, state.seats)), state.shooter, decks)


def _waiting(state: State, step: Step) -> Waiting:
    options, awaited = _offered(state, step, None), step.seats
    if step.secrecy == "covert":
        options = awaited = state.seats
    elif step.secrecy == "named":
        answered = dict(state.answers)
        awaited = tuple(seat for seat in step.seats if seat not in answered)
    return Waiting(
        step.id, step.kind, options, step.pick, step.secrecy, awaited, len(state.answers), len(step.seats)
    )


def _prompt(state: State, seat: int) -> Prompt | None:
    step = state.step
    if step is None or seat not in step.seats or seat in dict(state.answers):
        return None
    return Prompt(step.id, step.kind, _offered(state, step, seat), step.pick)


def _offered(state: State, step: Step, seat: int | None) -> tuple[Option, ...]:
    """Secret cards lie in an order of the seat's own, so that where a thumb lands tells nothing."""
    if step.secrecy != "counted":
        return step.options
    coin = blake2b(f"{state.salt} {step.id} {seat}".encode()).digest()[0] % 2
    return step.options[::-1] if coin else step.options


def _secret(state: State, seat: int) -> Secret:
    shown = sightings(state.rules, state.roles, seat)
    return Secret(
        role=state.roles[seat],
        knows=tuple(sorted({other for sighting in shown for other in sighting.seats})),
        side=state.side(seat),
        shooter=seat == state.shooter,
        learned=tuple(fact for fact in state.learned if fact.seat == seat),
        sightings=shown,
    )
