from random import Random
from typing import get_args

import pytest

from tests.support.club import FIVE
from tgbot import ai
from tgbot.ai import hints
from tgbot.chat.render import popups
from tgbot.chat.render.markup import length
from tgbot.game import Move, Reason, Rules, apply, check_choice, deal, start, view
from tgbot.presenter import LANGUAGES, words
from tgbot.presenter.hints import hint_text


def after(*steps, roles=FIVE, rules=None):
    """A step is a team, or the answer that every seat gives."""
    state = start(rules or Rules(), roles, 0)
    for given in steps:
        step = state.step
        for seat in step.seats:
            state = apply(state, Move(seat, step.id, given if isinstance(given, tuple) else (given,)))
    return state


FAILED = ((0, 3), "approve", "fail")
LAST_TEAM = (*[(0, 1), "reject"] * 4, (3, 4))


@pytest.mark.parametrize(
    ("steps", "seat", "choice", "motive", "about"),
    [
        ((), 0, (0, 1), "safest", 1),
        ((), 0, (0, 3), "hide", None),
        (((1, 3),), 0, ("reject",), "risky", 3),
        (((1, 2),), 0, ("reject",), "hide", None),
        (((0, 1),), 2, ("reject",), "left_out", None),
        (LAST_TEAM, 2, ("approve",), "last_chance", None),
        (LAST_TEAM, 3, ("reject",), "last_chance", None),
        (((0, 4),), 3, ("approve",), "infiltrate", None),
        (((0, 4),), 3, ("reject",), "blend", None),
        (((0, 1),), 3, ("reject",), "block", None),
        (((0, 3), "approve"), 0, ("success",), "good_card", None),
        (((0, 3), "approve"), 3, ("fail",), "sabotage", None),
        (((0, 3), "approve"), 3, ("success",), "blend", None),
        (((3, 4), "approve"), 3, ("success",), "ally_aboard", None),
    ],
)
def test_the_reason_fits_whatever_the_expert_chooses(monkeypatch, steps, seat, choice, motive, about):
    monkeypatch.setattr(hints, "preferences", lambda view: [(choice, 0.6)])
    found = ai.hint(view(after(*steps), seat))
    assert (found.choice, found.motive, found.seat) == (choice, motive, about)


def test_a_reason_cites_what_the_table_saw(monkeypatch):
    monkeypatch.setattr(hints, "preferences", lambda view: [(("reject",), 1.0)])
    found = ai.hint(view(after(*FAILED, (0, 1, 3)), 0))
    assert (found.seat, found.evidence) == (3, Reason("on_failed", 1))


def test_the_shot_counts_rejections_of_known_evil(monkeypatch):
    monkeypatch.setattr(hints, "preferences", lambda view: [((0,), 1.0)])
    quests = [step for team in ((0, 3), (0, 1, 2), (0, 1)) for step in (team, "approve", "success")]
    assert ai.hint(view(after((3, 4), "reject", *quests), 3)).rejected == (1, 2)


def test_twin_deals_get_the_same_hint():
    twin = ("assassin", "morgana", "servant", "percival", "merlin")
    one, other = (ai.hint(view(after(*FAILED, (0, 1, 2), roles=roles), 2)) for roles in (FIVE, twin))
    assert one == other


def test_any_prompt_gets_the_experts_legal_answer_and_the_same_twice():
    rng, kinds = Random(1), set()
    state = deal(Rules(lady=True, targeting=True, excalibur=True, lancelots="announced"), 7, rng)
    while step := state.step:
        if (asked := (step.kind, state.quest)) not in kinds:
            kinds.add(asked)
            mine = view(state, rng.choice(step.seats))
            found = ai.hint(mine)
            check_choice(found.choice, step.options, step.pick)
            assert (found, found.choice) == (ai.hint(mine), ai.preferences(mine)[0][0])
        for seat in step.seats:
            choice = ("approve",) if step.kind == "vote" else tuple(rng.sample(step.options, step.pick))
            state = apply(state, Move(seat, step.id, choice))
    assert len({kind for kind, _ in kinds}) >= 7


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_pop_up_always_has_the_advice_and_its_reason(club, language):
    w, table = words(language), club.game(10).table
    crowded = table._replace(seats=tuple(seat._replace(name="م" * 64) for seat in table.seats))
    for motive in get_args(hints.Motive):
        found = hints.Hint((5, 6, 7, 8, 9), 0.5, (1.0,) * 10, motive, 9, Reason("on_failed", 1))
        assert length(popups.hint(w, crowded, found).text) <= popups.LIMIT
        advice, reasons = hint_text(w, table, found, table.names)
        assert popups.hint(w, table, found).text.startswith(f"{advice}\n{reasons[0]}")
