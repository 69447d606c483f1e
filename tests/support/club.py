"""A room service on a temporary folder and a hand-wound clock, with shortcuts for setting a scene."""

from itertools import count
from random import Random

from tests.support.clock import Clock
from tgbot.clubs import Service
from tgbot.clubs.admins import Admin
from tgbot.game import Rules, deal, start
from tgbot.players import telegram_user
from tgbot.rooms.actions import command_for
from tgbot.rooms.rules.clock import ChatShowed
from tgbot.rooms.rules.lobby import SetRules
from tgbot.rooms.rules.moves import Answer
from tgbot.rooms.rules.upkeep import ChatDone
from tgbot.rooms.thinking import Thinking
from tgbot.storage import open_store

NAMES = ("Ada", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jun", "Kit", "Lea")
PEOPLE = tuple(telegram_user(7_000_000_001 + index, name) for index, name in enumerate(NAMES))
# The standard mix for five, seated so that tests can name seats: Good is 0 to 2, and Evil 3 and 4.
FIVE = ("merlin", "percival", "servant", "assassin", "morgana")
CHAT = -1001234567890


class Deal:
    """Deals what a test has asked for, once, and all else at random."""

    def __init__(self):
        self.next()

    def next(self, roles=None, leader=None, deck=None, salt=None):
        self._asked = roles, leader, deck, salt

    def __call__(self, rules, players, rng):
        (roles, leader, deck, salt), random = self._asked, deal(rules, players, rng)
        self.next()
        leader, salt = (
            random.first_leader if leader is None else leader,
            random.salt if salt is None else salt,
        )
        return start(rules, roles or random.roles, leader, deck or random.deck("lancelots"), salt)


class Club:
    def __init__(self, folder, clock=None, seed=0, url=None, workers=None):
        self.folder, self.url, self.clock, self.rng, self.deal = (
            folder,
            url,
            clock or Clock(),
            Random(seed),
            Deal(),
        )
        self._chats, self.chat_is_up = count(CHAT, -1), True
        self._workers = workers
        self._open()

    def _open(self):
        self.store = open_store(self.folder, self.url)
        thinking = Thinking(self._workers)
        self.service = Service(self.store, self.clock, rng=self.rng, deal=self.deal, thinking=thinking)
        self.rooms, self.scheduler = self.service.rooms, self.service.scheduler
        # A debrief starts the coach, whose usual playouts would take seconds from whatever test comes next.
        self.service.coaching.playouts = 8
        self.scheduler.resume()
        self.rooms.watch(self._show_in_chat)

    def _show_in_chat(self, room):
        """No bot runs here. This stands in for a chat that shows everything at once, while it is `up`."""
        if self.chat_is_up and room.in_chat and (room.waits_for_chat or not room.open):
            self.rooms.tell(
                room.id, ChatShowed(room.prompt, len(room.table.log)) if room.open else ChatDone()
            )

    def act(self, room_id, user, action, value="", **context):
        return self.service.do(room_id, user, command_for(action, value), **context)

    def restart(self):
        self.store.close()
        self._open()

    def close(self):
        self.store.close()

    def wait(self, seconds):
        """Let time pass, carrying out each deadline at its own moment."""
        until = self.clock.now + seconds
        while (due := self.scheduler.next_due()) is not None and due <= until:
            self.clock.now = max(self.clock.now, due)
            self.scheduler.tick()
        self.clock.now = until

    def lobby(self, players=5, chat=None, people=PEOPLE):
        room = self.service.opening.lobby(chat or next(self._chats), 0, people[0], "en")
        for person in people[1:players]:
            self.act(room.id, person, "join", member=True)
        return Seated(self, room.id, people[:players])

    def table(self, players=5):
        """A lobby that its people have joined by its link."""
        room = self.service.opening.table(PEOPLE[0], "en")
        for person in PEOPLE[1:players]:
            self.act(room.id, person, "join")
        return Seated(self, room.id, PEOPLE[:players])

    def game(
        self,
        players=5,
        roles=None,
        leader=0,
        deck=None,
        chat=None,
        people=PEOPLE,
        rules=None,
        salt=None,
        timer="off",
        **options,
    ):
        """A dealt game in which `people[n]` has seat n."""
        room = self.lobby(len(roles) if roles else players, chat, people)
        room.do(0, SetRules(rules or Rules(**options)))
        room.act(0, "set", "seating=arranged").act(0, "set", f"timer={timer}")
        self.deal.next(roles, leader, deck, salt)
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

    @property
    def absent(self):
        """The seats that the table sees as away or vacant."""
        return {index: seat.state for index, seat in enumerate(self.table.seats) if seat.state != "here"}

    def entries(self, kind):
        return [entry for entry in self.table.log if isinstance(entry, kind)]

    def view(self, who):
        return self.club.rooms.get(self.id).view(self._person(who).id)

    def do(self, who, command, admin=False, **context):
        user = self._person(who)
        rights = Admin(self.club.rooms.get(self.id).group, user) if admin else None
        self.club.service.do(self.id, user, command, admin=rights, **{"member": True} | context)
        return self

    def act(self, who, action, value="", **context):
        return self.do(who, command_for(action, str(value)), **context)

    def move(self, who, *choice):
        return self.do(who, Answer(self.waiting.id, choice))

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
            assert any(self.view(person).prompt for person in self.people), "none of these people is asked"
            for who in range(len(self.people)):
                if prompt := self.view(who).prompt:
                    lean = prompt.kind == "vote" and rng.random() < 0.5
                    self.move(who, *(["approve"] if lean else rng.sample(prompt.options, prompt.pick)))
        return self

    def _person(self, who):
        return self.people[who] if isinstance(who, int) else who
