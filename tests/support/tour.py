"""Visits every screen of the Mini App, to look at them or to check them.

python -m tests.support.tour LANGUAGE FOLDER [--players 10] [--width 320] [--dark]

It saves each screen, and contact sheets of them, and prints whatever doesn't fit.
"""

import argparse
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.support.browser import chromium
from tests.support.club import CHAT, PEOPLE, Club, Seated
from tests.support.phone import Phone
from tests.support.site import Site
from tgbot.ai import coach
from tgbot.game import Rules, mix
from tgbot.rooms.rules.lobby import SetRules
from tgbot.rooms.rules.talk import Say

LONG_NAMES = (
    "Maximiliana von Hohenzollern",
    "Bartholomew Featherstonehaugh",
    "Александра Константинопольская",
    "محمدرضا عبداللهی‌نژاد اصفهانی",
    "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWW",
    "欧阳娜娜和她的朋友们一起来玩",
    "María de los Ángeles Fernández",
    "<b>_x_</b> & co",
    "Siti Nurhaliza binti Tarudin",
    "Oluwadamilare Adebayo-Williams",
)
EVERYTHING = {"lady": True, "targeting": True, "excalibur": True, "lancelots": "announced"}

MISFITS = """() => {
    const found = [], width = document.documentElement.clientWidth;
    if (document.documentElement.scrollWidth > width) found.push("the page scrolls sideways");
    for (const control of document.querySelectorAll("button:enabled, a")) {
        const box = control.getBoundingClientRect(), name = control.innerText || control.ariaLabel;
        if (!control.checkVisibility({ visibilityProperty: true })) continue;
        if (Math.min(box.width, box.height) < 43.9) found.push(`under 44 px: ${name}`);
        if (control.scrollWidth > control.clientWidth + 1) found.push(`overflows: ${name}`);
    }
    return found;
}"""


