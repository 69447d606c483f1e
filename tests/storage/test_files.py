"""What is particular to the data folder."""

import subprocess
import sys

import pytest

from tests.support.needs import ROOT
from tests.support.places import Note, bump
from tgbot.storage import InUse, Unavailable, Unreadable, open_store

FULL_DISK = """
import resource, sys
from pathlib import Path
from tgbot.storage import Unavailable, open_store

store = open_store(Path(sys.argv[1]))
texts = store.collection("texts", str)
texts.update("a", lambda old: "before")
texts.watch(lambda key, text: print("heard", text))
usual = resource.getrlimit(resource.RLIMIT_FSIZE)
for limit in [(10, usual[1]), usual]:
    resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    for use in (store.check, lambda: texts.update("a", lambda old: old + " after")):
        try:
            use()
        except Unavailable as refusal:
            print("refused", "free disk space" in str(refusal))
    print(texts.get("a"), len(list(Path(sys.argv[1], ".drafts").iterdir())))
print("psycopg" in sys.modules)
"""


def test_a_full_disk_refuses_writes_until_there_is_room(files):
    run = subprocess.run([sys.executable, "-c", FULL_DISK, files.folder], cwd=ROOT, capture_output=True)
    assert run.stdout.decode().splitlines() == [
        *["refused True", "refused True", "before 0"],
        *["heard before after", "before after 0", "False"],
    ]


def test_a_second_store_on_the_folder_is_refused_until_the_first_closes(files):
    first = files.open()
    with pytest.raises(InUse, match="Another process"):
        files.open()
    first.close()
    assert files.open().leading


def test_everything_is_for_the_owner_only(files):
    files.notes().update("a", bump)
    assert {path.stat().st_mode & 0o777 for path in [files.folder, *files.folder.rglob("*")]} == {
        0o600,
        0o700,
    }


def test_a_start_clears_the_drafts_that_a_crash_left(files):
    files.open().close()
    (files.folder / ".drafts/left").write_text("secret")
    files.open()
    assert not list((files.folder / ".drafts").iterdir())


def test_a_disk_error_is_not_taken_for_a_damaged_or_missing_document(files):
    notes = files.notes()
    (files.folder / "notes/a.json").mkdir()
    with pytest.raises(Unavailable):
        notes.get("a")
    (files.folder / "notes").rename(files.folder / "away")
    with pytest.raises(Unavailable):
        notes.get("b")
    (files.folder / "away").rename(files.folder / "notes")
    assert (notes.update("b", bump), files.set_aside()) == (Note(1), [])


def test_a_wrong_folder_is_explained(files, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Unavailable, match="check the path"):
        open_store(tmp_path / "file")
    files.open().close()
    files.mark("?")
    with pytest.raises(Unreadable, match="delete it"):
        files.open()
