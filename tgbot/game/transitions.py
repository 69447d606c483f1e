"""The order of play, and the ways in which a team, a quest and a game come to an end."""

from dataclasses import replace

from tgbot.game.events import Ended, Ending, Outcome, QuestEnded
from tgbot.game.sizes import QUESTS_TO_WIN
from tgbot.game.state import State

NEW_TEAM = ("before_team", "team", "before_vote", "vote", "before_cards", "card", "before_count", "count")
NEW_QUEST = ("before_quest", *NEW_TEAM)
SHOT = ("before_shot", "shot")


def reject_team(state: State) -> State:
    rejections, rule = state.rejections + 1, state.rules.rejections
    if rejections < rule.limit:
        return _pass_the_lead(state, rejections, NEW_TEAM)
    if rule.rule == "evil_wins":
        return end_game(replace(state, rejections=rejections), "rejections")
    return end_quest(state, QuestEnded(state.quest, (), None, success=False))


def end_quest(state: State, event: QuestEnded) -> State:
    results = (*state.results, (event.quest, event.success))
    state = replace(state, results=results, failing=(), events=(*state.events, event))
    if state.successes == QUESTS_TO_WIN:
        return _pass_the_lead(state, 0, SHOT)
    if len(results) - state.successes == QUESTS_TO_WIN:
        return end_game(_pass_the_lead(state, 0, ()), "three_fails")
    return _pass_the_lead(replace(state, quest=state.unplayed[0]), 0, NEW_QUEST)


def end_game(state: State, ending: Ending) -> State:
    outcome = Outcome("good" if ending == "merlin_missed" else "evil", ending)
    return replace(halt(state), outcome=outcome, events=(*state.events, Ended(outcome)))


def halt(state: State) -> State:
    """Stop play, and erase all that could say who played which card."""
    return replace(state, pending=(), asked=(), step=None, answers=(), failing=(), learned=(), team=())


def _pass_the_lead(state: State, rejections: int, pending: tuple[str, ...]) -> State:
    leader = (state.leader + 1) % state.players
    return replace(state, leader=leader, rejections=rejections, team=(), pending=pending, asked=())
