"""Both ends of the pipe to a process that runs a student's code.

A message is its length and then its bytes. We send marshalled data. What comes back is never evaluated.
"""

import marshal
import os
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

import psutil

from simgames.files import write
from simgames.runner.confinement import confine
from simgames.runner.launcher import launch
from simgames.runner.limits import MARKER, Limits

MAX_BYTES = 50_000_000  # in a message
PROGRESS = b"."  # sent in the course of a long answer: it starts the allowance of time again
CONFINE = "SIMGAMES_CONFINE"  # Gradescope's runner sets this to the megabytes that a child may take


def send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(4) + message)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    """The next message, or nothing if the other side has gone."""
    length = int.from_bytes(stream.read(4))
    return stream.read(length) if length <= MAX_BYTES else b""


class Child:
    """Our end: a process that runs `module.serve` within its limits, in a folder that holds only `files`."""

    def __init__(self, module: str, megabytes: int, files: dict[str, bytes] | None = None) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="simgames-", ignore_cleanup_errors=True)
        for name, content in (files or {}).items():
            write(Path(self.scratch.name, name), content)
        self.limits = Limits(Path(self.scratch.name), megabytes)
        self.process = launch(module, self.scratch.name, self.limits.environment, MARKER)
        self.limits.watch(self.process.pid)

    def ask(self, kind: str, content: Any, seconds: float) -> bytes:
        """The reply, or nothing if the process has died or been stopped."""
        reply = b""
        self.limits.allow(seconds)
        with suppress(OSError):
            send(self.process.stdin, marshal.dumps((kind, content), 2))  # later versions hunt for repeats, slowly
            while (reply := receive(self.process.stdout)) == PROGRESS:
                self.limits.allow(seconds)
        self.limits.allow(None)
        return reply

    def close(self) -> None:
        self.limits.stop()
        self.process.wait()
        for pipe in self.process.stdin, self.process.stdout:
            with suppress(OSError):
                pipe.close()
        self.scratch.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _leave_with(parent: int) -> None:
    """Code in an endless loop would not notice that we have gone."""
    with suppress(psutil.Error):
        process = psutil.Process(parent)
        while process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(2)
    os._exit(1)


def connect(parent: int | None) -> tuple[IO[bytes], IO[bytes]]:
    """The child's end: its requests and its replies, for as long as the process `parent` lives."""
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    for descriptor in 0, 1:  # so that print and input cannot touch the messages
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    threading.Thread(target=_leave_with, args=[parent or os.getppid()], daemon=True).start()
    if CONFINE in os.environ:
        confine(int(os.environ[CONFINE]))
    return requests, replies
