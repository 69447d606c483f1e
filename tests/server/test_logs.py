import io
import logging

from tgbot.server.logs import REPEAT_AFTER, Discreet, Terse


def logged(*records):
    stream = io.StringIO()
    handler = Terse(stream)
    handler.setFormatter(Discreet(["hush-hush"]))
    for record in records:
        handler.handle(logging.makeLogRecord({"name": "tgbot.chat", "levelno": logging.ERROR} | record))
    return stream.getvalue()


def test_a_known_secret_is_blotted_out():
    assert logged({"msg": "no answer from %s", "args": ("/bot1:hush-hush",)}).endswith("/bot1:[secret]\n")


def test_a_library_line_loses_its_values():
    text = logged({"name": "telegram.Bot", "msg": "Received %r\nfrom Arwyn", "args": ("merlin",)})
    assert text.endswith("telegram.Bot: Received %r\n")


def test_an_exception_shows_where_it_came_from_but_not_what_it_held():
    role = "merlin"
    try:
        try:
            {}[role]
        except KeyError as error:
            raise ValueError(role) from error
    except ValueError as error:
        text = logged({"msg": "it failed", "exc_info": (ValueError, error, None)})
    assert all(part in text for part in ("ValueError", "KeyError", "test_logs.py", "{}[role]"))
    assert role not in text


def test_a_repeated_error_is_said_once_a_minute_with_its_count():
    times = (0, 1, 2, REPEAT_AFTER, REPEAT_AFTER + 1)
    text = logged(*({"msg": "disk full", "created": at} for at in times), {"msg": "other", "created": 62})
    said = [line.partition("tgbot.chat: ")[2] for line in text.splitlines()]
    assert said == ["disk full", "disk full [and 2 more like it]", "other"]
