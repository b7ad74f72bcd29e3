"""The browser edition fetches matplotlib from the network. If it cannot, only the plots are missing, and each says why.

A lesson imports matplotlib in one cell with `helpers`, so an ImportError there would stop every game and check.
"""

import builtins
import sys
from typing import Any, NoReturn

from IPython.core.getipython import get_ipython

from helpers.places import NO_MATPLOTLIB

shell: Any = get_ipython()
real_import = builtins.__import__
real_showtraceback = shell.showtraceback


class NoMatplotlib(ImportError):
    pass


class StandIn:
    """It can be imported under any of matplotlib's names, and it fails only when it is called."""

    def __getattr__(self, name: str) -> "StandIn":
        return self

    def __call__(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise NoMatplotlib(NO_MATPLOTLIB)


def tolerant_import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
    """A notebook gets the stand-in. A library gets an ImportError, since it may have its own way to do without."""
    __tracebackhide__ = True  # IPython leaves this function out of a student's traceback
    try:
        return real_import(name, globals, locals, fromlist, level)
    except ImportError:
        if level or name.partition(".")[0] != "matplotlib" or "matplotlib" in sys.modules:
            raise
        if globals is shell.user_ns:
            return StandIn()
        raise NoMatplotlib(NO_MATPLOTLIB) from None


def showtraceback(*arguments: Any, **keywords: Any) -> None:
    """Printed words do not count as an error, so Run All goes on to the next cell."""
    if isinstance(sys.exception(), NoMatplotlib):
        print(f"There is no plot here, but the book's page for a lesson shows ours.\n{NO_MATPLOTLIB}")
    else:
        real_showtraceback(*arguments, **keywords)


builtins.__import__ = tolerant_import
shell.showtraceback = showtraceback
