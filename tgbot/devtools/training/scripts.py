"""Scripted strategies: the simple habits that a person might use against computer players.

A habit scores each option of one kind of decision, and has one parameter `x`, from 0 to 1.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tgbot.ai.inference.seat_sets import Ints
from tgbot.ai.learned import minds as parts
from tgbot.ai.learned.arrays import Named, Numbers
from tgbot.ai.learned.decisions import Decisions
from tgbot.ai.learned.playouts import Deals

# A habit gets the seat's facts, the options' features and its parameter.
Habit = Callable[[Named, Named, float], Any]
# An option that scores this much more than another is all but sure to be taken first.
SURE = 30


def _yes(chance: Any) -> Any:
    """Scores for no and yes."""
    yes = np.asarray(chance, np.float32).reshape(1, -1)
    return np.log(np.concatenate([1 - yes, yes]) + 1e-9)


def _for_own_side(facts: Named, x: float) -> Any:
    return np.where(facts["evil"] > 0, facts["own_safe"] < 0.5, facts["own_share"] >= x)


def _honest_late(facts: Named, x: float, before: Any) -> Any:
    """With two quests lost, or at Good's match point for Evil, the seat drops its act."""
    late = facts["two_lost"] + facts["two_won"] * facts["evil"] > 0
    return _yes(np.where(late, _for_own_side(facts, x), before))


def _played(facts: Named) -> Any:
    return facts["one_won"] + facts["one_lost"] + 2 * (facts["two_won"] + facts["two_lost"])


def _tally(features: Named, *words: str) -> Any:
    return sum(features[name] ** 2 for name in features.names if all(word in name for word in words))


HABITS: dict[str, dict[str, Habit]] = {
    "vote": {
        "own teams only": lambda f, o, x: _honest_late(f, x, f["on_team"] > 0),
        "own safe teams only": lambda f, o, x: _honest_late(f, x, (f["on_team"] > 0) & _for_own_side(f, x)),
        "for own side": lambda f, o, x: _yes(_for_own_side(f, x)),
        "as a Servant": lambda f, o, x: _honest_late(f, x, f["servant_share"] >= x),
        "by coin": lambda f, o, x: _yes(np.maximum(x, f["leads"])),
        "by coin until late": lambda f, o, x: _honest_late(f, 0.6, np.maximum(x, f["leads"])),
        "wrongly at first": lambda f, o, x: _yes(_for_own_side(f, x) ^ (f["first_quest"] > 0)),
    },
    "team": {
        "safest": lambda f, o, x: SURE * (o["self"] + o["own_safe"] + x * o["servant_share"] / 4),
        "as a Servant": lambda f, o, x: SURE * (o["self"] + x * o["servant_share"]),
        "without self": lambda f, o, x: SURE * (x * o["own_safe"] + (1 - x) * o["servant_share"] - o["self"]),
        "badly at first": lambda f, o, x: (
            SURE * (o["self"] + o["own_safe"] * np.where(_played(f) <= 2 * x, -0.5, 1))
        ),
        "with allies": lambda f, o, x: SURE * (o["self"] + x * o["own_evil"] + o["servant_share"] / 4),
        "without allies": lambda f, o, x: SURE * (2 * o["self"] - o["own_evil"] + x * o["servant_share"] / 2),
        "last success": lambda f, o, x: SURE * (o["last_success"] + x * o["self"] + o["own_safe"] / 4),
    },
    "card": {
        "by coin": lambda f, o, x: _yes(np.full_like(f["evil"], x)),
        "sleeper": lambda f, o, x: _yes(_played(f) >= 3 * x),
        "first from the leader": lambda f, o, x: _yes(
            (f["evil_ahead"] < 0.7) * np.maximum(x, 1 - f["first_quest"])
        ),
        "only in a crowd": lambda f, o, x: _yes((1 - f["pair"] * x) * (f["own_safe"] < 0.5)),
    },
    "opinion": {
        "the truth": lambda f, o, x: (
            SURE * (x * (o["is_evil"] + o["looks_evil"] / 2) + 0.02 * o["said_before"])
        ),
        "lies": lambda f, o, x: SURE * (x * o["looks_evil"] / 2 - o["is_evil"]),
        "with the crowd": lambda f, o, x: SURE * x * o["looks_evil"],
        "against the crowd": lambda f, o, x: SURE * -x * o["looks_evil"],
        "changing one's mind": lambda f, o, x: SURE * (x * o["is_evil"] / 4 - o["said_before"]),
        "tit for tat": lambda f, o, x: SURE * (o["suspects_me"] + x * o["looks_evil"] / 4),
    },
    "shot": {
        "avoided Evil on quest 1": lambda f, o, x: SURE * _knew(o, "early", x),
        "avoided Evil throughout": lambda f, o, x: SURE * _knew(o, "_", x),
        "backed Evil on quest 1": lambda f, o, x: SURE * -_knew(o, "early", x),
        "never wrong": lambda f, o, x: SURE * (o["never_wrong"] + x * o["never_named_evil"]),
        "rejected most": lambda f, o, x: SURE * (_tally(o, "rejected") - x * _tally(o, "rejected", "clean")),
        "spoke most truly": lambda f, o, x: SURE * (o["spoke_truly"] + x * o["chance"]),
    },
}


def _knew(features: Named, when: str, x: float) -> Any:
    """Good votes and teams, less bad ones, of which `x` weighs the teams against the votes."""

    def count(move: str, team: str) -> Any:
        return _tally(features, move, team, when)

    votes = count("rejected", "dirty") - count("approved", "dirty") - count("rejected", "clean")
    return (1 - x) * votes + x * (count("named", "clean") - count("named", "dirty"))


