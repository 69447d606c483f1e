"""One specification for each role, which the engine, the computer players and the presenter all read."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import GetPydanticSchema
from pydantic_core.core_schema import literal_schema

Side = Literal["good", "evil"]
# A role is a key of SPECS, and a model that holds one refuses any other string.
Role = Annotated[str, GetPydanticSchema(lambda *_: literal_schema(list(SPECS)))]
# A label is what a seat looks like to those who are shown it, such as "evil". It need not be true.
Label = str


@dataclass(frozen=True, slots=True)
class RoleSpec:
    side: Side
    # At the deal, for each label that a role `sees`, it is shown the other seats that appear as that label.
    sees: tuple[Label, ...] = ()
    appears_as: tuple[Label, ...] = ()
    # The host may pick an optional role. That changes nothing in play, so comparisons ignore it.
    optional: bool = field(default=False, compare=False)
    # The role changes sides at each `Chose` event that has this kind and value.
    switches_on: tuple[str, str] | None = None


_SWITCH_CARD = ("loyalty", "switch")

# Screens list the roles in this order.
SPECS: dict[Role, RoleSpec] = {
    "merlin": RoleSpec("good", sees=("evil",), appears_as=("merlin",)),
    "percival": RoleSpec("good", sees=("merlin",), optional=True),
    "good_lancelot": RoleSpec("good", appears_as=("lancelot",), switches_on=_SWITCH_CARD),
    "servant": RoleSpec("good"),
    "assassin": RoleSpec("evil", sees=("ally",), appears_as=("evil", "ally")),
    "morgana": RoleSpec("evil", sees=("ally",), appears_as=("evil", "ally", "merlin"), optional=True),
    "mordred": RoleSpec("evil", sees=("ally",), appears_as=("ally",), optional=True),
    "oberon": RoleSpec("evil", appears_as=("evil",), optional=True),
    "evil_lancelot": RoleSpec("evil", appears_as=("evil", "ally", "lancelot"), switches_on=_SWITCH_CARD),
    "minion": RoleSpec("evil", sees=("ally",), appears_as=("evil", "ally")),
}

ROLES = tuple(SPECS)
OPTIONAL_ROLES = tuple(role for role in ROLES if SPECS[role].optional)


def dealt_side(role: Role) -> Side:
    return SPECS[role].side


def shown_as(label: Label) -> list[Role]:
    return [role for role, spec in SPECS.items() if label in spec.appears_as]
