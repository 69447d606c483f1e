import json
from collections import Counter
from random import Random

import pytest

from tests.support.club import CHAT, FIVE, PEOPLE, Seated
from tests.support.needs import reference_file
from tgbot.clubs import ratings
from tgbot.clubs.standings import ledger
from tgbot.game import Record, Stale, replay
from tgbot.players import telegram_user
from tgbot.players.tally import Score

EVIL = {"assassin", "morgana", "mordred", "oberon", "minion"}


def report(club, who=0, chat=CHAT):
    club.wait(0)
    return club.service.statistics.report(club.service.groups.key_of(chat), PEOPLE[who].id)


def ranking(club):
    club.wait(0)
    return club.service.statistics.top(club.service.groups.key_of(CHAT)).lines


def lost_by_good(club):
    return club.game(roles=FIVE, chat=CHAT, rejections={"limit": 2}).propose().vote("reject").propose()


def figures_from_the_file(games, seatings):
    """Worked out from the records alone, without any of the product's code."""
    won, played, streak, best = Counter(), Counter(), Counter(), Counter()

    def add(key, success):
        played[key] += 1
        won[key] += success

    for game, people in zip(games, seatings, strict=True):
        sides = ["evil" if role in EVIL else "good" for role in game["roles"]]
        for heading in ("all", f"players={len(sides)}"):
            add(heading, game["winner"] == "good")
        for seat, name in enumerate(person.name for person in people):
            role, victory = game["roles"][seat], sides[seat] == game["winner"]
            for heading in ("games", sides[seat], role):
                add((name, heading), victory)
            streak[name] = streak[name] + 1 if victory else 0
            best[name] = max(best[name], streak[name])
            if game["shot"] is not None and role == "merlin":
                add((name, "survival"), game["shot"] != seat)
            if game["shot"] is not None and seat == game["assassin"]:
                add((name, "accuracy"), game["roles"][game["shot"]] == "merlin")
            for proposal in (
                p for quest in game["quests"] for p in quest["proposals"] if sides[seat] == "good"
            ):
                dirty = any(sides[member] == "evil" for member in proposal["team"])
                add((name, "votes"), (seat in proposal["approvals"]) != dirty)
            for other, partner in enumerate(people):
                if other != seat and sides[other] == sides[seat]:
                    add((name, "with", partner.name), victory)
    return {key: Score(won[key], played[key]) for key in played}, streak, best


def test_statistics_over_real_games_equal_figures_computed_from_the_file(club, size):
    lines = reference_file("games/train.jsonl").read_text().splitlines()[: size(12, 500)]
    games, rng = [json.loads(line) for line in lines], Random(0)
    seatings = [rng.sample(PEOPLE, len(game["roles"])) for game in games]
    for game, people in zip(games, seatings, strict=True):
        final, moves = replay(Record(**game))
        room = club.game(
            roles=final.roles, leader=final.first_leader, chat=CHAT, people=people, rules=final.rules
        )
        for move in moves:
            room.move(move.seat, *move.choice)
        club.wait(0)
    expected, streak, best = figures_from_the_file(games, seatings)
    for who, name in enumerate(person.name for person in PEOPLE):
        mine = report(club, who)
        tally = mine.tally
        found = {
            "games": tally.games,
            "survival": tally.survival,
            "accuracy": tally.accuracy,
            "votes": tally.votes,
        }
        found = {
            (name, key): score for key, score in (found | tally.sides | tally.roles).items() if score.played
        }
        assert found == {key: score for key, score in expected.items() if key[0] == name and len(key) == 2}
        assert (tally.streak, tally.best_streak) == (streak[name], best[name])
        assert club.service.players.profile(PEOPLE[who].id).tally == tally
        assert len(mine.partners) == 3
        assert all(score == expected[name, "with", partner] for partner, score in mine.partners)
    headings = [key for key in expected if isinstance(key, str)]
    assert [mine.balance[key] for key in headings] == [expected[key] for key in headings]


def test_nothing_changes_until_a_game_ends_and_cancelled_games_never_count(club):
    room = lost_by_good(club)
    assert ranking(club) == ()
    room.act(PEOPLE[9], "cancel", admin=True)
    assert ranking(club) == ()


def test_practice_counts_for_nothing(club):
    room = Seated(club, club.service.opening.practice(PEOPLE[0], "en").id, PEOPLE).act(0, "resume")
    while room.table.status == "playing":
        if prompt := room.view(0).prompt:
            room.move(0, *prompt.options[: prompt.pick])
        club.wait(60)
    assert (room.table.status, club.service.players.profile(PEOPLE[0].id).tally.games) == (
        "finished",
        Score(),
    )


