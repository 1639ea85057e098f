# Publishes the site to GitHub Pages, which is public even when the repository is private.
name: Pages

on:
  push:
    branches: ["main"]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # dates, trails and drift come from the history
          persist-credentials: false
      - uses: actions/cache@v5 # so that only what has changed is read again
        with:
          path: ~/.cache/learnsite
          key: learnsite-${{ github.workflow }}-${{ github.sha }}
          restore-keys: learnsite-
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: |
          python -m pip install .
      - run: learnsite sync --check
      - run: mkdocs build --site-dir _site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
