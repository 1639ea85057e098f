"""Setting a repository up. No file that exists is overwritten."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import yaml

from learnsite.errors import UsageError
from learnsite.model import Edit
from learnsite.repo.places import CONFIG_NAMES
from learnsite.repo.project import Project
from learnsite.repo.remote import default_branch, remote_of
from learnsite.repo.tree import Tree
from learnsite.workflows import pages_workflow
from learnsite.workflows.apply import carry_out
from learnsite.workflows.plan import Plan

_PUBLIC = (
    "A Pages site is public, even when its repository is private. `sections: [current]` keeps the journal, tickets and "
    "ledger off it. Read `learnsite check` and a build before you push, "
    "and set Settings > Pages > Source to GitHub Actions."
)


@dataclass
class Setup:
    """A planner. `advice` is what the person still has to do or know."""

    project: Project
    pages: bool = False
    source: str | None = None
    skill: bool = False
    advice: list[str] = field(default_factory=list)

    def __call__(self, tree: Tree) -> Iterator[Edit]:
        self.advice = []
        if self.skill:
            yield _new_file(
                ".claude/skills/learnsite/SKILL.md", Path(__file__).with_name("SKILL.md").read_text("utf-8")
            )
        if self.pages or not self.skill:
            yield from self._site(tree)

    def _site(self, tree: Tree) -> Iterator[Edit]:
        ignored = ["*.local.md"]
        plugin = "plugins:\n  - learnsite" + (":\n      sections: [current]\n" if self.pages else "\n")
        if existing := tree.find("", *CONFIG_NAMES):
            if self.project.config_file is None:
                self.advice.append(f"{existing} is left as it is. Add these lines to it:\n\n{plugin}")
            elif self.pages:
                self.advice.append(f"{existing} is left as it is. Check its `sections` before you publish.")
        else:
            # Someone else's docs/ would be published unasked, and MkDocs empties its site folder.
            docs, site = (_free(tree, name) for name in ("docs", "site"))
            ignored.insert(0, f"/{site}/")
            yield _new_file("mkdocs.yml", _settings(tree, docs, site) + plugin)
            yield _new_file(f"{docs}/.gitkeep", "Your own pages go in this folder. MkDocs needs it to exist.\n")
        yield Edit(".gitignore", "init", partial(_with_lines, ignored), creates=True)
        if self.pages:
            yield from self._workflow(tree)

    def _workflow(self, tree: Tree) -> Iterator[Edit]:
        if tree.disk.git.prefix:
            raise UsageError("--pages needs the top of the repository, where GitHub looks for workflows.")
        self.advice.append(_PUBLIC)
        if tree.find("", pages_workflow.PATH):
            self.advice.append(f"{pages_workflow.PATH} is left as it is.")
            return
        source = self.source or pages_workflow.installed_from(tree.disk.root)
        if pages_workflow.is_local(source):
            self.advice.append(
                "The workflow installs learnsite from this machine, which GitHub cannot reach: use --source."
            )
        yield _new_file(pages_workflow.PATH, pages_workflow.text(source, default_branch(tree.disk.git)))


def _free(tree: Tree, name: str) -> str:
    taken = tree.find("", name)
    return _free(tree, f"learnsite-{name}") if taken and (tree.files(taken) or tree.folders(taken)) else taken or name


def _settings(tree: Tree, docs: str, site: str) -> str:
    remote = remote_of(tree.disk.git)
    settings = {
        "site_name": remote.name if remote else tree.disk.root.name,
        "site_url": remote and remote.pages_url,
        "repo_url": remote and remote.url,
        "edit_uri": remote and f"edit/{default_branch(tree.disk.git)}/{docs}/",
        "docs_dir": docs if docs != "docs" else None,
        "site_dir": site if site != "site" else None,
        "theme": {"name": "material"},
    }
    return yaml.safe_dump({key: value for key, value in settings.items() if value}, sort_keys=False, allow_unicode=True)


def _new_file(path: str, content: str) -> Edit:
    return Edit(path, "init", lambda text: text or content, creates=True)


def _with_lines(wanted: list[str], text: str) -> str:
    present = {line.strip().strip("/") for line in text.split("\n")}
    missing = "".join(f"{line}\n" for line in wanted if line.strip("/") not in present)
    return text + "\n" * bool(missing and text and not text.endswith("\n")) + missing


def run(setup: Setup, *, write: bool) -> Plan:
    return carry_out(replace(setup.project.options, root=setup.project.folder), setup, write=write)
