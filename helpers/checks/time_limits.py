"""Stop code that runs for too long, such as a loop that never ends."""

import ctypes
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from types import CodeType

from ..places import IN_BROWSER

BEAT = 0.05  # seconds between two looks at the time
CLOCK_FACTOR = 10  # how much longer than its limit of processor time something may take by the clock
BROWSER_FACTOR = 2  # Python is slower there
LIBRARY_FILES = ("/lib/python", "<frozen", str(Path(__file__).parents[1]))  # how their paths begin, in the browser
MONITOR = 4  # one of the numbers that sys.monitoring leaves free for tools


class TooSlow(BaseException):
    """Not an Exception, so that a student's `except Exception` does not swallow it."""


def time_limit(seconds: float) -> AbstractContextManager[None]:
    """Raise TooSlow in a `with` block that takes longer than this."""
    return _watched_at_each_loop(BROWSER_FACTOR * seconds) if IN_BROWSER else _watched_by_a_thread(seconds)


@contextmanager
def _watched_by_a_thread(seconds: float) -> Iterator[None]:
    """Raise TooSlow in this thread once it has used `seconds` of the processor's time.

    So a busy computer, or one that is put to sleep, costs nothing. Code that only waits is stopped by the clock, much
    later. A watching thread does all this, since Windows has no alarm signal.
    """
    started = time.process_time()
    finished = threading.Event()
    lock = threading.Lock()
    thread = ctypes.c_ulong(threading.get_ident())

    def watch() -> None:
        waited = 0.0  # counted in beats, of which there are none while the computer sleeps
        while not finished.wait(BEAT):
            waited += BEAT
            if time.process_time() - started > seconds or waited > CLOCK_FACTOR * seconds:
                with lock:  # this happens again at every beat, in case a bare `except:` catches it
                    if not finished.is_set():
                        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(TooSlow))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        with lock:
            finished.set()


@contextmanager
def _watched_at_each_loop(seconds: float) -> Iterator[None]:
    """No thread can start in the browser. So we look at the clock whenever the student's code loops or is called."""
    deadline = time.monotonic() + seconds
    monitoring = vars(sys)["monitoring"]  # new in Python 3.12, and the browser's is later
    events = monitoring.events.JUMP, monitoring.events.PY_START

    def look(code: CodeType, *offsets: int) -> object:
        if code.co_filename.startswith(LIBRARY_FILES):
            return monitoring.DISABLE  # Python never reports this place again, so libraries keep their speed
        if time.monotonic() > deadline:
            raise TooSlow
        return None

    if monitoring.get_tool(MONITOR) is None:
        monitoring.use_tool_id(MONITOR, "time limits")
    outer_events = monitoring.get_events(MONITOR)  # one limit may be inside another
    outer_looks = [monitoring.register_callback(MONITOR, event, look) for event in events]
    monitoring.set_events(MONITOR, sum(events))
    try:
        yield
    finally:
        monitoring.set_events(MONITOR, outer_events)
        for event, outer_look in zip(events, outer_looks):
            monitoring.register_callback(MONITOR, event, outer_look)
