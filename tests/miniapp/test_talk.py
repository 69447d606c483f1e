import pytest
from playwright.sync_api import expect

from tests.support.club import FIVE, PEOPLE
from tests.support.guests import Mixed, holding
from tgbot.game import STATEMENTS_A_STEP
from tgbot.rooms.rules.talk import Say

EACH_KIND = [
    {"kind": "trust", "seat": 1},
    {"kind": "suspect", "seat": 2},
    {"kind": "claim", "value": "merlin"},
    {"kind": "report", "seat": 4, "value": "good"},
]


def post(site, game, who, body):
    return site.call(game.people[who], "POST", f"rooms/{game.id}/statements", body)


def test_each_kind_reaches_the_view_the_history_and_the_record_once(club, site):
    game = club.game(roles=FIVE).propose()
    for body in EACH_KIND * 2:
        assert post(site, game, 3, body).json == {"version": game.table.version}
    said = [{"by": 3, "seat": None, "value": None, "after": 1} | body for body in EACH_KIND]
    assert site.get(PEOPLE[8], f"rooms/{game.id}").json["statements"] == said
    game.play_out()
    assert site.get(PEOPLE[0], f"rooms/{game.id}/record").json["statements"] == said
    pages = [
        site.get(PEOPLE[0], f"pages/rooms/{game.id}/history{tab}") for tab in ("", "?quest=1", "?quest=2")
    ]
    assert ["My check shows that Eli is Good." in page.json["#page"] for page in pages] == [True, True, False]
    assert post(site, game, 3, EACH_KIND[0]).status_code == 409


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"kind": "shout"}, "kind"),
        ({"kind": "trust"}, "seat"),
        ({"kind": "trust", "seat": True}, "seat"),
        ({"kind": "suspect", "seat": 5}, "seat"),
        ({"kind": "claim", "value": "<b>"}, "value"),
        ({"kind": "report", "seat": 1}, "value"),
    ],
)
def test_a_malformed_statement_is_refused_by_its_field(club, site, body, field):
    refusal = post(site, club.game(roles=FIVE), 0, body)
    assert (refusal.status_code, refusal.json["error"].split(":")[0]) == (422, field)


def test_a_spectator_and_a_sixth_statement_are_refused(club, site):
    game = club.game(roles=FIVE)
    assert site.call(PEOPLE[8], "POST", f"rooms/{game.id}/statements", EACH_KIND[0]).status_code == 403
    replies = [post(site, game, 0, {"kind": " Trust", "seat": seat}) for seat in range(STATEMENTS_A_STEP)]
    replies.append(post(site, game, 0, EACH_KIND[1]))
    assert [reply.status_code for reply in replies] == [200] * STATEMENTS_A_STEP + [429]


def test_a_seat_is_offered_the_same_whatever_it_knows(club, site):
    games = [club.game(roles=roles, leader=3, lady=True) for roles in (FIVE, FIVE[::-1])]
    for game in games:
        game.quest().quest().move(2, 4)
    for person in PEOPLE[:5]:
        one, other = (site.get(person, f"pages/rooms/{game.id}/talk").json["#page"] for game in games)
        assert (one, one.count("data-say")) == (other, 4 * 4 + 1 + 5)


@pytest.mark.long
def test_two_taps_say_it_and_no_seat_moves_as_others_talk(club, phone):
    game = club.game(roles=FIVE)
    ben = phone(PEOPLE[1], game, width=360, height=640)
    ben.press("Talk")
    ben.page.get_by_role("button", name="I suspect Dev.").dblclick()
    expect(ben.page.locator("#talk li")).to_have_text(["Ben I suspect Dev."])
    expect(ben.page.locator('[data-seat="3"]').get_by_label("Suspected by: 1")).to_be_visible()
    places = [seat.bounding_box() for seat in ben.page.locator(".seat, #dock button").all()]
    for seat in range(5):
        game.do(seat, Say("claim", value="servant")).do(seat, Say("trust", 3)).do(
            seat, Say("report", 3, "evil")
        )
    ben.wait_version(game.table.version)
    expect(ben.page.locator('[data-seat="3"] q')).to_contain_text("Loyal Servant")
    assert [seat.bounding_box() for seat in ben.page.locator(".seat, #dock button").all()] == places


@pytest.mark.long
def test_a_shared_phone_talks_as_the_guest_who_holds_it(served, phone):
    game = Mixed(served).deal(FIVE)
    shared = phone(None, address=f"{served.base}/?room={game.id}", before=holding(game.id, game.people[2:4]))
    expect(shared.page.locator("[data-talk]")).to_have_count(0)
    shared.take("Yan")
    shared.press("Talk")
    shared.press("My role is Percival.")
    expect(shared.page.locator("#talk li")).to_have_text(["Yan My role is Percival."])
