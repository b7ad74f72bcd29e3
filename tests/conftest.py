import pytest

from simgames.runner import run_all
from tests.support import lab
from tests.support.small_course import SmallCourse
from tests.support.stand_in_kernel import StandInKernel


@pytest.fixture(scope="module")
def chromium():
    with lab.browser() as browser:
        yield browser


@pytest.fixture
def small_course(tmp_path, monkeypatch):
    """A teaching folder whose notebooks are run by a stand-in, for tests of everything that comes after that."""
    monkeypatch.setattr(run_all, "Child", StandInKernel)
    monkeypatch.chdir(tmp_path)
    return SmallCourse(tmp_path)
