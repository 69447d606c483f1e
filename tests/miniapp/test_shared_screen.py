"""A table's shared screen across its rematches."""

import re
from html import unescape

import pytest

from tests.support.club import PEOPLE

ADA, BEN = PEOPLE[:2]


@pytest.fixture
def over(club):
    """A table whose first game, with Ada as its host, is over."""
    return club.table().act(0, "start").play_out()


def act(site, person, room, action):
    return site.call(person, "POST", f"rooms/{room}/actions", {"action": action})


def link(site, person, room):
    """The room and the key in the link on someone's page."""
    page = unescape(site.get(person, f"pages/rooms/{room}/share").json["#page"])
    found = re.search(r"#room=(\w+)&key=(\w+)", page)
    return found and found.groups()


def shows(site, room, key):
    return (
        site.client.get(f"/api/rooms/{room}/screen", headers={"Authorization": f"screen {key}"}).status_code
        == 200
    )


def test_switching_off_after_a_guests_rematch_stops_the_screen_in_both_games(club, site, over):
    _, key = link(site, ADA, over.act(0, "share_screen").id)
    again = club.service.opening.rematch(over.id, BEN).id
    assert shows(site, again, key)
    assert act(site, ADA, over.id, "revoke_screen").status_code == 200
    assert (shows(site, over.id, key), shows(site, again, key), link(site, BEN, again)) == (
        False,
        False,
        None,
    )


def test_switching_off_while_the_rematch_is_being_made_holds(club, site, over, monkeypatch):
    _, key = link(site, ADA, over.act(0, "share_screen").id)
    add = club.rooms.repository.add
    monkeypatch.setattr(club.rooms.repository, "add", lambda room: over.act(0, "revoke_screen") and add(room))
    assert not shows(site, club.service.opening.rematch(over.id, BEN).id, key)


@pytest.mark.parametrize("asker", [ADA, BEN])
def test_a_link_made_on_a_game_that_has_a_rematch_shows_the_rematch(club, site, over, asker):
    again = club.service.opening.rematch(over.id, asker).id
    room, key = link(site, ADA, over.act(0, "share_screen").id)
    assert (room, shows(site, room, key), link(site, BEN, over.id)) == (again, True, None)


def test_a_host_who_has_left_the_table_is_told_that_its_screen_is_not_theirs(club, site, over):
    again = club.service.opening.rematch(over.act(0, "share_screen").id, BEN).id
    club.act(again, ADA, "leave")
    refusal = act(site, ADA, over.id, "revoke_screen")
    assert (refusal.status_code, "new host" in refusal.json["error"]) == (403, True)
    assert (link(site, ADA, over.id), shows(site, *link(site, BEN, again))) == (None, True)
