"""The first steps of both generated GitHub Actions workflows."""

from __future__ import annotations

from learnsite.setup.pip_source import pip_argument

_TEMPLATE = """\
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # %(needs)s come from the history
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: |
          python -m pip install %(source)s"""


def setup_steps(source: str, needs: str) -> str:
    """Return the steps that check out the whole history and install learnsite from `source`.

    `needs` says what the workflow needs the history for. It goes into a YAML comment.
    """
    return _TEMPLATE % {"source": pip_argument(source), "needs": needs}
