import pytest

from tests.support.club import FIVE, PEOPLE
from tgbot.game import Forbidden, Illegal, Rules, Stale
from tgbot.presenter import talk, words
from tgbot.rooms.rules.lobby import SetRules
from tgbot.rooms.rules.talk import FINISH_WITHIN, REPLY_AFTER, Begin, Finish, NothingBegun, Say


def said(game):
    return [(each.by, each.kind, each.seat, each.value) for each in game.table.statements]


def with_computers(club, roles=FIVE):
    """Ada leads in seat 0, beside four computers."""
    game = club.lobby(1).act(0, "fill").do(0, SetRules(Rules()))
    club.deal.next(roles, 0)
    return game.act(0, "set", "seating=arranged").act(0, "start")


def test_only_a_seat_in_a_running_game_can_talk(club):
    with pytest.raises(Stale):
        club.lobby().do(0, Say("trust", 1))
    game = club.game(roles=FIVE)
    with pytest.raises(Forbidden):
        game.do(PEOPLE[7], Say("trust", 1))
    with pytest.raises(Stale):
        game.play_out().do(0, Say("trust", 1))


def test_a_statement_survives_a_restart_and_leaves_the_step_as_it_was(club):
    game = club.game(roles=FIVE, timer=60).propose().move(1, "approve")
    before = game.table
    game.do(2, Say("claim", value="merlin"))
    club.restart()
    assert said(game) == [(2, "claim", None, "merlin")]
    assert (game.waiting, game.table.log) == (before.waiting, before.log)


def test_a_first_tap_is_private_and_outlasts_the_step(club):
    game = club.game(roles=FIVE)
    before = game.table
    assert game.do(1, Begin("report", "evil")).do(2, Begin("trust")).table == before
    game.propose().do(1, Finish(4)).do(2, Finish(0))
    assert said(game) == [(1, "report", 4, "evil"), (2, "trust", 0, None)]


def test_a_first_tap_is_used_once_and_soon(club):
    game = club.game(roles=FIVE).do(1, Begin("suspect")).do(1, Finish(4)).propose().do(1, Finish(4))
    with pytest.raises(NothingBegun):
        game.do(1, Finish(3))
    game.do(1, Begin("trust"))
    club.wait(FINISH_WITHIN + 1)
    with pytest.raises(NothingBegun):
        game.do(1, Finish(3))
    with pytest.raises(Illegal, match="your own name"):
        game.do(1, Begin("claim", "merlin")).do(1, Finish(3))
    assert said(game.do(1, Finish(1))) == [(1, "suspect", 4, None), (1, "claim", None, "merlin")]


@pytest.mark.parametrize("step", ["card", "shot"])
def test_talk_in_a_secret_step_changes_nothing_else_that_the_table_sees(club, step):
    game = club.game(roles=FIVE, timer=60)
    if step == "shot":
        game.quest().quest()
    game.propose(*range(game.waiting.pick)).vote(without=[3])
    club.wait(61)
    game.cards() if step == "shot" else game.move(0, "success")
    before = game.table
    assert (game.waiting.kind, game.absent) == (step, {3: "away"})
    for seat in range(5):
        game.do(seat, Say("suspect", 2))
    after = game.table
    assert (after.version, len(after.statements)) == (before.version + 5, 5)
    assert after._replace(version=0, board=after.waiting) == before._replace(version=0, board=before.waiting)


@pytest.mark.parametrize("roles", [FIVE, FIVE[::-1]])
def test_a_computer_answers_a_person_after_a_fixed_time_and_only_once(club, roles):
    game = with_computers(club, roles)
    club.wait(10)
    game.do(0, Say("suspect", 1))
    club.wait(REPLY_AFTER - 0.1)
    assert len(said(game)) == 1
    club.wait(0.2)
    assert said(game)[1:] == [(1, "trust", 1, None)]
    game.do(0, Say("report", 1, "evil"))
    club.wait(60)
    assert len(said(game)) == 3


def test_computers_have_their_say_once_a_step_even_across_a_restart(club):
    game = with_computers(club)
    while game.table.status == "playing":
        club.wait(0)
        before = game.table.statements
        club.restart()
        club.wait(0)
        assert game.table.statements == before
        if prompt := game.view(0).prompt:
            game.move(0, *prompt.options[: prompt.pick])
        club.wait(4)
    leaders = [event.leader for event in game.table.board.events if event.type == "proposed" and event.leader]
    assert [each.by for each in game.table.statements if each.occasion == "team"] == leaders
    assert 0 not in {each.by for each in game.table.statements}


def test_for_an_absent_person_the_computer_reports_the_lady_and_says_nothing_else(club):
    game = club.game(roles=FIVE, leader=3, lady=True).quest().quest().act(2, "leave")
    game.do(0, Say("suspect", 2))
    while game.table.status == "playing":
        club.wait(5)
        for seat in (0, 1, 3, 4):
            if prompt := game.view(seat).prompt:
                game.move(seat, *(["reject"] if prompt.kind == "vote" else prompt.options[: prompt.pick]))
    [_, report] = game.table.statements
    assert (report.by, report.kind, report.by_computer) == (2, "report", True)
    assert talk.line(words("en"), game.table, 1).speaker == "The computer, for Cleo"


def test_a_substitute_is_not_given_the_words_of_the_seats_last_player(club):
    game = club.game(roles=FIVE).do(2, Say("trust", 0)).act(2, "leave")
    game.act(PEOPLE[6], "take_seat", 2).do(PEOPLE[6], Say("suspect", 0))
    assert [line.speaker for line in talk.latest(words("en"), game.table, 5)] == ["Cleo", "Gus"]
