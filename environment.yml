# From the root of the repository:  conda env create -f environment.yml
# pip reads the libraries from pyproject.toml, which is the only list of them.
name: knnlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - --editable .