def test_a_crash_in_the_middle_of_counting_does_not_count_a_game_twice(club, monkeypatch):
    lost_by_good(club).vote("reject")
    count = club.scheduler._count

    def count_then_crash(*game):
        count(*game)
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):  # noqa: PT012
        patch.setattr(club.scheduler, "_count", count_then_crash)
        club.wait(0)
    club.restart()
    assert report(club).balance["all"] == report(club).tally.games == Score(0, 1)
    assert club.service.players.profile(PEOPLE[0].id).tally.games == Score(0, 1)


def test_whoever_abandons_a_seat_takes_its_loss_but_not_its_win_and_the_substitute_neither(club):
    room = lost_by_good(club).act(0, "leave").act(3, "leave")
    room.act(PEOPLE[8], "take_seat", 0).act(PEOPLE[9], "take_seat", 3)
    room.people[0], room.people[3] = PEOPLE[8:10]
    room.vote("reject")
    rated = {row.name: row.rating > 1000 for row in ranking(club)}
    assert rated == {"Ada": False, "Ben": False, "Cleo": False, "Eli": True}
    assert club.service.players.profile(PEOPLE[8].id).groups == (club.service.groups.key_of(CHAT),)


def test_ratings_allow_for_the_sides_sizes_and_chances():
    """Equal players who win as often as their side usually does stay where they are."""
    for good, evil in ((3, 2), (6, 3)):
        sides = [(25.0, 5.0)] * good, [(25.0, 5.0)] * evil
        for record, chance in ((Score(), 0.43), (Score(8000, 10_000), 0.8)):
            win, loss = (ratings.rate(*sides, good_won, record) for good_won in (True, False))
            assert win[0][0] > 25 > win[-1][0]
            for seat in (0, -1):
                assert chance * win[seat][0] + (1 - chance) * loss[seat][0] == pytest.approx(25, abs=0.005)


def test_past_games_are_paged_newest_first_and_exported_oldest_first(club, monkeypatch):
    monkeypatch.setattr(ledger, "PAGE", 2)
    ids = []
    for _ in range(7):
        ids.append(lost_by_good(club).vote("reject").id)
        club.wait(0)
    statistics, key = club.service.statistics, club.service.groups.key_of(CHAT)
    pages = [club.service.history.page(key, page, size=3) for page in range(3)]
    assert [game.id for games, _ in pages for game in games] == ids[::-1]
    assert [older for _, older in pages] == [True, True, False]
    assert [record["id"] for record in statistics.records(key)] == ids


def test_after_forgetting_the_whole_store_has_neither_the_id_nor_the_name(club):
    zed = telegram_user(5_550_001_234, "Zébulon")
    people = [zed, *PEOPLE[1:]]
    club.service.players.set_language(zed.id, "de")
    won = club.game(roles=FIVE, chat=CHAT, people=people).act(1, "ask_to_host").play_out()
    club.service.seating.call_next_time(CHAT, zed)
    club.lobby(1, chat=CHAT).act(zed, "join").act(0, "leave").act(zed, "leave")
    club.service.seating.call_next_time(CHAT, zed)
    club.act(club.service.opening.table(zed, "en").id, zed, "cancel")
    club.act(club.service.opening.practice(zed, "en", in_chat=True).id, zed, "cancel")
    replaced = club.game(people=people)
    with pytest.raises(Stale, match="wait until it ends"):
        club.service.erasure.erase(zed.id)
    replaced.act(0, "leave").act(PEOPLE[9], "take_seat", 0).act(PEOPLE[10], "cancel", admin=True)
    club.wait(0)
    before = won.table

    def found():
        stored = [f"{path} {path.read_text()}" for path in club.folder.rglob("*") if path.is_file()]
        return [
            text[:99] for text in stored if any(each in text for each in (zed.id, "5550001234", zed.name))
        ]

    assert found()
    club.service.erasure.erase(zed.id)
    assert found() == []
    assert (won.table.names[0], won.table.board) == ("#1", before.board)
    assert len(ranking(club)) == 4


def test_running_out_of_time_on_the_last_vote_is_not_abandoning_the_game(club):
    room = club.game(roles=FIVE, chat=CHAT, rejections={"limit": 2}).act(0, "set", "timer=60")
    room.propose().vote("reject").propose().vote("reject", without=[3])
    club.wait(60)
    assert report(club, 3).tally.games == Score(1, 1)


def test_forgetting_follows_a_lobby_that_opened_before_the_news_of_a_move(club):
    club.lobby(chat=-5).act(0, "cancel")
    room = club.game(chat=CHAT, people=PEOPLE[5:])
    club.service.groups.move(-5, CHAT)
    room.play_out()
    assert "Fay" in [row.name for row in ranking(club)]
    club.service.erasure.erase(PEOPLE[5].id)
    assert "Fay" not in [row.name for row in ranking(club)]
