"""A room service on a temporary folder and a hand-wound clock, with shortcuts for setting a scene."""

from itertools import count
from random import Random

from tests.support.clock import Clock
from tgbot.game import Rules
from tgbot.rooms import Person, Rooms
from tgbot.storage import open_store

NAMES = ("Ada", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jun", "Kit", "Lea")
PEOPLE = tuple(Person(7_000_000_001 + index, name) for index, name in enumerate(NAMES))
# The standard mix for five, seated so that tests can name seats: Good is 0 to 2, and Evil 3 and 4.
FIVE = ("merlin", "percival", "servant", "assassin", "morgana")
CHAT = -1001234567890


class Deal(Random):
    """Randomness that deals what a test asks for, once, and is seeded for all else."""

    roles = first_leader = deck = None

    def sample(self, population, k):
        for name in ("roles", "deck"):
            wanted = getattr(self, name)
            if wanted and len(wanted) == k and set(wanted) <= set(population):
                setattr(self, name, None)
                return list(wanted)
        return super().sample(population, k)

    def randrange(self, *args):
        leader, self.first_leader = self.first_leader, None
        return super().randrange(*args) if leader is None else leader


class Club:
    def __init__(self, folder, clock=None, seed=0):
        self.folder, self.clock, self.rng = folder, clock or Clock(), Deal(seed)
        self._chats = count(CHAT, -1)
        self._open()

    def _open(self):
        self.store = open_store(self.folder)
        self.rooms = Rooms(self.store, self.clock, self.rng)
        self.rooms.resume()

    def restart(self):
        self.store.close()
        self._open()

    def close(self):
        self.store.close()

    def wait(self, seconds):
        """Let time pass, carrying out each deadline at its own moment."""
        until = self.clock.now + seconds
        while (due := self.rooms.next_due()) is not None and due <= until:
            self.clock.now = max(self.clock.now, due)
            self.rooms.tick()
        self.clock.now = until

    def lobby(self, players=5, chat=None, people=PEOPLE):
        room = self.rooms.opening.lobby(chat or next(self._chats), None, people[0], "en")
        for person in people[1:players]:
            self.rooms.act(room.id, person, "join", in_chat=True)
        return Seated(self, room.id, people[:players])

    def game(
        self, players=5, roles=None, leader=0, deck=None, chat=None, people=PEOPLE, rules=None, **options
    ):
        """A dealt game in which `people[n]` has seat n."""
        room = self.lobby(len(roles) if roles else players, chat, people)
        self.rooms.set_rules(room.id, people[0], rules or Rules(**options))
        room.act(0, "set", "seating=arranged")
        self.rng.roles, self.rng.first_leader, self.rng.deck = roles, leader, deck
        return room.act(0, "start")


class Seated:
    """One room, whose people are named by their index."""

    def __init__(self, club, room_id, people):
        self.club, self.id, self.people = club, room_id, list(people)

    @property
    def table(self):
        return self.club.rooms.get(self.id).table

    @property
    def waiting(self):
        return self.table.board.waiting

    def view(self, who):
        return self.club.rooms.get(self.id).view(self._person(who).id)

    def act(self, who, action, value="", **context):
        self.club.rooms.act(self.id, self._person(who), action, str(value), **{"in_chat": True} | context)
        return self

    def move(self, who, *choice):
        self.club.rooms.move(self.id, self._person(who), self.waiting.id, choice)
        return self

    def propose(self, *team):
        """The leader names `team`, or the first seats."""
        return self.move(self.table.board.leader, *(team or range(self.waiting.pick)))

    def vote(self, choice="approve", without=()):
        for seat in self.waiting.awaited:
            if seat not in without:
                self.move(seat, choice)
        return self

    def cards(self, choice="success", without=()):
        for seat in self.waiting.awaited:
            if seat not in without:
                self.move(seat, choice)
        return self

    def quest(self, *team, card="success"):
        return self.propose(*team).vote().cards(card)

    def play_out(self, rng=None):
        """Random legal moves to the end, with most teams approved."""
        rng = rng or self.club.rng
        while self.table.status == "playing":
            for who in range(len(self.people)):
                if prompt := self.view(who).prompt:
                    lean = prompt.kind == "vote" and rng.random() < 0.5
                    self.move(who, *(["approve"] if lean else rng.sample(prompt.options, prompt.pick)))
        return self

    def _person(self, who):
        return self.people[who] if isinstance(who, int) else who
