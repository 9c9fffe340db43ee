"""The process that one contender runs in. `isolation.Isolated` starts it, and calls a `Seat`'s methods over a pipe."""

import faulthandler
import os
import pickle
import time
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import contenders, memory, timing
from .jobs import JOBS, Question
from .judging import WrongAnswer


class Seat:
    def enter(self, name: str, jobs: Sequence[str]) -> list[str]:
        """Import the contender, and return the jobs that it can do."""
        self.calls = contenders.load(name, jobs).calls
        return list(self.calls)

    def pose(self, job: str, questions: list[Question]) -> None:
        self.job, self.call, self.questions = JOBS[job], self.calls[job], questions
        self.timed = contenders.timed_calls(self.call, job, questions)
        self.fingerprint = self._fingerprint()

    def turn(self, repeats: int) -> float:
        """The mean seconds that a question takes. Each answer is checked while the clock stands still."""
        timing.warm_allocator()
        seconds = 0.0
        try:
            for question, call in zip(self.questions, self.timed, strict=True):
                began = time.perf_counter()
                for _ in range(repeats - 1):
                    call()
                answer = call()
                seconds += time.perf_counter() - began
                self.job.check(question, answer)
                del answer
        finally:
            if self._fingerprint() != self.fingerprint:
                raise WrongAnswer("it changed the array that it was given")
        return seconds / repeats / len(self.questions)

    def peak(self) -> int:
        """The peak bytes of all the questions, after a tiny one has loaded the contender's code."""
        self.call(*self.job.ask(np.zeros((9, 9), np.uint8))[0].arguments)

        def answer_all() -> None:
            for call in self.timed:
                call()

        return memory.peak_bytes(answer_all)

    def _fingerprint(self) -> list[int]:
        return [zlib.crc32(array.data) for array in self.questions[0].arguments if isinstance(array, np.ndarray)]


def serve() -> None:
    """Answer each (method, arguments, seconds) with (status, value), until the pipe closes."""
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies, open(os.devnull, "r+b") as nothing:
        for stream in (0, 1):  # a contender that prints or reads must not touch the pipes
            os.dup2(nothing.fileno(), stream)
        seat = Seat()
        while requests.peek(1):
            method, arguments, seconds = pickle.load(requests)
            # Should the parent be killed, this still ends a contender that hangs, even one that holds the GIL.
            faulthandler.dump_traceback_later(2 * seconds + 1, file=nothing, exit=True)
            reply: tuple[str, Any]
            try:
                reply = "ok", getattr(seat, method)(*arguments)
            except WrongAnswer as fault:
                reply = "wrong", str(fault)
            except BaseException as error:
                reply = "failed", f"{type(error).__name__}: {error}".removesuffix(": ")
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(reply, replies)
            replies.flush()


if __name__ == "__main__":
    serve()