SEATS = {
    "merlin": (parts.MERLIN,),
    "percival": (parts.PERCIVAL,),
    "servant": (parts.SERVANT,),
    "morgana": (parts.MORGANA,),
    "assassin": (parts.ALLIED,),
    "oberon": (parts.ALONE,),
}


@dataclass(frozen=True)
class Script:
    """It takes one role's seat, and leaves each decision that it has no habit for to the expert."""

    role: str
    habits: Mapping[str, tuple[str, float]]
    # It gives this many opinions for each ballot. None is as many as a computer player.
    talk: float | None = None

    def __str__(self) -> str:
        habits = [f"{kind} {name} ({x:.2g})" for kind, (name, x) in self.habits.items()]
        return f"{self.role}: " + ", ".join(
            habits + ([] if self.talk is None else [f"talks {self.talk:.2g}"])
        )

    def seats(self, deals: Deals) -> Ints:
        """Its seat in each game, or -1 where the role isn't in play."""
        if self.role == "assassin":
            return deals.shooter
        fits = deals.part == SEATS[self.role]
        return np.where(fits.any(axis=1), fits.argmax(axis=1), -1)

    def scores(self, asked: Decisions) -> Numbers:
        name, x = self.habits[asked.kind]
        scores = HABITS[asked.kind][name](asked.facts, asked.features, x)
        return np.broadcast_to(scores, asked.allowed.shape).astype(np.float32)

    def varied(self, rng: np.random.Generator) -> Script:
        """The same script with one habit changed, added or dropped."""
        is_evil = SEATS[self.role][0] >= parts.ALLIED
        kinds = ["vote", "team", "opinion", *["card"] * is_evil, *["shot"] * (self.role == "assassin")]
        kind, habits, x = str(rng.choice(kinds)), dict(self.habits), round(rng.random(), 2)
        old, change = habits.pop(kind, None), rng.random()
        if old is None or change > 0.2:
            habits[kind] = (old[0] if old and change > 0.6 else str(rng.choice(list(HABITS[kind]))), x)
        talk = float(rng.choice([0, 0.5, 1, 2, 4])) if kind == "opinion" else self.talk
        return replace(self, habits=habits, talk=talk)


def hidden_evil(rng: np.random.Generator) -> Script:
    """For a whole Evil side: it votes and leads as Servants would, and never plays two Fails for one."""
    habits = {
        "vote": ("as a Servant", rng.uniform(0.3, 0.8)),
        "team": (str(rng.choice(["as a Servant", "without allies"])), 1.0),
        "card": ("first from the leader", rng.uniform(0.2, 0.5)),
    }
    return Script("assassin", habits, talk=0)


NAMED = {
    "the ten-line Merlin": Script("merlin", {"team": ("safest", 0), "vote": ("own teams only", 0.6)}, 0),
    "an open Merlin": Script("merlin", {"team": ("safest", 0), "vote": ("for own side", 0.6)}),
    "a Merlin who plays a Servant": Script(
        "merlin", {"team": ("as a Servant", 1), "vote": ("as a Servant", 0.7)}
    ),
    "a Merlin who approves all": Script("merlin", {"team": ("safest", 1), "vote": ("by coin until late", 1)}),
    "a Merlin who starts badly": Script(
        "merlin", {"team": ("badly at first", 0), "vote": ("wrongly at first", 0.6)}
    ),
    "a Merlin who tells all": Script("merlin", {"opinion": ("the truth", 1)}, 4),
    "a Merlin who lies": Script("merlin", {"opinion": ("lies", 0)}, 1),
    "a silent Merlin": Script("merlin", {}, 0),
    "an open Percival": Script("percival", {"team": ("safest", 0), "vote": ("for own side", 0.8)}),
    "a loud Percival": Script("percival", {"opinion": ("the truth", 1)}, 4),
    "a Servant who trusts only own teams": Script("servant", {"vote": ("own teams only", 0.6)}),
    "a Servant who rejects all": Script("servant", {"vote": ("by coin", 0)}),
    "a Servant who approves all": Script("servant", {"vote": ("by coin", 1)}),
    "a Servant who draws the shot": Script("servant", {"opinion": ("with the crowd", 1)}, 4),
    "an Assassin who watches quest 1": Script("assassin", {"shot": ("avoided Evil on quest 1", 0.5)}),
    "an Assassin who watches every vote": Script("assassin", {"shot": ("avoided Evil throughout", 0.3)}),
    "an Assassin who shoots the faultless": Script("assassin", {"shot": ("never wrong", 0.5)}),
    "an Assassin who expects a bluff": Script("assassin", {"shot": ("backed Evil on quest 1", 0.8)}),
    "an Assassin who listens": Script("assassin", {"shot": ("spoke most truly", 0.2)}),
    "an Assassin who always fails": Script("assassin", {"card": ("by coin", 1)}),
    "an Assassin who sleeps": Script("assassin", {"card": ("sleeper", 1), "vote": ("as a Servant", 0.7)}),
    "an Assassin who smears": Script("assassin", {"opinion": ("lies", 0.5)}, 4),
    "an Assassin who betrays allies": Script("assassin", {"opinion": ("the truth", 1)}, 2),
    "a Morgana who votes for Evil": Script(
        "morgana", {"vote": ("for own side", 0.5), "team": ("with allies", 1)}
    ),
    "a Morgana who plays a Servant": Script(
        "morgana", {"vote": ("as a Servant", 0.7), "team": ("without allies", 1)}
    ),
    "a Morgana who echoes the table": Script("morgana", {"opinion": ("with the crowd", 1)}, 4),
    "a Morgana who keeps changing her mind": Script("morgana", {"opinion": ("changing one's mind", 0)}, 4),
}
