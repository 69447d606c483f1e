"""`stored/1` is a data folder as format 1 wrote it. Never edit it: later versions must open it whole."""

import shutil
from contextlib import closing
from pathlib import Path

from tests.support.clock import Clock
from tests.support.club import CHAT, PEOPLE, Club, Seated

STORED = Path(__file__).parent / "stored" / "1"


def test_a_stored_game_plays_on_and_joins_the_stored_statistics(tmp_path):
    with closing(Club(shutil.copytree(STORED, tmp_path / "data"), Clock(1_800_000_500.0))) as club:
        room = Seated(club, club.service.groups.rooms(CHAT)[0].id, PEOPLE[:7])
        assert (room.waiting.id, room.waiting.awaited) == ("q2.p1.vote", (5, 6))
        for seat in room.absent:
            room.act(seat, "come_back")
        room.play_out()
        club.wait(0)
        assert len(list(club.service.statistics.records(club.service.groups.key_of(CHAT)))) == 3
        assert club.service.players.profile(PEOPLE[0].id).tally.games.played == 3
