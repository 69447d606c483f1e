"""What the screen says of the shot and of the loyalty cards is true for every seat, in every variant."""

import re

import pytest
from markupsafe import escape

from tests.support.club import PEOPLE
from tgbot.game import Rules, mix
from tgbot.presenter import words
from tgbot.presenter.prompts import face_up_line
from tgbot.rooms.rules.moves import Suggest


def screen(site, game, seat):
    return site.get(PEOPLE[seat], f"rooms/{game.id}/screen").json


@pytest.mark.parametrize("lancelots", [None, "switch", "announced", "known"])
def test_the_shots_words_say_what_naming_an_ally_does(club, site, lancelots):
    roles = mix(Rules(lancelots=lancelots), 7)
    game = club.game(
        roles=roles, lancelots=lancelots, deck=["blank"] * 5 if lancelots == "announced" else None
    )
    game.quest(0, 1).quest(0, 1, 2).quest(0, 1, 2)
    assassin = roles.index("assassin")
    shown = screen(site, game, assassin)
    assert shown["#dock"] == screen(site, game, 0)["#dock"]
    assert str(escape("not the shot: either the shot isn't yours, or you named yourself")) in shown["#dock"]
    assert game.do(assassin, Suggest(game.waiting.id, (assassin,))).table.status == "playing"
    missed = game.do(assassin, Suggest(game.waiting.id, (roles.index("morgana"),))).table.status == "finished"
    assert missed == bool(lancelots)
    assert ("naming an ally counts" in shown["#step"], "or a known ally" in shown["#dock"]) == (
        missed,
        not missed,
    )


def test_the_shot_names_no_assassin_in_a_game_without_one(club, site):
    rules = Rules(roles=("mordred",), shooter="mordred")
    shown = screen(site, club.game(roles=mix(rules, 5), rules=rules).quest().quest().quest(), 0)
    assert ("Mordred takes the last shot" in shown["#step"], "Who is Merlin?" in shown["#dock"]) == (
        True,
        True,
    )
    assert "Assassin" not in shown["#step"] + shown["#dock"]


def test_under_targeting_announced_cards_are_shown_in_order_of_play(club, site):
    deck = ["switch", "blank", "blank", "blank", "switch"]
    game = club.game(7, lancelots="announced", targeting=True, deck=deck)
    game.move(game.table.board.leader, 4).quest()
    cards = ["Switch ✓", "No change ✓", "No change", "No change", "Switch"]
    label, _, row = screen(site, game, 0)["#track"].partition('class="loyalty"')[2].partition("</span>")
    assert ("in order of play" in label, re.findall('aria-label="([^"]+)"', row)) == (True, cards)
    assert (
        face_up_line(words("en"), game.table.board) == f"Loyalty cards, in order of play: {', '.join(cards)}"
    )
