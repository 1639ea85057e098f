"""The GitHub Actions workflow that publishes a site to Pages."""

from __future__ import annotations

import json
import shlex

from learnsite.setup.workflow_steps import setup_steps
from learnsite.source.config.repository_root import MKDOCS_NAMES

PATH = ".github/workflows/pages.yml"
SITE = "_site"  # the folder that it builds
_TEMPLATE = """\
# Publishes the site to GitHub Pages, which is public even when the repository is private.
name: Pages

on:
  push:
    branches: [%(branch)s]
%(settings)s
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
%(setup)s
      - run: learnsite sync --check
      - run: %(build)s
      - uses: actions/upload-pages-artifact@v5
        with:
          path: %(site)s

%(deploy)s"""
# A hub's workflow has these two parts too.
SETTINGS = """\
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false
"""
DEPLOY = """\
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
"""


def text(source: str, branch: str, config: str | None, requirements: str | None) -> str:
    """Return a workflow that installs learnsite from `source`, and publishes `branch`.

    `config` is the path of the site's settings, if they exist already.
    `requirements` is the path of a file with further packages that the site needs.
    """
    setup = setup_steps(source, needs="dates, trails and drift")
    if requirements:  # in the same call, so that pip finds versions that suit both
        setup += f" -r {requirements}"
    values = {"setup": setup, "branch": json.dumps(branch), "site": SITE}
    values |= {"build": _build_command(config), "settings": SETTINGS, "deploy": DEPLOY}
    return _TEMPLATE % values


def _build_command(config: str | None) -> str:
    """Return the command that builds the site, as a YAML value."""
    if config is None or config in MKDOCS_NAMES:
        return f"mkdocs build --site-dir {SITE}"
    # MkDocs takes a relative --site-dir to start at the file's folder.
    command = f'mkdocs build -f {shlex.quote(config)} --site-dir "$PWD/{SITE}"'
    return f"|\n          {command}"
