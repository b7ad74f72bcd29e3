"""Start a process for a student's code: a kernel, or a seat in the tournament. Its module has `warm_up` and `serve`.

A new interpreter takes longer to do its imports than a notebook takes to be graded. So on Linux we start one template
process for each module, which warms up once, and the rest are forks of it. The template never runs a student's code
and is never told a seed. Windows cannot fork, and on macOS it is unsafe once NumPy is loaded.
"""

import atexit
import ctypes
import importlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from typing import IO, Any, NamedTuple

import psutil

FORK = sys.platform == "linux"
_lock = threading.Lock()


class Forked(NamedTuple):
    """As much of a `subprocess.Popen` as we use."""

    pid: int
    stdin: IO[bytes]
    stdout: IO[bytes]

    def wait(self) -> None:
        with suppress(psutil.Error):
            psutil.Process(self.pid).wait(timeout=1)


class Template:
    """Our end of a template process, which leaves when this end is closed."""

    def __init__(self, module: str, environment: dict[str, str], marker: str) -> None:
        self.channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, module, marker],
                stdin=theirs.fileno(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                env=environment | {marker: "0" * len(environment[marker])}, start_new_session=True,
            )  # fmt: skip
        atexit.register(self.close)

    def fork(self, folder: str, environment: dict[str, str]) -> Forked:
        their_in, our_out = os.pipe()
        our_in, their_out = os.pipe()
        requests = os.fdopen(our_out, "wb")
        replies = os.fdopen(our_in, "rb")
        try:
            socket.send_fds(self.channel, [json.dumps([folder, environment]).encode()], [their_in, their_out])
            return Forked(int(self.channel.recv(32)), requests, replies)
        except BaseException:
            requests.close()
            replies.close()
            raise
        finally:
            os.close(their_in)
            os.close(their_out)

    def close(self) -> None:
        self.channel.close()
        self.process.kill()
        self.process.wait()


templates: dict[str, Template] = {}  # by module


def launch(module: str, folder: str, environment: dict[str, str], marker: str) -> Any:
    """A new process, with `pid`, `stdin`, `stdout` and `wait`. The variable `marker` marks all its descendants."""
    if FORK:
        with _lock:
            if module not in templates:
                templates[module] = Template(module, environment, marker)
            try:
                return templates[module].fork(folder, environment)
            except (OSError, ValueError):  # the template has died, so the next launch makes another
                templates.pop(module).close()
    return subprocess.Popen(
        [sys.executable, "-c", f"from {module} import serve; serve({os.getpid()})"],
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
        cwd=folder, env=environment, start_new_session=True,
    )  # fmt: skip


def _settle(folder: str, environment: dict[str, str], marker: str, pipes: list[int]) -> None:
    """Make a fork look like a process that was started in `folder` with `environment`."""
    os.setsid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for standard, pipe in enumerate(pipes):
        os.dup2(pipe, standard)
        os.close(pipe)
    os.chdir(folder)
    sys.path.insert(0, folder)
    # Other processes see only the environment's original bytes, so the marker has to be changed in place.
    getenv = ctypes.CDLL(None).getenv
    getenv.restype = ctypes.c_void_p
    ctypes.memmove(getenv(marker.encode()), environment[marker].encode(), len(os.environ[marker]))
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None


def _run_template(module_name: str, marker: str) -> None:
    parent = os.getppid()
    channel = socket.socket(fileno=0)
    module = importlib.import_module(module_name)
    module.warm_up()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that finished forks need no collecting
    while True:
        request, pipes, _, _ = socket.recv_fds(channel, 1_000_000, 2)
        if not request:
            return
        if not (pid := os.fork()):
            channel.detach()
            folder, environment = json.loads(request)
            _settle(folder, environment, marker, pipes)
            return module.serve(parent)
        for pipe in pipes:
            os.close(pipe)
        channel.send(b"%d" % pid)


if __name__ == "__main__":
    _run_template(*sys.argv[1:])
