"""The second half of a double tap does nothing, because its maker hasn't seen what it would do."""

from collections.abc import Callable
from threading import Lock
from typing import NamedTuple

from cachetools import TTLCache
from telegram import CallbackQuery, Message

from tgbot.chat.render.outgoing import Outgoing
from tgbot.chat.render.popups import Popup
from tgbot.presenter import Words

# A finger's second tap comes within these seconds. Taps that arrive closer together were held on their way,
# as during a restart, so their gap says nothing.
SOONEST, LATEST = 0.1, 0.8
# A finger that goes on tapping is taken for one tap for this long.
LONGEST = 2.0


class _First(NamedTuple):
    at: float
    on_show: set[object]
    # The button, and what its tapper was told, once the tap has counted.
    button: str | None = None
    popup: Popup | None = None


class DoubleTaps:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._lock = clock, Lock()
        self._by_person = TTLCache[int, _First](10_000, LATEST, clock)

    def unless_second(
        self, tap: CallbackQuery, w: Words, run: Callable[[Words], Popup | Outgoing | None]
    ) -> Popup | Outgoing | None:
        """A quick tap on another button counts, if that button was already there at the first tap."""
        now, on_show, person = self._clock(), _buttons(tap), tap.from_user.id
        with self._lock:
            first = self._by_person.get(person)
        if first and SOONEST <= now - first.at < LONGEST:
            if tap.data == first.button:
                self._remember(person, first)
                return first.popup or Popup(w.t("Your double tap counted once."))
            if tap.data in on_show - first.on_show:
                self._remember(person, first)
                return Popup(
                    w.t("The buttons changed as you tapped, so that tap did nothing. Look, and tap again."),
                    alert=True,
                )
        # If this one is refused, it may be tried again at once.
        self._remember(person, _First(now, on_show))
        result = run(w)
        popup = result if isinstance(result, Popup) and result.text else None
        self._remember(person, _First(now, on_show, tap.data, popup))
        return result

    def _remember(self, person: int, first: _First) -> None:
        with self._lock:
            self._by_person[person] = first


def _buttons(tap: CallbackQuery) -> set[object]:
    markup = tap.message.reply_markup if isinstance(tap.message, Message) else None
    return {button.callback_data for row in markup.inline_keyboard for button in row} if markup else set()
