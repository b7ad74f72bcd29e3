"""Make a student's random code give the same result each time that it is checked or graded."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


def seed_global_generators(seed: int = 0) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)


def make_repeatable() -> None:
    """For a process that runs one submission: even a generator that is given no seed repeats from run to run."""
    seeded = np.random.default_rng
    seed_python = random.Random.seed
    entropy = random.Random(0).getrandbits

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_python(self, entropy(128) if a is None else a, version)

    # An unseeded default_rng() takes its seed from the global generator. Seeding it in any other way would change the
    # marks of hand-ins that call it, when they are graded again.
    np.random.default_rng = lambda seed=None: seeded(np.random.randint(2**31) if seed is None else seed)
    vars(np.random.bit_generator)["randbits"] = entropy  # where NumPy's other generators get a seed
    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = random.seed.__self__.seed  # type: ignore[attr-defined]
    seed_global_generators()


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
