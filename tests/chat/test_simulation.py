"""Whole games with careless players and a Telegram that misbehaves, seeded and on simulated time."""

import logging
import re
from collections import Counter
from contextlib import suppress

from tests.support.club import NAMES
from tests.support.hall import Hall, user_of
from tgbot.devtools.sandbox import Fault
from tgbot.game import Chose
from tgbot.presenter import words
from tgbot.presenter.news import describe
from tgbot.rooms import log
from tgbot.rooms.rules.clock import DAY, HOUR
from tgbot.rooms.settings import SETTINGS

AT_ONCE = 4
ROUNDS = 700
ROLES = "Merlin|Percival|Servant|Assassin|Morgana|Mordred|Oberon|Minion|Lancelot"
SECRET = re.compile(
    rf"({'|'.join(NAMES)})[^\w\n]+(Good |Evil |Loyal )?({ROLES})|Shown to you|Lady says|your flip|Picked \d"
)
NOT_FOR_MESSAGES = (Fault.MEMBER_UNKNOWN, Fault.ADMIN_REQUIRED, Fault.REVOKED)
HELPFUL = ("Take seat", "Move on", "Resume", "Add a minute")


class Crowd:
    """One group and its habits."""

    def __init__(self, hall):
        self.hall, self.rng = hall, hall.rng
        rng = self.rng
        self.party = party = hall.party(rng.randint(5, 12), kind=rng.choice(["group", "supergroup", "forum"]))
        self.forum = party.group.json().get("is_forum")
        if self.forum:
            party.chat = party.group.topic("Avalon")
        self.stalls = {person: rng.choice([0, 0, 0, 0, 0.002, 0.02]) for person in party.people}
        self.away_until = dict.fromkeys(party.people, 0)
        self.gone = set()
        self.seen = {person.id: set() for person in party.people}
        self.bot_away = None
        self.taps = []

    @property
    def room(self):
        rooms = self.hall.service.groups.rooms(self.party.group.id)
        return self.hall.rooms.find(self.party.id) if self.party.id else next(iter(rooms), None)

    @property
    def over(self):
        return self.room is not None and not self.room.open

    def step(self):
        party, rng, room = self.party, self.rng, self.room
        boards = [message for message in party.group.bot_messages if message.buttons]
        self.change_the_chat()
        for person in party.people:
            if rng.random() < self.stalls[person]:
                self.away_until[person] = self.hall.clock.now + rng.choice([200, 900, DAY, 99 * DAY])
            if person in self.gone or self.hall.clock.now < self.away_until[person]:
                continue
            if room is None:
                self.say(party.people[0], "/newgame")
                return
            party.id = room.id
            if boards:
                self.act(person, room, boards[-1])
                self.fidget(person)
            elif rng.random() < 0.05:
                self.say(person, "/status")

    def act(self, person, room, board):
        rng, view = self.rng, room.view(user_of(person).id)
        table = view.table
        if view.secret:
            self.seen[person.id].add(view.seat)
        if table.status == "lobby":
            if view.seat is None:
                self.tap(person, board, "Join")
            elif view.seat == table.host:
                key = rng.choice([key for key in SETTINGS if key != "roles" or len(table.seats) >= 7])
                value = "standard" if table.problem else rng.choice(SETTINGS[key])
                person.tap_data(board, f"set|{room.id}|{'roles' if table.problem else key}|{value}")
                if rng.random() < 0.3:
                    self.tap(person, board, "Start" if len(table.seats) >= 5 else "Fill")
        elif (prompt := view.prompt) and not view.viewer.absent:
            offered = [
                b
                for b in board.buttons
                for o in prompt.options
                if (b.data or "").endswith(f"{prompt.id}|{o}")
            ]
            drafted = {str(option) for option in room.draft(user_of(person).id)}
            fresh = [button for button in offered if button.data.rpartition("|")[2] not in drafted]
            if prompt.kind == "vote" and rng.random() < 0.5:
                fresh = fresh[:1]
            if len(drafted) == prompt.pick:
                self.tap(person, board, "✔️")
            for button in rng.sample(fresh, min(len(fresh), prompt.pick - len(drafted))):
                self.tap(person, board, button)
        elif rng.random() < 0.2:
            self.tap(person, board, rng.choice([*HELPFUL, "I'm back"]))

    def fidget(self, person):
        rng, luck = self.rng, self.rng.random()
        old = rng.choice([message for message in self.party.group.shown if message.buttons])
        button = rng.choice(old.buttons)
        if luck < 0.02 and button.data and not button.data.startswith("rematch"):
            self.tap(person, old, button)
        elif 0.02 <= luck < 0.024:
            self.say(
                person, rng.choice(["/status", "/rules", "/help", "/join", "/host", "/cancel", "/leave"])
            )
        elif 0.024 <= luck < 0.0245 and person is not self.party.people[0]:
            person.leave(self.party.group)
            self.gone.add(person)
        elif 0.025 <= luck < 0.026:
            person.rename(person.name, rng.choice(["", "<i>", "✨"]))

    def change_the_chat(self):
        group, luck = self.party.group, self.rng.random()
        if self.bot_away:
            if luck < 0.1:
                self.restore()
        elif luck < 0.002:
            stop, self.bot_away = self.rng.choice(
                [(group.kick_bot, group.add_bot), (group.mute_bot, group.unmute_bot)]
            )
            stop()
        elif luck < 0.006 and group.json()["type"] == "group":
            group.upgrade()
        elif 0.006 <= luck < 0.012 and group.bot_messages:
            group.delete_message(group.bot_messages[-1])
        elif 0.012 <= luck < 0.015 and self.party.chat is not group and self.party.id:
            self.party.chat.close()
            self.party.chat = group

    def restore(self):
        if self.bot_away:
            self.bot_away()
            self.bot_away = None

    def say(self, person, text):
        person.say(self.party.chat, text)

    def tap(self, person, message, button):
        with suppress(LookupError):
            for _ in range(1 + (self.rng.random() < 0.05)):
                self.taps.append(person.tap(message, button))

    def check(self):
        table, shown = (
            self.room.table,
            [message.text.replace("\u2060", "") for message in self.party.group.shown],
        )
        assert table.status == "finished" or table.closed
        assert not self.room.in_chat
        assert [text for text in shown if SECRET.search(text.partition(" wins!")[0])] == []
        assert all(len(seats) <= 1 for seats in self.seen.values())
        for tap in self.taps:
            if re.match(rf"(Good|Evil): .*({ROLES})", tap.text or ""):
                assert self.room.viewer(user_of(tap.person).id).own_seat is not None
        if table.closed in ("host", "empty") and not shown:
            return
        # Names may have changed since, so results are matched by the words before any name.
        sent = "\n".join({(m.chat_json["id"], m.id): m.text for m in self.party.group.shown}.values())
        at = 0
        for number, entry in enumerate(table.log):
            result = isinstance(entry, log.Played) and not isinstance(table.board.events[entry.event], Chose)
            if result or isinstance(entry, log.Closed) or entry == log.Happened("started"):
                headline = describe(words("en"), table, number, ["|"] * len(table.seats))[0]
                start = max(headline.split("|"), key=len)
                at = sent.index(start, at) + 1


