"""Every figure on the camera and its calibration.

python -m benchmarks.camera

Each part is a module that also runs alone, and exits with 1 if it misses its limit.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

# These count and do not time, so they may share the machine. The longest comes first.
UNTIMED = ("rounds", "memory", "sheet", "plane")
TIMED = ("cost", "wait", "browser")
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}


def run(part: str) -> bool:
    environment = os.environ | (ONE_THREAD if part in UNTIMED else {})
    command = [sys.executable, "-m", f"benchmarks.camera_{part}"]
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=False)
    print(f"{part}: {'MISSED' if done.returncode else 'met'}\n{done.stdout}", flush=True)
    return not done.returncode


def main() -> bool:
    with ThreadPoolExecutor(2) as pool:
        met = list(pool.map(run, UNTIMED))
    return all([*met, *map(run, TIMED)])


if __name__ == "__main__":
    sys.exit(not main())
