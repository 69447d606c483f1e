"""The debrief's page, the coach behind it, and replays."""

import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from html import unescape

import pytest

from tests.support.club import FIVE, NAMES, PEOPLE, Club, Seated
from tests.support.site import Site
from tgbot import ai
from tgbot.ai import coach
from tgbot.rooms.own_moves import own_moves
from tgbot.rooms.rules.moves import Suggest

ADA, BEN, CLEO, DEV, ELI, FAY = PEOPLE[:6]
# The event at which Merlin, in seat 0, names the team that loses the game below.
BLUNDER = 6


@pytest.fixture
def fussy(monkeypatch):
    """Every doubt becomes a lesson, so that a few playouts give the page something to show."""
    monkeypatch.setattr(coach, "_LEAST_COST", -2)


def lost_by_merlin(club):
    game = club.game(roles=FIVE, leader=3)
    return game.quest(3, 4, card="fail").quest(2, 3, 4, card="fail").quest(3, 4, card="fail")


def page(site, game, who=ADA, query=""):
    reply = site.get(who, f"pages/rooms/{game.id}/debrief?{query}")
    assert reply.status_code == 200, reply.json
    return reply.json["#page"]


def finish_thinking():
    for thread in threading.enumerate():
        if thread.name == "coach":
            thread.join()


def coached(site, game, who=ADA, query=""):
    while "data-pending" in (html := page(site, game, who, query)):
        finish_thinking()
    return html


def replay(site, game, who=ADA, event=BLUNDER, seat=0, query=""):
    return site.call(who, "POST", f"rooms/{game.id}/replay{query}", {"event": event, "seat": seat})


def guesses(html):
    rows = re.findall("<li.*?</li>", html.partition("guesses")[2], re.DOTALL)
    return [re.findall("<bdi>(.*?)</bdi>", row)[1:] for row in rows]


def test_it_opens_at_the_deal_and_ends_with_the_shot(club, site):
    game = club.game(roles=FIVE).quest().quest().quest().move(3, 1)
    assert "The roles are dealt." in page(site, game)
    assert "Dev takes the shot, and names Ben." in page(site, game, query="step=99")


def test_guesses_are_private_until_the_end_and_then_kept(club, site):
    game = club.game(roles=FIVE).quest().quest().quest()
    before = game.table
    assert "pick is shown after the game" in site.get(CLEO, f"rooms/{game.id}/screen").text
    for seat, target in ((1, 4), (2, 1), (1, 0), (3, 4)):
        game.do(seat, Suggest(game.waiting.id, (target,)))
    assert game.table == before
    game.do(3, Suggest(game.waiting.id, (2,)))
    club.wait(1)
    club.restart()
    assert guesses(page(Site(club), game)) == [[], ["Ada"], ["Ben"], ["Cleo"], []]


def test_a_computer_has_a_guess_of_its_own(club, site):
    game = club.lobby(4).act(0, "add_computer").act(0, "set", "seating=arranged")
    club.deal.next(("merlin", "servant", "assassin", "morgana", "percival"), 0)
    game.act(0, "start")
    for _ in range(3):
        game.propose().vote(without=[4])
        club.wait(3)
        game.cards()
    # Percival was shown Merlin and Morgana.
    assert guesses(page(site, game.move(2, 1)))[4] in (["Ada"], ["Dev"])


def test_the_page_comes_before_the_lessons_and_one_review_runs_at_a_time(club, site, monkeypatch):
    game, asked, go_on = lost_by_merlin(club), [], threading.Event()
    monkeypatch.setattr(ai, "lessons", lambda board, seat, *_: asked.append(seat) or (go_on.wait(30) and ()))
    assert all("data-pending" in page(site, game, who) for who in (ADA, BEN, ADA, CLEO))
    go_on.set()
    assert "Ada: no team, vote or shot clearly cost" in coached(site, game)
    assert "Ben: no team, vote or shot clearly cost" in coached(site, game, BEN)
    assert "Ben: no team" in page(site, game, CLEO, "player=1")
    assert "Ada: no team" in page(site, game, ADA, "player=99")
    assert asked == [0, 1]


def test_a_fault_in_the_coach_is_said_and_stops_no_other_review(club, site, monkeypatch):
    game = lost_by_merlin(club)
    monkeypatch.setattr(ai, "lessons", lambda board, seat, *_: () if seat else 1 / 0)
    assert "The coach couldn't review this game." in unescape(coached(site, game))
    assert "Ben: no team" in coached(site, game, BEN)


def test_a_person_answers_only_for_the_moves_that_they_made(club):
    game = club.game(roles=FIVE).propose().vote("reject").propose().move(2, "reject")
    game.act(2, "leave").act(FAY, "take_seat", 2).vote("reject")
    game.people[2] = FAY
    game.propose().act(4, "leave").vote("reject", without=[4])
    club.wait(3)
    game.act(4, "come_back").propose().vote("reject").propose().vote("reject")
    votes = {each.name: sorted(each.events & {1, 3, 5, 7, 9}) for each in own_moves(club.rooms.get(game.id))}
    assert list(votes) == ["Ada", "Ben", "Cleo", "Fay", "Dev", "Eli"]
    assert (votes["Cleo"], votes["Fay"], votes["Eli"]) == ([1], [5, 7, 9], [1, 3, 7, 9])


