"""Let a lesson show a mistake on purpose, without stopping Run All."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType


@contextmanager
def show_error() -> Iterator[None]:
    """Print the error that a block raises and carry on, so that a deliberate mistake does not stop Run All."""
    try:
        yield
    except NotImplementedError:
        print("This cell needs an answer that is still to do.")
    except Exception as error:
        print(f"{type(error).__name__}: {error}".rstrip(": "))


def _held_at_its_line(entry: TracebackType) -> TracebackType:
    """IPython points at where a cell is now, which is the `with` line. Give it a frame that stopped at the error."""
    stopped = compile("\n" * (entry.tb_lineno - 1) + "here()", entry.tb_frame.f_code.co_filename, "eval")
    frame = eval(stopped, {"here": sys._getframe, "__name__": "__main__"})
    return TracebackType(entry.tb_next, frame, frame.f_lasti, entry.tb_lineno)


@contextmanager
def show_traceback() -> Iterator[None]:
    """Like `show_error`, but print the whole traceback, just as the notebook would."""
    from IPython.core.getipython import get_ipython  # slow to import, and grading does without it

    try:
        yield
    except Exception as error:
        shell = get_ipython()
        in_cell = error.__traceback__ and error.__traceback__.tb_next
        if not shell or not in_cell:
            raise
        parts = shell.InteractiveTB.structured_traceback(type(error), error, _held_at_its_line(in_cell), tb_offset=0)
        print(shell.InteractiveTB.stb2text(parts), file=sys.stderr)
