"""Takes the README's pictures from the running product. Run it by `make screenshots`."""

import sys
from base64 import b64encode
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from tests.support.browser import chromium
from tests.support.club import Club
from tests.support.newcomer import demo, start_game, take_turn
from tests.support.site import Site
from tests.support.tour import tour

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"
PHONES = ("role", "vote", "ending", "debrief")


def phones(browser: Browser, folder: Path) -> None:
    with closing(Club(folder)) as club, Site(club).served() as site:
        shots = {name: phone.page.screenshot() for name, phone in tour(browser, site) if name in PHONES}
    style = "border-radius:24px;border:1px solid #8884"
    row = "".join(
        f"<img style='{style}' src='data:image/png;base64,{b64encode(shots[n]).decode()}'>" for n in PHONES
    )
    page = browser.new_page(viewport={"width": 1700, "height": 800})
    page.set_content(f"<main style='display:inline-flex;gap:20px'>{row}</main>")
    page.locator("main").screenshot(path=PICTURES / "phones.png", omit_background=True)


def demo_page(browser: Browser, folder: Path) -> None:
    with demo([sys.executable, "-m", "tgbot"], folder, "--players", "7") as address:
        page = browser.new_page(viewport={"width": 1280, "height": 860})
        phone = start_game(page, address)
        take_turn(phone)
        phone.locator("[data-prompt]").wait_for()
        # The chat follows the phone by a few seconds, at Telegram's pace.
        page.wait_for_timeout(15_000)
        page.screenshot(path=PICTURES / "demo.png")


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    with chromium() as launched, TemporaryDirectory() as scratch:
        phones(launched, Path(scratch))
        demo_page(launched, Path(scratch))