def test_a_replay_has_the_same_deal_and_seat_and_nobody_else(club, site):
    game = lost_by_merlin(club)
    again = Seated(club, replay(site, game).json["room"], [ADA])
    mine = again.view(0)
    assert (again.table.kind, mine.seat, mine.secret.knows, mine.prompt.kind) == (
        "practice",
        0,
        (3, 4),
        "team",
    )
    assert again.table.board.events == game.table.board.events[:BLUNDER]
    assert not re.search(
        "|".join(f"'{name}'" for name in NAMES[1:]), repr(club.rooms.repository.find(again.id))
    )
    club.wait(1)
    tally = club.service.players.profile(ADA.id).tally
    while again.table.status == "playing":
        if prompt := again.view(0).prompt:
            again.move(0, *prompt.options[: prompt.pick])
        club.wait(30)
    assert again.table.board.reveal.roles == FIVE
    assert club.service.players.profile(ADA.id).tally == tally
    [own] = own_moves(club.rooms.get(again.id))
    assert min(own.events) == BLUNDER


def test_a_replayed_vote_waits_for_that_vote_alone(club, site):
    game = club.game(roles=FIVE).propose().move(0, "reject").move(1, "reject").vote().cards().play_out()
    again = Seated(club, replay(site, game, CLEO, event=1, seat=2).json["room"], [CLEO])
    club.wait(60)
    assert again.move(0, "reject").table.board.events[1].approvals == (3, 4)


def test_taps_on_replay_open_one_room_and_warn_before_ending_another(club, site):
    game = lost_by_merlin(club)
    with ThreadPoolExecutor(4) as taps:
        [room] = set(taps.map(lambda _: replay(site, game, query="?ask").json["room"], range(4)))
    assert "A new one ends it." in replay(site, game, event=7, query="?ask").json["warning"]
    other = replay(site, game, event=7).json["room"]
    assert [each.id for each in club.rooms.open_for(ADA.id)] == [other] != [room]


def test_only_a_public_move_of_a_finished_game_is_replayed_by_someone_who_may_see_it(club, site):
    game = lost_by_merlin(club)
    for event, seat in ((BLUNDER, 1), (2, 3), (-1, 0), (-4, 0), (99, 0), (1, 5), (1, -1), (1, True)):
        assert replay(site, game, event=event, seat=seat).status_code == 422
    site.in_chat.default_factory = lambda: False
    assert replay(site, game, FAY).status_code == 403
    assert replay(site, club.game().propose(), event=0).status_code == 409


def test_a_guest_is_coached_but_offered_no_replay(club, site, fussy):
    game = club.table(4)
    zoe = site.guest(game.id, "Zoe")
    game.people.append(club.service.guests.sign_in(zoe.token))
    club.deal.next(FIVE[::-1], 2)
    game.act(0, "set", "seating=arranged").act(0, "start")
    game.quest(0, 1, card="fail").quest(0, 1, 2, card="fail").quest(0, 1, card="fail")
    html = coached(site, game, zoe)
    assert "Better move" in html
    assert "/replay" not in html
    assert "/replay" in coached(site, game, ADA, "player=4")
    assert replay(site, game, zoe, seat=4).status_code == 403


def sent_after(folder, failing):
    """Merlin flips Morgana's card on the second quest, and one Fail is counted whoever played what."""
    with closing(Club(folder)) as club:
        site, game = Site(club), club.game(roles=FIVE, leader=1, excalibur=True)
        game.propose(0, 1).move(1, 0).vote().cards().move(0, "none")
        game.propose(0, 3, 4).move(2, 0).vote()
        for seat in (0, 3, 4):
            game.move(seat, "fail" if seat in failing else "success")
        learned = game.move(0, 4).view(0).secret.learned[0].value
        for leader in (3, 4):
            game.propose(3, 4, *[0][: leader - 3]).move(leader, 7 - leader).vote().cards("fail")
            game.move(7 - leader, "none")
        sent = [coached(site, game, ADA, f"step={step}&player={seat}") for seat, step in ((0, 4), (3, 8))]
        again = replay(site, game, event=len(game.table.board.events) - 4).json["room"]
        sent += [site.get(ADA, f"rooms/{again}{part}").text for part in ("", "/screen")]
        return learned, [*sent, club.rooms.repository.find(again)]


def test_who_played_a_fail_changes_no_byte_of_the_debrief_the_lessons_or_a_replay(tmp_path, fussy):
    (learned, sent), (twin_learned, twin_sent) = (
        sent_after(tmp_path / "a", {3, 4}),
        sent_after(tmp_path / "b", ()),
    )
    assert (learned, twin_learned) == ("fail", "success")
    assert sent == twin_sent
    assert "Better move" in sent[0]
    assert json.loads(sent[2])["secret"]["learned"] == []


@pytest.mark.long
def test_a_lesson_arrives_on_the_open_page_and_is_replayed_by_a_tap(club, phone, monkeypatch):
    go_on = threading.Event()

    def outlook(board, events, options, playouts, rng):
        go_on.wait(30)
        return [0, playouts * (events == BLUNDER)]

    monkeypatch.setattr(coach, "outlook", outlook)
    club.service.coaching.playouts = 1000
    ada = phone(ADA, lost_by_merlin(club))
    ada.press("Debrief")
    ada.page.get_by_text("The coach is playing this game out").wait_for()
    go_on.set()
    ada.page.get_by_text("Quest 3: picking team 1").click()
    ada.page.click("details[open] [data-open]")
    assert ada.wait_prompt().id == "q3.p1.team"
    assert "Merlin" in ada.role()
