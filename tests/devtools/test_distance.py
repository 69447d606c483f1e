from contextlib import closing
from dataclasses import replace
from time import perf_counter

from tests.support.postgres import sql
from tgbot.devtools.bench import distance
from tgbot.devtools.bench.relay import Relay
from tgbot.devtools.bench.run import QUICK, Run


def test_the_relay_leads_to_the_same_database_no_sooner_than_its_delay(database_url):
    with closing(Relay(database_url)) as relay:
        relay.delay, began = 0.03, perf_counter()
        assert sql(relay.url, "SELECT current_database()") == sql(database_url, "SELECT current_database()")
        assert perf_counter() - began > 2 * relay.delay


def test_bursts_are_timed_far_from_the_database_and_near_it(tmp_path, database_url, monkeypatch):
    monkeypatch.setattr(distance, "ROUND_TRIP", 0.002)
    run = Run(replace(QUICK, starts=1), tmp_path, lambda done: None, database_url)
    found = {figure.key: figure for figure in distance.measure(run, database_url)}
    assert list(found) == ["far.taps", "far.moves", "far.joins"]
    assert all(figure.value > 2 and figure.baseline > 0 for figure in found.values())
