"""The server that `knnlab start` runs. No browser is needed."""

import json
import os
import sys
import urllib.error
from dataclasses import replace

import pytest
from lab import running_server


@pytest.fixture(scope="module")
def server():
    with running_server() as running:
        yield running


def test_it_points_at_the_first_lesson(server):
    assert server.request("GET", "api/contents/00_start_here.ipynb")["type"] == "notebook"
    (redirect,) = (server.home / "runtime").glob("jpserver-*-open.html")
    assert "/lab/tree/00_start_here.ipynb" in redirect.read_text()


def test_a_token_is_required(server):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        replace(server, token="").request("GET", "api/contents")


def test_another_python3_kernel_is_not_used(server):
    other = server.home / "data/kernels/python3"
    other.mkdir(parents=True)
    spec = {"argv": ["other-python"], "display_name": "Other", "language": "python"}
    (other / "kernel.json").write_text(json.dumps(spec))
    offered = server.request("GET", "api/kernelspecs")["kernelspecs"]
    (python,) = (kernel["spec"]["argv"][0] for kernel in offered.values())
    assert os.path.normpath(python) == os.path.normpath(sys.executable)


def test_it_does_not_ask_about_jupyter_news(server):
    settings = "lab/api/settings/@jupyterlab/apputils-extension:notification"
    assert (
        server.request("GET", settings)["schema"]["properties"]["fetchNews"]["default"] == "false"
    )
