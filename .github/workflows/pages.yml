name: Publish

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

env:
  REPOSITORY: ${{ github.server_url }}/${{ github.repository }}

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install --constraint constraints.txt .
      - run: knnlab site --out site --repository "$REPOSITORY"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - run: knnlab links "$REPOSITORY" --write-readme README.md
      - uses: actions/upload-artifact@v7
        with:
          name: readme
          path: README.md
      - run: knnlab links "$REPOSITORY" --branch "$GITHUB_REF_NAME" --write-colab colab
      - uses: actions/upload-artifact@v7
        with:
          name: colab
          path: colab

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  # These two are jobs of their own, so that no installed package runs with the right to push.
  colab:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          name: colab
          path: ${{ runner.temp }}/colab
      - name: Commit the copies to the branches that the Colab links open
        env:
          DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          branches=("colab-${GITHUB_REF_NAME//\//-}")
          if [ "$GITHUB_REF_NAME" = "$DEFAULT_BRANCH" ]; then branches+=(colab); fi
          for branch in "${branches[@]}"; do
            if git fetch origin "refs/heads/$branch"; then
              git switch --create "$branch" FETCH_HEAD
            else
              git switch --orphan "$branch"
            fi
            cp "$RUNNER_TEMP"/colab/*.ipynb .
            git add -- *.ipynb
            git diff --cached --quiet || git commit -m "Update the copies for Colab"
            git push origin "HEAD:refs/heads/$branch"
          done

  badges:
    needs: build
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          name: readme
      - name: Commit the badges if they changed
        run: |
          if ! git diff --quiet -- README.md; then
            git config user.name "github-actions[bot]"
            git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
            git commit -m "Point the badges at this repository" -- README.md
            git push
          fi
