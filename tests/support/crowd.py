"""Many games at once over HTTP, by players who try again when their server is gone, and who keep notes."""

import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from random import Random

import httpx

from tests.support.deployment import eventually

EVIL = {"assassin", "morgana", "mordred", "oberon", "minion"}


class Play:
    """One game. Each person keeps to one server, and neighbours use different ones."""

    def __init__(self, site, servers, seed):
        self.rng = Random(seed)
        self.game = site.lobby(self.rng.randint(5, 7), joining=False)
        self.homes = {person: servers[n % len(servers)] for n, person in enumerate(self.game.people)}
        # By prompt, in the order played: each seat's choice, whether or not its answer came back.
        self.chosen = defaultdict(dict)
        self.acknowledged = set()
        self.version = 0
        self.cut_off = 0

    def deal(self):
        # A tap's pop-up can be lost in a kill, so the view says when it has counted.
        host, *guests = people = self.game.people
        for person in guests:
            person.tap(self.game.board, "Join")
        eventually(lambda: len(self.view(host)["seats"]) == len(people))
        host.tap(self.game.board, "Start")
        eventually(lambda: self.view(host)["status"] == "playing")
        people.sort(key=lambda person: self.view(person)["seat"])

    def view(self, person):
        view = eventually(lambda: _unless_down(self.homes[person].view, person, self.game.id))
        assert view["version"] >= self.version, "the room went back in time"
        self.version = view["version"]
        return view

    def finish(self):
        while not (board := self.view(self.rng.choice(self.game.people))["board"])["outcome"]:
            for seat in board["waiting"]["awaited"]:
                self._answer(seat, board["waiting"]["id"])
        self.board = board

    def _answer(self, seat, step):
        person = self.game.people[seat]
        prompt = self.view(person)["prompt"]
        if prompt is None or prompt["id"] != step:
            return
        assert (step, seat) not in self.acknowledged, "an acknowledged move was lost"
        lean = {"vote": "approve", "card": "success"}.get(prompt["kind"]) if self.rng.random() < 0.3 else None
        fresh = [lean] if lean else self.rng.sample(prompt["options"], prompt["pick"])
        choice = self.chosen[prompt["kind"], step].setdefault(seat, fresh)
        reply = _unless_down(self.homes[person].move, person, self.game.id, step, choice)
        if reply is None:
            self.cut_off += 1
        # A move that was cut off may be stored a moment after the next server has been asked.
        elif reply.status_code != 409 or choice is fresh:
            self.version = reply.raise_for_status().json()["version"]
            self.acknowledged.add((step, seat))

    def check_story(self):
        """The public story must be the one that our own notes tell, worked out here without the engine."""
        roles, events = self.board["reveal"]["roles"], defaultdict(list)
        for event in self.board["events"]:
            events[event["type"]].append(event)
        played = defaultdict(list)
        for (kind, _), choices in self.chosen.items():
            played[kind].append(choices)
        teams = [sorted(team) for choices in played["team"] for team in choices.values()]
        approvals = [
            sorted(s for s, vote in votes.items() if vote == ["approve"]) for votes in played["vote"]
        ]
        fails = [
            sum(c == ["fail"] and roles[s] in EVIL for s, c in cards.items()) for cards in played["card"]
        ]
        assert [event["team"] for event in events["proposed"]] == teams
        assert [event["approvals"] for event in events["voted"]] == approvals
        assert [event["fails"] for event in events["quest_ended"]] == fails
        self.failed = [n >= (2 if quest == 3 and len(roles) >= 7 else 1) for quest, n in enumerate(fails)]
        if self.failed.count(False) == 3:
            [[target]] = played["shot"][0].values()
            ending = "merlin_shot" if roles[target] == "merlin" else "merlin_missed"
        elif self.failed.count(True) == 3:
            ending = "three_fails"
        else:
            assert [2 * len(votes) > len(roles) for votes in approvals[-5:]] == [False] * 5
            ending = "rejections"
        winner = "good" if ending == "merlin_missed" else "evil"
        assert self.board["outcome"] == {"winner": winner, "ending": ending}

    def check_chat(self):
        """Returns how many results were posted twice, as one may be when a kill follows its sending."""
        verdict = f"{self.board['outcome']['winner'].title()} wins!"
        eventually(lambda: verdict in self.game.text)
        quests = [f"Quest {n} {'failed' if bad else 'succeeded'}." for n, bad in enumerate(self.failed, 1)]
        text = self.game.text
        votes = [event for event in self.board["events"] if event["type"] == "voted"]
        assert [result for result in quests if result not in text] == []
        assert text.count("Team approved") + text.count("Team rejected") >= len(votes)
        return sum(text.count(result) - 1 for result in (*quests, verdict))


class Crowd:
    """Starts game after game at each of its tables, until `enough()`."""

    def __init__(self, site, servers, tables, enough):
        self.plays = []
        self._seeds, self._failed = count(), threading.Event()
        self._pool = ThreadPoolExecutor(tables)
        self._tables = [self._pool.submit(self._host, site, servers, enough) for _ in range(tables)]

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        if kind:
            self._failed.set()
        self._pool.shutdown()
        for table in self._tables:
            table.result()

    @property
    def playing(self):
        return not self._failed.is_set() and not all(table.done() for table in self._tables)

    @property
    def moves(self):
        return sum(len(play.acknowledged) for play in self.plays)

    def wait_for_moves(self, more):
        """Whether play is still going on after that many."""
        goal = self.moves + more
        eventually(lambda: self.moves >= goal or not self.playing)
        return self.playing

    def _host(self, site, servers, enough):
        try:
            while not self._failed.is_set() and not enough(seed := next(self._seeds)):
                self.plays.append(play := Play(site, servers, seed))
                play.deal()
                play.finish()
                play.check_story()
        except BaseException:
            self._failed.set()
            raise


def _unless_down(call, *arguments):
    try:
        return call(*arguments)
    except httpx.TransportError:
        return None
