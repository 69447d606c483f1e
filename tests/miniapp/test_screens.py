import gzip
import json
import re
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from miniapp.screens import painter
from miniapp.screens.painter import Painter
from miniapp.screens.regions import Audience
from tests.support.club import PEOPLE
from tests.support.tour import EVERYTHING, LONG_NAMES
from tgbot.game import Refusal, Rules, mix
from tgbot.presenter import LANGUAGES, words
from tgbot.rooms.rules.lobby import SetRules
from tgbot.rooms.rules.talk import Say


def screen(site, game, who, kept=None):
    room, player = game.club.rooms.get(game.id), None if who is None else game.people[who].id
    return json.loads((kept or new_painter(site, shared=who is None)).whole(room, player, 0))


def new_painter(site, shared):
    return Painter(Audience(words("en"), site.links, shared))


def test_swapping_hidden_roles_changes_nothing_outside_the_role_panel(club, site):
    roles = list(mix(Rules(**EVERYTHING), 7))
    deck = ["blank", "switch", "blank", "switch", "blank"]
    games = []
    for dealt in (roles, roles[::-1]):
        # The same salt gives both games the same order of quest cards.
        games.append(club.game(roles=dealt, **EVERYTHING | {"lancelots": "switch"}, deck=deck[:3], salt=1))
    kinds = set()
    while True:
        waiting = games[0].waiting
        kinds.add(waiting.kind)
        for who in (0, 3, 6, None):
            one, other = (
                json.dumps(screen(site, game, who) | {"#secret": "", "prompt": ""}).replace(game.id, "")
                for game in games
            )
            assert one == other
        if waiting.kind == "shot":
            break
        for seat in waiting.awaited:
            fixed = {"vote": ["approve"], "card": ["success"], "flip": ["none"]}.get(waiting.kind)
            for game in games:
                game.move(seat, *(fixed or waiting.options[: waiting.pick]))
    assert kinds == {"quest", "team", "sword", "vote", "card", "flip", "lady", "shot"}


@pytest.mark.parametrize("seed", range(2))
def test_a_painter_that_remembers_shows_what_a_fresh_one_would(club, site, size, seed):
    rng = Random(seed)
    game = club.lobby(6).act(0, "set", "seating=arranged")
    club.service.do(game.id, PEOPLE[0], SetRules(Rules(**EVERYTHING if seed else {})))
    kept = {shared: new_painter(site, shared) for shared in (False, True)}
    compared = []

    def compare():
        for who in (rng.randrange(6), None):
            assert screen(site, game, who, kept[who is None]) == screen(site, game, who)
        room = club.rooms.get(game.id)
        for user in (person.id for person in PEOPLE[:7]):
            fresh = new_painter(site, shared=False).frames(room, user)
            assert kept[False].frames(room, user) == fresh
        compared.append(game.table.status)

    for action, value in (
        ("add_computer", ""),
        ("set", "guide=voice"),
        ("set", "rule=forced"),
        ("start", ""),
    ):
        compare()
        game.act(0, action, value)
    extras = ["leave", "come_back", "cancel", "carry_on", "more_time", "pause", "resume", "resume"]
    while game.table.status == "playing":
        compare()
        who = rng.randrange(6)
        if prompt := game.view(who).prompt:
            game.move(who, *rng.sample(prompt.options, prompt.pick))
        elif rng.random() < 0.2:
            with suppress(Refusal):
                game.act(rng.randrange(2), rng.choice(extras))
        else:
            club.wait(rng.choice([3, 3, 25]))
        if len(compared) == size(60, 1000) and game.table.status == "playing":
            game.act(game.table.host, "set", "timer=60")
    compare()
    club.service.opening.rematch(game.id, PEOPLE[0], in_chat=True)
    compare()
    assert {"lobby", "playing"} < set(compared)


def test_a_vote_renders_almost_nothing(club, site, monkeypatch):
    game, kept = club.game(7).propose().move(0, "approve"), new_painter(site, False)
    for who in range(7):
        screen(site, game, who, kept)
    monkeypatch.setattr(painter, "render", lambda *_, **__: pytest.fail("a template was rendered"))
    game.move(1, "reject")
    assert [screen(site, game, who, kept)["awaited"] for who in range(7)] == [[2, 3, 4, 5, 6]] * 7


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_first_screen_is_within_30_kb(club, site, language):
    people = [replace(person, name=name) for person, name in zip(PEOPLE, LONG_NAMES, strict=False)]
    game = club.game(10, people=people, **EVERYTHING)
    for seat in range(4):
        game.do(seat, Say("claim", value="merlin")).do(seat, Say("report", 9 - seat, "evil"))
    headers = {
        "Accept-Encoding": "gzip",
        "Accept-Language": language,
        "Authorization": f"tma {site.init_data(people[0], language)}",
    }
    page = site.client.get("/", headers=headers)
    files = set(re.findall(r'"(/static/[^"]+)"', gzip.decompress(page.data).decode()))
    replies = [page, *(site.client.get(path, headers=headers) for path in (*files, "/api/start"))]
    assert {reply.status_code for reply in replies} == {200}
    assert sum(len(reply.data) for reply in replies) <= 30_000


def test_static_files_are_cached_by_content_under_a_strict_policy(site):
    page = site.client.get("/")
    policy = page.headers["Content-Security-Policy"]
    assert "unsafe" not in policy
    framing = re.search("frame-ancestors ([^;]*)", policy)[1].split()
    assert framing == [f"https://{host}.telegram.org" for host in ("web", "webk", "weba", "webz")]
    assert "X-Frame-Options" not in page.headers
    assert not re.search(r"https?:|\*", re.sub("frame-ancestors[^;]*", "", policy))
    icon = re.search(r'href="(/static/\w+/icon.svg)"', page.text)[1]
    assert "immutable" in site.client.get(icon).headers["Cache-Control"]
    assert site.client.get("/static/other/main.js").headers["Cache-Control"] == "no-store"


def test_only_the_host_is_shown_the_shared_screens_link_which_cannot_move(club, site):
    game = club.game().act(0, "share_screen")
    secret = club.rooms.get(game.id).screen
    pages = [site.get(person, f"pages/rooms/{game.id}/share").text for person in PEOPLE[:2]]
    assert [secret in page for page in pages] == [True, False]
    headers, room = {"Authorization": f"screen {secret}"}, f"/api/rooms/{game.id}"
    assert not site.client.get(f"{room}/screen", headers=headers).json.keys() & {"#secret", "#dock", "seat"}
    assert site.client.post(f"{room}/moves", headers=headers).status_code == 401
    game.act(0, "revoke_screen")
    assert site.client.get(f"{room}/screen", headers=headers).status_code == 403
