"""Private marks are stored with their player."""

from tests.support.club import PEOPLE
from tgbot.players.marks import MAX_ROOMS

ADA, BEN = PEOPLE[:2]


def put(site, game, seat, mark, person=ADA):
    return site.call(person, "PUT", f"rooms/{game.id}/marks", {"seat": seat, "mark": mark})


def marks(site, game, person=ADA):
    return site.get(person, f"rooms/{game.id}/marks").json["private_marks"]


def test_marks_are_one_players_own_leave_the_room_alone_and_outlast_a_restart(club, site):
    game = club.game()
    before = club.rooms.repository.find(game.id)
    for seat, mark in ((1, "trust"), (2, "trust"), (3, "trust"), (2, "suspect"), (3, None)):
        put(site, game, seat, mark)
    assert (marks(site, game), marks(site, game, BEN)) == ({"1": "trust", "2": "suspect"}, {})
    assert club.rooms.repository.find(game.id) == before
    club.restart()
    assert club.service.players.marks.of(ADA.id, game.id) == {1: "trust", 2: "suspect"}


def test_a_bad_mark_is_refused(club, site):
    game = club.game()
    bad = [
        (game, 5, "trust"),
        (game, -1, "trust"),
        (game, "1", "trust"),
        (game, 1, "<b>"),
        (club.lobby(), 1, "trust"),
    ]
    assert [put(site, *each).status_code for each in bad] == [422, 422, 422, 422, 409]
    site.in_chat[PEOPLE[9].identity.telegram] = False
    assert put(site, game, 1, "trust", PEOPLE[9]).status_code == 403


def test_marks_go_with_their_game_or_their_player(club, site):
    over, running, newest = club.game(), club.game(), club.game()
    for game in (over, running):
        put(site, game, 1, "trust")
    over.play_out()
    put(site, newest, 1, "suspect")
    assert [marks(site, game) for game in (over, running, newest)] == [{}, {"1": "trust"}, {"1": "suspect"}]
    for game in (running, newest):
        game.play_out()
    club.wait(1)
    club.service.erasure.erase(ADA.id)
    assert [marks(site, game) for game in (running, newest)] == [{}, {}]


def test_marks_are_kept_for_a_bounded_number_of_rooms(club):
    stored, rooms = club.service.players.marks, [f"room{number}" for number in range(MAX_ROOMS + 1)]
    for room in rooms:
        stored.put(ADA.id, room, 0, "trust", keep=rooms)
    assert [room for room in rooms if stored.of(ADA.id, room)] == rooms[1:]
