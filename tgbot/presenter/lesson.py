"""What the guided first game teaches. A line goes with a decision of the learner's, so none is hurried."""

from tgbot.presenter.catalogue import N_, Words
from tgbot.rooms import Table
from tgbot.rooms.rules.guided import ALLY, LEARNER

_OPENING = N_(
    "This is a lesson, and the computers follow a script. Everyone is secretly Good or Evil. "
    "Good needs three quests to succeed, and Evil needs three to fail."
)
_ENDING = N_(
    "Merlin was {name}, who rejected the first team because it was Evil. A real Merlin hides better. "
    "You have now seen every step of the game."
)
# By the kind of prompt: the line for quest 1, for quest 2 and so on. The last is for any later quest too.
_LINES = {
    "vote": (
        N_(
            "You are Evil. Your ally {name} leads, and wants you on the team. Vote, and watch who rejects it."
        ),
        N_("If a team is rejected, the next player leads. Merlin knows who is Evil, so watch the votes."),
        N_(
            "From here the script keeps Evil off the teams, to show you the ending. "
            "In a real game, Good must work that out from the votes and the Fails."
        ),
        N_("Three successes are not the end: Evil then gets one shot at Merlin. Who could it be?"),
    ),
    "card": (
        N_(
            "Only the team plays cards, and nobody learns who played which. One Fail sinks the quest. Try it."
        ),
        N_("A Fail brings Evil nearer to winning, but makes the whole team suspect. A Success earns trust."),
    ),
    "team": (
        N_("The lead moves round the table. Tap the players to send. Evil wants one of its own there."),
    ),
    "shot": (
        N_(
            "Good has three quests, but Evil still wins if you name Merlin. "
            "Merlin knew from the start that you are Evil. Look back: who rejected the first team?"
        ),
    ),
}


def lesson_line(w: Words, table: Table) -> str:
    """It is blank in any other game, and while the learner has only to watch."""
    board, waiting = table.board, table.waiting
    if not table.guided or board is None:
        return ""
    if board.reveal:
        return w.t(_ENDING, name=table.names[board.reveal.roles.index("merlin")])
    if table.paused == "reading":
        return w.t(_OPENING)
    if waiting is None or LEARNER not in waiting.awaited:
        return ""
    return w.t(_LINES[waiting.kind][: board.quest][-1], name=table.names[ALLY])
