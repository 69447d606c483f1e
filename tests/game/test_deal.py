from collections import Counter
from random import Random

import pytest

from tests.support.table import table
from tgbot.game import Illegal, Rules, Sighting, check_playable, deal, mix, parse


@pytest.mark.parametrize(
    ("players", "sizes", "evil"),
    [
        (5, "23233", "assassin morgana"),
        (6, "23434", "assassin morgana"),
        (7, "23344", "assassin morgana oberon"),
        (8, "34455", "assassin morgana minion"),
        (9, "34455", "assassin morgana mordred"),
        (10, "34455", "assassin morgana mordred oberon"),
    ],
)
def test_each_table_has_its_team_sizes_and_standard_mix(players, sizes, evil):
    game = table(players)
    servants = ["servant"] * (players - 2 - len(evil.split()))
    assert "".join(str(quest.size) for quest in game.track) == sizes
    assert list(game.roles_in_play) == ["merlin", "percival", *servants, *evil.split()]


def test_picking_no_roles_gives_the_basic_game():
    assert table(roles=[]).roles_in_play == ("merlin", "servant", "servant", "assassin", "minion")


@pytest.mark.parametrize("carrier", ["mordred", "morgana"])
def test_the_shot_can_be_handed_on_to_free_a_seat_and_its_carrier_knows_from_the_deal(carrier):
    game = table(roles=["mordred", "morgana"], shooter=carrier)
    assert "assassin" not in game.roles_in_play
    assert [seat for seat in range(5) if game.seen_by(seat).secret.shooter] == [game.seat(carrier)]
    assert game.succeed(3).seen_by(carrier).prompt.kind == "shot"


@pytest.mark.parametrize(
    ("rules", "players", "reason"),
    [
        (Rules(shooter="morgana"), 7, "pick the roles yourself"),
        (Rules(roles=["oberon"], shooter="mordred"), 7, "include that one"),
        (Rules(roles=["percival"]), 5, "Percival needs Morgana or Mordred"),
        (Rules(roles=["morgana", "mordred"]), 6, "3 picked, and a table of 6 has room for 2"),
        (Rules(roles=["morgana"], lancelots="known"), 5, "Too many Evil roles"),
        (Rules(), 4, "5 to 10 players"),
        (Rules(), 11, "5 to 10 players"),
    ],
)
def test_a_mix_that_does_not_fit_is_refused_with_the_reason(rules, players, reason):
    with pytest.raises(Illegal, match=reason):
        deal(rules, players, Random(0))


def test_six_players_may_have_percival_alone():
    assert "percival" in mix(Rules(roles=["percival"]), 6)


def test_rules_that_no_table_could_play_are_refused_at_once():
    check_playable(Rules(roles=["morgana", "mordred", "oberon"]))
    with pytest.raises(Illegal):
        check_playable(Rules(roles=["morgana", "mordred", "oberon"], lancelots="switch"))


def test_every_seat_is_as_likely_to_get_each_role_and_the_lead():
    rng = Random(1)
    games = [deal(Rules(), 5, rng) for _ in range(2000)]
    for counts in (Counter(g.roles.index("merlin") for g in games), Counter(g.leader for g in games)):
        assert len(counts) == 5
        assert all(330 < count < 470 for count in counts.values())


def test_who_knows_what():
    game = table(10)
    assert game.knows("merlin") == {"assassin", "morgana", "oberon"}
    assert game.knows("percival") == {"merlin", "morgana"}
    assert game.knows("servant") == game.knows("oberon") == set()
    for role in ("assassin", "morgana", "mordred"):
        assert game.knows(role) == {"assassin", "morgana", "mordred"} - {role}
    assert table(8).knows("minion") == {"assassin", "morgana"}
    assert table(7, roles=["percival"]).knows("percival") == {"merlin"}


def test_each_role_is_told_what_it_is_shown_seats_as():
    game = table(7, lancelots="known")
    shown = {role: game.seen_by(role).secret.sightings for role in game.roles_in_play}
    assert shown == {
        "merlin": (Sighting("evil", (4, 5, 6)),),
        "percival": (Sighting("merlin", (0, 5)),),
        "good_lancelot": (Sighting("lancelot", (6,)),),
        "servant": (),
        "assassin": (Sighting("ally", (5, 6)),),
        "morgana": (Sighting("ally", (4, 6)),),
        "evil_lancelot": (Sighting("lancelot", (2,)),),
    }


def test_keys_left_out_of_the_rules_take_their_defaults():
    assert parse(Rules, '{"rejections": {"limit": 3}}').model_dump(mode="json") == {
        "rejections": {"rule": "evil_wins", "limit": 3},
        "roles": "standard",
        "shooter": "assassin",
        "lady": False,
        "targeting": False,
        "excalibur": False,
        "lancelots": None,
    }


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ('{"rejections": {"limit": 1}}', "rejections.limit"),
        ('{"rejections": {"limit": 10}}', "rejections.limit"),
        ('{"rejections": {"limit": true}}', "rejections.limit"),
        ('{"roles": ["merlin"]}', "roles"),
        ('{"roles": ["oberon", "oberon"]}', "roles"),
        ('{"lady": "yes"}', "lady"),
        ('{"ladyy": true}', "ladyy"),
        ("[" * 10_000, "JSON"),
    ],
)
def test_bad_rules_are_refused_by_field(text, field):
    with pytest.raises(Illegal, match=f"^{field}: "):
        parse(Rules, text)
