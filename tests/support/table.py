"""Lets a test read like the rule: `table(players=6).propose(0, 1).vote(approving={0, 1, 2})`."""

from dataclasses import dataclass

from hypothesis import strategies as st

from tgbot.game import (
    LIMITS,
    OPTIONAL_ROLES,
    Illegal,
    Move,
    Rules,
    State,
    Statement,
    apply,
    mix,
    say,
    start,
    take_back,
    view,
)


@dataclass(frozen=True)
class Game:
    state: State

    def __getattr__(self, name):
        """What is public, straight from the board."""
        return getattr(self.board, name)

    @property
    def board(self):
        return view(self.state, None).board

    @property
    def results(self):
        return [quest.success for quest in self.board.track]

    @property
    def last(self):
        return self.state.events[-1]

    @property
    def count(self):
        """The newest quest's number of Fails."""
        return next(event.fails for event in reversed(self.state.events) if event.type == "quest_ended")

    def seat(self, role):
        return self.state.roles.index(role)

    def seen_by(self, who):
        return view(self.state, self.seat(who) if isinstance(who, str) else who)

    def knows(self, role):
        return {self.state.roles[seat] for seat in self.seen_by(role).secret.knows}

    def move(self, seat, *choice):
        return Game(apply(self.state, Move(seat, self.state.step.id, choice)))

    def say(self, by, kind, seat=None, value=None):
        return Game(say(self.state, Statement(by, kind, seat, value)))

    def take_back(self, seat):
        return Game(take_back(self.state, seat, self.state.step.id))

    def answer(self, *choice):
        """The one seat that is asked answers."""
        [seat] = self.state.step.seats
        return self.move(seat, *choice)

    def propose(self, *team):
        """`team`, filled up with the lowest seats, which are Good ones."""
        rest = [seat for seat in self.state.seats if seat not in team]
        return self.answer(*[*team, *rest][: self.state.step.pick])

    def vote(self, approving=None):
        game = self
        for seat in self.state.seats:
            game = game.move(seat, "approve" if approving is None or seat in approving else "reject")
        return game

    def reject(self, times=1):
        game = self
        for _ in range(times):
            game = game.propose().vote(approving=())
        return game

    def cards(self, failing=()):
        game = self
        for seat in self.state.team:
            game = game.move(seat, "fail" if seat in failing else "success")
        return game

    def succeed(self, times=1):
        game = self
        for _ in range(times):
            game = game.propose().vote().cards()
        return game

    def fail(self, *failing):
        """A quest on which `failing`, or else the last two seats, play Fail."""
        failing = failing or self.state.seats[-2:]
        return self.propose(*failing).vote().cards(failing)


def table(players=5, leader=0, deck=(), limit=5, rule="evil_wins", **rules):
    """Roles are seated in the order of the mix: Merlin first, and Evil last."""
    rules = Rules(rejections={"rule": rule, "limit": limit}, **rules)
    return Game(start(rules, mix(rules, players), leader, deck))


def playable(rules_and_players):
    try:
        return bool(mix(*rules_and_players))
    except Illegal:
        return False


@st.composite
def _rules(draw):
    roles = draw(st.just("standard") | st.lists(st.sampled_from(OPTIONAL_ROLES), unique=True))
    return Rules(
        rejections={
            "rule": draw(st.sampled_from(["evil_wins", "forced", "quest_fails"])),
            "limit": draw(st.sampled_from(LIMITS)),
        },
        roles=roles,
        shooter=draw(st.sampled_from(["assassin", *(r for r in ("mordred", "morgana") if r in list(roles))])),
        lady=draw(st.booleans()),
        targeting=draw(st.booleans()),
        excalibur=draw(st.booleans()),
        lancelots=draw(st.sampled_from([None, None, "switch", "announced", "known"])),
    )


# Rules and a table size that go together, over every option.
tables = st.tuples(_rules(), st.integers(5, 10)).filter(playable)


def random_move(state, rng):
    """A legal move. Most votes approve, so that games get beyond the first quest."""
    prompts = [(seat, prompt) for seat in state.seats if (prompt := view(state, seat).prompt)]
    seat, prompt = rng.choice(prompts)
    if prompt.kind in ("vote", "card") and rng.random() < 0.4:
        return Move(seat, prompt.id, ("approve" if prompt.kind == "vote" else "success",))
    return Move(seat, prompt.id, tuple(rng.sample(prompt.options, prompt.pick)))


def positions(state, rng):
    """Each position of a random game and the move made in it; the last has none."""
    while state.step:
        move = random_move(state, rng)
        yield state, move
        state = apply(state, move)
    yield state, None
