"""Bad connections, updates under a finger, and Telegram's own script."""

import json
from urllib.parse import quote

from playwright.sync_api import expect

from miniapp.routes.static_files import TELEGRAM_SCRIPT
from tests.support.browser import node_file
from tests.support.club import CHAT, PEOPLE
from tests.support.phone import Phone
from tests.support.site import Site
from tgbot.server.restoring import restore_games
from tgbot.storage.backup.transfer import backup

ADA, BEN = PEOPLE[:2]
HOST = (
    "window.events = []; window.TelegramWebviewProxy = {postEvent: (type, data) => events.push([type, data])}"
)

expect.set_options(timeout=30_000)


def test_a_vote_cast_offline_arrives_once_the_phone_is_back(club, phone):
    game = club.game().propose()
    ada = phone(ADA, game)
    ada.context.set_offline(True)
    ada.tap("reject")
    expect(ada.page.get_by_text("Reconnecting…")).to_be_visible()
    game.vote(without=[0])
    assert game.waiting.awaited == (0,)
    ada.context.set_offline(False)
    expect(ada.page.locator("#news")).to_contain_text("Against: Ada")
    expect(ada.page.get_by_text("Reconnecting…")).to_be_hidden()


def test_the_page_polls_where_sockets_are_blocked(club, served, phone):
    served.close_sockets()
    game = club.game()
    ben = phone(BEN, game)
    game.propose()
    ben.answer("approve")
    assert (game.waiting.awaited, served.app.screens) == ((0, 2, 3, 4), 0)


def test_an_update_under_a_finger_waits_for_the_tap(club, phone):
    game = club.game().propose()
    ada, ben = phone(ADA, game), phone(BEN, game)
    ada.page.get_by_role("button", name="Approve").hover()
    ada.page.mouse.down()
    shown = ada.version
    game.move(2, "reject").act(3, "cancel")
    ben.wait_version(game.table.version)
    assert ada.version == shown
    ada.page.mouse.up()
    expect(ada.page.locator("#progress")).to_have_text("Waiting for: Ben, Dev, Eli")


def test_telegrams_script_gives_theme_back_button_and_haptics(browser, club):
    def in_telegram(page):
        page.add_init_script(HOST)
        script = node_file("@twa-dev/sdk/dist/telegram-web-apps.js")
        page.route(TELEGRAM_SCRIPT, lambda route: route.fulfill(path=script))

    def posted(event, text=""):
        check = "([event, text]) => events.some(([type, data]) => type === event && data.includes(text))"
        ada.page.wait_for_function(check, arg=[event, text])

    game = club.game()
    with Site(club, telegram_script=True).served() as site:
        ada = Phone(browser, site.base, site.init_data(ADA), game.id, before=in_telegram)
        posted("web_app_ready")
        theme = {"bg_color": "#17212b", "secondary_bg_color": "#232e3c", "text_color": "#f5f5f5"}
        ada.page.evaluate(
            "(theme_params) => Telegram.WebView.receiveEvent('theme_changed', {theme_params})", theme
        )
        expect(ada.page.locator("body")).to_have_css("background-color", "rgb(35, 46, 60)")
        ada.page.evaluate("Telegram.WebView.receiveEvent('safe_area_changed', {top: 40, bottom: 20})")
        expect(ada.page.locator("#room header")).to_have_css("padding-top", "40px")
        ada.press("Rules")
        posted("web_app_setup_back_button", '"is_visible":true')
        ada.page.evaluate("Telegram.WebView.receiveEvent('back_button_pressed')")
        ada.answer(0, 1)
        posted("web_app_trigger_haptic_feedback")
        game.play_out()
        ada.press("Debrief")
        ada.press("Download the game record")
        posted("web_app_open_link", f"/files/game/{game.id}")
        assert ada.errors == []

        # Without the script, the theme still comes from the address, and the game still plays.
        game = club.game()
        ada.page.unroute(TELEGRAM_SCRIPT)
        launch = f"tgWebAppData={quote(site.init_data(ADA))}&tgWebAppThemeParams={quote(json.dumps(theme))}"
        ada.open(f"{site.base}/#{launch}", None)
        expect(ada.page.locator("html")).to_have_class("dark")
        ada.answer(0, 1)
        assert (game.waiting.kind, ada.errors) == ("vote", [])
        ada.close()


def test_an_open_screen_follows_a_restore_back_in_time(club, phone, tmp_path):
    game = club.game().propose()
    backup(club.folder, None, tmp_path / "earlier.gz")
    ada = phone(ADA, game)
    game.vote()
    expect(ada.page.locator(".option.fail")).to_be_visible()
    restore_games(club.folder, None, tmp_path / "earlier.gz", replace=True)
    expect(ada.page.locator("#news")).to_contain_text("restored from a backup")
    ada.answer("reject")
    assert game.waiting.awaited == (1, 2, 3, 4)


def test_someone_whom_telegram_cannot_vouch_for_gets_in_by_a_tap_in_the_group(club, served, phone):
    game, fay = club.game(chat=CHAT), PEOPLE[5]
    served.in_chat[fay.identity.telegram] = None
    outside = phone(fay, game, width=320)
    expect(outside.page.locator("#refusal")).to_contain_text("tap “My role” there")
    club.service.groups.seen_in(CHAT, fay.id)
    outside.press("Try again")
    expect(outside.page.get_by_text("You are watching.")).to_be_visible()
