"""The team plays its cards, and they are counted. After three successes, Evil takes the last shot."""

from dataclasses import replace

from tgbot.game import variants
from tgbot.game.dealing import sightings
from tgbot.game.events import Option, QuestEnded, Shot
from tgbot.game.roles.specs import SPECS
from tgbot.game.sizes import fails_needed
from tgbot.game.stage import Answers, Question, Stage
from tgbot.game.state import State
from tgbot.game.transitions import end_game, end_quest


class PlayCards(Stage):
    kind = "card"
    secrecy = "counted"

    def ask(self, state: State) -> Question:
        return Question(state.team, ("success", "fail"))

    def settle(self, state: State, answers: Answers) -> State:
        failing = tuple(seat for seat in state.team if _counts_as_fail(state, seat, answers[seat][0]))
        return replace(state, failing=failing)


class CountCards(Stage):
    kind = "count"

    def act(self, state: State) -> State:
        fails = len(state.failing)
        success = fails < fails_needed(state.players, state.quest)
        return end_quest(state, QuestEnded(state.quest, state.team, fails, success))


class TakeShot(Stage):
    kind = "shot"
    secrecy = "covert"

    def ask(self, state: State) -> Question:
        shooter = state.shooter
        spared = [seat for shown in sightings(state.rules, state.roles, shooter) for seat in shown.seats]
        # An ally who can change sides may be named, and sparing only the others would point him out.
        if any(SPECS[state.roles[seat]].switches_on for seat in spared):
            spared = []
        return Question((shooter,), (seat for seat in state.seats if seat not in (shooter, *spared)))

    def settle(self, state: State, answers: Answers) -> State:
        target = int(answers[state.shooter][0])
        state = replace(state, events=(*state.events, Shot(state.shooter, target)))
        return end_game(state, "merlin_shot" if state.roles[target] == "merlin" else "merlin_missed")


def _counts_as_fail(state: State, seat: int, card: Option) -> bool:
    fails = card == "fail" and state.side(seat) == "evil"
    for variant in variants.in_force(state.rules):
        fails = variant.fails(state, seat, fails)
    return fails
