"""Keeps a contender in a process of its own, where it can crash or hang without harm to the run or to the others."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

_SETUP_SECONDS = 60.0  # to import a contender, or to hand it a grid


class Dropped(Exception):
    """A contender has no time to show. `status` is "wrong", "failed" or "cut off"."""

    def __init__(self, status: str, message: str):
        super().__init__(message)
        self.status = status


class Isolated:
    """A contender behind the methods of `worker.Seat`. After `stop`, or a crash, the next call gets a new process."""

    def __init__(self, name: str, jobs: Sequence[str]):
        self.name = name
        self._asked_jobs = jobs
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> list[str]:
        """Start a fresh process, and return the jobs that the contender can do."""
        self.stop()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,  # out of reach of Ctrl-C, and in one group with any processes of its own
        )
        try:
            jobs: list[str] = self.call("enter", self.name, self._asked_jobs)
        except Dropped:
            self.stop()
            raise
        return jobs

    def call(self, method: str, *arguments: Any, seconds: float = _SETUP_SECONDS) -> Any:
        if self._process is None:
            self.start()
        process = self._process
        assert process
        assert process.stdin
        assert process.stdout
        late = threading.Event()

        def cut_off() -> None:
            late.set()
            _kill(process)

        timer = threading.Timer(seconds, cut_off)
        timer.daemon = True
        try:
            timer.start()
            pickle.dump((method, arguments, seconds), process.stdin, protocol=5)
            process.stdin.flush()
            status, value = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            status = value = None
        finally:
            timer.cancel()
        timer.join()
        if late.is_set():
            self.stop()
            raise Dropped("cut off", f"not done in {seconds:.3g} s")
        if status is None:
            self.stop()
            raise Dropped("failed", _cause_of_death(process.returncode))
        if status != "ok":
            raise Dropped(status, value)
        return value

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            _kill(process)
            with suppress(OSError), process:  # closes the pipes, and waits
                pass
            process.wait()


def _kill(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        elif process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)


def _cause_of_death(status: int) -> str:
    return f"it crashed: {signal.strsignal(-status)}" if status < 0 else f"it ended its process, with status {status}"
