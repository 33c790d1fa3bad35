"""Runs the `sockcheck` command in a process of its own.

Importing and loading the models take longer than most tests. So the process is forked from one that has done
both, unless a test gives options for `subprocess.Popen`, such as an environment, which need a fresh Python.
"""

import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from functools import cache
from multiprocessing import forkserver
from pathlib import Path

from sockcheck.cli.main import main

PATIENCE_S = 120
"""Only a hang takes this long, even on a busy machine."""
CHECKOUT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "sockcheck"]


def start(*arguments, prepare=None, **options):
    """The running command, with its output and errors as pipes of text.

    `prepare` is a function of a test's module, which the process calls before the command.
    """
    arguments = [*map(str, arguments)]
    # A fork has none of its parent's threads, so the models must run without any.
    if not options and sys.platform == "linux" and os.environ.get("OMP_NUM_THREADS") == "1":
        return _Fork(arguments, prepare)
    command = COMMAND
    if prepare:
        first = f"from {prepare.__module__} import {prepare.__name__} as prepare; prepare()"
        command, options = (
            [sys.executable, "-c", f"{first}; from sockcheck.cli.main import main; main()"],
            {"cwd": CHECKOUT, **options},
        )
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*command, *arguments], encoding="utf-8", **pipes | options)


def sockcheck(*arguments, **options):
    """Runs the command to its end."""
    with start(*arguments, **options) as process:
        try:
            output = process.communicate(timeout=PATIENCE_S)
        finally:
            process.kill()
    return subprocess.CompletedProcess(arguments, process.returncode, *output)


class _Fork:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, arguments, prepare):
        ours, theirs = zip(*(multiprocessing.Pipe(duplex=False) for _ in range(2)), strict=True)
        self._process = _forks().Process(target=_run, args=(arguments, dict(os.environ), theirs, prepare))
        self._process.start()
        self.pid, self.kill = self._process.pid, self._process.kill
        self.stdout, self.stderr = (os.fdopen(os.dup(end.fileno()), encoding="utf-8") for end in ours)
        for end in (*ours, *theirs):
            end.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stdout.close()
        self.stderr.close()
        self.wait()

    @property
    def returncode(self):
        return self._process.exitcode

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            self.kill()
            raise subprocess.TimeoutExpired("sockcheck", timeout)
        return self.returncode

    def communicate(self, timeout=None):
        with ThreadPoolExecutor() as readers:
            texts = [readers.submit(pipe.read) for pipe in (self.stdout, self.stderr)]
            self.wait(timeout)
        return tuple(text.result() for text in texts)


@cache
def _forks():
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload(["pytest", __name__, "tests.preloaded", "tests.remembered"])
    # It finds these modules by its working folder.
    with chdir(CHECKOUT):
        forkserver.ensure_running()
    return forks


def _run(arguments, environment, pipes, prepare):
    from tests import remembered

    remembered.Models.run = remembered.run
    os.environ.update(environment)
    for number, end in enumerate((os.open(os.devnull, os.O_RDONLY), *(pipe.fileno() for pipe in pipes))):
        os.dup2(end, number)
    sys.stdout, sys.stderr = (os.fdopen(number, "w", 1, "utf-8", closefd=False) for number in (1, 2))
    sys.argv = ["sockcheck", *arguments]
    if prepare:
        prepare()
    main()
