import os

import pytest
from hypothesis import HealthCheck, settings
from lab import NoBrowser, running_lab

# The same examples on every run, and no failure just because the machine is busy.
settings.register_profile(
    "knnlab", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("knnlab")


@pytest.fixture(scope="module")
def lab():
    """JupyterLab, started by `knnlab start`, with a browser to drive it."""
    try:
        with running_lab() as running:
            yield running
    except NoBrowser as reason:
        if os.environ.get("KNNLAB_REQUIRE_BROWSER") == "1":
            pytest.fail(f"KNNLAB_REQUIRE_BROWSER is set. {reason}", pytrace=False)
        pytest.skip(f"Browser test skipped. {reason}")
