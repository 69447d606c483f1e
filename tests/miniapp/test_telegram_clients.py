"""Our scripts and Telegram's own, each against one stand-in for Telegram's clients."""

import json
from urllib.parse import quote, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from miniapp.routes.static_files import STATIC
from tests.support.browser import node_file
from tests.support.club import PEOPLE
from tests.support.phone import PATIENCE
from tests.support.site import Site

pytestmark = pytest.mark.long

ADA = PEOPLE[0]
# Nothing listens here: Playwright answers for it.
CLIENT = "http://127.0.0.1:9/"
LIGHT = {"bg_color": "#FFFFFF", "secondary_bg_color": "#efeff4", "text_color": "#000000"}
DARK = {"bg_color": "#17212b", "secondary_bg_color": "#232e3c", "text_color": "#f5f5f5"}
IPHONE_DARK = {"bg_color": "#1c1c1d", "secondary_bg_color": "#1c1c1d"}

# Each kind of client notes what it is sent in `heard`, and has `tell` to send an event back.
TRANSPORTS = {
    "phone": """
        window.TelegramWebviewProxy = { postEvent: (type, data) => heard.push([type, JSON.parse(data)]) };
        window.tell = (type, data) => Telegram.WebView.receiveEvent(type, data);""",
    "desktop": """
        window.TelegramWebviewProxy = { postEvent: (type, data) => heard.push([type, JSON.parse(data)]) };
        window.tell = (type, data) => TelegramGameProxy.receiveEvent(type, data);""",
    "windows": """
        external.notify = (text) => heard.push(Object.values(JSON.parse(text)));
        window.tell = (type, data) => TelegramGameProxy_receiveEvent(type, data);""",
    "web": """if (parent === window) {
        onmessage = ({ data }) => heard.push(Object.values(JSON.parse(data)));
        window.tell = (eventType, eventData) =>
            frames[0].postMessage(JSON.stringify({ eventType, eventData }), "*");
    }""",
}
OURS = """<script type="module">import * as app from "./telegram.js"; window.app = app;</script>"""
# The same functions on Telegram's script. It checks the version itself, and throws or stays silent.
THEIRS = """<script src="theirs.js"></script><script>
    const tg = Telegram.WebApp;
    const either = (action, otherwise) => { try { return action() } catch { return otherwise?.() } };
    const asking = (ask, otherwise) => new Promise((done) => either(() => ask(done), () => done(otherwise)));
    window.open = () => {};
    window.app = {
        offerBack: (action) => action ? tg.BackButton.onClick(action).show() : tg.BackButton.hide(),
        buzz: (style) => tg.HapticFeedback.impactOccurred(style ?? "light"),
        openLink: (url) => url.includes("//t.me/") ? tg.openTelegramLink(url) : tg.openLink(url),
        download: ({ url, name }) =>
            either(() => tg.downloadFile({ url, file_name: name }), () => tg.openLink(url)),
        shareMessage: (id) => asking((done) => tg.shareMessage(id, done), false),
        scanCode: (text, read) => asking((done) => {
            tg.onEvent("scanQrPopupClosed", () => done(null));
            tg.showScanQrPopup({ text }, (data) => read(data) && (done(read(data)), true));
        }, null),
    };
    either(() => tg.setHeaderColor("#171d33"));
    tg.ready();
    tg.expand();
    tg.disableVerticalSwipes();
</script>"""
# The script hides these when the theme changes. We never show them.
UNUSED = ("web_app_setup_main_button", "web_app_setup_secondary_button")

