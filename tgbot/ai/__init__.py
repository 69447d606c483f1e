"""Computer players and analysis. They are given views and boards, never the state."""

from tgbot.ai.analysis import Analysis, analyse
from tgbot.ai.coach import PLAYOUTS, Lesson, lessons
from tgbot.ai.debriefing import Debrief, debrief
from tgbot.ai.hints import Hint, hint
from tgbot.ai.learned.policy import Level
from tgbot.ai.lookahead import outlook
from tgbot.ai.strategy.play import decide, opinion, preferences, suspicions
from tgbot.ai.strategy.reports import claim
from tgbot.ai.talk.speaking import defence, remarks, report

__all__ = [
    "PLAYOUTS",
    "Analysis",
    "Debrief",
    "Hint",
    "Lesson",
    "Level",
    "analyse",
    "claim",
    "debrief",
    "decide",
    "defence",
    "hint",
    "lessons",
    "opinion",
    "outlook",
    "preferences",
    "remarks",
    "report",
    "suspicions",
]
