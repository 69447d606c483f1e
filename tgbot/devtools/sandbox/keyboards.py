"""The rules for a message's inline buttons."""

from typing import Any

from tgbot.devtools.sandbox.errors import Fault, bad_request
from tgbot.devtools.sandbox.links import bot_link, is_loopback, is_secure, parse_url
from tgbot.devtools.sandbox.messages import Button, Keyboard
from tgbot.devtools.sandbox.params import Json

MAX_BUTTONS = 100
MAX_IN_A_ROW = 8
MAX_DATA_BYTES = 64


def parse_keyboard(markup: Json | None, *, private: bool, bot_username: str) -> Keyboard:
    rows = (markup or {}).get("inline_keyboard", [])
    if not isinstance(rows, list) or not all(isinstance(row, list) for row in rows):
        raise bad_request('field "inline_keyboard" of the InlineKeyboardMarkup must be an Array of Arrays')
    if sum(map(len, rows)) > MAX_BUTTONS or any(len(row) > MAX_IN_A_ROW for row in rows):
        raise bad_request("reply markup is too long")
    return tuple(tuple(_button(fields, private, bot_username) for fields in row) for row in rows if row)


def check_web_app(web_app: Any, owner: str) -> str:
    url = str(web_app.get("url", "")) if isinstance(web_app, dict) else ""
    if not is_secure(url):
        raise bad_request(f"{owner} Web App URL '{url}' is invalid: Only HTTPS links are allowed")
    return url


def _button(fields: Any, private: bool, bot_username: str) -> Button:
    if not isinstance(fields, dict) or not isinstance(text := fields.get("text"), str) or not text:
        raise bad_request("can't parse inline keyboard button: Can't find field \"text\"")
    style = fields.get("style")
    if style not in (None, "primary", "success", "danger"):
        raise bad_request("can't parse inline keyboard button: Invalid button style specified")
    if url := fields.get("url"):
        _check_url(str(url), bot_username)
        return Button(text, url=str(url), style=style)
    if data := fields.get("callback_data"):
        if len(str(data).encode()) > MAX_DATA_BYTES:
            raise Fault.BUTTON_DATA_INVALID.error()
        return Button(text, data=str(data), style=style)
    if "web_app" in fields:
        url = check_web_app(fields["web_app"], "inline keyboard button")
        if not private:
            raise Fault.BUTTON_TYPE_INVALID.error()
        return Button(text, web_app=url, style=style)
    raise bad_request("can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard")


def _check_url(address: str, bot_username: str) -> None:
    url = parse_url(address)
    if url.scheme not in ("http", "https", "tg"):
        raise bad_request(f"inline keyboard button URL '{address}' is invalid: Unsupported URL protocol")
    if url.scheme == "tg" and url.host == "user":
        # On Telegram it depends on that person's settings, so a bot can't rely on it.
        raise bad_request("BUTTON_USER_PRIVACY_RESTRICTED")
    if url.scheme != "tg" and "." not in url.host and not is_loopback(address):
        raise bad_request(f"inline keyboard button URL '{address}' is invalid: Wrong HTTP URL")
    if (link := bot_link(address, bot_username)) and not link.well_formed:
        raise bad_request("BUTTON_URL_INVALID")
