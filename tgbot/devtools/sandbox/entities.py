"""Turns a message's source into plain text and entities, whose offsets count UTF-16 units."""

import re
from collections.abc import Callable

from tgbot.devtools.sandbox.errors import ApiError, Fault
from tgbot.devtools.sandbox.params import Json

FindUser = Callable[[int], Json | None]

# Telegram silently drops the formatting past this many entities.
MAX_ENTITIES = 100

_TAGS = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em"), "italic"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **dict.fromkeys(("s", "strike", "del"), "strikethrough"),
    **dict.fromkeys(("span", "tg-spoiler"), "spoiler"),
    "a": "text_link",
    "code": "code",
    "pre": "pre",
    "blockquote": "blockquote",
}
_NAMED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}
_ESCAPE = re.compile(r"&(?:(lt|gt|amp|quot)(?![a-zA-Z])|#([0-9]{1,7})|#x([0-9a-fA-F]{1,6}));?")
_NAME = re.compile(r"</?([^\s>]*)")
_ATTRIBUTE = re.compile(r"""\s+([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([\w.-]+)))?""")
_TAG_END = re.compile(r"\s*>")
_USER_LINK = re.compile(r"tg://user\?id=([0-9]{1,19})")
_DETECTED = re.compile(
    r"(?P<url>\b(?:https?://|t\.me/)[^\s<>]*[^\s<>.,:;!?)'\"])"
    r"|(?P<bot_command>(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/<>]))"
    r"|(?P<mention>(?<!\w)@[A-Za-z0-9_]{4,32}(?!\w))"
)
_NO_DETECTION_INSIDE = ("code", "pre", "text_link", "text_mention")


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def parse_html(source: str, find_user: FindUser) -> tuple[str, list[Json]]:
    pieces: list[str] = []
    entities: list[Json] = []
    open_tags: list[tuple[str, int, Json | None]] = []
    position = length = 0

    def where() -> str:
        return f"at byte offset {len(source[:position].encode())}"

    while True:
        tag = _NAME.search(source, position)
        pieces.append(_unescape(source[position : tag.start() if tag else None]))
        length += utf16_length(pieces[-1])
        if not tag:
            break
        position, cursor, name = tag.start(), tag.end(), tag[1].lower()
        if tag[0].startswith("</"):
            if not open_tags:
                raise _refusal(f"Unexpected end tag {where()}")
            if not (end := _TAG_END.match(source, cursor)):
                raise _refusal(f"Unclosed end tag {where()}")
            opened, offset, entity = open_tags.pop()
            if name and name != opened:
                raise _refusal(f'Unmatched end tag {where()}, expected "</{opened}>", found "</{name}>"')
            if entity:
                entities.append(entity | {"offset": offset, "length": length - offset})
        else:
            if name not in _TAGS:
                raise _refusal(f'Unsupported start tag "{name}" {where()}')
            attributes = {}
            while found := _ATTRIBUTE.match(source, cursor):
                attributes[found[1].lower()] = _unescape(found[2] or found[3] or found[4] or "")
                cursor = found.end()
            if not (end := _TAG_END.match(source, cursor)):
                raise _refusal(f"Unclosed start tag {where()}")
            if name == "span" and attributes.get("class") != "tg-spoiler":
                raise _refusal(f'Tag "span" must have class "tg-spoiler" {where()}')
            open_tags.append((name, length, _entity(name, attributes, find_user)))
        position = end.end()
    if open_tags:
        raise _refusal(f'Can\'t find end tag corresponding to start tag "{open_tags[-1][0]}"')
    return "".join(pieces), entities


def finish(text: str, entities: list[Json]) -> tuple[str, tuple[Json, ...]]:
    """Trim the text, and add the commands, mentions and links that Telegram finds by itself."""
    cut = len(text) - len(text.lstrip())
    text = text.strip()
    size = utf16_length(text)
    kept = []
    for entity in sorted(entities, key=_outer_first):
        start, end = max(entity["offset"] - cut, 0), min(entity["offset"] + entity["length"] - cut, size)
        if end > start:
            kept.append(entity | {"offset": start, "length": end - start})
    del kept[MAX_ENTITIES:]
    taken = [(e["offset"], e["offset"] + e["length"]) for e in kept if e["type"] in _NO_DETECTION_INSIDE]
    for found in _DETECTED.finditer(text):
        start, length = utf16_length(text[: found.start()]), utf16_length(found[0])
        if not any(low < start + length and start < high for low, high in taken):
            kept.append({"type": found.lastgroup, "offset": start, "length": length})
    return text, tuple(sorted(kept, key=_outer_first))


def _outer_first(entity: Json) -> tuple[int, int]:
    return entity["offset"], -entity["length"]


def _refusal(reason: str) -> ApiError:
    return ApiError(400, f"{Fault.BAD_ENTITIES.description}: {reason}")


def _unescape(text: str) -> str:
    """Not `html.unescape`: Telegram knows four names only, and shows `&nbsp;` as typed."""

    def character(found: re.Match[str]) -> str:
        if found[1]:
            return _NAMED[found[1]]
        code = int(found[2]) if found[2] else int(found[3], 16)
        return chr(code) if 0 < code < 0xD800 or 0xDFFF < code < 0x10FFFF else found[0]

    return _ESCAPE.sub(character, text)


def _entity(tag: str, attributes: dict[str, str], find_user: FindUser) -> Json | None:
    """None for a link that leads nowhere: Telegram keeps its text and drops the link."""
    if tag == "blockquote" and "expandable" in attributes:
        return {"type": "expandable_blockquote"}
    if tag != "a":
        return {"type": _TAGS[tag]}
    url = attributes.get("href", "")
    if link := _USER_LINK.fullmatch(url):
        user = find_user(int(link[1]))
        return {"type": "text_mention", "user": user} if user else None
    return {"type": "text_link", "url": url} if url.startswith(("https://", "http://", "tg://")) else None
