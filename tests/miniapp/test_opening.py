"""Opening the app: in a browser that can't run it, from the cache, and on coming back to it."""

import gzip
import re
from urllib.parse import urlencode

import pytest
from flask import request
from playwright.sync_api import expect

from miniapp.routes.static_files import LATER, STATIC
from miniapp.screens import joining
from tests.support.browser import held_by, lacked
from tests.support.club import PEOPLE
from tests.support.phone import PATIENCE

ADA = PEOPLE[0]
OFFER = "You have a seat in another game."
RETURNS = {
    "shown again": "document.dispatchEvent(new Event('visibilitychange'))",
    "restored by Telegram": "Telegram.WebView.receiveEvent('visibility_changed', {is_visible: true})",
    "focused": "dispatchEvent(new Event('focus'))",
}
# The scripts do without the first of these where they are missing. The others are names of our own.
OPTIONAL = {".transferSize", "external", ".external", ".share", "the event contextmenu"}
OPTIONAL |= {".lost", ".take", ".token", ".drop"}
# These styles only add polish, or have a fallback beside them.
POLISH = re.compile(r":?-webkit-|cursor|user-select|text-wrap|(align|justify)-content|dvh|:has")

expect.set_options(timeout=PATIENCE)


def page_version(html):
    return re.search(r'data-version="(\w+)"', html)[1]


def sentences(page):
    return page.locator("#splash p:visible")


@pytest.mark.parametrize(
    "lack", ["scripts", "delete Array.prototype.at", "delete window.HTMLDialogElement", "syntax"]
)
def test_a_browser_that_cannot_run_the_game_is_told_so_in_its_language(browser, served, lack):
    with browser.new_page(locale="de", java_script_enabled=lack != "scripts") as page:
        if lack == "syntax":
            body = served.client.get("/", headers={"Accept-Language": "de"}).text.replace("?.", "?.?")
            page.route(f"{served.base}/", lambda route: route.fulfill(body=body, content_type="text/html"))
        elif lack != "scripts":
            page.add_init_script(lack)
        page.goto(served.base)
        expect(sentences(page)).to_have_text([re.compile("Dieser Browser ist zu alt")])
        expect(page.get_by_role("button")).to_have_count(0)


@pytest.mark.parametrize(("name", "version"), [("safari_ios", 15.4), ("chrome", 92), ("firefox", 98)])
def test_the_oldest_phones_have_all_that_the_page_needs(site, name, version):
    page = site.client.get("/").text
    files, static = held_by(page) | {"newer.js": "a.toSorted()"}, f"/static/{page_version(page)}"
    files["page.js"] += "".join(site.client.get(f"{static}/later/{script}").text for script in LATER)
    files["page.css"] += site.client.get(f"{static}/reports.css").text
    found = lacked(files, browser=name, version=version, syntax=2021)
    assert found["newer.js"] == [".toSorted"]
    assert set(found.get("page.js", [])) <= OPTIONAL
    assert [what for what in found["page.css"] if not POLISH.match(what)] == []


def test_a_page_that_was_cut_short_says_so_and_can_be_tried_again(club, served, phone):
    ada = phone(ADA, club.game())
    half = served.client.get("/").text[:-500]
    ada.page.route("**/?room=*", lambda route: route.fulfill(body=half, content_type="text/html"), times=1)
    ada.page.reload()
    expect(sentences(ada.page)).to_have_text(["The game didn't load. Check your connection."])
    ada.press("Try again")
    ada.answer(0, 1)


def test_the_first_request_goes_out_from_the_first_5_kb_and_the_page_waits_for_no_file(site):
    page = site.client.get("/").text
    first_script = page[: page.index("</script>")]
    assert "start${location.search}" in first_script
    assert len(gzip.compress(first_script.encode())) < 5000
    assert not re.search(r"<script src|<link[^>]*(stylesheet|preload)", page)


def test_the_styles_of_reports_come_with_the_first_page_even_after_a_failure(club, phone):
    ada = phone(ADA, club.game().propose().vote())
    assert ada.page.locator("link[rel=stylesheet]").count() == 0
    ada.page.route("**/reports.css", lambda route: route.abort(), times=1)
    ada.press("History")
    assert ada.page.locator("#page .scroll").evaluate("(box) => getComputedStyle(box).overflowX") == "auto"


