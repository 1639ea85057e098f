"""The GitHub Actions workflow that builds a hub's members side by side, and joins their sites."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path

import yaml

from learnsite.setup import pages_workflow
from learnsite.setup.workflow_steps import install_steps
from learnsite.source.config.hub import Hub
from learnsite.source.git.command import Git
from learnsite.source.git.remote import remote_of

_TOKEN_ADVICE = (
    "For a private repository, give the hub the secret LEARNSITE_MEMBERS_TOKEN: a token that may "
    "read its contents. Then keep the hub's repository private too: its logs name files."
)
_TEMPLATE = """\
# Publishes the hub to GitHub Pages, which is public even when its repositories are private.
name: Pages

on:
  push:
    branches: [%(branch)s]
  schedule: # a push to a member does not start this
    - cron: "23 3 * * *"
%(settings)s
jobs:
  member:
    runs-on: ubuntu-latest
    continue-on-error: true # a member that fails is left out of the site
    strategy:
      fail-fast: false
      matrix:
        include: # one for each `path` in the option `repositories`
%(members)s
    steps:
      - uses: actions/checkout@v5
        with:
          path: %(hub)s
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          repository: ${{ matrix.repository }}
          path: ${{ matrix.path }}
          token: ${{ secrets.LEARNSITE_MEMBERS_TOKEN || github.token }}
          fetch-depth: 0 # dates, trails and drift come from the history
          persist-credentials: false
%(install)s
      - run: learnsite build --repository "$NAME" -d "$RUNNER_TEMP/sites/$NAME"
        working-directory: %(hub)s
        env:
          NAME: ${{ matrix.name }}
      - uses: actions/upload-artifact@v6
        with:
          name: site-${{ matrix.name }}
          path: ${{ runner.temp }}/sites
          retention-days: 1

  build:
    needs: member
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          pattern: site-*
          merge-multiple: true
          path: ${{ runner.temp }}/sites
%(install)s
      - run: learnsite build --sites "$RUNNER_TEMP/sites" -d %(site)s
      - uses: actions/upload-pages-artifact@v5
        with:
          path: %(site)s

%(deploy)s"""


class HubWorkflow:
    """The workflow for one hub, with `advice` on what the user still has to do."""

    def __init__(self, hub: Hub) -> None:
        self.advice = [_TOKEN_ADVICE, *(problem.message for problem in hub.problems)]
        self._root = hub.options.root
        self._checkouts: dict[str, tuple[str, Path]] = {}  # each member's repository, and its top
        for member in (member for member in hub.members if not member.is_built):
            git = Git(member.folder)
            remote = remote_of(git)
            if git.top and remote and "github" in remote.host:
                self._checkouts[member.name] = (remote.path, git.top)
            else:
                self.advice.append(
                    f"The repository '{member.name}' has no remote on GitHub. "
                    f"Fill its `repository` in, in {pages_workflow.PATH}, or it is left out."
                )
                self._checkouts[member.name] = (f"OWNER/{member.name}", git.top or member.folder)

    @property
    def has_members(self) -> bool:
        return bool(self._checkouts)

    def text(self, source: str, branch: str) -> str:
        """Return a workflow that installs learnsite from `source`, and publishes `branch`."""
        # The checkouts must lie as they do here, for the paths in mkdocs.yml to hold.
        top = os.path.commonpath([self._root, *(top for _, top in self._checkouts.values())])

        def place(folder: Path) -> str:
            return folder.relative_to(top).as_posix()

        members = (
            {"name": name, "repository": repository, "path": place(folder)}
            for name, (repository, folder) in self._checkouts.items()
        )
        return _TEMPLATE % {
            "branch": json.dumps(branch),
            "members": "\n".join(f"          - {on_one_line(member)}" for member in members),
            "hub": json.dumps(place(self._root), ensure_ascii=False),
            "install": install_steps(source),
            "site": pages_workflow.SITE,
            "settings": pages_workflow.SETTINGS,
            "deploy": pages_workflow.DEPLOY,
        }


def on_one_line(mapping: dict[str, str]) -> str:
    """Return a mapping as YAML on one line."""
    text: str = yaml.safe_dump(
        mapping, default_flow_style=True, sort_keys=False, allow_unicode=True, width=sys.maxsize
    )
    return text.strip()
