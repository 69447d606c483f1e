from tests.support.club import PEOPLE
from tests.support.practising import ADA, finish, learn, practise
from tests.support.traces import traces
from tgbot.clubs import practised
from tgbot.rooms.rules.clock import DAY


def listed(club, person):
    return [game.id for game in club.service.practised.of(person.id)]


def test_finished_games_are_listed_until_they_are_deleted_or_their_player_is(any_club, monkeypatch):
    club = any_club
    monkeypatch.setattr(practised, "LISTED", 2)
    _, second, third = (finish(learn(club)) for _ in range(3))
    practise(club).act(0, "cancel")
    club.restart()
    assert (listed(club, ADA), listed(club, PEOPLE[1])) == ([third.id, second.id], [])
    newest = club.service.practised.of(ADA.id)[0]
    assert (newest.role, newest.won) == ("assassin", third.table.board.outcome.winner == "evil")
    assert club.service.players.profile(ADA.id).tally.games.played == 0
    club.wait(8 * DAY)
    for _ in range(4):
        club.scheduler.tick()
    assert club.service.players.profile(ADA.id).practised == ()
    last = finish(learn(club))
    club.service.erasure.erase(ADA.id)
    club.scheduler.settle(last.id)
    assert not traces(club, ADA)
