"""Computer players and analysis. They are given views and boards, never the state."""

from tgbot.ai.analysis import Analysis, analyse
from tgbot.ai.coach import PLAYOUTS, Lesson, lessons
from tgbot.ai.debriefing import Debrief, debrief
from tgbot.ai.inference.timeline import Claim
from tgbot.ai.lookahead import outlook
from tgbot.ai.strategy.play import Level, decide, opinion, preferences, suspicions
from tgbot.ai.talk import Pitch, claim, pitch

__all__ = [
    "PLAYOUTS",
    "Analysis",
    "Claim",
    "Debrief",
    "Lesson",
    "Level",
    "Pitch",
    "analyse",
    "claim",
    "debrief",
    "decide",
    "lessons",
    "opinion",
    "outlook",
    "pitch",
    "preferences",
    "suspicions",
]
