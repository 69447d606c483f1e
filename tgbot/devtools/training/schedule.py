"""The course of training: first from recorded games, then by playing."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy

import numpy as np

from tgbot.ai.inference.seat_sets import Ints
from tgbot.ai.learned.decisions import Decisions
from tgbot.ai.learned.minds import MERLIN
from tgbot.ai.learned.playouts import Playouts, Turn
from tgbot.ai.learned.policy import BY_COMPANY, COMPANIES
from tgbot.ai.learned.reading import PARTS, Ballots, Talk, ballot_clues, talk_clues
from tgbot.devtools.training.dealing import deal_many
from tgbot.devtools.training.exploits import Trials
from tgbot.devtools.training.learning import Learner
from tgbot.devtools.training.manners import Manners
from tgbot.devtools.training.recorded import Recorded
from tgbot.devtools.training.reinforcing import reinforce
from tgbot.devtools.training.scripts import NAMED, SEATS, Script, hidden_evil
from tgbot.devtools.training.seating import EXPERT, PERSON, RIVAL, Seating
from tgbot.devtools.training.supervised import distrust_evil, imitate, learn_to_read, learn_to_shoot
from tgbot.game import LIMITS, MIN_PLAYERS, PRESETS, Rejections

# Each step plays one batch, at the next of these sizes of table.
_SIZES = (5, 10, 7, 6, 5, 8, 7, 10, 9)
_SEATS_IN_A_BATCH = 5000
_RECORDS_IN_A_BATCH = 128
_FIRST_STUDY = 400
_SEARCH_EVERY = 600
_LEAN = 0.2


class Training:
    def __init__(
        self, learner: Learner, records: Mapping[str, Sequence[Recorded]], rng: np.random.Generator
    ) -> None:
        """`records` are the games of "people", and of a "rival" program if there is one to beat."""
        self._learner, self._records, self._rng = learner, records, rng
        self.exploits: list[Script] = []
        self.manners = {players: Manners() for players in _SIZES}
        self._rival = RIVAL if "rival" in records else PERSON
        self._add_missing_networks()

    def course(self, steps: int) -> Iterator[int]:
        """The whole training. It yields after each step of play."""
        for step, rate in enumerate(np.linspace(0.007, 0.002, min(_FIRST_STUDY, steps)).tolist()):
            self.study(self._whose(step), rate)
        for step, rate in enumerate(np.linspace(0.002, 0.0001, steps).tolist()):
            for company in COMPANIES:
                self.play(_SIZES[step % len(_SIZES)], rate, company)
            if step % 4 == 0:
                self.study(self._whose(step // 4), rate / 2)
            if step % _SEARCH_EVERY == _SEARCH_EVERY - 1:
                self.find_exploits(_SIZES[step // _SEARCH_EVERY % 3])
            yield step
        self._lean_against_fixed_habits(steps // 10 + 1)

    def _lean_against_fixed_habits(self, steps: int) -> None:
        """Opponents at a mixed table don't adapt as fast as experts do, so play there leans against them.

        It goes only part of the way, because the full answer to a fixed shooter is easy to read.
        """
        learner = self._learner
        balanced = deepcopy(learner.networks | learner.averaged)
        learner.networks.update(deepcopy(balanced))
        for step in range(steps):
            self.play(_SIZES[step % len(_SIZES)], 0.001, "_mixed", fixed_opponents=True)
        for name in (name for name in balanced if name.endswith("_mixed")):
            for layer, leaning in zip(balanced[name], learner.averaged[name], strict=True):
                layer += _LEAN * (leaning - layer)
        learner.averaged = balanced

    def _whose(self, step: int) -> str:
        return "rival" if step % 3 == 1 and "rival" in self._records else "people"

    def study(self, whose: str, rate: float) -> None:
        """One step on recorded games: how they were played, who was Evil, and who was Merlin."""
        learner, sizes = self._learner, self._records[whose]
        counts = np.array([len(each.shot) for each in sizes])
        chosen = sizes[self._rng.choice(len(sizes), p=counts / counts.sum())]
        games = chosen.take(self._rng.integers(len(chosen.shot), size=_RECORDS_IN_A_BATCH))

        def answer(asked: Decisions) -> Ints:
            imitate(learner, f"{whose}.{asked.kind}", asked, answers := games.answer(asked))
            if asked.kind == "shot":
                learn_to_shoot(learner, games.deals, asked)
            return answers

        playouts = Playouts(games.deals, answer, learner.networks, self._rng, Rejections())
        playouts.talk[:] = 0
        # The recorded players will be met in any company, so their copies must not depend on it.
        playouts.computer &= self._rng.random(playouts.computer.shape) < self._rng.choice([0, 0.2, 0.6])
        turns = list(playouts.play(playouts.opening(games.first_leader)))
        learn_to_read(learner, games.deals, turns, self._rng)
        learner.step(lambda _: rate, _RECORDS_IN_A_BATCH, decay=0.1)

    def play(self, players: int, rate: float, company: str, fixed_opponents: bool = False) -> None:
        """One step on new games."""
        learner, rng, rule = self._learner, self._rng, self._rule()
        deals = deal_many(players, _SEATS_IN_A_BATCH // players, rng, standard=0.65)
        seating = Seating(deals, learner.networks, rng, rule)
        seaters = {"_among_people": self._seat_among_people, "_mixed": self._seat_mixed}
        seaters.get(company, self._seat_among_computers)(seating)
        turns = seating.play()
        if rule == Rejections() and not company:
            standard = (deals.mix == deal_many(players, 1, rng).mix).all(axis=1)
            self.manners[players].adjust(seating, turns, standard & (seating.style == EXPERT).all(axis=1))
        reinforce(learner, seating, turns, self.manners[players])
        if not fixed_opponents:
            self._learn_to_see_through(seating, turns)
        learner.step(lambda _: rate, len(seating.style), decay=0.01)
        distrust_evil(learner)

    def _learn_to_see_through(self, seating: Seating, turns: Sequence[Turn]) -> None:
        learner, deals, rng = self._learner, seating.deals, self._rng
        learn_to_read(learner, deals, turns, rng)
        # The shooter learns mostly from expert Merlins. If it expected a plainer one, they would overact.
        plain = seating.style[deals.part == MERLIN] != EXPERT
        skipped = plain & (seating.playouts.computer.mean(axis=1) > 0.7) & (rng.random(len(plain)) < 0.7)
        for asked in (each.asked for each in seating.answered if each.asked.kind == "shot"):
            learn_to_shoot(learner, deals, asked.take(np.flatnonzero(~skipped[asked.game])))

    def find_exploits(self, players: int) -> None:
        """Search for each role's best script. Later games are played against those too."""
        trials = Trials(self._learner.networks, players, self._rng, 1000)
        self.exploits += [trials.search(role, 2, 250, self.exploits[-12:]) for role in trials.roles()]

    def _add_missing_networks(self) -> None:
        """Each takes its shape from a question of its kind."""
        learner, first = self._learner, np.zeros(1, np.intp)
        playouts = Seating(deal_many(MIN_PLAYERS, 1, self._rng), {}, self._rng, Rejections()).playouts
        questions = playouts.questions(playouts.opening(first))
        minds = questions.minds.public
        public, about_team = questions.about_team(first)
        for asked in (
            questions.team(first),
            *(questions.yes_or_no(kind, about_team, first, first) for kind in ("vote", "card")),
            questions.opinion(first, first, np.ones(1, np.float32)),
            questions.shot(first, first),
        ):
            names = [
                f"expert.{asked.kind}{each}" for each in (COMPANIES if asked.kind in BY_COMPANY else [""])
            ]
            names += [f"{whose}.{asked.kind}" for whose in self._records if asked.kind != "opinion"]
            for name in names:
                learner.ensure(name, len(asked.facts.names), len(asked.features.names))
        ballots = Ballots(first, first == 0, first, first)
        for clues in (
            ballot_clues(minds, public, ballots),
            talk_clues(minds, Talk(minds.tables.stances, playouts.computer)),
        ):
            learner.ensure(clues.network, len(clues.inputs), PARTS * clues.relations.shape[-2])

    def _seat_among_computers(self, seating: Seating) -> None:
        """Experts alone, with one person, or with one script."""
        rng, (games, players) = self._rng, seating.style.shape
        company = rng.choice(["experts", "person", "script"], games, p=[0.5, 0.15, 0.35])
        seating.style[company == "person", rng.integers(players)] = PERSON
        self._share_out_talk(seating)
        for share in np.array_split(np.flatnonzero(company == "script"), 4):
            seating.add(self._script(), share)

    def _seat_mixed(self, seating: Seating) -> None:
        """Experts against a side of others, against an Evil side that hides well, or beside some people."""
        rng, style, evil = self._rng, seating.style, seating.deals.evil
        company = rng.choice(["side", "hidden", "people"], (len(style), 1), p=[0.4, 0.35, 0.25])
        other = rng.choice([PERSON, self._rival], company.shape, p=[0.3, 0.7])
        style[:] = np.where((company == "side") & (evil == (rng.random(company.shape) < 0.5)), other, style)
        style[(company == "people") & (rng.random(style.shape) < 0.45)] = PERSON
        self._share_out_talk(seating)
        for share in np.array_split(np.flatnonzero(company == "hidden"), 3):
            games, seats = np.nonzero(evil[share])
            seating.add_at(hidden_evil(rng), share[games], seats)

    def _seat_among_people(self, seating: Seating) -> None:
        """One expert, or as many as still count as few. Some tables are the rival's, so it can't be naive."""
        rng, (games, players) = self._rng, seating.style.shape
        experts = rng.integers(1, int(COMPANIES["_among_people"] * players) + 1, (games, 1))
        others = rng.choice([PERSON, self._rival], (games, 1), p=[0.88, 0.12])
        seating.style[:] = np.where(np.arange(players) < experts, EXPERT, others)
        seating.style[:] = rng.permuted(seating.style, axis=1)
        self._share_out_talk(seating)

    def _share_out_talk(self, seating: Seating) -> None:
        """Most people say nothing, rivals never do, and nor do some whole tables."""
        rng, style, talk = self._rng, seating.style, seating.playouts.talk
        table = rng.random((len(style), 1))
        talk[:] = np.where(style == PERSON, rng.choice([0, 0.5, 1.5], style.shape) * (table < 0.3), talk)
        talk[(style == RIVAL) | (table > 0.9)] = 0

    def _rule(self) -> Rejections:
        unusual = Rejections(limit=int(self._rng.choice(LIMITS[:5])))
        return (PRESETS["oath"], unusual, Rejections())[self._rng.choice(3, p=[0.08, 0.06, 0.86])]

    def _script(self) -> Script:
        rng, source = self._rng, self._rng.random()
        scripts = self.exploits if self.exploits and source < 0.4 else list(NAMED.values())
        if source > 0.8:
            return Script(str(rng.choice(list(SEATS))), {}).varied(rng).varied(rng).varied(rng)
        return scripts[rng.integers(len(scripts))]
