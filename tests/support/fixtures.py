"""Fixtures for the service, the simulated bot, real servers and commands."""

import logging
import os
from contextlib import closing

import pytest
from click.testing import CliRunner

from tests.support.club import Club
from tests.support.deployment import deployed
from tests.support.hall import Hall
from tgbot.cli.main import main
from tgbot.server.logs import OURS


@pytest.fixture
def club(tmp_path):
    with closing(Club(tmp_path)) as club:
        yield club


@pytest.fixture
def hall(tmp_path, caplog):
    """After each test: every tap was answered, no 429 or 400 was our fault, and nothing crashed."""
    with closing(Hall(tmp_path)) as hall:
        yield hall
    assert not hall.telegram.open_taps
    assert hall.our_mistakes() == []
    crashes = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR and r.exc_info]
    assert crashes == []


@pytest.fixture
def site(tmp_path):
    with deployed(tmp_path) as site:
        yield site


@pytest.fixture
def database_site(tmp_path, database_url):
    with deployed(tmp_path, database_url) as site:
        yield site


@pytest.fixture(params=["site", "database_site"])
def any_site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def only_settings(monkeypatch, tmp_path):
    """Puts these variables, and no others, in the environment, and leaves any .env behind."""
    monkeypatch.chdir(tmp_path)

    def only_settings(**variables):
        for name in set(os.environ) - {"PATH", "PYTEST_CURRENT_TEST"}:
            monkeypatch.delenv(name)
        for name, value in variables.items():
            if value is not None:
                monkeypatch.setenv(name, str(value))

    return only_settings


@pytest.fixture
def roundtable(only_settings, monkeypatch):
    """Runs a command in this process. A traceback fails the test."""
    monkeypatch.setattr(logging.root, "handlers", [])

    def roundtable(*arguments, **variables):
        only_settings(**variables)
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    yield roundtable
    for package in OURS:
        logging.getLogger(package).setLevel(logging.NOTSET)
