"""The templates, and the words and drawings that they may call on."""

import re
from collections.abc import MutableMapping
from functools import cache, lru_cache
from typing import Any

import segno
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from miniapp.screens import charts
from tgbot.game import MAX_PLAYERS, MIN_PLAYERS, ROLES, dealt_side, rounds
from tgbot.presenter import (
    LANGUAGES,
    Words,
    news,
    past_games,
    practice,
    prompts,
    roles,
    rules,
    settings,
    standings,
    talk,
)


class _Loader(PackageLoader):
    """Indentation is for whoever reads the template, not for the wire."""

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, None]:
        source, path, _ = super().get_source(environment, template)
        return re.sub(r"(?<=[>}])\n\s*(?=[<{])", "", source), path, None


@cache
def icon(name: str) -> Markup:
    return Markup('<svg class="i" aria-hidden="true"><use href="#i-{}"/></svg>').format(name)


@lru_cache(maxsize=64)
def qr(link: str, label: str) -> Markup:
    drawing = segno.make(link, error="l").svg_inline(omitsize=True, light="#fff", border=3, svgclass=None)
    return Markup('<div class="qr" role="img" aria-label="{}">{}</div>').format(label, Markup(drawing))


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Each rendering copies these, which is many times slower from Jinja's own ChainMap."""
        return {**self.globals, **(d or {})}


_TEMPLATES = _Environment(
    loader=_Loader("miniapp"), autoescape=True, undefined=StrictUndefined, auto_reload=False
)
_TEMPLATES.globals.update(
    icon=icon,
    qr=qr,
    charts=charts,
    dealt_side=dealt_side,
    rounds_of=rounds,
    practice=practice,
    prompts=prompts,
    roles=roles,
    rules=rules,
    settings=settings,
    news=news,
    talk=talk,
    past=past_games,
    standings=standings,
    LANGUAGES=LANGUAGES,
    ROLES=ROLES,
    MIN_PLAYERS=MIN_PLAYERS,
    MAX_PLAYERS=MAX_PLAYERS,
)


def render(template: str, w: Words, /, **context: object) -> str:
    return _TEMPLATES.get_template(template).render(context, w=w, t=w.t, n=w.n)
