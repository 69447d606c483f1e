from collections import Counter
from dataclasses import replace
from functools import cache
from random import Random
from typing import get_args

import pytest

from tests.support.table import Game, table
from tgbot import ai
from tgbot.ai.talk import evidence, speaking
from tgbot.game import Fact, Move, Reason, Rules, Statement, apply, deal, rounds, say, view
from tgbot.presenter import LANGUAGES, talk, words

RULES = (
    Rules(),
    Rules(lady=True),
    Rules(lady=True, excalibur=True, targeting=True, lancelots="switch"),
    Rules(rejections={"rule": "quest_fails", "limit": 2}),
    Rules(rejections={"rule": "forced", "limit": 2}, lady=True),
)


def anyone(seen, stance, rng):
    """An opinion that reads the secret, and draws more or fewer numbers because of it."""
    for _ in seen.secret.role:
        rng.random()
    return rng.choice([seat for seat in range(seen.board.players) if seat != seen.seat])


@cache
def moments(games=40):
    """From games of random moves and random opinions: each position after a step, and what was then said."""
    found = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(speaking, "opinion", anyone)
        patch.setattr(speaking, "claim", lambda seen, rng: rng.choice(["good", "evil"]))
        for seed in range(games):
            rng = Random(seed)
            state = deal(RULES[seed % len(RULES)], (5, 7, 10)[seed % 3], rng)
            while step := state.step:
                for seat in state.seats:
                    said = ai.remarks(view(state, seat), rng)
                    found.append((state, seat, said))
                    for statement in said:
                        state = say(state, statement)
                for seat in step.seats:
                    lean = step.kind == "vote" and rng.random() < 0.3
                    choice = ["approve"] if lean else rng.sample(step.options, step.pick)
                    state = apply(state, Move(seat, step.id, tuple(choice)))
    return found


def all_said():
    return [(state, statement) for state, _, said in moments() for statement in said]


def is_true(state, said):
    """Each sentence's meaning, worked out from the raw events and apart from the code that cites it."""
    seat, number, teams, went, votes, attempt = said.seat, said.reason.number, [], {}, None, 0
    for event in state.events:
        if event.type == "proposed":
            teams, votes, attempt, before = [*teams, event], None, attempt + 1, list(went.values())
            last_chance = attempt == state.rules.rejections.limit
        elif event.type == "voted":
            votes = {s: s in event.approvals for s in state.seats}
        elif event.type == "quest_ended":
            attempt = 0
            if event.team:
                went[event.quest] = (event.success, event.team, teams[-1].leader, (votes or {}).get(seat))
    if not teams:
        return False
    failed, passed = ([q for q in went.values() if q[0] == success] for success in (False, True))
    won, team, leader, approved = went.get(number, (None, (), None, None))
    now = set(teams[-1].team)
    tainted, proven = ({s for q in before if q[0] == success for s in q[1]} for success in (False, True))
    reports = {(s.by, s.value) for s in state.statements if (s.kind, s.seat) == ("report", seat)}
    return {
        "on_both_failed": [seat in q[1] for q in failed] == [True, True],
        "on_both_passed": [seat in q[1] for q in passed] == [True, True],
        "approved_both_failed": [q[3] for q in failed] == [True, True],
        "rejected_both_failed": [q[3] for q in failed] == [False, False],
        "led_failed": won is False and leader == seat,
        "led_passed": won is True and leader == seat,
        "on_failed": won is False and seat in team,
        "on_passed": won is True and seat in team,
        "approved_failed": (won, approved) == (False, True),
        "rejected_failed": (won, approved) == (False, False),
        "rejected_passed": (won, approved) == (True, False),
        "never_failed": failed and all(seat not in q[1] for q in failed),
        "reported_good": (number, "good") in reports,
        "reported_evil": (number, "evil") in reports,
        "own_report": (said.by, "good" if said.kind == "trust" else "evil") in reports,
        "last_chance": last_chance,
        "opening": not before,
        "proven": 2 * len(now & proven) > len(now),
        "avoiding": tainted and not now & tainted,
        "fresh": [each.team for each in teams].count(teams[-1].team) == 1,
        "tainted": now & tainted,
        "left_out": said.by not in now,
    }[said.reason.fact]


def test_every_reason_that_is_cited_is_true():
    cited = [(state, said) for state, said in all_said() if said.reason]
    assert [said for state, said in cited if not is_true(state, said)] == []
    assert {said.reason.fact for _, said in cited} == set(get_args(Fact))


def test_an_opinion_is_a_hunch_only_where_there_is_no_evidence():
    hunches = [(s, said) for s, said in all_said() if said.occasion == "opinion" and not said.reason]
    assert hunches
    for state, said in hunches:
        found = evidence.in_favour if said.kind == "trust" else evidence.against
        assert found(view(state, None).board, said.seat) == []


def test_a_vote_is_explained_as_it_was_cast():
    explained = [(s, said) for s, said in all_said() if said.occasion in ("approved", "rejected")]
    assert {(said.occasion, said.seat == said.by) for _, said in explained} == {
        (occasion, own) for occasion in ("approved", "rejected") for own in (False, True)
    }
    for state, said in explained:
        assert (said.by in state.events[-1].approvals) == (said.occasion == "approved")


