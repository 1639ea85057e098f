"""Setting a repository up. No file that exists is overwritten."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from learnsite.edits.apply import carry_out
from learnsite.edits.plan import Plan
from learnsite.errors import UsageError
from learnsite.model.edit import Edit
from learnsite.setup import pages_workflow
from learnsite.source.forge import edit_uri_for
from learnsite.source.paths import join
from learnsite.source.places import CONFIG_NAMES, path_inside, readable_name
from learnsite.source.project import Project, read_config
from learnsite.source.remote import default_branch, remote_of
from learnsite.source.tree import Tree
from learnsite.systems.sync import sync

_PUBLIC = (
    "A Pages site is public, even when its repository is private. `sections: [current]` keeps the journal, tickets and "
    "ledger off it. Of git, `commits: dates` shows the date and hash of each commit, and never its subject or author. "
    "Read `learnsite check` and a build before you push, and set Settings > Pages > Source to GitHub Actions."
)
_PUBLIC_OPTIONS = ("sections: [current]", "commits: dates")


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
                ".claude/skills/learnsite/SKILL.md",
                Path(__file__).with_name("SKILL.md").read_text("utf-8"),
            )
        if self.pages or not self.skill:
            yield from self._site(tree)

    def _site(self, tree: Tree) -> Iterator[Edit]:
        ignored = ["*.local.md"]
        if existing := tree.find("", *CONFIG_NAMES):
            settings = read_config(tree.source.root / existing)
            self._advise_on(existing, settings)
            site = path_inside(
                (tree.source.root / str(settings.get("site_dir", "site"))).resolve(),
                tree.source.root,
            )
            if (
                site
                and self._adds_workflow(tree)
                and not tree.source.ignores.would_cover([f"{site}/"])
            ):
                ignored.insert(0, f"/{site}/")
        else:
            # Someone else's docs/ would be published unasked, and MkDocs empties its site folder.
            docs, site = (_free(tree, name) for name in ("docs", "site"))
            ignored.insert(0, f"/{site}/")
            yield _new_file(
                "mkdocs.yml", _settings(tree, docs, site) + "plugins:\n" + self._plugin()
            )
            yield _new_file(
                f"{docs}/.gitkeep", "Your own pages go in this folder. MkDocs needs it to exist.\n"
            )
        if self._adds_workflow(tree):
            ignored.append(f"/{pages_workflow.SITE}/")
        yield Edit(".gitignore", "init", partial(_with_lines, ignored), creates=True)
        if self.pages:
            yield from self._workflow(tree)

    def _adds_workflow(self, tree: Tree) -> bool:
        return self.pages and tree.find("", pages_workflow.PATH) is None

    def _plugin(self, *, as_item: bool = True) -> str:
        """Return the plugin's lines: an item of a list, or a key of a mapping."""
        options = "".join(f"      {option}\n" for option in _PUBLIC_OPTIONS) if self.pages else ""
        if as_item:
            return f"  - learnsite:\n{options}" if options else "  - learnsite\n"
        return f"  learnsite:\n{options}" if options else "  learnsite: {}\n"

    def _advise_on(self, name: str, settings: dict[str, Any]) -> None:
        kept = f"{name} is left as it is."
        if self.project.config_file:
            if self.pages:
                self.advice.append(f"{kept} Check its `sections` and `commits` before you publish.")
        elif "plugins" in settings:
            lines = self._plugin(as_item=not isinstance(settings["plugins"], dict))
            warning = "A second such key would switch the other plugins off."
            self.advice.append(
                f"{kept} Add this one item to its existing list of plugins. {warning}\n\n{lines}"
            )
        else:
            self.advice.append(f"{kept} Add these lines to it:\n\nplugins:\n{self._plugin()}")

    def _workflow(self, tree: Tree) -> Iterator[Edit]:
        if tree.source.git.prefix:
            raise UsageError(
                "--pages needs the top of the repository, where GitHub looks for workflows."
            )
        self.advice.append(_PUBLIC)
        if stale := sync(self.project.options, write=False).changes:
            files = ", ".join(change.path for change in stale)
            self.advice.append(
                f"Stale blocks: {files}. Run `learnsite sync` and commit, or the first deployment fails."
            )
        if tree.find("", pages_workflow.PATH):
            self.advice.append(f"{pages_workflow.PATH} is left as it is.")
            return
        source = self.source or pages_workflow.installed_from(tree.source.root)
        if pages_workflow.is_local(source):
            self.advice.append(
                "The workflow installs learnsite from this machine, which GitHub cannot reach: use --source."
            )
        yield _new_file(
            pages_workflow.PATH, pages_workflow.text(source, default_branch(tree.source.git))
        )


def _free(tree: Tree, name: str) -> str:
    taken = tree.find("", name)
    return (
        _free(tree, f"learnsite-{name}")
        if taken and (tree.files(taken) or tree.folders(taken))
        else taken or name
    )


def _settings(tree: Tree, docs: str, site: str) -> str:
    remote = remote_of(tree.source.git)
    settings = {
        "site_name": remote.name if remote else readable_name(tree.source.root),
        "site_url": remote and remote.pages_url,
        "repo_url": remote and remote.url,
        "edit_uri": remote
        and edit_uri_for(
            remote.url, default_branch(tree.source.git), join(tree.source.git.prefix, docs)
        ),
        "docs_dir": docs if docs != "docs" else None,
        "site_dir": site if site != "site" else None,
        "theme": {"name": "material"},
    }
    return yaml.safe_dump(
        {key: value for key, value in settings.items() if value},
        sort_keys=False,
        allow_unicode=True,
    )


def _new_file(path: str, content: str) -> Edit:
    return Edit(path, "init", lambda text: text or content, creates=True)


def _with_lines(wanted: list[str], text: str) -> str:
    present = {line.strip().strip("/") for line in text.split("\n")}
    missing = "".join(f"{line}\n" for line in wanted if line.strip("/") not in present)
    return text + "\n" * bool(missing and text and not text.endswith("\n")) + missing


def run(setup: Setup, *, write: bool) -> Plan:
    return carry_out(replace(setup.project.options, root=setup.project.folder), setup, write=write)
