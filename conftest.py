import os

from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests run side by side
settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collectstart(collector):
    """A progress bar appears on stderr only on a slow machine, so nbval leaves that stream alone."""
    if collector.nodeid.endswith(".ipynb"):
        collector.skip_compare += ("stderr",)
