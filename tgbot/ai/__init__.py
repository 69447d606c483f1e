"""Computer players and analysis. They are given views and boards, never the state."""

from tgbot.ai.debriefing import Analysis, Debrief, analyse, debrief
from tgbot.ai.inference.timeline import Claim
from tgbot.ai.strategy.play import Level, decide, opinion, preferences, suspicions
from tgbot.ai.talk import Pitch, claim, pitch

__all__ = [
    "Analysis",
    "Claim",
    "Debrief",
    "Level",
    "Pitch",
    "analyse",
    "claim",
    "debrief",
    "decide",
    "opinion",
    "pitch",
    "preferences",
    "suspicions",
]
