"""One message as it should look, and the Bot API calls that make it so."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from telegram import Bot, InlineKeyboardMarkup, LinkPreviewOptions

from tgbot.chat.render.buttons import Row

_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


@dataclass(frozen=True)
class Outgoing:
    """`text` is HTML. With a `file` (its name and bytes) it is the caption: of a photo, for a PNG."""

    text: str
    rows: Sequence[Row] = ()
    silent: bool = False
    file: tuple[str, bytes] | None = None
    # For a reply that is slow to make. The sender awaits this, and sends what it returns, if anything.
    later: Callable[[], Awaitable["Outgoing | None"]] | None = None

    async def send(self, bot: Bot, chat: int, topic: int | None) -> int:
        if self.file is None:
            message = await bot.send_message(
                chat,
                self.text,
                "HTML",
                reply_markup=self._markup,
                message_thread_id=topic,
                disable_notification=self.silent,
                link_preview_options=_NO_PREVIEW,
            )
        else:
            name, content = self.file
            send = bot.send_photo if name.endswith(".png") else bot.send_document
            message = await send(
                chat,
                content,
                self.text,
                parse_mode="HTML",
                reply_markup=self._markup,
                message_thread_id=topic,
                filename=name,
            )
        return message.message_id

    async def edit(self, bot: Bot, chat: int, message: int) -> None:
        await bot.edit_message_text(
            self.text,
            chat,
            message,
            parse_mode="HTML",
            reply_markup=self._markup,
            link_preview_options=_NO_PREVIEW,
        )

    @property
    def _markup(self) -> InlineKeyboardMarkup | None:
        return InlineKeyboardMarkup(self.rows) if self.rows else None
