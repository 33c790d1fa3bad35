"""Ways of measuring that several benchmarks share."""

import os
import subprocess
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median

Job = Callable[[], object]


def seconds(job: Job) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def in_turns(jobs: Mapping[str, Job], runs: int, pause_s: float = 0) -> dict[str, float]:
    """Each job's median seconds after one untimed run. They take turns, so a busy spell hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(runs + 1):
        for name, job in jobs.items():
            time.sleep(pause_s)
            times[name].append(seconds(job))
    return {name: median(taken[1:]) for name, taken in times.items()}


def resident_mb(pid: int) -> float:
    statm = Path(f"/proc/{pid}/statm")
    if statm.exists():
        return int(statm.read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1000
