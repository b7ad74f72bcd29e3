"""Make a student's random code give the same result each time that it is checked or graded."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


def seed_global_generators(seed: int = 0) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)


def make_repeatable(first_seed: int = 0) -> None:
    """For a process that runs one submission: even a generator that is given no seed repeats from run to run."""
    seed_python = random.Random.seed
    entropy = random.Random(first_seed).getrandbits

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_python(self, entropy(128) if a is None else a, version)

    vars(np.random.bit_generator)["randbits"] = entropy  # where NumPy's generators get a seed
    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = random.seed.__self__.seed  # type: ignore[attr-defined]
    seed_global_generators(first_seed)


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """Seed the global generators, and afterwards put them back, so that the student's own runs stay random."""
    python_state = random.getstate()
    numpy_state = np.random.get_state()
    seed_global_generators(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
