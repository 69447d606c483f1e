"""The roles in words, and what a seat's secret tells its owner."""

from collections import Counter
from collections.abc import Sequence

from tgbot.game import Label, Role, Secret, Side, dealt_side
from tgbot.presenter.catalogue import N_, Words

# Each role has a name, and a line that explains it.
_WORDS: dict[Role, tuple[str, str]] = {
    "merlin": (N_("Merlin"), N_("Sees Evil, all but Mordred. Must guide Good without being found out.")),
    "percival": (N_("Percival"), N_("Sees Merlin, and Morgana too if she plays, but not which is which.")),
    "good_lancelot": (N_("Good Lancelot"), N_("Starts on Good's side, and wins with the side he ends on.")),
    "servant": (N_("Loyal Servant"), N_("Knows nobody. Reads the votes to find a team to trust.")),
    "assassin": (N_("Assassin"), N_("Takes the last shot, and wins by naming Merlin.")),
    "morgana": (N_("Morgana"), N_("Looks like Merlin to Percival.")),
    "mordred": (N_("Mordred"), N_("Is hidden from Merlin.")),
    "oberon": (N_("Oberon"), N_("Is Evil alone: doesn't know the others, and they don't know him.")),
    "evil_lancelot": (
        N_("Evil Lancelot"),
        N_("Starts on Evil's side. His allies know him, but he doesn't know them."),
    ),
    "minion": (N_("Minion"), N_("Knows the rest of Evil, and helps to fail quests.")),
}

# How to play each role, for its own card. A line has what is special about the role too, and is short enough
# to share a chat's pop-up with all that the role is shown.
_ADVICE: dict[Role, str] = {
    "merlin": N_("Keep Evil off teams, but don't get found out. You see all Evil but Mordred."),
    "percival": N_("Work out who Merlin is, follow his votes, and draw the shot away from him."),
    "good_lancelot": N_(
        "Pass quests while Good, and fail them if you turn Evil. You win with your last side."
    ),
    "servant": N_("Pass quests. Read the votes and the Fails, and reject teams that you don't trust."),
    "assassin": N_("Fail quests, and watch who knows too much. Name Merlin at the end to win."),
    "morgana": N_("Fail quests, and act like Merlin: to Percival, you look like him."),
    "mordred": N_("Fail quests. Merlin can't see you, so win his trust."),
    "oberon": N_("Fail quests on your own: you don't know the rest of Evil, and they don't know you."),
    "evil_lancelot": N_("Fail quests while Evil, and pass them if you turn Good. Evil knows who you are."),
    "minion": N_("Get on teams and fail quests, without giving your allies away."),
}

# Each label has a line for one seat that was shown so, and another for several where that differs.
_SIGHTINGS: dict[Label, tuple[str, ...]] = {
    "evil": (N_("Shown to you as Evil: {names}"),),
    "ally": (N_("Shown to you as Evil: {names}"),),
    "merlin": (N_("Merlin: {names}"), N_("Merlin and Morgana, in either order: {names}")),
    "lancelot": (N_("The other Lancelot: {names}"),),
}

# Each private fact has a source, the answer in a word, and a sentence, by its prompt's kind and its answer.
_LEARNED = {
    ("lady", "good"): (N_("Lady of the Lake"), N_("Good"), N_("The Lady says {name} is Good.")),
    ("lady", "evil"): (N_("Lady of the Lake"), N_("Evil"), N_("The Lady says {name} is Evil.")),
    ("flip", "success"): (
        N_("Excalibur"),
        N_("Success"),
        N_("Before your flip, the card of {name} was Success."),
    ),
    ("flip", "fail"): (N_("Excalibur"), N_("Fail"), N_("Before your flip, the card of {name} was Fail.")),
}


def role_name(w: Words, role: Role) -> str:
    return w.t(_WORDS[role][0])


def role_about(w: Words, role: Role) -> str:
    return w.t(_WORDS[role][1])


def how_to_play(w: Words, secret: Secret) -> str:
    if secret.side == dealt_side(secret.role):
        return w.t(_ADVICE[secret.role])
    now = w.t("Now pass quests.") if secret.side == "good" else w.t("Now fail quests.")
    return f"{w.t('You have switched sides.')} {now}"


def side_name(w: Words, side: Side) -> str:
    return w.t("Good") if side == "good" else w.t("Evil")


def side_roles(w: Words, roles: Sequence[Role], side: Side) -> str:
    """One side's roles in play, such as "Good: Merlin, Loyal Servant ×2"."""
    counts = Counter(role for role in roles if dealt_side(role) == side)
    listed = w.listing(
        role_name(w, role) + (f" ×{w.number(count)}" if count > 1 else "") for role, count in counts.items()
    )
    return w.labelled(side_name(w, side), listed)


def secret_lines(w: Words, secret: Secret, names: Sequence[str]) -> list[str]:
    """Whom the role was shown at the deal, and whether it takes the shot."""
    lines = []
    for shown in secret.sightings:
        text = _SIGHTINGS[shown.label][0 if len(shown.seats) == 1 else -1]
        lines.append(w.t(text, names=w.listing(names[seat] for seat in shown.seats)))
    lines = lines or [w.t("You are shown nobody.")]
    return [*lines, w.t("You take the last shot.")] if secret.shooter else lines


def learned_lines(w: Words, secret: Secret, names: Sequence[str]) -> list[str]:
    """What the seat has learned in private since the deal, oldest first."""
    return [w.t(_LEARNED[fact.kind, fact.value][-1], name=names[fact.about]) for fact in secret.learned]


def learned_briefly(w: Words, secret: Secret, names: Sequence[str]) -> list[str]:
    """The same in a line for each way of learning, such as "Excalibur: Ada (Fail), Ben (Success)"."""
    facts: dict[str, list[str]] = {}
    for fact in secret.learned:
        source, answer, _ = _LEARNED[fact.kind, fact.value]
        facts.setdefault(source, []).append(f"{w.isolated(names[fact.about])} ({w.t(answer)})")
    return [w.labelled(w.t(source), w.listing(told)) for source, told in facts.items()]
