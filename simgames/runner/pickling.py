"""Carry a strategy from the kernel in which its notebook ran to the seats in which it plays.

So a student's experiments cost their time once. A parcel is opened only in a seat, since opening it runs their code.
"""

import base64
import functools
import io
import linecache
import pickle
import random
from contextlib import suppress
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from helpers.checks.fingerprints import fingerprint_of
from helpers.checks.running import attempt
from helpers.checks.strategy import BATCH_SECONDS

MAX_BYTES = 10_000_000  # of the strategy, with the files that its notebook wrote


def _cached(function: Any, options: dict[str, Any]) -> Any:
    return functools.lru_cache(**options)(function)


def _global_generator(module: Any) -> Any:
    return module.random.__self__


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        """cloudpickle would send only the name of a function with `@cache`, which the course teaches."""
        if hasattr(type(thing), "cache_info") and thing.__module__ == "__main__":
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        for module in random, np.random:  # after `from random import choice`, it must use the seat's own generator
            if thing is module.random.__self__:
                return _global_generator, (module,)
        return super().reducer_override(thing)


def _pickled(strategy: Any) -> str:
    """The strategy, the modules that `%%writefile` made for it, and its lines for error messages. Or nothing."""
    with suppress(Exception):
        written = [path for path in Path().iterdir() if path.is_file() and path.stat().st_size < MAX_BYTES]
        lines = {name: entry for name, entry in linecache.cache.items() if name.startswith("<ipython")}
        buffer = io.BytesIO()
        pickle.dump(({path.name: path.read_bytes() for path in written}, lines), buffer)
        _Pickler(buffer).dump(strategy)
        if buffer.tell() < MAX_BYTES:
            return base64.b64encode(buffer.getvalue()).decode()
    return ""


def pack(names: dict[str, Any], name: str, statements: list[str]) -> dict[str, Any]:
    """In the kernel: the parcel, how the strategy chooses here, and the code to fall back on if the parcel differs."""
    if not callable(strategy := names.get(name)):
        return {"problem": f"it defines no function called {name}", "missing": [name]}
    parcel = _pickled(strategy)  # before it plays, which could change it
    tried = attempt(functools.partial(fingerprint_of, strategy), BATCH_SECONDS)
    missing = [tried.error.name] if isinstance(tried.error, NameError) else []
    return {
        "parcel": parcel,
        "code": "\n".join(sorted(statements, key=lambda code: not code.startswith("from __future__"))),
        "fingerprint": tried.value or "",
        "missing": [name] if isinstance(tried.error, NotImplementedError) else missing,
    }


def unpack(parcel: str) -> Any:
    """In a seat: the strategy."""
    buffer = io.BytesIO(base64.b64decode(parcel))
    files, lines = pickle.load(buffer)
    for name, content in files.items():
        Path(name).write_bytes(content)
    linecache.cache.update(lines)
    return pickle.load(buffer)
