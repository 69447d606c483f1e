"""The scratch folder of a backup or a restore, `DATA_DIR/.transfer`. They take turns with it."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

WORKSPACE = ".transfer"


@contextmanager
def workspace(root: Path, *, wait: bool = True) -> Iterator[Path]:
    """The folder's path, for the caller alone. There is nothing at it before or afterwards."""
    with ExitStack() as turn:
        # The data folder itself is locked, because that needs no right to write.
        lock = os.open(root, os.O_RDONLY)
        turn.callback(os.close, lock)
        fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        shutil.rmtree(root / WORKSPACE, ignore_errors=True)
        turn.callback(shutil.rmtree, root / WORKSPACE, ignore_errors=True)
        yield root / WORKSPACE


def clear_workspace(root: Path) -> None:
    """Remove what a killed backup or restore left, because it would keep what is erased later."""
    if (root / WORKSPACE).exists():
        with suppress(BlockingIOError), workspace(root, wait=False):
            pass
