"""The model as a whole: one bot, its people and chats, and the way in for each call."""

import json
import re
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeVar

from tgbot.devtools.sandbox.botapi import BotApi
from tgbot.devtools.sandbox.chats import Chat, Group, Kind
from tgbot.devtools.sandbox.errors import ApiError, Fault, NoAnswer, too_many_requests
from tgbot.devtools.sandbox.flood import FloodControl, Limits
from tgbot.devtools.sandbox.locking import Changes
from tgbot.devtools.sandbox.members import Status
from tgbot.devtools.sandbox.menus import Menus
from tgbot.devtools.sandbox.messages import Tap
from tgbot.devtools.sandbox.params import Json, Params, present
from tgbot.devtools.sandbox.people import Person
from tgbot.devtools.sandbox.signin import sign
from tgbot.devtools.sandbox.updates import Updates

Found = TypeVar("Found")
_TOKEN = re.compile(r"[0-9]+:[\w-]+")


@dataclass(frozen=True, slots=True)
class Call:
    """A line of the log. `status` is 0 when the bot got no answer."""

    time: float
    method: str
    chat_id: int | None
    status: int
    error: str = ""
    injected: bool = False


@dataclass(slots=True)
class _PlannedFault:
    fault: Fault
    method: str | None
    chat: Chat | None
    times: float
    retry_after: int = 5

    def strikes(self, method: str, chat: Chat | None) -> bool:
        if self.fault is Fault.MIGRATED and not (isinstance(chat, Group) and chat.kind == "group"):
            return False
        return (method == self.method if self.method else method != "getUpdates") and self.chat in (
            None,
            chat,
        )


