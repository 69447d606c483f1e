"""The optional rules. Each is one module, listed here."""

from functools import cache

from tgbot.game.rules import Rules
from tgbot.game.stage import Variant
from tgbot.game.variants.excalibur import Excalibur
from tgbot.game.variants.lady import Lady
from tgbot.game.variants.lancelots import Lancelots
from tgbot.game.variants.targeting import Targeting

# Stages that share a hook run in this order.
VARIANTS = (Lady(), Targeting(), Excalibur(), Lancelots())


def in_force(rules: Rules) -> tuple[Variant, ...]:
    # This isn't cached, because hashing and comparing the rules takes several times as long.
    return tuple([variant for variant in VARIANTS if variant.applies(rules)])


@cache
def recorded() -> dict[str, str]:
    """For each optional prompt's kind, whether a record keeps its answer by "proposal" or by "quest"."""
    return {stage.kind: stage.recorded for variant in VARIANTS for stage in variant.stages if stage.recorded}
