"""The GitHub Actions workflow that publishes a site to Pages."""

from __future__ import annotations

import json
import re
import shlex
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from learnsite.errors import UsageError
from learnsite.source.git import Git
from learnsite.source.remote import remote_of

PATH = ".github/workflows/pages.yml"
SITE = "_site"  # the folder that it builds
# A line break or an expression would change the workflow, and a dash would start an option of pip.
_UNSAFE_SOURCE = re.compile(r"[\r\n]|\$\{\{|^-")
_CREDENTIALS = re.compile(r"(?<=://)(?!git@)[^/@]*@")  # SSH needs its user `git`
_TEMPLATE = """\
# Publishes the site to GitHub Pages, which is public even when the repository is private.
name: Pages

on:
  push:
    branches: [%(branch)s]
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
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: |
          python -m pip install %(source)s
      - run: learnsite sync --check
      - run: mkdocs build --site-dir %(site)s
      - uses: actions/upload-pages-artifact@v5
        with:
          path: %(site)s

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


def text(source: str, branch: str) -> str:
    """Return a workflow that installs learnsite from `source`, and publishes `branch`."""
    if not source.strip() or _UNSAFE_SOURCE.search(source):
        raise UsageError(
            "--source must be one thing that pip can install, such as git+https://host/learnsite."
        )
    public = _CREDENTIALS.sub("", source)
    return _TEMPLATE % {"source": shlex.quote(public), "branch": json.dumps(branch), "site": SITE}


def is_local(source: str) -> bool:
    """Return whether pip could install this only on this machine."""
    return source.startswith(("/", "file:", "git+file:"))


def installed_from(root: Path) -> str:
    """Return where learnsite was installed from, as pip recorded it.

    learnsite is not on PyPI, so its name alone would install someone else's package.
    """
    recorded = json.loads(distribution("learnsite").read_text("direct_url.json") or "{}")
    url: str | None = recorded.get("url")
    if not url:
        raise UsageError(
            "Cannot tell where learnsite was installed from. Give --source, as you would to pip."
        )
    if vcs := recorded.get("vcs_info"):
        return f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    if not url.startswith("file:"):
        return url
    folder = Path(url2pathname(urlsplit(url).path))
    return _reachable_source(folder, root) or url


def _reachable_source(folder: Path, root: Path) -> str | None:
    """Return how a workflow can install from a local folder: by its path, or from its remote."""
    if folder.is_relative_to(root):
        return "/".join((".", *folder.relative_to(root).parts))
    git = Git(folder)
    if git.top != folder:
        return None
    remote = remote_of(git)
    if remote is None:
        return None
    return f"git+{remote.url}@{git.head or 'HEAD'}"
