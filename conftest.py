"""Settings that the lessons share with tests/, whichever of the two is run."""

import os

import pytest

# Tests run side by side, so each gets one thread. The notebooks' kernels inherit this.
for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ[f"{library}_NUM_THREADS"] = "1"


def pytest_configure(config: pytest.Config) -> None:
    # nbval would look for this file in the current directory.
    if masks := config.option.nbval_sanitize_with:
        config.option.nbval_sanitize_with = str(config.rootpath / masks)


def pytest_collectstart(collector):
    # Every output also has a text/plain form, which is compared. A picture's HTML holds its pixels.
    if collector.path.suffix == ".ipynb":
        collector.skip_compare += ("text/html",)
