"""Two games that differ only in what a guest mustn't know send that guest the same bytes."""

import json
from contextlib import ExitStack, closing

from tests.support.club import Club
from tests.support.guests import Mixed, socket_of
from tests.support.site import Site

# Seat 2 is a guest who knows nobody. Every other seat has another role in the twin.
DEAL = ("merlin", "percival", "servant", "assassin", "morgana")
TWIN = ("assassin", "morgana", "servant", "percival", "merlin")


class Watch:
    """All that the guest in seat 2, a guest who asks for a seat and a caller with no sign-in are sent."""

    def __init__(self, game, stack):
        self.game, self.heard = game, []
        self.asker, self.number = game.ask(3, id="a" * 16)
        self.guests = game.people[2], self.asker
        self.sockets = [stack.enter_context(socket_of(game.site, who, game.id)) for who in self.guests]
        self.heard += [socket.recv(20) for socket in self.sockets]
        self.version = game.table.version

    def look(self, *replies):
        game, site = self.game, self.game.site
        paths = [f"rooms/{game.id}{page}" for page in ("", "/screen", "/marks", "/record")]
        paths += [f"pages/rooms/{game.id}/{page}" for page in ("history", "talk", "guide", "menu", "debrief")]
        replies += tuple(site.get(who, path) for who in self.guests for path in ("start", *paths))
        replies += (site.get(None, f"rooms/{game.id}/invitation"),)
        self.heard += [(reply.status_code, reply.text) for reply in replies]

    def after(self, change):
        """The ping's answer comes last, so a message that shouldn't have been sent is heard before it."""
        result, version = change(), self.game.table.version
        for socket in self.sockets:
            self.heard += [socket.recv(20)] if version > self.version else []
            socket.send("ping")
            self.heard.append(socket.recv(20))
            assert json.loads(self.heard[-1]) == {"version": version}
        self.version = version
        return result


def overheard(folder, roles):
    with closing(Club(folder)) as club, Site(club).served() as site, ExitStack() as stack:
        game = Mixed(site).deal(roles)
        watch, evil = (
            Watch(game, stack),
            [seat for seat in range(5) if roles[seat] in ("assassin", "morgana")],
        )

        def send(who, to, *choice):
            body = {"prompt": game.waiting.id, "choice": choice}
            return watch.after(lambda: site.call(game.people[who], "POST", f"rooms/{game.id}/{to}", body))

        for team in ((0, 3), (0, 2, 4), (1, 3), (1, 2, 4)):
            send(game.table.board.leader, "moves", *team)
            for seat in range(5):
                send(seat, "moves", "approve")
            # In the twin, the cards come in another order, and the first quest's Fail is another player's.
            for seat in team if roles is DEAL else team[::-1] if 2 not in team else team:
                send(seat, "moves", "fail" if team == (0, 3) and seat in evil else "success")
                if team == (0, 3):
                    watch.look()
        assert game.waiting.kind == "shot"
        # Nor may it show who has slipped away during the shot, or suggested a target.
        watch.after(lambda: game.post(3 if roles is DEAL else 1, "leave"))
        send(4 if roles is DEAL else 3, "picks", 1)
        asked_again = watch.after(lambda: game.post(watch.asker, "ask_for_seat", game.table.seats[1].key))
        taken = watch.after(lambda: game.post(watch.asker, "take_seat", 1))
        watch.look(send(2, "picks", 0), send(2, "moves", 0), asked_again, taken)
        # Nor does a change of phones show whether that seat takes the shot, or had slipped away.
        _, number = watch.after(lambda: game.ask(1))
        approved = watch.after(lambda: game.post(0, "approve_seat", number))
        assert approved.status_code == 200
        watch.look(approved)
        return watch.heard


def test_a_guest_is_sent_the_same_whatever_the_others_roles(tmp_path):
    heard = overheard(tmp_path / "deal", DEAL)
    assert heard == overheard(tmp_path / "twin", TWIN)
    assert sum("servant" in str(each) for each in heard) > 3