# Each step is a call in the app, and then the events with which the client answers.
VISIT = [
    ("", ("theme_changed", {"theme_params": DARK}), ("theme_changed", {"theme_params": IPHONE_DARK})),
    ("app.offerBack(null); app.offerBack(() => results.push('back'))", ("back_button_pressed", None)),
    ("app.offerBack(null); app.offerBack(null); app.buzz(); app.buzz('medium')",),
    ("app.openLink('https://t.me/share/url?url=a%20b'); app.openLink('/screen#room=1')",),
    ("app.download({url: 'https://127.0.0.1:9/files/1?s=2', name: 'game.json'})",),
    ("app.download({url: 'http://127.0.0.1:9/files/1', name: 'game.json'})",),
    ("app.shareMessage('card').then(note)", ("prepared_message_sent", None)),
    ("app.shareMessage('card').then(note)", ("prepared_message_failed", {"error": "USER_DECLINED"})),
    (
        "app.scanCode(' Aim at the TV ', (text) => text.match(/tv=(.+)/)?.[1]).then(note)",
        ("qr_text_received", {"data": "a menu"}),
        ("qr_text_received", {"data": "/?tv=ABCD"}),
    ),
    ("app.scanCode('Aim', () => null).then(note)", ("scan_qr_popup_closed", None)),
]
# Plays a visit from the client's window. A framed app has the client's origin here, so that this can call it.
PLAY = """async (visit) => {
    const inside = frames[0] ?? window;
    // Messages keep their order, so once this one has come, so have all before it.
    const settled = () => new Promise((done) => {
        addEventListener("message", ({ data }) => data === "{}" && done());
        postMessage("{}");
    });
    inside.eval("window.results = []; window.note = (result) => results.push(result)");
    for (const [call, ...events] of visit) {
        inside.eval(call);
        for (const event of events) tell(...event);
        await settled();
    }
    await settled();
    return [heard.filter((message) => message.length), inside.results];
}"""


class Client:
    def __init__(self, page, transport):
        self.page, self.framed = page, transport == "web"
        page.add_init_script(f"window.heard = []; {TRANSPORTS[transport]}")

    def open(self, address, client=CLIENT):
        """A web client is any page at `client`, with the app in its first frame and nothing in its second."""
        self.page.goto("about:blank")
        self.page.goto(client if self.framed else address)
        if self.framed:
            frames = f'<iframe width="390" height="700" src="{address}"></iframe><iframe></iframe>'
            self.page.evaluate(
                """(frames) => new Promise((done) => {
                    document.body.innerHTML = frames;
                    document.body.firstChild.onload = () => done();
                })""",
                frames,
            )

    @property
    def app(self):
        return self.page.frames[1 if self.framed else 0]

    def tell(self, event, data=None):
        self.page.evaluate("([event, data]) => tell(event, data)", [event, data])

    def wait_for(self, event, text=""):
        check = "([event, text]) => heard.some((m) => m[0] === event && JSON.stringify(m).includes(text))"
        self.page.wait_for_function(check, arg=[event, text], timeout=PATIENCE)


@pytest.fixture
def page(browser):
    with browser.new_page(viewport={"width": 420, "height": 740}) as page:
        yield page


def fragment(version="8.0", theme=LIGHT, **more):
    launch = {"tgWebAppVersion": version, "tgWebAppThemeParams": json.dumps(theme)} | more
    return "#" + urlencode(launch, quote_via=quote)


def serve_scripts(route):
    match urlsplit(route.request.url).path.removeprefix("/"):
        case "ours" | "theirs" as name:
            route.fulfill(body=OURS if name == "ours" else THEIRS, content_type="text/html")
        case "":
            route.fulfill(body="", content_type="text/html")
        case "theirs.js":
            route.fulfill(path=node_file("@twa-dev/sdk/dist/telegram-web-apps.js"))
        case name if name.endswith(".js"):
            route.fulfill(path=STATIC / name)
        case _:
            # An empty answer leaves the page where it is.
            route.fulfill(status=204)


# Both sides of each gate, and two that would come out wrong if compared as text or as decimals.
VERSIONS = ("6.0", "6.1", "6.3", "6.4", "6.8", "6.9", "7.6", "7.7", "8.0", "7.10", "10.0")


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_we_send_what_telegrams_script_sends(page, transport):
    page.route("**/*", serve_scripts)
    client = Client(page, transport)

    def visit(script, version):
        client.open(f"{CLIENT}{script}{fragment(version)}")
        heard, results = page.evaluate(PLAY, [[call, *map(list, events)] for call, *events in VISIT])
        page.evaluate("sessionStorage.clear()")
        return [message for message in heard if message[0] not in UNUSED], results

    for version in VERSIONS if transport == "phone" else ("6.0", "10.0"):
        heard, results = visit("ours", version)
        assert (heard, results) == visit("theirs", version), version
    assert results == ["back", True, False, "ABCD", None]
    wanted = "ready request_theme setup_back_button trigger_haptic_feedback open_link request_file_download"
    assert {f"web_app_{name}" for name in wanted.split()} <= {message[0] for message in heard}


