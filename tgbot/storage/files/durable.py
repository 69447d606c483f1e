"""File operations that survive a crash or a power cut."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tgbot.storage.errors import Unavailable


@contextmanager
def on_disk(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(
            f"Can't use {place} ({error.strerror}): check the path, its permissions and the free disk space."
        ) from None


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def nearest(path: Path) -> Path:
    """The path itself, or else its closest ancestor that can be seen."""
    path = Path(os.path.realpath(path))
    return next(filter(os.path.exists, (path, *path.parents)))


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        sync_folder(folder.parent)


@contextmanager
def replacing(target: Path, scratch: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """An owner-only file in `scratch`, which becomes `target` if the block ends well."""
    descriptor, draft = tempfile.mkstemp(dir=scratch, prefix=".draft-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            if durable:
                os.fsync(descriptor)
        os.replace(draft, target)  # noqa: PTH105 (building a Path would add to every write)
    except BaseException:
        Path(draft).unlink(missing_ok=True)
        raise
    if durable:
        sync_folder(target.parent)
