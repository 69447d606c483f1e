"""A hint in words."""

from collections.abc import Sequence
from typing import NamedTuple

from tgbot.presenter.catalogue import N_, Words
from tgbot.presenter.prompts import PROMPTS, option_label
from tgbot.presenter.talk import fact
from tgbot.rooms import Table
lazy from tgbot import ai

# A text may use {name}, the seat that the hint is about, and {chance}, that of its being Evil.
_MOTIVES = {
    "safest": N_("From what you know, no team is much safer."),
    "gamble": N_("It isn't the safest team, but its result will tell you something."),
    "hide": N_("A Merlin who is always right gets shot, so don't use all that you know."),
    "risky": N_("The biggest risk on it is {name}. Chance of Evil: {chance}."),
    "left_out": N_("You aren't on it, and a team with you on it has one place less for Evil."),
    "last_chance": N_("It is the last team allowed, and rejecting it would help Evil."),
    "doubt": N_("The Lady can settle your doubt about {name}. Chance of Evil: {chance}."),
    "good_card": N_("You are Good, so either card counts as Success."),
    "infiltrate": N_("It has enough Evil on it to fail the quest."),
    "block": N_("As far as you know, it has too little Evil on it to fail the quest."),
    "blend": N_("A Good player might do the same, and Evil needs to be trusted."),
    "sabotage": N_("Evil needs three failed quests, and the table won't see whose card it was."),
    "ally_aboard": N_("An ally can fail this quest, and an extra Fail would expose you both."),
    "too_few": N_("This quest takes two Fails, and one alone would only bring suspicion."),
    "forced_fail": N_("Under these rules, either card of yours counts as Fail."),
    "shot": N_("Merlin sees Evil, and {name} has played most like someone who does."),
    "quest": N_("The smaller a team is, the easier it is to keep Evil off it."),
    "sword": N_("Its holder can flip a card, so it is best with someone on your side."),
    "flip": N_("A flip is worth it only if that card was probably played against your side."),
}


class HintText(NamedTuple):
    advice: str
    # The most important is first, so that a pop-up can leave out the last.
    reasons: tuple[str, ...]


def hint_text(w: Words, table: Table, hint: ai.Hint, names: Sequence[str]) -> HintText:
    seats = table.waiting is not None and PROMPTS[table.waiting.kind].seats
    labels = (
        names[each] if seats and isinstance(each, int) else option_label(w, each, table.board)
        for each in hint.choice
    )
    seat, reasons = hint.seat or 0, []
    if hint.motive:
        reasons.append(w.t(_MOTIVES[hint.motive], name=names[seat], chance=w.percent(hint.suspicions[seat])))
    if hint.evidence:
        reasons.append(fact(w, hint.evidence, seat, names))
    if hint.rejected:
        count, teams = hint.rejected
        tally = N_("Teams with Evil on them that {name} voted against: {count} of {teams}.")
        reasons.append(w.t(tally, name=names[seat], count=count, teams=teams))
    reasons.append(
        w.t("How often an expert in your seat does this: {chance}.", chance=w.percent(hint.chance))
    )
    return HintText(w.labelled(w.t("Hint"), w.listing(labels)), tuple(reasons))
