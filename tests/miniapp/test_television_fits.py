"""Ten players with long names and every option fit a television, all through the longest possible game.

To look at each scene, name a folder in SCREENSHOTS.
"""

import os
from contextlib import closing
from dataclasses import replace

import pytest

from tests.support.club import PEOPLE, Seated
from tests.support.television import Television
from tests.support.tour import EVERYTHING, LONG_NAMES
from tgbot.game import LIMITS, Rejections, Rules, mix
from tgbot.presenter import LANGUAGES
from tgbot.rooms.rules.lobby import SetRules
from tgbot.rooms.rules.talk import Say
from tgbot.rooms.rules.upkeep import SetLanguage

pytestmark = pytest.mark.long

RULES = Rules(rejections=Rejections(limit=LIMITS[-1]), **EVERYTHING)


class Translate(SetLanguage):
    """Even a game that is over, which otherwise keeps its language."""

    def apply(self, room, ctx):
        return replace(room, language=self.language)


def longest_game(club, game):
    """Plays five quests of nine teams each, and yields the name of each scene that is worth a look."""
    for person in game.people[1:]:
        game.act(person, "join")
    game.do(0, SetRules(RULES)).act(0, "set", "seating=arranged").act(0, "set", "timer=3600")
    yield "lobby"
    roles = list(mix(RULES, 10))
    club.deal.next(roles, leader=0)
    game.act(0, "set", "guide=voice").act(0, "start")
    yield "deal"
    evil, seen = [roles.index("assassin"), roles.index("morgana")], set()
    while (waiting := game.waiting).kind != "shot":
        board = game.table.board
        played = sum(quest.success is not None for quest in board.track)
        last_team = board.rejections == LIMITS[-1] - 1
        first_vote = played == board.rejections == 0 and waiting.kind == "vote"
        worth_a_look = first_vote or (played == 4 and (last_team or waiting.kind in ("lady", "card", "flip")))
        if worth_a_look and (scene := f"{waiting.kind}-{played}") not in seen:
            seen.add(scene)
            for seat in (0, 1, 2, 3, 6, 7, 8, 9):
                game.do(seat, Say("claim", value="evil_lancelot")).do(
                    seat, Say(("trust", "suspect")[seat % 2], 4)
                )
                game.do(seat, Say("report", 4, ("good", "evil")[seat % 2]))
            yield scene
        if waiting.kind == "team":
            game.propose(*[*evil, 0, 1, 2][: waiting.pick])
        elif waiting.kind == "vote" and played == 4 and last_team:
            game.act(4, "leave").act(5, "leave")
            club.wait(1800)
            game.act(1, "cancel").act(2, "ask_to_host")
            yield "everything-at-once"
            game.vote("approve", without=[4, 5])
            club.wait(10)
        elif waiting.kind == "vote":
            for seat in waiting.awaited:
                game.move(seat, "approve" if (seat % 3 == 2) != last_team else "reject")
        elif waiting.kind == "card":
            for seat in waiting.awaited:
                game.move(seat, "fail" if played in (1, 2) and seat in evil else "success")
        elif prompt := game.view(waiting.awaited[0]).prompt:
            game.move(waiting.awaited[0], "none" if "none" in prompt.options else prompt.options[0])
        else:
            club.wait(10)
    yield "shot"
    game.move(evil[0], roles.index("merlin"))
    club.wait(0)
    assert any(game.table.scoring.ratings)
    yield "ending"


def test_nothing_is_cut_off(browser, club, served, size):
    people = [replace(person, name=name) for person, name in zip(PEOPLE, LONG_NAMES, strict=False)]
    game, faults = Seated(club, club.service.opening.table(people[0], "en").id, people), {}
    with closing(Television(browser, served.base)) as tv:
        assert tv.misfits() == []
        club.service.pairings.pair(game.id, people[0], tv.code)
        tv.wait_table()
        for scene in longest_game(club, game):
            if tv.page.url == "about:blank":
                tv.open(served.base)
            for language in size(("de", "fa"), LANGUAGES):
                tv.wait_version(club.rooms.tell(game.id, Translate(language)).version)
                assert tv.page.get_attribute("html", "lang") == language
                assert set("\u2066\u2068").isdisjoint(tv.page.inner_text("main"))
                if found := tv.misfits():
                    faults[scene, language] = found
                if folder := os.environ.get("SCREENSHOTS"):
                    tv.page.screenshot(path=f"{folder}/{scene}-{language}.png")
            # A long run of rejections passes much faster with no screen to paint.
            if scene in ("vote-0", "lady-4"):
                tv.page.goto("about:blank")
        assert faults == {}
        assert tv.page.locator("#ledger tbody tr:last-child td").count() == 5 * LIMITS[-1]
        for width, height in ((1920, 1080), (1024, 768), (2560, 1080)):
            tv.page.set_viewport_size({"width": width, "height": height})
            assert tv.misfits(smallest=width / 160) == []
        tv.page.evaluate("document.querySelector('#ledger').style.fontSize = '40px'")
        assert any("cut off" in fault for fault in tv.misfits())
        assert tv.errors == []
