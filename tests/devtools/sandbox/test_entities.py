import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tgbot.devtools.sandbox.entities import finish, parse_html
from tgbot.devtools.sandbox.errors import ApiError


def spans(message):
    units = message["text"].encode("utf-16-le")
    return [
        (e["type"], units[2 * e["offset"] : 2 * (e["offset"] + e["length"])].decode("utf-16-le"))
        for e in message.get("entities", [])
    ]


def test_html_becomes_trimmed_text_with_utf16_offsets(send, ann):
    source = f' <b> 🗡 <i>x</i></b> &lt;&amp;&#x27;&nbsp; <a href="tg://user?id={ann.id}">Ann</a><u></u>\n'
    message = send(source, parse_mode="HTML")
    assert message["text"] == "🗡 x <&'&nbsp; Ann"
    assert spans(message) == [("bold", "🗡 x"), ("italic", "x"), ("text_mention", "Ann")]


def test_commands_mentions_and_links_are_found_but_not_inside_code(send):
    message = send("🗡 /join@sandbox_bot @ann_a https://a.example/b. a/b <code>/no</code>", parse_mode="HTML")
    assert spans(message) == [
        ("bot_command", "/join@sandbox_bot"),
        ("mention", "@ann_a"),
        ("url", "https://a.example/b"),
        ("code", "/no"),
    ]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("é<br>", 'Unsupported start tag "br" at byte offset 2'),
        ("1 < 2", 'Unsupported start tag "" at byte offset 2'),
        ("<b>x", 'Can\'t find end tag corresponding to start tag "b"'),
        ("x</b>", "Unexpected end tag at byte offset 1"),
        ("<b><i>x</b></i>", 'Unmatched end tag at byte offset 7, expected "</i>", found "</b>"'),
        ('<a href="x>y</a>', "Unclosed start tag at byte offset 0"),
        ("<span>x</span>", 'Tag "span" must have class "tg-spoiler" at byte offset 0'),
    ],
)
def test_bad_html_is_refused(send, source, reason):
    assert send(source, parse_mode="HTML") == f"400 Bad Request: can't parse entities: {reason}"


def test_formatting_past_a_hundred_entities_is_dropped(send):
    assert len(send("<b>x</b> " * 101, parse_mode="HTML")["entities"]) == 100


@given(st.text())
def test_escaped_text_comes_back_as_typed(text):
    assert parse_html(html.escape(text), dict) == (text, [])


@given(st.lists(st.sampled_from(["<b>", "</b>", "<", ">", "&", "&#0;", " ", "🗡", "/go", "<a href='"])))
def test_any_markup_is_refused_or_gives_entities_inside_the_text(pieces):
    try:
        text, entities = finish(*parse_html("".join(pieces), dict))
    except ApiError:
        return
    assert all(
        0 <= e["offset"] < e["offset"] + e["length"] <= len(text.encode("utf-16-le")) / 2 for e in entities
    )