def test_outside_telegram_the_browser_does_what_it_can(page):
    page.route("**/*", serve_scripts)
    page.goto(f"{CLIENT}ours{fragment()}")
    tried = """async () => [
        app.offerBack(() => {}), app.buzz(), app.openLink("https://t.me/share"), app.canShare, app.canScan,
        await app.shareMessage("card"), await app.scanCode("Aim", (text) => text),
    ]"""
    assert page.evaluate(tried) == [None, None, False, False, False, False, None]
    with page.expect_download() as saved:
        page.evaluate("app.download({url: 'data:,{}', name: 'game.json'})")
    assert saved.value.suggested_filename == "game.json"


@pytest.mark.parametrize("transport", ["phone", "web"])
def test_the_app_follows_its_client_and_loads_nothing_from_elsewhere(page, club, transport):
    game, client, hosts = club.game(), Client(page, transport), set()
    page.on("request", lambda request: "/client" in request.url or hosts.add(urlsplit(request.url).netloc))
    with Site(club, frame_ancestors=["http://localhost:*"]).served() as site:
        address = f"{site.base}/?room={game.id}{fragment(tgWebAppData=site.init_data(ADA))}"
        client.open(address, site.base.replace("127.0.0.1", "localhost") + "/client")
        client.wait_for("web_app_ready")
        client.tell("theme_changed", {"theme_params": DARK})
        expect(client.app.locator("body")).to_have_css("background-color", "rgb(35, 46, 60)")
        expect(client.app.locator("html")).to_contain_class("dark")
        client.tell("safe_area_changed", {"top": 40, "bottom": 20})
        client.tell("content_safe_area_changed", {"top": 6})
        expect(client.app.locator("#room header")).to_have_css("padding-top", "46px")
        height = client.app.evaluate("innerHeight")
        for folded in (100, 0):
            sheet = {"height": height - folded, "is_expanded": not folded, "is_state_stable": True}
            client.tell("viewport_changed", sheet)
            expect(client.app.locator("#foot")).to_have_css("padding-bottom", f"{28 + folded}px")

        client.app.get_by_role("button", name="Rules").click()
        client.wait_for("web_app_setup_back_button", "true")
        client.tell("back_button_pressed")
        expect(client.app.locator("#room")).to_be_visible()
        client.wait_for("web_app_trigger_haptic_feedback")

        game.play_out()
        # The frame of another site is refused storage here, so it has only its address to go by.
        if not client.framed:
            page.evaluate("history.replaceState(null, '', location.search)")
        with client.app.expect_navigation():
            client.tell("reload_iframe") if client.framed else page.reload()
        client.app.get_by_role("button", name="Debrief").click()
        # The lessons move the page as they arrive, and a button that has just moved takes no tap.
        expect(client.app.locator(".stepper")).to_be_visible()
        expect(client.app.locator("[data-pending]")).to_have_count(0)
        client.app.get_by_role("button", name="Download the game record").click()
        client.wait_for("web_app_open_link", f"/files/game/{game.id}")
        assert hosts - {""} == {urlsplit(site.base).netloc}


def test_only_the_parent_frame_is_heard(page):
    page.route("**/*", serve_scripts)
    client = Client(page, "web")
    client.open(f"{CLIENT}ours{fragment()}")
    errors = []
    page.on("pageerror", errors.append)
    dark = json.dumps({"eventType": "theme_changed", "eventData": {"theme_params": DARK}})
    page.frames[2].evaluate("(text) => parent.frames[0].postMessage(text, '*')", dark)
    client.app.evaluate("(text) => postMessage(text, '*')", dark)
    for nonsense in ("", "null", "{", {"a": 1}, '{"eventType": "theme_changed"}'):
        page.evaluate("(data) => frames[0].postMessage(data, '*')", nonsense)
    client.tell("safe_area_changed", {"top": 1})
    expect(client.app.locator("html")).to_have_css("--device-top", "1px")
    expect(client.app.locator("html")).not_to_contain_class("dark")
    assert errors == []
