from contextlib import closing
from dataclasses import replace

import pytest

from tests.support.hall import Hall, user_of
from tests.support.pseudo import NAMES, pseudo_language, untranslated  # noqa: F401
from tgbot.chat.render import popups
from tgbot.chat.render.markup import length
from tgbot.game import Rules, mix, start, view
from tgbot.presenter import LANGUAGES, words
from tgbot.presenter.roles import how_to_play, role_name, secret_lines
from tgbot.rooms.hints import hint_for
from tgbot.rooms.model import Practice


@pytest.fixture
def chat_only(tmp_path):
    with closing(Hall(tmp_path, public_url=None)) as hall:
        yield hall
        assert (hall.our_mistakes(), list(hall.telegram.open_taps)) == ([], [])


def alone(hall, name="Ada", language="en"):
    party = hall.party(1)
    party.people = [hall.telegram.person(name, language=language)]
    party.chat = party.people[0].private
    return party


def running(party):
    room = party.hall.service.opening.running_practice(user_of(party.people[0]).id)
    party.id = room and room.id
    return room


def press(party, *labels):
    for label in labels:
        tap = party.tap(0, label)
        party.hall.wait()
    return tap


@pytest.mark.parametrize(
    ("language", "typed", "chosen"),
    [
        ("en", "", Practice()),
        ("en", "Expert,  MERLIN 7", Practice(7, role="merlin", level="expert")),
        ("en", "good lancelot 8 players", Practice(8, role="good_lancelot")),
        ("ru", "верный слуга 6 игроков beginner", Practice(6, role="servant", level="beginner")),
        ("fa", "۹ حرفه‌ای", Practice(9, level="expert")),
    ],
)
def test_choices_as_people_type_them(hall, language, typed, chosen):
    assert running(alone(hall, language=language).say(0, f"/practice {typed}")).choices == chosen


def test_a_word_that_is_not_understood_opens_the_choices_and_deals_nothing(hall):
    party = alone(hall).say(0, "/practice 7 merln")
    assert ("“merln”" in party.board.text, running(party)) == (True, None)
    assert party.board.button("Table size: 7")


def test_choosing_by_buttons_edits_one_message(hall):
    party = alone(hall).say(0, "/start")
    press(
        party, "Choose role", "Your role", "Oberon", "Level", "Expert", "Lady", "Roles", "Morgana", "Percival"
    )
    assert "no seat for that role" not in party.board.text
    press(party, "Morgana")
    assert "no seat for that role" in press(party, "Start").text
    press(party, "Table size", "7", "Start")
    rules = Rules(roles=("morgana",), lady=True)
    assert running(party).choices == Practice(7, rules, "oberon", "expert")
    assert (len(party.chat.bot_messages), party.board.button("Open the game").web_app is not None) == (
        2,
        True,
    )


def test_the_guided_game_by_buttons_and_what_follows_it(chat_only):
    party = alone(chat_only).say(0, "/start")
    press(party, "Learn to play")
    running(party)
    assert "This is a lesson" in party.board.text
    assert [button.text for button in party.board.buttons] == ["My role", "I've read my role"]
    assert "Fail quests" in press(party, "My role").text
    press(party, "I've read my role")
    assert "watch who rejects it" in party.board.text
    assert "Merlin was" in party.play_out().board.text
    finished = party.board
    press(party, "Choose role", "Past games")
    party.tap(0, "Assassin")
    party.hall.wait()
    assert party.chat.last.file
    party.tap(0, "Play without a script", finished)
    assert running(party).choices == Practice(level="beginner")


def test_why_answers_in_a_pop_up_and_only_in_practice(chat_only, pseudo_language):  # noqa: F811
    party, w = alone(chat_only, NAMES[0], pseudo_language).say(0, "/practice"), words(pseudo_language)
    running(party)
    person, board = party.people[0], party.board
    person.tap_data(board, f"do|{party.id}|resume")
    chat_only.wait()
    [why] = [button for button in party.board.buttons if button.data.startswith("hint")]
    first, second = (party.tap(0, why).text for _ in range(2))
    assert first == second == popups.hint(w, party.table, hint_for(running(party), user_of(person).id)).text
    party.say(0, "/learn").say(0, "/practice ъ")
    shown = [party.text, first, *(b.text for message in party.chat.bot_messages for b in message.buttons)]
    assert untranslated("\n".join(shown)) == []

    group = chat_only.party().start()
    assert not group.board.button("Why?")
    tap = group.people[0].tap_data(group.board, f"hint|{group.id}")
    chat_only.wait()
    assert tap.text == "Hints are for practice games only."


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_roles_pop_up_has_all_its_facts_and_how_to_play(club, language):
    w, table = words(language), club.game(10).table
    long_names = tuple(seat._replace(name=f"{'م' * 60} #{n}") for n, seat in enumerate(table.seats, 1))
    for rules in (
        Rules(),
        Rules(roles=("percival", "morgana"), lancelots="known"),
        Rules(roles=("morgana",), shooter="morgana"),
        Rules(roles=("mordred",), shooter="mordred"),
    ):
        state = start(rules, mix(rules, 10), 0)
        for seat in state.seats:
            dealt = view(state, seat).secret
            switched = [replace(dealt, side=side) for side in ("good", "evil") if "lancelot" in dealt.role]
            for secret in (dealt, *switched):
                text = popups.role(w, table._replace(seats=long_names), seat, secret).text
                assert length(text) <= popups.LIMIT, text
                assert all(f"#{known + 1}" in text for known in secret.knows)
                # Names of a usual length are never cut for the advice.
                facts = [
                    role_name(w, secret.role),
                    *secret_lines(w, secret, table.names),
                    how_to_play(w, secret),
                ]
                assert all(fact in popups.role(w, table, seat, secret).text for fact in facts)
                if language == "en" and secret.side == "evil":
                    assert "fail quests" in text.lower()
