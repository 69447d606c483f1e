"""Plain text into Telegram's HTML, so that whatever a player is called stays text."""

import re
from html import escape

from tgbot.players import PlayerId, Players
from tgbot.presenter import Words

# Names are stripped of control characters, so no name can forge these.
_MENTION = re.compile("\x02(\\w+)\x03(.*?)\x04")
# Where Telegram would make a link of its own: @someone, /command, example.com, tg://.
_AUTOLINK = re.compile(r"(?<![\w<])[@/](?=\w)|(?<=\w)\.(?=[^\W\d]{2})|:(?=//)")
_WORD_JOINER = "\u2060"


def mention(player: PlayerId | None, name: str) -> str:
    """A name that `link_mentions` will turn into a mention. Computers have no id, and stay plain."""
    return f"\x02{player}\x03{name}\x04" if player else name


def has_mentions(html: str) -> bool:
    return "\x02" in html


def link_mentions(html: str, players: Players) -> str:
    """This may read storage, to find each player's Telegram account."""

    def link(found: re.Match[str]) -> str:
        identity = players.identity(PlayerId(found[1]))
        return f'<a href="tg://user?id={identity.telegram}">{found[2]}</a>' if identity else found[2]

    return _MENTION.sub(link, html)


def line(w: Words, text: str, bold: bool = False) -> str:
    """One line that may hold players' names, and so may hold no command or link."""
    html = escape(_AUTOLINK.sub(rf"\g<0>{_WORD_JOINER}", text), quote=False)
    return _laid_out(w, html, bold)


def own_line(w: Words, text: str, bold: bool = False) -> str:
    """One line in our own words only, whose commands and links stay live."""
    return _laid_out(w, escape(text, quote=False), bold)


def length(text: str) -> int:
    """As Telegram counts it, in UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2


def _laid_out(w: Words, html: str, bold: bool) -> str:
    return w.directed(f"<b>{html}</b>" if bold else html)