def test_a_second_visit_waits_for_one_request_and_a_new_release_replaces_the_cached_page(club, served, phone):
    game, asked, release = club.game(), [], {}

    @served.app.flask.after_request
    def note(response):
        asked.append((request.path, response.status_code))
        if request.path == "/":
            response.headers.update(release)
        return response

    ada = phone(ADA, game)
    asked.clear()
    with ada.page.expect_response(lambda got: got.request.resource_type == "fetch" and "/?" in got.url):
        ada.open(served.base, served.init_data(ADA), game.id)
    assert asked[0] == ("/api/start", 200)
    assert [status for path, status in asked if path == "/"] == [304]

    release["Page-Version"] = "newer"
    ada.page.goto("about:blank")
    ada.page.go_back()
    ada.page.wait_for_function("() => performance.getEntriesByType('navigation')[0].type === 'reload'")
    ada.answer(0, 1)


@pytest.mark.parametrize("how", RETURNS)
def test_coming_back_to_a_closed_room_offers_the_open_game(club, served, phone, how):
    old = club.game().play_out()
    ada = phone(ADA, old)
    ada.press("Debrief")
    ada.page.wait_for_selector("#page h1")
    new = club.game()
    ada.page.evaluate(RETURNS[how])
    expect(ada.page.get_by_text(OFFER)).to_be_in_viewport()
    ada.press("Open the game")
    ada.answer(0, 1)
    assert new.waiting.kind == "vote"
    expect(ada.page.get_by_text(OFFER)).to_have_count(0)
    ada.open(served.base, served.init_data(ADA), old.id)
    expect(ada.page.get_by_text(OFFER)).to_be_visible()


def test_only_a_real_game_that_is_not_on_the_screen_is_offered(club, site):
    def offered(person, shown):
        return re.findall(
            r'data-room="(\w+)"', site.get(person, f"open-game?shown={shown}").json["#open-game"]
        )

    old = club.game().play_out()
    practice = site.call(ADA, "POST", "rooms", {"kind": "practice", "players": 5}).json["room"]
    assert offered(ADA, old.id) == []
    first, second = club.game(), club.lobby()
    assert offered(ADA, old.id) == offered(ADA, practice) == offered(ADA, "") == [second.id]
    assert offered(ADA, first.id) == offered(ADA, second.id) == offered(PEOPLE[7], old.id) == []
    assert site.client.get("/api/open-game").status_code == 401


def test_joined_modules_keep_their_names_apart_and_run_once_in_order(browser):
    files = {
        "a.js": b'// A note.\r\nconst own = "a";\r\nexport const $ = (x) => own + x;\r\nwindow.log = ["//"];',
        "b.js": b'import { $ as dollar } from "./a.js";\nconst own = "b";\nexport async function b() {\n'
        b"  // Another.\n  // And more.\n  return dollar(own);\n}\n",
        "c.js": b'import "./a.js";\nimport {\n  b,\n} from "./b.js";\nlog.push(await b());\n',
    }
    first, second = joining.scripts(files, "b.js", "c.js")
    assert not re.search("note|Another|more", first)
    with browser.new_page() as page:
        page.set_content(first + second)
        assert page.evaluate("log") == ["//", "ab"]


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("export let a = 1;", "export let a"),
        ("export default 1;", "export default"),
        ('import * as b from "./b.js";', r"import \* as"),
        ('const b = await import("./b.js");', r"import\("),
        ('import "./b.js";', "in a circle: a.js, b.js"),
        ('const a = "</SCRIPT>";', "would end early"),
    ],
)
def test_a_script_that_cannot_be_joined_is_refused_by_name(source, complaint):
    with pytest.raises(ValueError, match=complaint):
        joining.scripts({"a.js": source.encode(), "b.js": b'import "./a.js";'}, "a.js")


def test_joined_styles_mean_what_their_files_mean(browser):
    files = {path.name: path.read_bytes() for path in STATIC.glob("*.css")}
    plain = "".join(f"<style>{text.decode()}</style>" for text in files.values())
    # A value with a variable in it keeps its spaces when it is read back.
    read = """[...document.styleSheets].flatMap((sheet) => [...sheet.cssRules])
        .map((rule) => rule.cssText.replaceAll(", ", ","))"""
    with browser.new_page() as page:
        page.set_content(plain)
        rules = page.evaluate(read)
        page.set_content(joining.styles(files, *files))
        assert page.evaluate(read) == rules != []


def test_the_moves_buttons_come_first_and_stay_where_they_are_when_the_table_follows(club, served, browser):
    game = club.game(10).propose()
    with browser.new_context(viewport={"width": 360, "height": 740}) as context:
        page = context.new_page()
        page.clock.install(time=0)
        page.clock.pause_at(3600)
        page.goto(f"{served.base}/?room={game.id}#{urlencode({'tgWebAppData': served.init_data(ADA)})}")
        approve = page.get_by_role("button", name="Approve")
        first = approve.bounding_box()
        assert page.locator("#room").is_hidden()
        page.clock.run_for(20)
        expect(page.locator("#seats .seat:visible")).to_have_count(10)
        assert approve.bounding_box() == first
