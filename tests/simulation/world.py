"""The bot and its Mini App, behind a Telegram that is slow, fails, repeats itself and mixes up its queues."""

from contextlib import nullcontext
from functools import cached_property

from miniapp import create_app
from tests.support.hall import Hall
from tgbot.devtools.sandbox import Fault, Unknown
from tgbot.devtools.sandbox.updates import interleaved, queue_of

WRITING = ("sendMessage", "editMessageText", "answerCallbackQuery")
# No bot can see through a false "not modified", and the others are not answers to these calls.
NEVER_INJECTED = (Fault.NOT_MODIFIED, Fault.MEMBER_UNKNOWN, Fault.ADMIN_REQUIRED, Fault.REVOKED)
FAULTS = [fault for fault in Fault if fault not in NEVER_INJECTED]
OUTAGES = (Fault.BAD_GATEWAY, Fault.REVOKED, Fault.TIMEOUT_BEFORE)


class World(Hall):
    def __init__(self, folder, seed):
        # By group, whoever watches what happens there.
        self.witnesses = {}
        self.restarts = []
        self._unconfirmed, self._next_round = {}, []
        self._down_until = None
        super().__init__(folder, seed, threads=False)

    def _open(self):
        super()._open()
        self.rooms.repository.watch(self._stored)
        self.__dict__.pop("_app", None)

    @cached_property
    def _app(self):
        app = create_app(self.service, self.telegram.token, self.links, self._is_member, wall=self.clock)
        app.access.allowance.now = self.clock
        return app.flask.test_client(use_cookies=False)

    def _is_member(self, chat, user_id):
        return self.run(self.bot.is_member(chat, user_id))

    def _stored(self, room):
        for witness in self.witnesses.values():
            witness.stored(room)

    def in_app(self, person, path, body=None):
        headers = {"Authorization": f"tma {person.init_data()}"}
        return self._app.open(
            f"/api/{path}", method="GET" if body is None else "POST", json=body, headers=headers
        )

    async def handle(self, update):
        number, content = update["update_id"], update.get("callback_query", update)
        about = next((content[key] for key in ("message", "chat_member") if key in content), None)
        witness = about and self.witnesses.get(self.telegram.chats[about["chat"]["id"]])
        self._unconfirmed[number] = update
        with witness.update(update) if witness else nullcontext():
            await super().handle(update)
        self._unconfirmed.pop(number, None)

    def pass_on_updates(self):
        """The last update of a queue may come a round late, or twice. After a restart, all come again."""
        rng, updates = self.rng, self._next_round + self.telegram.drain()
        last_of_each_queue = list({queue_of(update): update for update in updates}.values())
        restarting = rng.random() < 0.01
        late = [update for update in last_of_each_queue if rng.random() < (0.3 if restarting else 0.02)]
        self.deliver(interleaved([update for update in updates if update not in late], rng))
        self._next_round = [update for update in last_of_each_queue if update in late or rng.random() < 0.05]
        if restarting:
            self.recover()
            self._next_round = [*self._unconfirmed.values(), *updates]
            self.restarts.append(self.clock.now)
            self.restart()

    def misbehave(self):
        rng, telegram, luck = self.rng, self.telegram, self.rng.random()
        if self._down_until is not None and self._down_until <= self.clock.now:
            self.recover()
        elif luck < 0.12:
            telegram.fail(rng.choice(FAULTS), rng.choice(WRITING), times=rng.randint(1, 2))
        elif luck < 0.16:
            telegram.reply_late(rng.choice([1, 6, 12, 40]), rng.choice(WRITING), times=rng.randint(1, 5))
        elif luck < 0.2:
            telegram.hold(rng.choice([2, 6, 8]), rng.choice(WRITING), times=rng.randint(1, 5))
        elif luck < 0.21:
            telegram.fail(Fault.MEMBER_UNKNOWN, "getChatMember", times=rng.randint(1, 3))
        elif luck < 0.22:
            telegram.fail(Fault.FLOOD, retry_after=rng.choice([30, 200]))
        elif luck < 0.25:
            telegram.send_unknown(rng.choice(list(Unknown)), times=rng.randint(1, 9))
        elif luck < 0.26:
            telegram.go_down(rng.choice(OUTAGES))
            seconds = rng.choice([5, 100, 400])
            self._down_until = self.clock.now + seconds
            # In some outages the webhook still gets what people do. In the others they can do nothing.
            if rng.random() < 0.5:
                self.wait(seconds)

    def our_mistakes(self):
        """After a restart or a lost reply, the bot can't know of a 429 that it was given at random."""

        def during_an_injected_wait(call):
            floods = self.telegram.calls(chat=self.telegram.chats.get(call.chat_id), status=429)
            return any(f.injected and 0 <= call.time - f.time < int(f.error.split()[-1]) for f in floods)

        return [
            call for call in super().our_mistakes() if call.status != 429 or not during_an_injected_wait(call)
        ]

    def recover(self):
        self._down_until = None
        self.telegram.recover()
