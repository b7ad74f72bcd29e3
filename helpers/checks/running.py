"""Run a student's code with a time limit, and put what went wrong into a line or two."""

import builtins
import inspect
import io
import pkgutil
import random
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import CodeType, FrameType, TracebackType
from typing import Any, NamedTuple

import numpy as np

from .time_limits import TooSlow, time_limit


class Borrowed(BaseException):
    """The answer called the package's own version of what it was meant to write."""


def lent(function: Callable) -> Callable:
    """A function that a check puts in the student's hands, and which may therefore use the package."""

    def loan(*arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **keywords)

    return loan


def defining_name(public_name: str) -> str:
    """Where a module, class or function is defined: `helpers.war.draw` is `helpers.war.rules.draw`."""
    try:
        found = inspect.unwrap(pkgutil.resolve_name(public_name))
    except (ImportError, AttributeError, ValueError):
        raise ValueError(f"forbid names {public_name}, which does not exist. Give its full name.") from None
    found = found.fget if isinstance(found, property) else found
    if inspect.ismodule(found):
        return found.__name__
    if inspect.isfunction(found) or inspect.ismethod(found) or inspect.isclass(found):
        return f"{found.__module__}.{found.__qualname__}"
    raise ValueError(f"forbid cannot watch {public_name}. It takes modules, and what is written with def or class.")


@contextmanager
def forbidding(names: tuple[str, ...]) -> Iterator[None]:
    """Raise Borrowed if a function is called that is one of `names`, or is defined inside one of them."""
    prefixes = tuple(f"{name}." for name in names)
    borrowed: list[str] = []
    harmless: set[CodeType] = set()

    def on_call(frame: FrameType, event: str, argument: Any) -> None:
        if frame.f_code in harmless:
            return
        name = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}."
        if not name.startswith(prefixes):
            harmless.add(frame.f_code)
        elif not any(caller.f_code.co_qualname == "lent.<locals>.loan" for caller, _ in traceback.walk_stack(frame)):
            borrowed.append(frame.f_code.co_name)
            raise Borrowed(borrowed[0])

    before = sys.gettrace()
    sys.settrace(on_call if names else before)
    try:
        yield
    finally:
        sys.settrace(before)
    if borrowed:  # the student's code caught it
        raise Borrowed(borrowed[0])


def seed_global_generators(seed: int = 0) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)


def make_repeatable() -> None:
    """For a process that runs one submission: even a generator that is given no seed repeats from run to run."""
    seeded, seed_python, entropy = np.random.default_rng, random.Random.seed, random.Random(0).getrandbits

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_python(self, entropy(128) if a is None else a, version)

    # default_rng() follows the global generator, as released grades rest on that.
    np.random.default_rng = lambda seed=None: seeded(np.random.randint(2**31) if seed is None else seed)
    vars(np.random.bit_generator)["randbits"] = entropy  # where NumPy's other generators get a seed
    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = random.seed.__self__.seed  # type: ignore[attr-defined]
    seed_global_generators()


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """Seed the global generators, and afterwards put them back, so that the student's own runs stay random."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    seed_global_generators(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


@contextmanager
def swapped(names: dict[str, Any], replacements: dict[str, Any]) -> Iterator[None]:
    before = {name: names[name] for name in replacements if name in names}
    names.update(replacements)
    try:
        yield
    finally:
        for name in replacements:
            names.pop(name, None)
        names.update(before)


class _FirstLines(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, 300 - self.tell())])
        return len(text)


class Attempt(NamedTuple):
    value: Any
    error: BaseException | None
    printed: str


def _no_input(prompt: object = "") -> str:
    raise RuntimeError("nobody is there to answer input(); take what you need as an argument")


def attempt(action: Callable[[], Any], seconds: float, forbid: tuple[str, ...] = (), seed: int = 0) -> Attempt:
    """Whatever `action` does, come back with its value or its error."""
    printed = _FirstLines()
    with (
        redirect_stdout(printed),
        redirect_stderr(_FirstLines()),
        swapped(vars(builtins), {"input": _no_input}),
        repeatable(seed),
    ):
        try:
            with time_limit(seconds), forbidding(forbid):
                return Attempt(action(), None, printed.getvalue())
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return Attempt(None, error, printed.getvalue())


def explain(error: BaseException, module: str = "__main__") -> str:
    """An error in a line or two, with the last line of the student's own code that was running."""
    if isinstance(error, Borrowed):
        return f"It calls the package's own {error}. That earns no marks: write your own version."
    if isinstance(error, TooSlow):
        words = "It ran out of time and was stopped. Either a loop never ends, or the method is too slow."
    else:
        words = f"{type(error).__name__}: {str(error)[:400]}".rstrip(": ")
    own = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") == module
    ]
    if own and not isinstance(error, TooSlow) and (last := traceback.StackSummary.extract(own[-1:])[0]).line:
        words += f"\nin {last.name}: {last.line}"
    return words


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
