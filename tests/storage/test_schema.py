"""The stored shapes. To record them anew: `python -m tests.storage.test_schema`."""

import json
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.deployment import every_collection
from tgbot.storage import open_store
from tgbot.storage.backend import FORMAT
from tgbot.storage.migrations import UPGRADES

SNAPSHOT = Path(__file__).parent / "stored" / f"schema-{FORMAT}.json"


def without_prose(schema, names=False):
    """`names` says that the keys here are ours, so that a field called `title` is kept."""
    if isinstance(schema, list):
        return [without_prose(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: without_prose(value, not names and key in ("properties", "$defs", "default"))
        for key, value in schema.items()
        if names or key not in ("title", "description")
    }


def shapes(folder):
    """Each collection's value, and each type within one. A type that several share is listed once."""
    found = {}
    with closing(open_store(folder)) as store:
        for name, collection in every_collection(store).items():
            types = without_prose(collection._documents._tables.json_schema())["$defs"]
            for title, shape in types.items():
                title = name if title.startswith("Record_") else title
                assert found.setdefault(title, shape) == shape, f"Two stored types are called {title}."
    return dict(sorted(found.items()))


def test_no_stored_shape_changes_without_a_new_format(tmp_path):
    found = shapes(tmp_path)
    assert found == json.loads(SNAPSHOT.read_text()), "A stored shape has changed: see docs/storage.md."
    assert {name for name in found if name.islower()} == set(UPGRADES)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        lines = (f"{json.dumps(name)}: {json.dumps(shape)}" for name, shape in shapes(Path(scratch)).items())
        SNAPSHOT.write_text("{\n" + ",\n".join(lines) + "\n}\n")
