from contextlib import closing

from tests.support.hall import Hall
from tgbot.devtools.demo_players import DemoPlayers
from tgbot.devtools.sandbox import Page


def test_everyone_joins_the_demos_lobby_even_those_whom_the_visitor_took_over(tmp_path):
    with closing(Hall(tmp_path)) as hall:
        party = hall.party()
        party.people[2].autopilot = False
        party.say(0, "/newgame")
        DemoPlayers(hall.service, Page(party.group, "Round Table")).act(0)
        hall.deliver(hall.telegram.drain())
        [room] = hall.service.groups.rooms(party.group.id)
        assert room.table.names == tuple(person.name for person in party.people)
