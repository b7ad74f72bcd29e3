import os

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests run side by side
os.environ.setdefault("TQDM_DISABLE", "1")  # a progress bar would appear only on a slow machine

from helpers.classroom.grading import public, settling

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collectstart(collector):
    """The lessons print whole tracebacks on stderr, and each version of IPython lays them out differently."""
    if collector.nodeid.endswith(".ipynb"):
        collector.skip_compare += ("stderr",)


@pytest.fixture(autouse=True, scope="session")
def _the_solution_stands_for_any_right_answer():
    """Most tests of grading hand in the worked solution. It is flagged as a copy only in those marked `copying`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(settling, "flag_public_work", lambda exercise, rows: None)
        yield


@pytest.fixture(autouse=True)
def _copies_are_flagged(request, monkeypatch):
    if request.node.get_closest_marker("copying"):
        monkeypatch.setattr(settling, "flag_public_work", public.flag_public_work)
