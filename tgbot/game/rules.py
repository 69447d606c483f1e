"""The rules object: everything about a game that the host chooses."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, field_validator

from tgbot.game.roles.specs import OPTIONAL_ROLES, Role

RejectionRule = Literal["evil_wins", "forced", "quest_fails"]
Shooter = Literal["assassin", "mordred", "morgana"]
LancelotVariant = Literal["switch", "announced", "known"]
LIMITS = range(2, 10)


class Rejections(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    rule: RejectionRule = "evil_wins"
    limit: Annotated[int, Field(strict=True, ge=LIMITS[0], le=LIMITS[-1])] = 5


PRESETS = {"avalon": Rejections(), "oath": Rejections(rule="forced", limit=4)}


class Rules(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    rejections: Rejections = Rejections()
    roles: Literal["standard"] | tuple[Role, ...] = "standard"
    shooter: Shooter = "assassin"
    lady: StrictBool = False
    targeting: StrictBool = False
    excalibur: StrictBool = False
    lancelots: LancelotVariant | None = None

    @field_validator("roles", mode="before")
    @classmethod
    def _standard_or_picked_once_each(cls, roles: object) -> object:
        if roles == "standard":
            return roles
        if isinstance(roles, list | tuple):
            picked = tuple(role for role in OPTIONAL_ROLES if role in roles)
            if len(picked) == len(roles):
                return picked
        raise ValueError(f'give "standard", or a list drawn from {", ".join(OPTIONAL_ROLES)}, each once')
