"""A look at a store that changes nothing, whether or not a server has it open."""

from pathlib import Path
from typing import NamedTuple

from tgbot.storage.files.durable import nearest, on_disk
from tgbot.storage.files.folder import Folder


class Survey(NamedTuple):
    documents: int
    set_aside: int


def survey(data_dir: Path, database_url: str | None) -> Survey:
    """Raises what a server would meet on opening the store and writing to it."""
    if database_url:
        from tgbot.storage.postgres.bulk import count

        return Survey(*count(database_url))
    folder = Folder(data_dir)
    folder.probe(nearest(folder.drafts))
    folder.refuse_newer()
    documents = sum(len(folder.keys(collection)) for collection in folder.collections())
    with on_disk(folder.root):
        return Survey(documents, len(list(folder.aside.glob("*.json"))))
