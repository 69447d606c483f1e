import pytest

from tests.support.club import CHAT, FIVE


@pytest.fixture
def game(club):
    return club.game(roles=FIVE, chat=CHAT)


@pytest.fixture
def timed(club):
    """A game with a minute for a vote or a card, two for a team and three for the shot."""
    return club.game(roles=FIVE, chat=CHAT, timer=60)
