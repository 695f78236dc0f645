name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  KNNLAB_REQUIRE_BROWSER: "1"

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
        python: ["3.13"]
        include:
          - os: ubuntu-latest
            python: "3.x" # the newest
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      # The browser goes in a cache that the course's own environment also reads.
      - run: python -m pip install --constraint constraints.txt playwright
      - run: python -m playwright install chromium
      - run: python course.py test

  oldest-dependencies:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install uv
      - run: uv venv --seed
      - run: uv pip install --resolution lowest-direct --editable ".[test,embeddings,faiss]"
      # Old libraries print some results differently, so the lessons need only run.
      - run: .venv/bin/python -m pytest -n 2 -o addopts= --dist=loadscope --nbval-lax --nbval-current-env

  colab-replica:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      KNNLAB_COLAB_PYTHON: "3.13"
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python course.py test tests/test_colab.py