class Telegram:
    """Safe to use from any thread. `history` bounds each log: None keeps all, 0 nothing."""

    def __init__(
        self,
        token: str = "123456:made-up-token-for-tests",
        clock: Callable[[], float] = time.time,
        *,
        username: str = "sandbox_bot",
        name: str = "Sandbox",
        has_main_web_app: bool = False,
        short_name: str | None = None,
        app_url: str = "https://app.invalid/",
        limits: Limits | None = None,
        history: int | None = None,
    ) -> None:
        self.token = token
        self.clock = clock
        self.username = username
        self.has_main_web_app = has_main_web_app
        self.short_name = short_name
        self.app_url = app_url
        self.limits = limits or Limits()
        self.history = history
        self.bot_id = int(token.partition(":")[0])
        self.bot_user: Json = {"id": self.bot_id, "is_bot": True, "first_name": name, "username": username}
        self.people: dict[int, Person] = {}
        self.chats: dict[int, Chat] = {}
        self.open_taps: dict[str, Tap] = {}
        self.outage: Fault | None = None
        self.serials = count(1)
        self.changes = Changes()
        self.updates = Updates(clock)
        self.flood = FloodControl()
        self.menus = Menus()
        self._api = BotApi(self)
        self._planned: list[_PlannedFault] = []
        self._calls: deque[Call] = deque(maxlen=history)

    def person(
        self,
        name: str,
        *,
        last_name: str | None = None,
        username: str | None = None,
        language: str | None = "en",
        id: int | None = None,
        started: bool = False,
        autopilot: bool | None = None,
    ) -> Person:
        """`started` means that they once wrote to the bot. All but the first person are on autopilot."""
        with self.changes:
            user_id = id or 7_000_000_000 + next(self.serials)
            if user_id in self.people:
                raise ValueError(f"Someone already has the id {user_id}.")
            flying = bool(self.people) if autopilot is None else autopilot
            person = self.people[user_id] = Person(self, user_id, name, last_name, username, language, flying)
            person.private.started = started
            return person

    def group(
        self,
        members: Iterable[Person],
        title: str = "Game night",
        *,
        kind: Kind = "supergroup",
        admins: Iterable[Person] = (),
        bot: Status = "member",
    ) -> Group:
        """A group that is already there, so the bot gets no update. Its first member owns it."""
        owner, *others = members
        with self.changes:
            group = Group(self, title, owner, kind)
            group.statuses |= {person.id: "member" for person in others}
            group.statuses |= {person.id: "administrator" for person in admins if person is not owner}
            group.statuses[self.bot_id] = bot
            return group

    def init_data(
        self,
        person: Person,
        start_param: str | None = None,
        *,
        chat: Chat | None = None,
        auth_date: float | None = None,
    ) -> str:
        """What the Mini App gets when this person opens it, from a link in `chat` if given."""
        user = person.json() | present(allows_write_to_pm=person.private.started)
        del user["is_bot"]
        fields = present(
            user=json.dumps(user, ensure_ascii=False, separators=(",", ":")).replace("/", "\\/"),
            chat_instance=chat and self.chat_instance(chat),
            chat_type=chat and (chat.json()["type"] if isinstance(chat, Group) else "sender"),
            start_param=start_param,
            auth_date=str(int(self.clock() if auth_date is None else auth_date)),
            # Only Telegram can make a real one, but the field must be there: it is part of what is hashed.
            signature="A" * 86,
        )
        return sign(self.token, fields)

    def chat_instance(self, chat: Chat) -> str:
        """Stands for the chat without giving its id away."""
        return str(chat.id * 0x9E3779B97F4A7C15 % 2**64 - 2**63)

    def drain(self) -> list[Json]:
        """Take the pending updates, to hand them to the bot yourself."""
        with self.changes.lock:
            updates = self.updates.pending()
            self.updates.clear()
            return updates

    def calls(
        self, method: str | None = None, *, chat: Chat | None = None, status: int | None = None
    ) -> list[Call]:
        with self.changes.lock:
            return [
                call
                for call in self._calls
                if method in (None, call.method)
                and status in (None, call.status)
                and chat in (None, self.chats.get(call.chat_id or 0))
            ]

    def wait_for(self, condition: Callable[[], Found | None], timeout: float = 10) -> Found:
        """Block until the condition, looked at after each change here, gives something true."""
        with self.changes.lock:
            if found := self.changes.lock.wait_for(condition, timeout):
                return found
            raise TimeoutError(f"Not within {timeout} s. The bot's last calls: {list(self._calls)[-5:]}")

    def fail(
        self,
        fault: Fault,
        method: str | None = None,
        *,
        chat: Chat | None = None,
        times: float = 1,
        retry_after: int = 5,
    ) -> None:
        """Fail the next matching calls; getUpdates matches only by name.

        The chat itself stays as it is, except that FLOOD holds it for `retry_after` seconds, and that
        MIGRATED waits for a call to a basic group and really upgrades it.
        """
        if method and method not in self._api.methods:
            raise ValueError(f"The sandbox has no method {method}.")
        with self.changes:
            self._planned.append(_PlannedFault(fault, method, chat, times, retry_after))

    def go_down(self, fault: Fault = Fault.BAD_GATEWAY) -> None:
        """Fail every call and hold back every update, until `recover`."""
        with self.changes:
            self.outage = fault

    def recover(self) -> None:
        """End an outage, and forget the faults that haven't struck yet."""
        with self.changes:
            self.outage = None
            self._planned.clear()

    def call(self, method: str, values: Mapping[str, Any], token: str | None = None) -> tuple[int, Json]:
        """One Bot API call, as an HTTP status and a body. Raises NoAnswer for a time-out."""
        params, method = Params(values), self._api.names.get(method.lower(), method)
        chat_id = params.number("chat_id") or None
        with self.changes:
            planned = None
            try:
                self._authorise(method, token or self.token)
                planned = self._next_fault(method, self.chats.get(chat_id or 0))
                if planned:
                    self._strike(planned, method, params)
                result = self._api.methods[method](params)
            except ApiError as error:
                log = Call(self.clock(), method, chat_id, error.status, error.description, bool(planned))
                self._calls.append(log)
                if not error.status:
                    raise NoAnswer from None
                return error.status, error.body()
            self._calls.append(Call(self.clock(), method, chat_id, 200))
            return 200, {"ok": True, "result": result}

    def _authorise(self, method: str, token: str) -> None:
        if token != self.token:
            raise ApiError(401, "Unauthorized") if _TOKEN.fullmatch(token) else ApiError(404, "Not Found")
        if method not in self._api.methods:
            raise ApiError(404, "Not Found")

    def _next_fault(self, method: str, chat: Chat | None) -> _PlannedFault | None:
        if self.outage:
            return _PlannedFault(self.outage, None, None, 1)
        for index, planned in enumerate(self._planned):
            if planned.strikes(method, chat):
                planned.times -= 1
                if planned.times <= 0:
                    del self._planned[index]
                return planned
        return None

    def _strike(self, planned: _PlannedFault, method: str, params: Params) -> None:
        chat = self.chats.get(params.number("chat_id"))
        if planned.fault is Fault.FLOOD:
            if chat:
                self.flood.ban(chat.id, self.clock() + planned.retry_after)
            raise too_many_requests(planned.retry_after)
        if planned.fault is Fault.MIGRATED and isinstance(chat, Group):
            chat.upgrade()
            raise planned.fault.error(migrate_to_chat_id=chat.id)
        if planned.fault is Fault.TIMEOUT_AFTER:
            try:
                self._api.methods[method](params)
            except ApiError:
                raise Fault.TIMEOUT_BEFORE.error() from None
        raise planned.fault.error()
