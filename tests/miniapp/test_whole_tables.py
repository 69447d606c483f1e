"""Guests and shared phones play whole games in real browsers, against a server that is killed halfway."""

import time
from contextlib import ExitStack, closing
from itertools import cycle

import pytest
from playwright.sync_api import expect

from tests.support.browser import INSECURE_HOST
from tests.support.deployment import PATIENCE, deployed
from tests.support.one_table import one_table
from tests.support.phone import Phone
from tests.support.television import Television

pytestmark = pytest.mark.long

expect.set_options(timeout=30_000)

WANTED = """() => Object.entries({
    take: ".primary[data-take]",
    look: "[data-part=looker]",
    answer: "[data-prompt]:not(.sending)",
}).find(([, selector]) => document.querySelector(selector))?.[0]"""
# Presses whatever the page asks for until the game ends, which is far quicker than moving a pointer.
# The Assassin can't name an ally, so the picks for the shot go round the seats until one is allowed.
AUTOPILOT = """() => {
    const $ = (selector) => document.querySelector(selector);
    let target = 0;
    const timer = setInterval(() => {
        const prompt = $("[data-prompt]:not(.sending)"), seats = [...document.querySelectorAll(".seat:enabled")];
        if (document.body.dataset.status !== "playing") return clearInterval(timer);
        if ($("[data-part=missed]") || ($(".noted:not(.sending)") && !$(".holder"))) target++;
        if (!prompt) return $("[data-take], [data-part=missed] [data-choose]")?.click();
        if (!seats.length) return $('[data-option*="approve"], [data-option*="success"]').click();
        const isShot = prompt.dataset.kind === "shot";
        for (const seat of isShot ? [seats[target % seats.length]] : seats.slice(0, prompt.dataset.pick)) seat.click();
        $("[data-confirm]").click();
    }, 100);
}"""  # noqa: E501


@pytest.fixture
def opened(browser):
    """`opened(address)` is a new browser. No page may raise an error or breach its policy."""
    screens = []
    with ExitStack() as stack:

        def open_screen(*where, kind=Phone):
            screens.append(stack.enter_context(closing(kind(browser, *where))))
            return screens[-1]

        yield open_screen
        assert [error for screen in screens for error in screen.errors] == []


def to_the_first_card(phones):
    """Everyone approves the first team, by real clicks."""
    deadline = time.monotonic() + 3 * PATIENCE
    for phone in cycle(phones):
        assert time.monotonic() < deadline, "the game is stuck"
        match phone.page.evaluate(WANTED):
            case "take":
                phone.take()
            case "look":
                phone.look()
            case "answer" if phone.prompt.kind == "card":
                return
            case "answer":
                phone.answer(*["approve"] if phone.prompt.kind == "vote" else ())


def to_the_end(phones, server, tv):
    to_the_first_card(phones)
    server.restart()
    for phone in phones:
        phone.page.evaluate(AUTOPILOT)
    tv.page.wait_for_selector(".verdict", timeout=3000 * PATIENCE)
    for screen in (*phones, tv):
        expect(screen.page.locator(".verdict h2")).to_contain_text("wins!")
        expect(screen.page.locator("#seats .emblem")).to_have_count(5)


def rematch(phones, tv):
    """It keeps every seat, and is dealt."""
    first, *others = phones
    first.press("Rematch")
    for phone in others:
        phone.press("Go to the rematch")
    for screen in (*phones, tv):
        screen.wait_status("lobby")
        expect(screen.page.locator("#seats li")).to_have_count(5)
    assert sum(phone.page.locator("#seats .me").count() for phone in phones) == 5
    first.press("Start")
    tv.wait_status("playing")


def on_the_local_network(server):
    return f"http://{INSECURE_HOST}:{server.port}/"


def test_guests_and_telegram_users_share_a_table(tmp_path, opened):
    with deployed(tmp_path) as site:
        server = site.serve()
        ada, ben = (site.telegram.init_data(site.telegram.person(name)) for name in ("Ada", "Ben"))
        host = opened(server.url, ada)
        host.press("New table")
        link = host.page.inner_text(".invite .link")
        in_telegram = opened(server.url, ben, link.rpartition("=")[2])
        in_telegram.press("Join")
        in_telegram.add_players("Cleo")
        guests = [opened(link, None).join(name) for name in ("Dev", "Eli")]
        tv = opened(server.url, kind=Television).pair(host)
        host.press("Start")
        phones = [host, in_telegram, *guests]
        to_the_end(phones, server, tv)
        guests[0].press("Debrief")
        expect(guests[0].page.locator(".suspicion:not(.guesses) li")).to_have_count(5)
        expect(guests[0].page.locator("[data-pending]")).to_have_count(0)
        with guests[0].page.expect_download():
            guests[0].press("Download the game record")
        guests[0].press("Back")
        rematch(phones, tv)
        # The first link, and the bare address, both lead to a guest's seat in the rematch.
        for guest, address in zip(guests, (link, server.url), strict=True):
            guest.open(address, None)
            assert guest.status == "playing"
            assert guest.role()


def test_five_friends_who_scan_one_code_play_with_no_token_over_plain_http(tmp_path, opened):
    with one_table(tmp_path) as server:
        phones = [opened(on_the_local_network(server), None) for _ in range(5)]
        assert not phones[0].page.evaluate("isSecureContext")
        for phone, name in zip(phones, ("Ada", "Ben", "Cleo", "Dev", "Eli"), strict=True):
            phone.join(name)
        tv = opened(on_the_local_network(server), kind=Television).pair(phones[0])
        phones[0].press("Start")
        to_the_end(phones, server, tv)
        rematch(phones, tv)
        assert all(phone.role() for phone in phones)


def test_five_people_play_on_one_phone(tmp_path, opened):
    with one_table(tmp_path) as server:
        phone = opened(on_the_local_network(server), None).join("Ada")
        phone.add_players("Ben", "Cleo", "Dev", "Eli")
        tv = opened(on_the_local_network(server), kind=Television).pair(phone)
        phone.press("Start")
        to_the_end([phone], server, tv)
        rematch([phone], tv)
        phone.take()
        assert phone.look()
