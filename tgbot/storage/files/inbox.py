"""Restoring into a data folder: the backup is left in an inbox, for whoever has the folder to load.

That is the running server if there is one, so its cache and listeners stay right. The backup leaves the
inbox only when all of it is on the disk, so a restore that a crash cut short is finished at the next start.
"""

import logging
import os
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tgbot.storage.backend import ERASURES, FORMAT, MENUS, WHOLE_STORE, Item, Marker
from tgbot.storage.backup.archive import read_archive, write_archive
from tgbot.storage.collection import Collection
from tgbot.storage.errors import NotEmpty, StorageError
from tgbot.storage.files.durable import on_disk, replacing, sync_folder
from tgbot.storage.files.folder import Folder
from tgbot.storage.files.workspace import clear_workspace, workspace
from tgbot.storage.locks import KeyLocks
from tgbot.storage.migrations import UPGRADES, upgraded

log = logging.getLogger(__name__)


def hand_in(folder: Folder, contents: Iterable[Marker | Item], *, replace: bool) -> Path:
    """Returns the backup's place in the inbox."""
    with on_disk(folder.root):
        if folder.inbox.exists() and folder.inbox.stat().st_uid != os.geteuid():
            raise StorageError(
                f"The server couldn't read what you restore: run this as the owner of {folder.inbox}."
            )
        folder.refuse_newer()
        folder.prepare()
        handed = folder.inbox / str(time.time_ns())
        with workspace(folder.root) as scratch:
            scratch.mkdir(mode=0o700, exist_ok=True)
            with replacing(handed, scratch) as file:
                write_archive(file, contents)
                # Checked last, since a running server may store its first document at any moment.
                if not replace and any(map(folder.keys, set(folder.collections()) - {MENUS})):
                    raise NotEmpty
    return handed


class Inbox:
    def __init__(self, folder: Folder, collections: Mapping[str, Collection[Any]], locks: KeyLocks) -> None:
        self._folder = folder
        self._collections = collections
        self._locks = locks
        # What a restore has loaded is not loaded again after a failure, over moves made since.
        self._loaded: set[tuple[str, str]] = set()
        self._outgoing: set[tuple[str, str]] | None = None

    def load(self) -> None:
        with on_disk(self._folder.root):
            clear_workspace(self._folder.root)
            for handed in sorted(self._folder.inbox.iterdir()):
                self._restore(handed)
                self._folder.sync()
                handed.unlink()
                log.info("Loaded %d documents.", len(self._loaded))
                self._loaded, self._outgoing = set(), None
                sync_folder(self._folder.inbox)

    def upgrade(self) -> None:
        """Bring the folder to our format, by restoring an upgraded copy of it over itself."""
        folder = self._folder
        # This mark comes first, so that an older server refuses a folder that is half upgraded.
        folder.mark(WHOLE_STORE)
        self.load()
        for name in UPGRADES:
            # A collection whose mark was deleted may be of any age.
            if (folder.root / name).is_dir():
                folder.mark(name, 1)
        if any(folder.format(name) < FORMAT for name in folder.collections()):
            log.info("Upgrading the stored data to format %d.", FORMAT)
            hand_in(folder, upgraded(folder.export()), replace=True)
            self.load()

    def _restore(self, handed: Path) -> None:
        folder = self._folder
        if self._outgoing is None:
            self._outgoing = {
                (collection, key) for collection in folder.collections() for key in folder.keys(collection)
            }
            self._loaded = {stored for stored in self._outgoing if stored[0] == ERASURES}
        for part in read_archive(handed):
            if isinstance(part, Marker):
                folder.mark(*part)
            elif (part.collection, part.key) not in self._loaded:
                self._put(*part)
                self._loaded.add((part.collection, part.key))
        for collection, key in self._outgoing - self._loaded:
            self._put(collection, key, None)

    def _put(self, collection: str, key: str, body: bytes | None) -> None:
        lock = self._locks.of(collection, key)
        with lock.mutex:
            version = self._folder.put(collection, key, body)
            if collection in self._collections:
                self._collections[collection].refresh(key, version)
