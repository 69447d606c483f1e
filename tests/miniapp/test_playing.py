"""Whole games, and what players have reported of other sites, in real browsers."""

import json
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.support.club import PEOPLE
from tests.support.tour import EVERYTHING

pytestmark = pytest.mark.long

ROLES = ["merlin", "percival", "servant", "assassin", "morgana"]
ADA, BEN, CLEO, DEV, ELI, FAY = PEOPLE[:6]
AGREEABLE = {"vote": ["approve"], "card": ["success"], "flip": ["none"]}
VOICE = """
window.spoken = [];
speechSynthesis.speak = (line) => { spoken.push(line.text); setTimeout(() => line.onend()); };
"""

expect.set_options(timeout=30_000)


def test_ten_players_with_every_option_play_to_the_end(club, phone, size):
    """In the short run, three of the ten seats answer in a browser, besides whoever must decide alone."""
    game = club.game(10, **EVERYTHING | {"lancelots": "switch"})
    phones, kinds = {}, set()
    while game.table.status == "playing":
        for seat in range(10):
            if not (prompt := game.view(seat).prompt):
                continue
            choice = AGREEABLE.get(prompt.kind) or prompt.options[: prompt.pick]
            if prompt.kind in AGREEABLE and prompt.kind in kinds and seat >= size(3, 10):
                game.move(seat, *choice)
                continue
            phones[seat] = phones.get(seat) or phone(PEOPLE[seat], game, width=320, height=568)
            phones[seat].wait_prompt(prompt.id)
            phones[seat].answer(*choice)
            kinds.add(prompt.kind)
    assert kinds == {"quest", "team", "sword", "vote", "card", "flip", "lady", "shot"}
    for each in phones.values():
        expect(each.page.locator(".verdict h2")).to_have_text(
            f"{game.table.board.outcome.winner.title()} wins!"
        )
        expect(each.page.locator("#seats .emblem")).to_have_count(10)


def test_a_table_game_from_the_invitation_to_the_rematch_with_a_shared_screen_and_its_voice(
    club, served, phone
):
    host = phone(ADA)
    host.press("New table")
    invitation = host.page.locator(".invite .link").inner_text()
    room_id = invitation.rpartition("=")[2]
    assert invitation == f"{served.base}/?room={room_id}"
    host.press("Settings")
    host.press("Voice host")
    host.press("Back")
    host.press("Menu")
    host.press("Shared screen")
    host.press("Make a link")
    address = host.page.locator(".share a").get_attribute("href")
    tv = phone(None, address=address, width=1280, height=720, before=lambda page: page.add_init_script(VOICE))
    expect(tv.page.get_by_role("img", name="Scan to join")).to_be_visible()
    tv.press("Voice host")

    guest = phone(BEN)
    guest.open(served.base, served.init_data(BEN, start_param=room_id))
    guest.press("Join")
    host.page.reload()
    host.press("Move Ben up")
    host.press("Fill the table")
    expect(tv.page.locator("#seats li")).to_have_text(
        [re.compile(p) for p in ("Ben", "Ada", *["Computer"] * 3)]
    )
    host.press("Start")
    tv.wait_status("playing")
    tv.page.wait_for_function("() => spoken.includes('The roles are dealt.')")
    while (snapshot := club.rooms.get(room_id)).open:
        for person, each in ((ADA, host), (BEN, guest)):
            if prompt := club.rooms.get(room_id).view(person.id).prompt:
                each.wait_prompt(prompt.id)
                each.answer(*AGREEABLE.get(prompt.kind) or prompt.options[: prompt.pick])
        club.wait(4)
    verdict = f"{snapshot.table.board.outcome.winner.title()} wins!"
    tv.page.wait_for_function("(verdict) => spoken.includes(verdict)", arg=verdict)
    assert any(line.startswith("Quest 1") for line in tv.page.evaluate("spoken"))
    expect(host.page.locator("[data-narrator]")).to_have_count(0)

    guest.press("Rematch")
    host.press("Go to the rematch")
    for each in (tv, host, guest):
        each.wait_status("lobby")
    club.act(club.rooms.get(room_id).table.rematch, BEN, "revoke_screen")
    expect(tv.page.locator("#refusal")).to_contain_text("switched off")


def test_without_a_voice_the_host_gets_captions_and_the_offer_of_a_browser(club, phone):
    game = club.game().act(0, "set", "guide=voice").propose()
    mute = "Object.defineProperty(window, 'speechSynthesis', {value: undefined})"
    host = phone(ADA, game, before=lambda page: page.add_init_script(mute))
    expect(host.page.locator("#caption")).to_have_text("Everyone votes on the team.")
    host.press("Open the shared screen in a browser")
    expect(host.page.get_by_role("button", name="Make a link")).to_be_visible()


def test_a_whole_game_by_keyboard_then_its_debrief_and_record(club, phone):
    game = club.game(roles=ROLES)
    page = (ada := phone(ADA, game)).page

    def reach(selector):
        page.wait_for_selector(f"#dock:has([data-peek], [data-page]), {selector}")
        for _ in range(40):
            if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        raise AssertionError(f"the keyboard can't reach {selector}")

    reach("[data-peek]")
    expect(page.locator("#secret")).to_contain_text("Merlin")
    page.keyboard.press("Enter")
    expect(page.locator("#secret")).to_be_hidden()
    while game.table.status == "playing":
        for seat in range(5):
            if not (prompt := game.view(seat).prompt):
                continue
            choice = AGREEABLE.get(prompt.kind) or prompt.options[: prompt.pick]
            if seat:
                game.move(seat, *choice)
                continue
            ada.wait_prompt(prompt.id)
            for option in choice:
                reach(f"[data-option='{json.dumps(option)}'], [data-seat='{option}'] .seat")
            if prompt.kind == "team":
                reach("[data-confirm]")
            page.wait_for_selector(f'[data-prompt="{prompt.id}"]', state="detached")
    ada.wait_status("finished")
    reach('[data-page$="debrief"]')
    step = page.locator(".stepper b").inner_text()
    reach('[aria-label="Next step"]')
    expect(page.locator(".stepper b")).not_to_have_text(step)
    with page.expect_download() as download:
        reach("[data-download]")
    assert json.loads(download.value.path().read_text())["roles"] == ROLES


def test_reports_14_and_15_names_are_shown_as_typed_and_told_apart(club, phone):
    names = ["Sam", "Sam", "<b>_x_</b> & co", '"><img src=x>', "{name} {{ 7*7 }}"]
    game = club.game(people=[replace(person, name=name) for person, name in zip(PEOPLE, names, strict=False)])
    game.propose(1, 2).vote("reject").propose(0, 3)
    page = phone(game.people[4], game).page
    shown = ["Sam #1", "Sam #2", *names[2:]]
    expect(page.locator("#seats bdi")).to_have_text(shown)
    expect(page.locator("#news")).to_contain_text(", ".join(shown))
    expect(page.locator("#progress")).to_contain_text(", ".join(shown))
    page.get_by_role("button", name="History").click()
    expect(page.locator("#page tbody bdi")).to_have_text(shown)


def test_report_19_two_devices_have_the_same_seat_role_prompt_and_marks(club, served, phone):
    game = club.game(roles=ROLES).propose()
    first, second = phone(BEN, game), phone(BEN)
    assert (first.role(), first.prompt) == (second.role(), second.prompt)
    assert "Percival" in first.role()
    expect(first.page.locator("#secret")).to_be_hidden()
    first.page.click('[data-hunch="3"]')
    second.answer("reject")
    expect(first.page.locator("#dock")).to_contain_text("Your answer is in.")
    expect(second.page.locator('[data-seat="3"]').get_by_role("img", name="Trust")).to_be_visible()
    first.page.reload()
    expect(first.page.get_by_role("img", name="Trust")).to_have_count(1)
    expect(first.page.locator('[data-hunch="3"] use')).to_have_attribute("href", "#i-trust")

    # Another account on the first phone starts with none, and its own leave Ben's as they are.
    first.open(served.base, served.init_data(CLEO), game.id)
    with first.page.expect_response(
        lambda response: response.request.post_data_json == {"seat": 4, "mark": "suspect"}
    ):
        first.page.dblclick('[data-hunch="4"]')
    marked = "rows => rows.map((row) => row.dataset.mark)"
    assert first.page.locator("[data-seat]").evaluate_all(marked) == [*["none"] * 4, "suspect"]
    assert second.page.locator("[data-seat]").evaluate_all(marked) == [*["none"] * 3, "trust", "none"]


