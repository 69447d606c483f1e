"""One lock guards the whole model, and whoever waits on it hears of each change."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Protocol, TypeVar

if TYPE_CHECKING:
    from tgbot.devtools.sandbox.telegram import Telegram


class Changes:
    """`with changes:` holds the lock, and announces a change on the way out."""

    def __init__(self) -> None:
        self.lock = threading.Condition()
        self.version = 0
        self.listeners: set[Callable[[], object]] = set()

    def __enter__(self) -> None:
        self.lock.acquire()

    def __exit__(self, *_: object) -> None:
        try:
            self.version += 1
            self.lock.notify_all()
            for listener in self.listeners:
                listener()
        finally:
            self.lock.release()


class _Part(Protocol):
    telegram: "Telegram"


Part = TypeVar("Part", bound=_Part)
Result = TypeVar("Result")
Args = ParamSpec("Args")


def action(method: Callable[Concatenate[Part, Args], Result]) -> Callable[Concatenate[Part, Args], Result]:
    @wraps(method)
    def locked(self: Part, /, *args: Args.args, **kwargs: Args.kwargs) -> Result:
        with self.telegram.changes:
            return method(self, *args, **kwargs)

    return locked
