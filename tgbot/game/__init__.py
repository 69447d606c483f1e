"""The rules of Avalon: `deal` a game, `apply` moves to it, and `view` it from a seat."""

# Every name imported here is exported, so there is no second list to keep in step.
# mypy: implicit-reexport
# ruff: noqa: F401

from tgbot.game.dealing import Sighting, check_playable, mix, sightings
from tgbot.game.engine import apply, apply_together, check_choice, deal, open_step, start, take_back
from tgbot.game.events import Chose, Ended, Ending, Event, Option, Outcome, Proposed, QuestEnded, Shot, Voted
from tgbot.game.history import Proposal, Round, rounds, sides_after
from tgbot.game.parsing import parse
from tgbot.game.records.record import Record, RecordSoFar, Tidied, write_record
from tgbot.game.records.replay import BadRecord, replay
from tgbot.game.records.rewind import answers_given, left_to, rewind
from tgbot.game.records.so_far import replay_so_far
from tgbot.game.refusals import Forbidden, Illegal, Refusal, Stale, TooMany
from tgbot.game.roles.specs import OPTIONAL_ROLES, ROLES, SPECS, Label, Role, Side, dealt_side, shown_as
from tgbot.game.rules import LIMITS, PRESETS, LancelotVariant, RejectionRule, Rejections, Rules, Shooter
from tgbot.game.sizes import EVIL_SEATS, MAX_PLAYERS, MIN_PLAYERS, QUESTS_TO_WIN, TEAM_SIZES, fails_needed
from tgbot.game.state import Learned, Move, Secrecy, State, Step
from tgbot.game.statements import (
    STATEMENTS_A_GAME,
    STATEMENTS_A_STEP,
    Fact,
    Occasion,
    Reason,
    Statement,
    StatementKind,
    check_statement,
    standing,
)
from tgbot.game.talking import say, statements_left
from tgbot.game.transitions import halt
from tgbot.game.views import Board, Prompt, QuestToken, Reveal, Secret, View, Waiting, view
