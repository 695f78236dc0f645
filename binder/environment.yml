# repo2docker reads only this folder. This is ../environment.yml without its pip step, which
# postBuild does; tests/test_packaging.py keeps the two in agreement.
name: knnlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
