"""Ada's practice games at a test club."""

from tests.support.club import PEOPLE, Seated
from tgbot.rooms.model import Practice

ADA = PEOPLE[0]


def practise(club, **chosen):
    return Seated(club, club.service.opening.practice(ADA, "en", Practice(**chosen)).id, [ADA])


def learn(club):
    return Seated(club, club.service.opening.guided(ADA, "en").id, [ADA])


def finish(game):
    game.act(0, "resume")
    for _ in range(200):
        if game.table.status != "playing":
            break
        if prompt := game.view(0).prompt:
            game.move(0, *prompt.options[: prompt.pick])
        game.club.wait(30)
    assert game.table.status == "finished"
    return game
