"""A group's records are streamed."""

import threading
from contextlib import ExitStack
from itertools import repeat

import httpx
import pytest

from miniapp.wsgi import WORKERS
from tests.support.club import PEOPLE
from tgbot.storage import Unavailable


@pytest.fixture
def download(club, served, monkeypatch):
    """Starts a download whose records come from `records()`. Its `client` makes other requests."""
    group = club.rooms.get(club.game().id).group

    def download(records, person=PEOPLE[0]):
        monkeypatch.setattr(club.service.statistics, "records", lambda group: records())
        headers = {"Authorization": f"tma {served.init_data(person)}"}
        return client.stream("GET", f"/api/groups/{group}/records", headers=headers)

    with httpx.Client(base_url=served.base, trust_env=False, timeout=10) as client:
        download.client = client
        yield download


def test_more_exports_than_there_are_workers_hold_up_no_other_request(download):
    released = threading.Event()

    def held():
        released.wait(20)
        yield from repeat({"id": 1}, 120)

    with ExitStack() as under_way:
        under_way.callback(released.set)
        responses = [under_way.enter_context(download(held, PEOPLE[n % 5])) for n in range(WORKERS + 1)]
        assert download.client.get("/").status_code == 200
        released.set()
        assert {response.read() for response in responses} == {b'{"id":1}\n' * 120}


def test_an_export_ends_when_its_reader_goes(download):
    ended = threading.Event()

    def endless():
        try:
            yield from repeat({"id": 1})
        finally:
            ended.set()

    with download(endless) as response:
        assert next(response.iter_lines()) == '{"id":1}'
    assert ended.wait(20)


def test_an_export_that_fails_halfway_cannot_pass_for_a_whole_one(download):
    def failing():
        yield from repeat({"id": 1}, 120)
        raise Unavailable

    with download(failing) as response, pytest.raises(httpx.RemoteProtocolError):
        response.read()
