import pytest

from tests.support.club import Club


@pytest.fixture
def club(tmp_path):
    club = Club(tmp_path)
    yield club
    club.close()
