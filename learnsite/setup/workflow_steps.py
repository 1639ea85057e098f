"""The first steps of the generated GitHub Actions workflows."""

from __future__ import annotations

from learnsite.setup.pip_source import pip_argument

_TEMPLATE = """\
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # %(needs)s come from the history
          persist-credentials: false
      - uses: actions/cache@v5 # so that only what has changed is read again
        with:
          path: ~/.cache/learnsite
          key: learnsite-${{ github.workflow }}-${{ github.sha }}
          restore-keys: learnsite-
%(install)s"""
_INSTALL = """\
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: |
          python -m pip install %(source)s"""


def setup_steps(source: str, needs: str) -> str:
    """Return the steps that check out the whole history, restore the store and install learnsite.

    `source` is what pip installs. `needs` says what the history is for, in a YAML comment.
    """
    return _TEMPLATE % {"install": install_steps(source), "needs": needs}


def install_steps(source: str) -> str:
    """Return the steps that install Python and learnsite."""
    return _INSTALL % {"source": pip_argument(source)}
