import logging

import pytest

from tests.support.hall import Hall


@pytest.fixture
def hall(tmp_path, caplog):
    """After each test: every tap was answered, no 429 or 400 was our fault, and nothing crashed."""
    hall = Hall(tmp_path)
    yield hall
    hall.close()
    assert not hall.telegram.open_taps
    assert hall.our_mistakes() == []
    crashes = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR and r.exc_info]
    assert crashes == []
