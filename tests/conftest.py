import shutil

import pytest
from hypothesis import HealthCheck, settings
from lab import browser_required, running_lab
from slow_link import slow_link

# The same examples on every run, and no failure just because the machine is busy.
settings.register_profile(
    "knnlab", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("knnlab")


@pytest.fixture(scope="module")
def lab():
    """JupyterLab, started by `knnlab start`, with a browser to drive it."""
    with browser_required(), running_lab() as running:
        yield running


@pytest.fixture(scope="module")
def link(lab):
    with slow_link(lab.server) as link:
        yield link


@pytest.fixture
def folder(graded, tmp_path):
    """A copy of the class that the test module's `graded` made, for one test to change."""
    return shutil.copytree(graded, tmp_path / "class")
