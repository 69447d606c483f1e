import pytest
from hypothesis import given
from hypothesis import strategies as st

from tgbot.players import names, telegram_user


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("  Ada \n L ", "Ada L"),
        ("\u202eevil\x02", "evil"),
        ("\u3164\u200d", ""),
        ("x" * 99, "x" * 31 + "…"),
        ("🦉" * 20, "🦉" * 15 + "…"),
        ("می\u200cنا", "می\u200cنا"),
    ],
)
def test_a_name_is_cleaned(typed, kept):
    assert telegram_user(1, typed).name == kept


@given(
    st.lists(
        st.sampled_from(["Sam", "sam", "Ｓam", "S am", "Sam #1", "Sam #2", "#3", "", "Ada"]), max_size=10
    )
)
def test_no_two_seats_ever_look_alike(typed):
    shown = names.distinct(typed)
    assert all(shown)
    assert len({name.casefold().replace(" ", "").replace("ｓ", "s") for name in shown}) == len(typed)


@pytest.mark.parametrize(
    "pair",
    [("Ada", "Аdа"), ("Ben", "Вen"), ("Eli", "EIi"), ("Sam", "Sarn"), ("Bob", "B\u03bfb"), ("علی", "علي")],
)
def test_no_name_can_pass_for_another(pair):
    assert names.distinct([*pair, "Cleo"]) == [f"{pair[0]} #1", f"{pair[1]} #2", "Cleo"]


def test_names_that_only_resemble_each_other_are_left_alone():
    typed = ["Lia", "Ila", "Ann", "Anna", "Анна", "Юля", "Оля", "سارا", "李娜", "Zoë"]
    assert names.distinct(typed) == typed
