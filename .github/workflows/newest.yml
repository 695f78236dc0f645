# A failure here breaks no class, which keeps the versions in constraints.txt. It warns of what
# the next renewal of that file will bring.
name: Newest versions

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  KNNLAB_REQUIRE_BROWSER: "1"

jobs:
  newest:
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.x"]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install uv
      - run: python scripts/renew_versions.py
      - run: git diff constraints.txt
      - run: python course.py test