def test_report_22_good_is_offered_both_cards_and_the_shot_looks_the_same_on_every_phone(club, phone):
    game = club.game(roles=ROLES).propose(0, 3).vote()
    good, evil = phone(ADA, game), phone(DEV, game)
    assert sorted(good.prompt.options) == sorted(evil.prompt.options) == ["fail", "success"]
    expect(good.page.locator(".ask")).to_contain_text("Fail counts as Success")
    good.answer("fail")
    evil.answer("success")
    assert game.table.board.events[-1].fails == 0
    game.quest().quest()
    for each in (good, evil):
        each.wait_prompt(game.waiting.id)
        each.answer(4)
        expect(each.page.get_by_text("Your pick was not the shot")).to_be_visible()
        each.page.wait_for_selector("#dock:not(:has([aria-disabled], [aria-busy]))")
    assert good.page.inner_html("#dock") == evil.page.inner_html("#dock")


def test_cards_turn_over_as_they_are_played_but_not_on_opening_or_with_reduced_motion(club, phone):
    game = club.game().quest()
    moving, still = phone(ADA, game, reduced_motion="no-preference"), phone(BEN, game)
    assert moving.page.evaluate("document.getAnimations().length") == 0
    game.propose().vote()
    for each in (moving, still):
        each.page.evaluate(
            "window.seen = []; onanimationstart = (event) => seen.push(event.animationName); 0"
        )
    game.cards()
    moving.page.wait_for_function("() => seen.filter((name) => name === 'flip').length === 3")
    still.wait_version(game.table.version)
    assert still.page.evaluate("seen.length + document.getAnimations().length") == 0


def test_a_finger_shows_the_role_only_while_it_is_down(club, phone):
    page = phone(ADA, club.game(), has_touch=True, is_mobile=True).page
    box, screen = page.locator("[data-peek]").bounding_box(), page.context.new_cdp_session(page)
    finger = {"x": box["x"] + 20, "y": box["y"] + 20}
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
    expect(page.locator("#secret")).to_be_visible()
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator("#secret")).to_be_hidden()
    page.tap("[data-peek]")
    assert page.is_hidden("#secret")


def test_the_table_moves_on_the_late_player_comes_back_and_polls_are_counts(club, phone):
    game = club.game().propose().vote("reject", without=[1])
    ada, ben = phone(ADA, game), phone(BEN, game)
    club.wait(3 * 60)
    ada.press("Move on without them")
    expect(ben.page.locator("#alerts p")).to_have_text("Votes to move on: 1 of 3")
    expect(ada.page.locator("#alerts p")).to_have_text("Votes to move on: 1 of 3 Your vote is counted.")
    game.act(2, "force", game.waiting.id).act(3, "force", game.waiting.id)
    club.wait(0)
    expect(ben.page.locator('[data-seat="1"]')).to_contain_text("Away")
    ben.press("I'm back")
    expect(ada.page.locator('[data-seat="1"]')).not_to_contain_text("Away")
    ben.press("Menu")
    ben.press("Ask to be host")
    with ada.page.expect_response("**/actions"):
        ada.press("I'm the host, and I'm here")
    club.wait(90)
    expect(ben.page.locator("#news")).to_contain_text("the host stays")
    game.act(2, "cancel")
    ada.confirm("Cancel the game")
    ben.confirm("Cancel the game")
    expect(ada.page.locator("#news")).to_have_text("A majority of the players chose to cancel the game.")


def test_a_player_takes_a_vote_back_adds_a_minute_pauses_and_resumes(club, phone):
    game = club.game(timer=60).propose()
    ada = phone(ADA, game)
    ada.answer("reject")
    ada.press("Take my vote back")
    ada.wait_prompt(game.waiting.id)
    ada.press("Add a minute")
    expect(ada.page.get_by_role("timer")).to_have_text(re.compile(r"2:00|1:\d\d"))
    ada.press("Pause")
    expect(ada.page.get_by_role("timer")).to_be_hidden()
    ada.press("Resume")
    expect(ada.page.get_by_role("timer")).to_be_visible()
