import os

from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests run side by side
os.environ.setdefault("TQDM_DISABLE", "1")  # a progress bar would appear only on a slow machine

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collectstart(collector):
    """The lessons print whole tracebacks on stderr, and each version of IPython lays them out differently."""
    if collector.nodeid.endswith(".ipynb"):
        collector.skip_compare += ("stderr",)
