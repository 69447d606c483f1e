"""How long each kind of room is kept, and what is left of it afterwards."""

import json
from contextlib import closing

import pytest

from tests.storage.released import BACKUP, EXPECTED, lay_out
from tests.storage.test_upgrade import small_example
from tests.support.clock import Clock
from tests.support.club import CHAT, PEOPLE, Club, Seated
from tests.support.site import Site
from tests.support.traces import holding
from tgbot.game import Stale
from tgbot.players import telegram_user
from tgbot.rooms.rules.clock import DAY, HOUR
from tgbot.storage import Collection
from tgbot.storage.backend import Item
from tgbot.storage.backup.archive import read_archive

ADA = PEOPLE[0]


def later(club, seconds):
    club.wait(seconds)
    for _ in range(5):
        club.scheduler.tick()


def finished(club, **where):
    return club.game(rejections={"limit": 2}, **where).propose().vote("reject").propose().vote("reject")


def lobby_that_people_left(club):
    room = club.lobby(4, CHAT).act(1, "leave")
    return room.act(0, "remove", room.table.seats[1].key).act(0, "cancel").id


def lobby_that_called_someone(club):
    club.service.seating.call_next_time(CHAT, PEOPLE[5])
    return club.lobby(1, CHAT).act(0, "leave").id


def finished_practice(club):
    room = Seated(club, club.service.opening.practice(ADA, "en").id, PEOPLE).act(0, "resume")
    while room.table.status == "playing":
        if prompt := room.view(0).prompt:
            room.move(0, *prompt.options[: prompt.pick])
        club.wait(20)
    return room.id


def cancelled_game(club):
    return club.game(chat=CHAT - 1).act(PEOPLE[9], "cancel", admin=True).id


def test_each_kind_of_room_goes_on_time_with_all_that_refers_to_it(any_club):
    club = any_club
    week = [finished_practice(club), lobby_that_people_left(club), lobby_that_called_someone(club)]
    month, for_good = cancelled_game(club), finished(club, chat=CHAT - 1).id
    rooms = [*week, month, for_good]

    def stored():
        return [room for room in rooms if holding(club, room)]

    later(club, 7 * DAY - HOUR)
    assert all(map(club.rooms.find, rooms))
    club.restart()
    later(club, 2 * HOUR)
    assert stored() == [month, for_good]
    later(club, 23 * DAY - 2 * HOUR)
    assert club.rooms.find(month)
    later(club, 2 * HOUR)
    assert (club.rooms.find(month), holding(club, "expiring/")) == (None, [])
    later(club, 1000 * DAY)
    assert club.rooms.get(for_good).table.status == "finished"
    # The slot is free, and no old button or link leads to the new lobby.
    assert club.lobby(1, CHAT).id not in rooms


def test_a_rematch_link_passes_over_a_deleted_lobby(any_club):
    club = any_club
    first = club.table().act(0, "start").play_out()

    def rematch():
        return Seated(club, club.service.opening.rematch(first.id, ADA).id, PEOPLE)

    rematch().act(0, "cancel")
    later(club, 8 * DAY)
    assert first.table.rematch is None
    deleted, second = rematch().act(0, "cancel"), rematch().act(0, "start").play_out()
    later(club, 8 * DAY)
    assert (first.table.rematch, holding(club, deleted.id)) == (second.id, [])


def test_a_deleted_game_still_ends_the_rematch_of_the_one_before(any_club):
    first = finished(any_club, chat=CHAT - 1)
    cancelled_game(any_club)
    later(any_club, 31 * DAY)
    with pytest.raises(Stale, match="expired"):
        any_club.service.opening.rematch(first.id, ADA)


def test_rooms_that_are_not_due_are_not_read_at_a_start_or_a_tick(any_club, monkeypatch):
    lobby_that_people_left(any_club)
    finished(any_club)
    later(any_club, DAY)
    reads = []
    for name in ("keys", "_load"):
        real = getattr(Collection, name)

        def counted(collection, *arguments, real=real, **options):
            reads.append(collection._name)
            return real(collection, *arguments, **options)

        monkeypatch.setattr(Collection, name, counted)
    any_club.restart()
    later(any_club, 60)
    assert "expiring" in reads
    assert "rooms" not in reads


def test_rooms_from_format_1_get_their_whole_time_from_the_upgrade_on(place):
    parts = small_example()
    example = next(part for part in parts if isinstance(part, Item) and b'"counted":true' in part.body)

    def copy(key, **changes):
        tables = json.loads(example.body)
        tables["_default"]["1"]["value"] |= {"id": key, "rematch": None} | changes
        return Item("rooms", key, json.dumps(tables).encode())

    rooms = [
        copy("finished", rematch="lobby"),
        copy("lobby", closed="idle", game=None, counted=False, notices=[]),
        copy("practice", kind="practice"),
        copy("cancelled", closed="majority", counted=False),
    ]
    lay_out(place, [*parts, *rooms])
    with closing(Club(place.folder, Clock(1_800_000_500.0 + 90 * DAY), url=place.url)) as club:
        for days, kept in ((6, 4), (2, 2), (23, 1)):
            later(club, 0)
            later(club, days * DAY)
            assert sum(club.rooms.find(room.key) is not None for room in rooms) == kept
        assert club.rooms.get("finished").table.rematch is None


def upgraded_game(place, change):
    """A club on the released backup, in which one finished game of a group was changed first."""
    parts = list(read_archive(BACKUP))
    wanted = (b'"counted":true', b'"kind":"group"', b'"rematch":null')
    at = next(
        i for i, p in enumerate(parts) if isinstance(p, Item) and all(text in p.body for text in wanted)
    )
    tables = json.loads(parts[at].body)
    change(old := tables["_default"]["1"]["value"])
    parts[at] = parts[at]._replace(body=json.dumps(tables).encode())
    lay_out(place, parts)
    owner = old["seats"][1]["owner"]
    club = Club(place.folder, Clock(EXPECTED["now"] + 90 * DAY), url=place.url)
    return closing(club), old, telegram_user(owner["id"], owner["name"])


def test_an_erasure_does_not_shorten_an_upgraded_rooms_time(place):
    opened, old, player = upgraded_game(place, lambda room: room.update(closed="majority", counted=False))
    with opened as club:
        later(club, HOUR)
        club.service.erasure.erase_again(player.id)
        later(club, 2 * HOUR), later(club, HOUR)
        assert club.rooms.find(old["id"])


def test_someone_who_left_before_the_upgrade_stays_out_where_telegram_cannot_say(place):
    opened, old, gone = upgraded_game(
        place, lambda room: room["seats"][1].update(absent="left", autopilot=True)
    )
    with opened as club:
        site = Site(club, is_member=lambda *_: None)
        assert site.get(gone, f"groups/{old['group']}/records").status_code == 403
        assert site.call(gone, "POST", f"rooms/{old['id']}/rematch").status_code == 403
