"""The GitHub Actions workflow that reports how a pull request changes the notes."""

from __future__ import annotations

from learnsite.setup.workflow_steps import setup_steps

PATH = ".github/workflows/knowledge.yml"

_TEMPLATE = """\
# Shows what a pull request does to the repository's knowledge, and fails on new problems.
name: Knowledge

on: pull_request

permissions:
  contents: read

jobs:
  knowledge:
    runs-on: ubuntu-latest
    env:
      BASE: HEAD^1 # the checkout is the branch merged into its base, as that is now
    steps:
%(setup)s
      - name: What changed
        run: learnsite diff "$BASE" --markdown >> "$GITHUB_STEP_SUMMARY"
      - name: New problems
        run: learnsite check --since "$BASE"
      - name: Managed blocks
        if: ${{ !cancelled() }}
        run: learnsite sync --check
"""


def text(source: str) -> str:
    """Return a workflow that installs learnsite from `source`."""
    return _TEMPLATE % {"setup": setup_steps(source, needs="the base and drift")}