def tour(browser, site, language="en", players=5, width=390, dark=False):
    """Yields each screen's name and the phone that shows it. Ten players have long names and every option."""
    club, rooms, service, many = site.club, site.rooms, site.club.service, players == 10
    people = (
        [replace(p, name=name) for p, name in zip(PEOPLE, LONG_NAMES, strict=False)]
        if many
        else PEOPLE[:players]
    )
    me, options = people[0], EVERYTHING if many else {}
    look = {"color_scheme": "dark" if dark else "light", "locale": language}
    phone = Phone(browser, site.base, site.init_data(me, language), width=width, height=2 * width, **look)

    def show(room_id):
        phone.open(site.base, site.init_data(me, language), room_id)

    def at(name, room):
        screen = tv if name.startswith("shared") else phone
        screen.wait_version(rooms.get(room.id).version)
        return name, screen

    def visit(name, *pages):
        for page in pages:
            phone.page.locator(f'[data-page$="{page}"]:visible').first.click()
            phone.page.wait_for_selector("#page h1:focus")
        yield name, phone
        for _ in pages:
            phone.page.evaluate("document.activeElement.blur()")
            phone.page.click("[data-back]")
            phone.page.wait_for_selector("#page h1:focus, #room:visible")

    def share(room_id):
        secret = club.act(room_id, me, "share_screen").screen
        return f"{site.base}/screen#room={room_id}&key={secret}"

    yield "home-new", phone
    table = service.opening.table(me, language)
    for person in people[1 : players - 2]:
        club.act(table.id, person, "join")
    club.act(table.id, me, "add_computer")
    show(table.id)
    tv = Phone(browser, share(table.id), None, width=1280, height=720, **look)
    yield at("lobby", table)
    yield at("shared-lobby", table)
    phone.page.locator("#seats [data-warning]").first.click()
    phone.page.wait_for_selector("dialog[open]:not(:has([aria-disabled]))")
    yield "question", phone
    phone.page.click('[data-sure="no"]')
    service.do(table.id, me, SetRules(Rules(roles=("percival", "morgana", "mordred"), **options)))
    yield from visit("settings", "settings")
    yield from visit("share", "menu", "share")
    club.act(table.id, me, "cancel")
    yield at("cancelled", table)

    service.groups.set_language(CHAT, language)
    for _ in range(4):
        club.game(players, chat=CHAT, people=people, lady=club.rng.random() < 0.5).play_out()
        club.wait(1)
    roles = list(mix(Rules(**options), players))
    game = club.game(roles=roles, chat=CHAT, people=people, **options)
    evil = roles.index("assassin")
    game.act(0, "set", "guide=voice")
    tv.open(share(game.id), None)
    show(game.id)
    yield at("opening", game)
    yield at("shared-opening", game)
    phone.page.locator("[data-peek]").press("Enter")
    yield "role", phone
    phone.page.keyboard.press("Escape")

    seen, plan = set(), ["reject", "success", "fail", "reject", "success", "success"]
    while (waiting := game.table.board.waiting).kind != "shot":
        mine = game.view(0).prompt
        if mine and waiting.kind not in seen:
            seen.add(waiting.kind)
            at("", game)
            if waiting.kind in ("team", "lady"):
                phone.page.locator(".seat:enabled").nth(1).click()
            yield waiting.kind, phone
        if waiting.kind == "team":
            game.propose(evil, *range(waiting.pick - 1))
        elif waiting.kind == "vote":
            rejected = plan[0] == "reject"
            for seat in range(players):
                if seat == 3 and "voted" not in seen:
                    seen.add("voted")
                    phone.page.click('[data-hunch="1"]')
                    phone.page.dblclick('[data-hunch="2"]')
                    yield at("voted", game)
                    club.wait(600)
                    game.act(1, "cancel").act(1, "ask_to_host")
                    phone.page.evaluate("scrollTo(0, 0)")
                    yield at("absence", game)
                    game.act(1, "carry_on").act(1, "keep_host").act(0, "set", "timer=300")
                game.move(seat, "approve" if (seat % 3 == 2) == rejected else "reject")
            if rejected:
                yield at(f"rejected-{len(plan)}", game)
                plan.pop(0)
        elif waiting.kind == "card":
            game.cards(plan.pop(0) if plan else "success")
        else:
            prompt = game.view(waiting.awaited[0]).prompt
            game.move(waiting.awaited[0], prompt.options[-1 if waiting.kind == "flip" else 0])
        if game.table.status != "playing":
            break
        if game.table.board.track[1].success is not None and "result" not in seen:
            seen.add("result")
            for seat in range(players):
                game.do(seat, Say("claim", value=roles[seat // 2])).do(
                    seat, Say(("trust", "suspect")[seat % 2], 1)
                )
                game.do(seat, Say("report", seat % 2, ("good", "evil")[seat % 3 == 0]))
            yield at("result", game)
            yield at("shared-result", game)
    yield at("shot", game)
    yield at("shared-shot", game)
    phone.context.set_offline(True)
    phone.tap()
    yield "sending", phone
    phone.context.set_offline(False)
    phone.page.wait_for_selector(".noted")
    yield "shot-noted", phone
    phone.page.click("[data-talk]")
    phone.page.wait_for_selector("#page h1:focus")
    yield "talk", phone
    phone.page.click("[data-back]")
    phone.page.wait_for_selector("#room:visible")
    yield from visit("history", "history")
    yield from visit("quest-history", "history?quest=1")
    yield from visit("rules", "guide")
    yield from visit("menu", "menu")
    game.play_out()
    club.wait(1)
    yield at("ending", game)
    yield at("shared-ending", game)
    # With so few playouts no cost would be clear, so every move that the coach doubts becomes a lesson.
    with patch.object(coach, "_LEAST_COST", -2):
        for screen in visit("debrief", "debrief"):
            phone.page.wait_for_selector("[data-pending]", state="detached")
            yield screen
            phone.page.evaluate("for (const each of document.querySelectorAll('details')) each.open = true")
            yield "lessons", phone
    group = f"groups/{rooms.get(game.id).group}"
    yield from visit("standings", "menu", group)
    yield from visit("past-games", "menu", group, "games")
    yield from visit("language", "menu", "language")
    service.opening.practice(me, language)
    yield from visit("home", "menu", "home")
    yield from visit("statistics", "menu", "home", "statistics")
    yield from visit("practice", "menu", "home", "practice")
    assert phone.errors + tv.errors == []
    phone.close()
    tv.close()
    yield from guests_tour(browser, site, [person.name for person in people], width, look)


def guests_tour(browser, site, names, width, look):
    """The screens of a browser that is outside Telegram, and that a whole table comes to share."""
    phone = Phone(browser, site.base, None, width=width, height=2 * width, **look)
    page, club = phone.page, site.club

    def open_page(name):
        page.locator(f'[data-page$="{name}"]:visible').first.click()
        page.wait_for_selector("#page h1:focus")

    def shows(selector):
        page.wait_for_selector(selector)
        return phone

    yield "door", phone
    with Site(club, token=None).served() as local:
        phone.open(local.base, None)
        yield "door-local", phone
    host = replace(PEOPLE[-1], name=names[0])
    table = Seated(club, club.service.opening.table(host, look["locale"]).id, [host])
    link = site.links.invite(table.id)
    phone.open(link, None)
    page.click("form [data-join]")
    yield "invitation", shows("#problem.said")
    phone.join(names[1])
    open_page("players")
    for number, name in enumerate(names[2:], 2):
        page.fill("#name", name)
        page.press("#name", "Enter")
        page.wait_for_selector(f"#people li:nth-child({number})")
    yield "players", phone
    page.click("#page [data-table]")
    table.act(0, "start")
    yield "handover", shows(".pass")
    page.click('[data-choose="yes"]')
    yield "handover-choosing", shows("[data-part=choosing]")
    page.locator("[data-take]").first.click()
    yield "handover-look", shows("[data-part=looker]")
    open_page("menu")
    open_page("erase")
    yield "erase", phone
    page.evaluate("localStorage.clear()")
    table.act(0, "leave")
    phone.open(link, None)
    page.click("summary")
    yield "invitation-late", phone
    page.locator("[data-owner]").last.click()
    yield "seat-request", shows('[data-key="my_request"]')
    assert phone.errors == []
    phone.close()


def contact_sheets(browser, shots, folder, prefix):
    page = browser.new_page(viewport={"width": 1990, "height": 400})
    wide = [shot for shot in shots if "shared" in shot.name]
    narrow = [shot for shot in shots if shot not in wide]
    for number, sheet in enumerate([*(narrow[n : n + 12] for n in range(0, len(narrow), 12)), wide], 1):
        size = 980 if sheet is wide else 320
        cells = (f"<div>{shot.stem}<br><img width={size} src='{shot.name}'></div>" for shot in sheet)
        index = folder / f"{prefix}-sheet-{number}.html"
        index.write_text(
            f"<body style='display:flex;flex-wrap:wrap;gap:8px;background:#999'>{''.join(cells)}"
        )
        page.goto(index.resolve().as_uri())
        page.screenshot(path=index.with_suffix(".png"), full_page=True)
        index.unlink()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--players", type=int, choices=(5, 10), default=10)
    parser.add_argument("--width", type=int, default=320)
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--whole", action="store_true", help="save each screen's full length")
    asked = parser.parse_args()
    prefix = f"{asked.language}-{asked.players}-{asked.width}-{'dark' if asked.dark else 'light'}"
    asked.folder.mkdir(parents=True, exist_ok=True)
    with (
        TemporaryDirectory() as data,
        closing(Club(Path(data))) as club,
        Site(club).served() as site,
        chromium() as browser,
    ):
        shots = []
        for name, phone in tour(browser, site, asked.language, asked.players, asked.width, asked.dark):
            shots.append(asked.folder / f"{prefix}-{name}.png")
            phone.page.screenshot(path=shots[-1], full_page=asked.whole)
            for misfit in phone.page.evaluate(MISFITS):
                print(f"{name}: {misfit}")
        contact_sheets(browser, shots, asked.folder, prefix)


if __name__ == "__main__":
    main()
