"""Fixtures for running real servers and commands."""

import logging
import os

import pytest
from click.testing import CliRunner

from tests.support.deployment import deployed
from tgbot.cli.main import main
from tgbot.server.logs import OURS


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
