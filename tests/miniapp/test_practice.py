import pytest
from playwright.sync_api import expect

from tests.support.club import FIVE, PEOPLE, Seated
from tgbot.game import Rules
from tgbot.rooms.model import Practice

ADA, BEN = PEOPLE[:2]


def opened(site, **body):
    reply = site.call(ADA, "POST", "rooms", {"kind": "practice"} | body)
    assert reply.status_code == 200, reply.json
    return Seated(site.club, reply.json["room"], [ADA])


def test_a_program_that_asks_for_no_wait_gets_a_game_that_moves(club, site):
    club.deal.next(FIVE, leader=1)
    game = opened(site, players=5, role="merlin", level="expert", rules={"lady": True})
    club.wait(5)
    assert (game.waiting.kind, game.table.level, game.table.setup.rules.lady) == ("vote", "expert", True)


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ({"level": "hard"}, "level"),
        ({"role": "king"}, "role"),
        ({"players": 11}, "5 to 10"),
        ({"role": "oberon", "rules": {"roles": ["morgana"]}}, "no seat"),
    ],
)
def test_bad_choices_are_refused_with_the_reason(site, body, why):
    reply = site.call(ADA, "POST", "rooms", {"kind": "practice"} | body)
    assert (reply.status_code, why in reply.json["error"]) == (422, True)


def test_a_hint_is_for_the_player_of_a_practice_game_and_changes_nothing(club, site):
    real = club.game(roles=FIVE)
    club.deal.next(FIVE, leader=0)
    game = opened(site, role="merlin")
    stored = club.rooms.repository.find(game.id)
    first, second = (site.get(ADA, f"rooms/{game.id}/hint").json for _ in range(2))
    assert (first, first["prompt"], first["evil"][3:]) == (second, game.waiting.id, pytest.approx([1, 1]))
    assert club.rooms.repository.find(game.id) == stored
    for prefix in ("", "pages/"):
        assert site.get(ADA, f"{prefix}rooms/{real.id}/hint").status_code == 403
        assert site.get(BEN, f"{prefix}rooms/{game.id}/hint").status_code == 403
    game.move(0, *first["choice"]).move(0, "approve")
    assert site.get(ADA, f"rooms/{game.id}/hint").status_code == 409
    assert "nothing to decide" in site.get(ADA, f"pages/rooms/{game.id}/hint").json["#page"]


def test_a_practice_screen_shows_the_role_only_in_its_panel(club, site):
    def screens(role):
        club.deal.next(FIVE if role == "merlin" else (FIVE[4], *FIVE[1:4], FIVE[0]), leader=0)
        game = opened(site, role=role, wait=True)
        for _ in range(2):
            screen = site.get(ADA, f"rooms/{game.id}/screen").json
            assert role.title() in (secret := screen.pop("#secret"))
            assert ("Fail quests" in secret) == (role == "morgana")
            yield str(screen).replace(game.id, "")
            game.act(0, "resume" if game.table.paused else "cancel")

    assert list(screens("merlin")) == list(screens("morgana"))


def test_only_its_player_can_start_from_a_games_choices(site):
    game = opened(site, role="morgana")
    own, other = (site.get(who, f"pages/practice?like={game.id}").json for who in (ADA, BEN))
    assert own != other == site.get(BEN, "pages/practice").json


@pytest.mark.long
def test_choosing_reading_and_asking_why_in_a_browser(club, phone):
    ada = phone(ADA, width=360, height=640)
    ada.press("Choose role, level and rules")
    for choice in ("Mordred", "Expert"):
        ada.press(choice)
        expect(ada.page.get_by_role("button", name=choice, exact=True)).to_have_attribute(
            "aria-pressed", "true"
        )
    expect(ada.page.locator(".deal")).to_contain_text("changed to include yours")
    ada.press("Start")
    ada.wait_status("playing")
    assert club.service.opening.running_practice(ADA.id).choices == Practice(5, Rules(), "mordred", "expert")
    ada.page.reload()
    ada.wait_until_open()
    expect(ada.page.locator("#dock")).to_contain_text("Nothing moves")
    expect(ada.page.get_by_role("button", name="I've read my role")).to_be_hidden()
    assert "Fail quests" in ada.role()
    ada.press("I've read my role")
    expect(ada.page.locator("#dock")).not_to_contain_text("Nothing moves")
    club.wait(10)
    ada.press("Why?")
    expect(ada.page.locator(".hint h2")).to_contain_text("Hint: ")


@pytest.mark.long
def test_the_guided_game_from_home_to_its_debrief_in_a_browser(club, phone):
    ada = phone(ADA, width=360, height=640)
    ada.press("Learn to play in five minutes")
    assert "Assassin" in ada.role()
    game = Seated(club, club.service.opening.running_practice(ADA.id).id, [ADA])
    ada.press("I've read my role")
    expect(ada.page.locator("#dock")).not_to_contain_text("Nothing moves")
    while game.table.status == "playing":
        club.wait(30)
        ada.wait_version(game.table.version)
        expect(ada.page.locator(".teaching")).to_be_visible()
        if game.waiting.kind == "shot":
            # Naming oneself is no shot, and the prompt stays.
            ada.answer(0)
            ada.tap(1)
            ada.wait_status("finished")
        else:
            ada.answer()
    expect(ada.page.locator(".teaching")).to_contain_text("Merlin was")
    club.wait(1)
    for button in ("Menu", "Home", "Finished practice games"):
        ada.press(button)
    ada.page.get_by_role("button", name="Guided game").click()
    expect(ada.page.locator("#page h1")).to_have_text("Debrief")
