"""`python -m tgbot.devtools.bench.child MODULE ARGUMENT...` runs a module that the benchmark can ask about.

Each line on standard input is answered with the CPU seconds and the peak memory so far. It stops when its
input closes, so it can't outlive the benchmark.
"""

import os
import re
import resource
import runpy
import sys
import threading
import time
from pathlib import Path


def peak_bytes() -> int:
    if sys.platform == "linux":
        # Here `ru_maxrss` starts at the parent's size.
        return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _answer() -> None:
    while os.read(sys.stdin.fileno(), 1):
        print(time.process_time(), peak_bytes(), flush=True)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_answer, daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__")
