"""Rules and a role that exist only here, added in the way that docs/engine.md describes."""

import shutil
import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest
from pydantic import TypeAdapter

from tests.support.needs import ROOT
from tests.support.table import Game, table
from tgbot.game import Illegal, Move, Rules, Stale, State, apply, deal, variants
from tgbot.game.stage import Question, Stage, Variant
from tgbot.game.transitions import reject_team


@pytest.fixture
def add_rule(monkeypatch):
    def add(*stages, **members):
        members = {"key": "extra", "stages": stages, "applies": lambda self, rules: True} | members
        monkeypatch.setattr(variants, "VARIANTS", (*variants.VARIANTS, type("Extra", (Variant,), members)()))

    return add


class Bless(Stage):
    kind = "bless"
    hook = "before_vote"

    def ask(self, state):
        return Question((state.leader,), ("again", "done"))

    def chose(self, state, seat, value):
        return replace(state, pending=(self.kind, *state.pending)) if value == "again" else state


class Veto(Stage):
    kind = "veto"
    hook = "before_cards"

    def ask(self, state):
        return Question((4,), ("veto", "none"))

    def chose(self, state, seat, value):
        return reject_team(state) if value == "veto" else state


class Draw(Stage):
    kind = "draw"
    hook = "before_quest"

    def act(self, state):
        return state.with_data("extra", drawn=state.deck("extra")[: len(state.results) + 1])


def test_no_two_stages_have_the_same_kind():
    kinds = [stage.kind for variant in variants.VARIANTS for stage in variant.stages]
    kinds += ["team", "vote", "card", "count", "shot"]
    assert len(set(kinds)) == len(kinds)


def test_two_stages_at_one_hook_both_run_in_the_order_of_their_variants(add_rule):
    add_rule(Bless())
    game = table(excalibur=True).propose(0, 1)
    asked = [each.waiting.id for each in (game, game.answer(1), game.answer(1).answer("done"))]
    assert asked == ["q1.p1.sword", "q1.p1.bless", "q1.p1.vote"]


def test_a_prompt_asked_again_has_a_new_id_and_a_late_answer_to_the_first_is_stale(add_rule):
    add_rule(Bless())
    first = table().propose()
    second = first.answer("again")
    asked = [each.waiting.id for each in (first, second, second.answer("again"))]
    assert asked == ["q1.p1.bless", "q1.p1.r2.bless", "q1.p1.r3.bless"]
    with pytest.raises(Stale):
        apply(second.state, Move(0, "q1.p1.bless", ("done",)))
    assert second.answer("done").vote(approving=()).propose().waiting.id == "q1.p2.bless"


def test_a_stage_can_reject_an_approved_team(add_rule):
    add_rule(Veto())
    game = table().propose().vote()
    assert (game.answer("veto").waiting.id, game.answer("none").waiting.id) == ("q1.p2.team", "q1.p1.card")


def test_a_second_deck_is_kept_beside_the_lancelots_and_stored(add_rule):
    add_rule(Draw(), deck=lambda self, rules, players: (tuple("abcdefg"), players))
    state = Game(deal(Rules(lancelots="switch"), 6, Random(0))).succeed().state
    assert (len(state.deck("lancelots")), len(set(state.deck("extra")))) == (3, 6)
    assert state.variant_data["extra"]["drawn"] == state.deck("extra")[:2]
    assert TypeAdapter(State).validate_json(TypeAdapter(State).dump_json(state)) == state
    with pytest.raises(Illegal):
        table(6, lancelots="switch", deck=state.deck("lancelots"))


NEW_ROLES = """
    "wraith": RoleSpec("evil", optional=True),
    "seer": RoleSpec("good", sees=("merlin", "ally"), optional=True),
"""
PLAY_THEM = """
import json
from tgbot.ai.inference.beliefs import private_beliefs
from tgbot.ai.inference.timeline import timeline
from tgbot.devtools.arena.games import Series
from tgbot.devtools.arena.seatings import SEATINGS
from tgbot.game import Record, Rules, parse, replay, view, write_record

rules = Rules(roles=["percival", "morgana", "wraith", "seer"], lady=True)
for seed in range(3):
    board = Series().play(rules, 7, SEATINGS["self"], seed)
    state, _ = replay(parse(Record, json.dumps(write_record(seed, board))))
    wraith, evil = state.roles.index("wraith"), sum(1 << s for s in state.seats if state.side(s) == "evil")
    for seat in state.seats:
        secret = view(state, seat).secret
        assert wraith not in secret.knows and (seat != wraith or not secret.knows)
        beliefs = private_beliefs(timeline(board), seat, secret)
        assert beliefs.chances[beliefs.sets == evil] > 0
        if secret.role == "seer":
            assert beliefs.merlin[state.roles.index("merlin")] > 0.999
"""


def test_a_role_that_only_changes_who_sees_whom_is_one_specification(tmp_path):
    """A copy of the code gets one line for each role. Computers then play it, and its records replay."""
    for package in ("game", "ai", "devtools/arena"):
        shutil.copytree(ROOT / "tgbot" / package, tmp_path / "tgbot" / package)
    (tmp_path / "tgbot/__init__.py").touch()
    specs = tmp_path / "tgbot/game/roles/specs.py"
    specs.write_text(
        specs.read_text().replace('    "minion": RoleSpec', NEW_ROLES + '    "minion": RoleSpec')
    )
    subprocess.run([sys.executable, "-c", PLAY_THEM], cwd=tmp_path, check=True)
