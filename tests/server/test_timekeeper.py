from contextlib import closing

from tests.support.clock import Clock
from tests.support.deployment import eventually
from tgbot.clubs import Service
from tgbot.players import telegram_user
from tgbot.rooms.uptime import Uptime
from tgbot.server.timekeeper import Timekeeper
from tgbot.storage import open_store
from tgbot.storage.backup.transfer import backup, restore
from tgbot.storage.postgres import leadership


def test_rooms_are_woken_again_after_a_break_in_leading_that_it_never_saw(
    tmp_path, database_url, monkeypatch
):
    monkeypatch.setattr(leadership, "LEASE", 0.0)
    with closing(open_store(tmp_path, database_url)) as store:
        uptime = Uptime(store)
        service = Service(store, uptime)
        rooms, scheduler = service.rooms, service.scheduler
        timekeeper, woken = Timekeeper(store, scheduler, uptime), []
        room = service.opening.table(telegram_user(1, "Arwyn"), "en")
        rooms.watch(lambda room: woken.append(room.id))
        timekeeper.step()
        assert (woken, scheduler.unsettled) == ([], 0)
        for _ in range(2):
            monkeypatch.setattr(leadership, "LEASE", 3600.0)
            eventually(lambda: store.leading)
            woken.clear()
            eventually(lambda: timekeeper.step() or room.id in woken)
            assert scheduler.unsettled == 1
            monkeypatch.setattr(leadership, "LEASE", 0.0)
            eventually(lambda: not store.leading)


def test_no_time_passes_while_nobody_can_reach_the_bot(tmp_path):
    with closing(open_store(tmp_path)) as store:
        wall, cut_off = Clock(), False
        uptime = Uptime(store, wall, wall)
        service = Service(store, uptime)
        rooms, scheduler = service.rooms, service.scheduler
        timekeeper = Timekeeper(store, scheduler, uptime, lambda: cut_off)
        room = service.opening.table(telegram_user(1, "Arwyn"), "en")
        timekeeper.step()
        for cut_off in (True, False):
            for _ in range(400):
                wall.advance(10)
                timekeeper.step()
            assert rooms.get(room.id).open == cut_off


def test_a_room_from_an_old_backup_is_not_timed_by_the_clock_that_it_replaced(
    tmp_path, database_url, monkeypatch
):
    with closing(open_store(tmp_path, database_url)) as store:
        wall = Clock()
        uptime = Uptime(store, wall, wall)
        service = Service(store, uptime)
        rooms, scheduler = service.rooms, service.scheduler
        timekeeper = Timekeeper(store, scheduler, uptime)
        room = service.opening.table(telegram_user(1, "Arwyn"), "en")
        eventually(lambda: timekeeper.step() or store.leading)
        timekeeper.step()
        backup(tmp_path, database_url, tmp_path / "old.gz")
        for _ in range(400):
            wall.advance(10)
            timekeeper.step()
        assert (rooms.get(room.id).open, scheduler.unsettled) == (False, 0)
        # The news of the clock is still on its way when that of the room arrives.
        monkeypatch.setattr(uptime._beats, "refresh", lambda key, version: None)
        restore(tmp_path, database_url, tmp_path / "old.gz", replace=True)
        eventually(lambda: scheduler.unsettled)
        timekeeper.step()
        assert rooms.get(room.id).open
