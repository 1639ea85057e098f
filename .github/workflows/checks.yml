# Runs every check on Linux, and the tests on macOS and Windows too.
# The corpora are not public, so the tests that read them are skipped.
name: Checks

on:
  push:
    branches: ["main"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: checks-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      NO_MKDOCS_2_WARNING: "1"
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the manual's dates, trails and drift come from the history
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - run: python -m pip install --editable '.[dev,engines]'

      # Each runner has npm and Google Chrome already.
      - name: Install the tools that tests use
        working-directory: ${{ runner.temp }}
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          npm install --silent --no-save --prefix . axe-core@4
          npm install --silent --no-save --prefix agents @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4
          echo "$RUNNER_TEMP/agents/node_modules/.bin" >> "$GITHUB_PATH"
          npm pack --silent mermaid@11
          tar -xzf mermaid-*.tgz package/dist/mermaid.min.js
          python -m pip install --no-deps --target materialx 'mkdocs-materialx>=10.2,<11'
          echo "LEARNSITE_MATERIALX=$RUNNER_TEMP/materialx" >> "$GITHUB_ENV"
          echo "LEARNSITE_AXE=$RUNNER_TEMP/node_modules/axe-core/axe.min.js" >> "$GITHUB_ENV"
          echo "LEARNSITE_MERMAID=$RUNNER_TEMP/package/dist/mermaid.min.js" >> "$GITHUB_ENV"

      - name: Lint
        if: runner.os == 'Linux'
        run: |
          ruff check .
          ruff format --check .
          mypy
          mypy --platform darwin learnsite
          mypy --platform win32 learnsite
          lint-imports
          npm install --silent
          npm run --silent lint
          python -m scripts.check_js_types
          actionlint
      - name: Build the manual
        if: runner.os == 'Linux'
        run: mkdocs build --strict
      - name: Test
        run: python -m pytest -n auto --dist worksteal
