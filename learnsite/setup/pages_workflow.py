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
    if not source.strip() or re.search(r"[\r\n]|\$\{\{|^-", source):
        raise UsageError(
            "--source must be one thing that pip can install, such as git+https://host/learnsite."
        )
    public = re.sub(r"(?<=://)(?!git@)[^/@]*@", "", source)
    return _TEMPLATE % {"source": shlex.quote(public), "branch": json.dumps(branch), "site": SITE}


def is_local(source: str) -> bool:
    return source.startswith(("/", "file:", "git+file:"))


def installed_from(root: Path) -> str:
    """What pip recorded. learnsite is not on PyPI, so its name alone would install someone else's package."""
    recorded = json.loads(distribution("learnsite").read_text("direct_url.json") or "{}")
    url, vcs = recorded.get("url"), recorded.get("vcs_info")
    if not url:
        raise UsageError(
            "Cannot tell where learnsite was installed from. Give --source, as you would to pip."
        )
    if vcs:
        return f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    if not url.startswith("file:"):
        return str(url)
    path = Path(url2pathname(urlsplit(url).path))
    if path.is_relative_to(root):
        return "/".join((".", *path.relative_to(root).parts))
    git = Git(path)
    remote = remote_of(git) if git.top == path else None
    return f"git+{remote.url}@{git.head or 'HEAD'}" if remote else str(url)