def test_nobody_contradicts_their_own_report():
    reports = 0
    for state, said in all_said():
        own = [
            old.value for old in state.statements if (old.by, old.topic) == (said.by, ("report", said.seat))
        ]
        reports += bool(own)
        assert own in ([], [{"trust": "good", "suspect": "evil"}.get(said.kind)])
    assert reports


def test_opinions_come_at_the_stated_rate_and_only_after_a_vote_or_a_quest():
    chances, stances = 0, Counter()
    for state, seat, said in moments():
        opinions = [each.kind for each in said if each.kind != "report" and each.seat != seat]
        moves = [event.type for event in state.events if getattr(event, "kind", "") != "loyalty"]
        if moves[-1:] in (["voted"], ["quest_ended"]) and state.step.kind not in ("flip", "shot"):
            chances += 2 / state.players
            stances.update(opinions)
        else:
            assert opinions == []
        assert state.step.kind != "shot" or said == []
    assert stances["trust"] == pytest.approx(chances / 2, rel=0.15)
    assert stances["suspect"] == pytest.approx(chances / 2, rel=0.15)


def test_in_another_deal_a_seat_speaks_just_as_often_and_the_same_way(monkeypatch):
    """Only whom it names may differ. Where that is the same, so is every word."""
    monkeypatch.setattr(speaking, "opinion", anyone)
    monkeypatch.setattr(speaking, "claim", lambda seen, rng: seen.secret.side)
    named_alike = Counter()
    for seed, (state, seat, _) in enumerate(moments()[::5]):
        twin = replace(state, roles=state.roles[::-1])
        one, other = (ai.remarks(view(each, seat), Random(seed)) for each in (state, twin))
        for first, second in zip(one, other, strict=True):
            assert (first.kind, first.seat == seat) == (second.kind, second.seat == seat)
            named_alike[first.seat == second.seat] += 1
            assert first.seat != second.seat or replace(first, value=None) == replace(second, value=None)
    assert named_alike[True] > 50
    assert named_alike[False] > 50


def defence(game, seat):
    return ai.defence(game.board, seat, Random(0))


def answered(game, seat):
    [said] = defence(game, seat)
    return Game(say(game.state, said))


def test_an_accused_seat_answers_with_its_record():
    game = table().propose(0, 1).vote().cards().say(3, "suspect", 1)
    assert defence(game, 1) == [Statement(1, "trust", 1, occasion="defence", reason=Reason("on_passed", 1))]
    assert defence(game, 0) == defence(game.say(3, "trust", 0).say(0, "suspect", 0), 0) == []
    assert defence(game.say(3, "report", 0, "evil"), 0)


def test_a_seat_defends_itself_once_a_step_and_answers_each_accuser_once_a_quest():
    game = answered(table().say(3, "suspect", 1), 1)
    assert defence(game.say(4, "suspect", 1), 1) == []
    assert defence(game.propose().say(3, "suspect", 1), 1) == []
    assert defence(game.propose().say(4, "suspect", 1), 1)
    assert defence(game.succeed().say(3, "suspect", 1), 1)
    assert defence(table().say(3, "suspect", 1).reject(), 1) == []


@pytest.mark.parametrize(
    ("game", "facts"),
    [
        (table().propose(), ["opening"]),
        (table().succeed().propose(0, 1, 4), ["proven", "fresh"]),
        (table().fail(3, 4).propose(0, 1, 2), ["avoiding", "fresh"]),
        (table().fail(3, 4).propose(0, 1, 4).vote(approving=()).propose(0, 1, 4), []),
        (table(rule="forced", limit=4).reject(3).propose(), ["last_chance", "opening"]),
        (table().propose(0, 4).vote().cards().propose(0, 1, 4).vote().cards({4}).propose(0, 4), []),
    ],
)
def test_what_speaks_for_a_team(game, facts):
    team = rounds(game.events)[-1].proposals[-1]
    assert [reason.fact for reason in evidence.for_team(game.board, team)] == facts


def reports(holder, target):
    game = table(leader=(holder + 1) % 5, lady=True).succeed(2).answer(target)
    return {said.value for seed in range(20) for said in ai.report(game.seen_by(holder), Random(seed))}


def test_good_reports_the_ladys_answer_truly():
    assert (reports(2, 1), reports(2, 4), reports(0, 4)) == ({"good"}, {"evil"}, {"evil"})


def test_evil_covers_for_an_ally_and_sometimes_smears_a_good_player():
    assert (reports(3, 4), reports(3, 1)) == ({"good"}, {"good", "evil"})


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_line_has_words_that_name_its_seat(language):
    w, names = words(language), [f"<{chr(65 + seat)}>" for seat in range(10)]
    lines = set()
    for index, said in enumerate({said: None for _, said in all_said()}):
        lines.add(text := talk.sentence(w, said, names, index))
        assert (names[said.seat] in text) == (said.seat != said.by)
    assert len(lines) > 300


def test_an_accusation_in_words():
    said = Statement(0, "suspect", 1, occasion="opinion", reason=Reason("approved_both_failed"))
    assert [talk.sentence(words("en"), said, ["Ada", "Ben"], index) for index in range(2)] == [
        "I suspect Ben. Ben approved both teams that failed.",
        "I don't trust Ben. Ben approved both teams that failed.",
    ]
