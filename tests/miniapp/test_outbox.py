"""An answer shows at once, waits through a lost connection or a closed app, and its fate is told truly."""

import pytest
from playwright.sync_api import expect

from tests.support.club import FIVE, PEOPLE

ADA, BEN, CLEO, DEV = PEOPLE[:4]
KEPT = "JSON.stringify(localStorage)"
# What the foot shows in the first frame after the next click.
NEXT_FRAME = """window.shown = new Promise((resolve) => addEventListener("click", () =>
    requestAnimationFrame(() => resolve(document.querySelector("#dock .options").innerText)), true)); 0"""

expect.set_options(timeout=30_000)


def cut_off(phone, *, arrives=False):
    """No reply to a move gets through. The move itself may."""

    def lose(route):
        if arrives:
            route.fetch()
        route.abort()

    phone.page.route("**/moves", lose)


def tap_and_close(phone, choice):
    with phone.page.expect_event("requestfailed"):
        phone.tap(choice)
    kept = phone.page.evaluate(KEPT)
    phone.page.goto("about:blank")
    phone.page.unroute("**/moves")
    return kept


def settled(phone):
    """What the player is told, once nothing waits on the device."""
    phone.page.wait_for_function("() => localStorage.length === 0")
    return phone.page.inner_text("#toast")


def test_a_tap_shows_in_the_next_frame_and_alike_for_every_card_and_role(club, phone):
    game, pictures = club.game(roles=FIVE).propose(0, 3).vote(), []
    for person, card in ((ADA, "success"), (DEV, "fail")):
        each = phone(person, game)
        cut_off(each)
        each.page.evaluate(NEXT_FRAME)
        each.tap(card)
        assert each.page.evaluate("shown").strip() == "Sending your answer…"
        pictures.append(each.page.locator("#dock").screenshot())
    assert (pictures[0] == pictures[1], game.waiting.answered) == (True, 0)


def test_a_card_waits_unnamed_in_a_closed_app_and_is_played_by_its_own_account_alone(club, served, phone):
    game = club.game(roles=FIVE).propose(0, 3).vote()
    cut_off(shared := phone(DEV, game))
    kept = tap_and_close(shared, "fail")
    assert ("place" in kept, "fail" in kept) == (True, False)
    shared.open(served.base, served.init_data(ADA), game.id)
    shared.answer("success")
    shared.page.wait_for_function("() => localStorage.length === 1")
    assert (game.waiting.answered, shared.page.evaluate(KEPT)) == (1, kept)
    shared.open(served.base, served.init_data(DEV), game.id)
    assert (settled(shared), game.table.board.events[-1].fails) == ("", 1)


@pytest.mark.parametrize("arrives", [True, False])
def test_after_a_time_out_a_player_is_told_whether_their_card_counted(club, served, phone, arrives):
    game = club.game(timer=60).propose(0, 1).vote()
    cut_off(ben := phone(BEN, game), arrives=arrives)
    tap_and_close(ben, "success")
    club.wait(60)
    assert game.waiting.kind == "team"
    ben.open(served.base, served.init_data(BEN), game.id)
    assert settled(ben) == (
        "" if arrives else "Your tap didn't count. That has expired: the game has moved on."
    )


def test_a_vote_that_the_computer_got_to_first_is_explained_until_the_next_tap(club, phone):
    game = club.game(timer=60).propose(0, 2).vote(without=[1])
    ben = phone(BEN, game, frozen=True)
    ben.context.set_offline(True)
    ben.tap("reject")
    expect(ben.page.get_by_text("Reconnecting…")).to_be_visible()
    club.wait(60)
    ben.context.set_offline(False)
    ben.page.clock.run_for(2000)
    assert settled(ben).startswith(
        "Your tap didn't count. That came too late: the computer was playing for you"
    )
    expect(ben.page.locator("#news")).to_contain_text("The computer voted in place of: Ben")
    ben.page.clock.run_for(7000)
    expect(ben.page.locator("#toast")).to_be_visible()
    ben.press("History")
    expect(
        ben.page.locator("tbody tr").nth(1).get_by_role("img", name="Played by the computer")
    ).to_be_visible()
    expect(ben.page.locator("#toast")).to_be_empty()


def test_a_repeat_of_a_vote_that_counted_is_accepted_and_changes_nothing(club, site):
    game = club.game(timer=60).propose()
    vote = {"prompt": game.waiting.id, "choice": ["reject"], "id": "a1"}

    def post(**changes):
        return site.call(BEN, "POST", f"rooms/{game.id}/moves", vote | changes).status_code

    assert (post(), post(), post(id="b2"), post(id="x" * 17)) == (200, 200, 409, 422)
    game.act(1, "take_back", game.waiting.id)
    assert (post(), game.waiting.answered) == (200, 0)
    # Being away by now doesn't make the old vote a late one.
    game.vote("reject")
    club.wait(120)
    assert (game.absent, post()) == ({1: "away"}, 200)


def test_a_repeat_of_a_vote_that_came_too_late_is_refused_again(club, site):
    game = club.game(timer=60).propose().vote(without=[1])
    vote = {"prompt": game.waiting.id, "choice": ["reject"], "id": "a1"}
    club.wait(60)
    assert [site.call(BEN, "POST", f"rooms/{game.id}/moves", vote).status_code for _ in range(2)] == [
        409,
        409,
    ]
