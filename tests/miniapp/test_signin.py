import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miniapp import create_app
from tests.support.club import PEOPLE
from tests.support.needs import reference_file
from tests.support.site import TOKEN, Site
from tgbot.devtools.sandbox.signin import sign


def status(client, authorization):
    return client.get("/api/start", environ_overrides={"HTTP_AUTHORIZATION": authorization}).status_code


def test_every_reference_sign_in_gets_its_verdict(site):
    reference = json.loads(reference_file("telegram/initdata.json").read_text())
    app = create_app(site.club.service, reference["token"], site.links, max, wall=lambda: reference["now"])
    client = app.flask.test_client()
    verdicts = {case["name"]: status(client, f"tma {case['init_data']}") for case in reference["cases"]}
    assert verdicts == {case["name"]: 200 if case["accept"] else 401 for case in reference["cases"]}


def test_a_remembered_sign_in_still_expires(club, site):
    authorization = f"tma {site.init_data(PEOPLE[0])}"
    assert status(site.client, authorization) == 200
    club.clock.advance(24 * 3600 + 1)
    assert status(site.client, authorization) == 401


@pytest.mark.parametrize(
    "user", ["", "null", "[]", "{}", '{"id": "7"}', '{"id": 0}', '{"id": true}', '{"id": 1e99}', "[" * 900]
)
def test_a_signed_but_malformed_user_is_refused(club, site, user):
    init_data = sign(TOKEN, {"user": user, "auth_date": str(int(club.clock()))})
    assert status(site.client, f"tma {init_data}") == 401


def test_a_damaged_sign_in_is_refused(club):
    site = Site(club)
    genuine = site.init_data(PEOPLE[0])

    @given(st.integers(0, len(genuine) - 1), st.text(st.characters(codec="latin-1"), min_size=1))
    def damaged(at, noise):
        assert status(site.client, f"tma {genuine[:at]}x{noise}x{genuine[at:]}") == 401
        assert status(site.client, noise) == 401

    damaged()


def test_a_refusal_says_what_to_do(site):
    reply = site.client.get("/api/rooms/any")
    assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "tma")
    assert "Open the game again" in reply.json["error"]
