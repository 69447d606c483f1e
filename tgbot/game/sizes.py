"""The numbers of the game, and how they depend on the size of the table."""

MIN_PLAYERS = 5
MAX_PLAYERS = 10
QUESTS = 5
QUESTS_TO_WIN = 3

EVIL_SEATS = {5: 2, 6: 2, 7: 3, 8: 3, 9: 3, 10: 4}
TEAM_SIZES = {
    5: (2, 3, 2, 3, 3),
    6: (2, 3, 4, 3, 4),
    7: (2, 3, 3, 4, 4),
    8: (3, 4, 4, 5, 5),
    9: (3, 4, 4, 5, 5),
    10: (3, 4, 4, 5, 5),
}


def fails_needed(players: int, quest: int) -> int:
    """How many Fail cards sink `quest`, which counts from 1."""
    return 2 if quest == 4 and players >= 7 else 1
