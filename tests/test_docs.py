import json
import re

import pytest

from tests.support.needs import ROOT
from tgbot.chat.render import menus
from tgbot.game import Record, Rules, replay

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def example(page):
    return json.loads(re.search(r"```json\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1])


def test_the_example_record_replays():
    assert replay(Record(**example("records.md")))[0].outcome.ending == "rejections"


def test_the_default_rules_are_as_shown():
    assert example("rules.md") == Rules().model_dump(mode="json")


def test_every_command_is_explained():
    manual = (ROOT / "docs" / "playing.md").read_text()
    assert [name for name in menus.IN_GROUPS | menus.IN_PRIVATE if f"`/{name}" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
