# From the root of the repository:  conda env create -f environment.yml
# pip reads the libraries from pyproject.toml, which is the only list of them, and their
# versions from constraints.txt.
name: knnlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .
