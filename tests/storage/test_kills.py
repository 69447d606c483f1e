"""No acknowledged write is lost to `kill -9`."""

import random
import subprocess
import sys

from tests.support.needs import ROOT
from tests.support.places import eventually

WRITER = """
import os, sys, threading
from pathlib import Path
from tgbot.storage import open_store

counts = open_store(Path(sys.argv[1]), sys.argv[2]).collection("counts", tuple[int, str])

def write(key):
    while True:
        count, _ = counts.update(key, lambda old: (old[0] + 1 if old else 1, "x" * 8000))
        os.write(1, f"{key} {count}\\n".encode())

for key in "abc":
    threading.Thread(target=write, args=[key]).start()
"""


def test_a_killed_writer_loses_nothing_and_frees_the_store(place, size):
    chance = random.Random(1)
    for _ in range(size(2, 200)):
        command = [sys.executable, "-c", WRITER, place.folder, place.url or ""]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as writer:
            lines = [writer.stdout.readline() for _ in range(chance.randint(10, 40))]
            writer.kill()
            acknowledged = dict(line.split() for line in lines + writer.stdout.readlines())
        store = place.open()
        counts = store.collection("counts", tuple[int, str])
        assert acknowledged
        for key, count in acknowledged.items():
            assert counts.get(key)[0] - int(count) in (0, 1)
        assert place.set_aside() == []
        eventually(lambda store=store: store.leading)
        store.close()