def misbehave(hall):
    rng, telegram = hall.rng, hall.telegram
    if rng.random() < 0.15:
        fault = rng.choice([fault for fault in Fault if fault not in NOT_FOR_MESSAGES])
        telegram.fail(
            fault,
            rng.choice(["sendMessage", "editMessageText", "answerCallbackQuery"]),
            times=rng.randint(1, 2),
        )
    if rng.random() < 0.003:
        telegram.go_down()
        hall.wait(rng.choice([5, 100]))
        telegram.recover()
    updates = telegram.drain()
    updates += [update for update in updates if rng.random() < 0.1]
    if rng.random() < 0.3:
        rng.shuffle(updates)
    hall.deliver(updates)


def test_every_game_ends_with_all_its_results_told_and_no_secret(tmp_path, size, caplog):
    endings, errors = Counter(), set()
    for seed in range(size(12, 1000) // AT_ONCE):
        hall = Hall(tmp_path / str(seed), seed)
        crowds = [Crowd(hall) for _ in range(AT_ONCE)]
        for _ in range(ROUNDS):
            playing = [crowd for crowd in crowds if not crowd.over]
            if not playing:
                break
            for crowd in playing:
                crowd.step()
            misbehave(hall)
            hall.wait(hall.rng.choice([0.5, 3, 3, 10, 10, 60]))
            if hall.rng.random() < 0.005:
                hall.telegram.recover()
                hall.restart()
        hall.telegram.recover()
        for days in (0, 14):
            hall.wait(days * DAY)
            for crowd in crowds:
                crowd.restore()
                crowd.say(crowd.party.people[0], "/help")
            hall.wait(HOUR)
        for crowd in crowds:
            crowd.check()
            endings[crowd.room.table.closed or crowd.room.table.board.outcome.ending] += 1
        assert hall.our_mistakes() == [], seed
        errors |= {call.error for call in hall.telegram.calls() if call.injected}
        hall.close()
    print(dict(endings), len(errors), "kinds of error")
    assert [record for record in caplog.records if record.levelno >= logging.ERROR and record.exc_info] == []
    assert (
        sum(count for ending, count in endings.items() if ending.startswith(("three", "merlin")))
        > endings.total() / 2
    )
