"""Planning the edits of `learnsite init`. Nothing that a person wrote is overwritten."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any

import yaml

from learnsite.catalog import reading
from learnsite.edits.apply import plan_and_write
from learnsite.edits.plan import Plan
from learnsite.errors import UsageError
from learnsite.model.edit import Edit
from learnsite.setup import (
    agents,
    pages_workflow,
    pip_source,
    pull_request_workflow,
    site_requirements,
)
from learnsite.setup.hub_workflow import HubWorkflow, on_one_line
from learnsite.source.config.hub import Hub
from learnsite.source.config.option_schema import LAYOUTS
from learnsite.source.config.options import Options
from learnsite.source.config.project import Project, docs_dir_of, read_config
from learnsite.source.config.repository_root import CONFIG_NAMES, path_inside, readable_name
from learnsite.source.git.forge import edit_uri_for
from learnsite.source.git.remote import default_branch, remote_of
from learnsite.source.privacy.policy import View
from learnsite.source.protocol import Source
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems.sync import sync
from learnsite.text.paths import join

_PUBLIC_WARNING = (
    "A Pages site is public, even when its repository is private. "
    "`sections: [current]` keeps journals, tickets, the ledger and the `plans` layout off it. "
    "Of git, `commits: dates` shows the date and hash of each commit, "
    "and never its subject or author. "
    "Read `learnsite check` and a build before you push, "
    "and set Settings > Pages > Source to GitHub Actions."
)
_LAYOUTS_ADVICE = (
    "Found these layouts: {}. The site publishes each that `layouts` names, "
    "so take out any whose files should stay off it."
)
_DOCUMENTS_ADVICE = (
    "Plain documents stay off the site, since plans and reports may lie among them. "
    "To publish them, add `docs` to `layouts`, and `exclude` those that are to stay off."
)
_HUB_ADVICE = "Make this folder a repository of its own with `git init`, and push it to GitHub."
_PUBLIC_OPTIONS = ("sections: [current]", "commits: dates")
_DOCS_PLACEHOLDER = "Your own pages go in this folder. MkDocs needs it to exist.\n"


@dataclass
class Setup:
    """The options of `init`. Calling the object yields the edits to make.

    The call also fills `advice` with messages about what the user still has to do or know.
    """

    project: Project
    pages: bool = False
    pull_request: bool = False
    source: str | None = None
    skill: bool = False
    agents: tuple[str, ...] = ()
    hub: str | None = None  # the folder of a hub for the agents to search, from the root
    advice: list[str] = field(default_factory=list)

    def __call__(self, tree: Tree) -> Iterator[Edit]:
        self.advice = []  # this is called again if a file changes before the edits are written
        is_for_agents = self.skill or bool(self.agents)
        if is_for_agents:
            yield from agents.edits(tree, self.agents, self.advice, skill=self.skill, hub=self.hub)
        if self.pages or not (is_for_agents or self.pull_request):
            yield from self._site_edits(tree)
        if self.pages or self.pull_request:
            yield from self._workflow_edits(tree)

    def _site_edits(self, tree: Tree) -> Iterator[Edit]:
        """Yield the edits for .gitignore and the configuration.

        mkdocs.yml is written last, because a later run that finds it skips the other files.
        """
        adds_workflow = self.pages and tree.find("", pages_workflow.PATH) is None
        ignored, new_files = [], {}
        if existing := self._existing_config(tree):
            file = tree.source.root / existing
            settings = read_config(file)
            options = self._plugin_options(tree, docs_dir_of(settings, file.parent))
            self._advise_on(existing, settings, options)
            site_dir = file.parent / str(settings.get("site_dir", "site"))
            if adds_workflow and (site := _unignored(tree, site_dir)):
                ignored.append(f"/{site}/")
        else:
            # Avoid docs/: agents write their plans there, and everything in docs_dir is published.
            docs = _unused_folder(tree, "learnsite-docs")
            site = _unused_folder(tree, "site")  # MkDocs empties this folder on each build
            ignored.append(f"/{site}/")
            options = self._plugin_options(tree, tree.source.root / docs)
            new_files[f"{docs}/.gitkeep"] = _DOCS_PLACEHOLDER
            new_files["mkdocs.yml"] = (
                f"{_config_text(tree, docs, site)}plugins:\n{_plugin_lines(options)}"
            )
        ignored.append("*.local.md")
        if self.pages:  # the hub is to become a repository, and its members are not a part of it
            listed = self.project.options.repositories
            ignored += (f"/{one.path}/" for one in listed if one.is_found)
        if adds_workflow:
            ignored.append(f"/{pages_workflow.SITE}/")
        yield Edit(".gitignore", "init", partial(_with_lines, ignored), creates=True)
        yield from starmap(_new_file, new_files.items())

    def _existing_config(self, tree: Tree) -> str | None:
        """Return the path of the site's settings. A second file would override their limits."""
        if file := self.project.config_file:
            return Path(os.path.relpath(file, tree.source.root)).as_posix()
        return tree.find("", *CONFIG_NAMES)

    def _plugin_options(self, tree: Tree, docs_dir: Path) -> list[str]:
        """Return the plugin's options as YAML lines, or none if the plugin is already listed.

        The layouts are listed by name, so that one added later is not published by accident.
        """
        if self.project.config_file:
            return []
        hub = Hub.of(self.project)
        defaults = Options(tree.source.root).with_docs_dir(docs_dir).with_repositories(hub.listed)
        found = {*_layouts_in(tree.source, defaults), *_layouts_of_members(hub)}
        if self.pages and "docs" in found:
            found.remove("docs")
            self.advice.append(_DOCUMENTS_ADVICE)
        if found:
            self.advice.append(_LAYOUTS_ADVICE.format(", ".join(sorted(found, key=LAYOUTS.index))))
        layouts = [defaults.line_enabling(found)] if found else []
        return [*layouts, *(_PUBLIC_OPTIONS if self.pages else ()), *_member_lines(hub)]

    def _advise_on(self, name: str, settings: dict[str, Any], options: list[str]) -> None:
        """Add advice on what to change in an existing mkdocs.yml."""
        kept = f"{name} is left as it is."
        if self.project.config_file:
            if self.pages:
                self.advice.append(f"{kept} Check its `sections` and `commits` before you publish.")
        elif "plugins" in settings:
            lines = _plugin_lines(options, as_item=not isinstance(settings["plugins"], dict))
            self.advice.append(
                f"{kept} Add this one item to its existing list of plugins. "
                f"A second such key would switch the other plugins off.\n\n{lines}"
            )
        else:
            self.advice.append(
                f"{kept} Add these lines to it:\n\nplugins:\n{_plugin_lines(options)}"
            )

    def _workflow_edits(self, tree: Tree) -> Iterator[Edit]:
        if tree.source.git.prefix:
            flag = "--pages" if self.pages else "--pull-request"
            raise UsageError(
                f"{flag} needs the top of the repository, where GitHub looks for workflows."
            )
        texts: dict[str, Callable[[str], str]] = {}
        if self.pages:
            self.advice.append(_PUBLIC_WARNING)
            branch = default_branch(tree.source.git)
            texts[pages_workflow.PATH] = self._pages_workflow(tree, branch)
        if self.pull_request:
            texts[pull_request_workflow.PATH] = pull_request_workflow.text
        if stale := sync(self.project.options, write=False).changes:
            files = ", ".join(change.path for change in stale)
            failing = "the first deployment" if self.pages else "every pull request"
            self.advice.append(
                f"Stale blocks: {files}. Run `learnsite sync` and commit, or {failing} fails."
            )
        new = [path for path in texts if not tree.find("", path)]
        self.advice += (f"{path} is left as it is." for path in texts if path not in new)
        if new:
            source = self._pip_source(tree)
            yield from (_new_file(path, texts[path](source)) for path in new)

    def _pages_workflow(self, tree: Tree, branch: str) -> Callable[[str], str]:
        hub = HubWorkflow(Hub.of(self.project))
        if not hub.has_members:
            config = self._existing_config(tree)
            requirements = self._requirements(tree, config)
            return partial(
                pages_workflow.text, branch=branch, config=config, requirements=requirements
            )
        self.advice += hub.advice
        if tree.source.git.top is None:
            self.advice.append(_HUB_ADVICE)
        return partial(hub.text, branch=branch)

    def _requirements(self, tree: Tree, config: str | None) -> str | None:
        """Return the requirements file of an existing site, and advise on what that site needs."""
        if config is None or tree.find("", pages_workflow.PATH):
            return None
        needs = ", ".join(site_requirements.needs(read_config(tree.source.root / config)))
        if not needs:
            return None
        file = site_requirements.requirements_file(tree)
        if file:
            self.advice.append(f"The site needs {needs}, so the workflow also installs {file}.")
        else:
            self.advice.append(
                f"The site needs {needs}, which the workflow does not install. "
                f"Add the packages to `pip install` in {pages_workflow.PATH}, or it will fail."
            )
        return file

    def _pip_source(self, tree: Tree) -> str:
        source = self.source or pip_source.installed_from(tree.source.root)
        if pip_source.is_local(source):
            self.advice.append(
                "The workflow will fail: it installs learnsite from this machine, "
                "which GitHub cannot reach. Delete it, and run this again with --source git+URL, "
                "where URL is that of learnsite's repository."
            )
        return source


def run(setup: Setup, *, write: bool) -> Plan:
    """Plan the setup in the project's own folder, and apply it if `write` is set."""
    options = replace(setup.project.options, root=setup.project.folder)
    return plan_and_write(options, setup, write=write)


def _layouts_in(source: Source, options: Options) -> Sequence[str]:
    """Return the layouts that have files, and that the options do not name."""
    return reading.read(Tree(source, options, View.PREVIEW)).unread_layouts


def _layouts_of_members(hub: Hub) -> Iterator[str]:
    """Yield the layouts of the members that have no options of their own to name them."""
    for member, project in hub.each(hub.open):
        if member.name and project.config_file is None:
            yield from _layouts_in(WorkTree(member.folder), Options(member.folder))


def _member_lines(hub: Hub) -> list[str]:
    """Return the option `repositories` as YAML lines, or none outside a hub."""
    root = hub.options.root
    items = (
        {"path": path_inside(one.folder, root) or ".", "name": one.name} for one in hub.members
    )
    lines = [f"  - {on_one_line(item)}" for item in items]
    return ["repositories:", *lines] if lines else []


def _plugin_lines(options: list[str], *, as_item: bool = True) -> str:
    """Return the plugin's YAML for `plugins:`, as a list item or as a mapping key."""
    if not options:
        return "  - learnsite\n" if as_item else "  learnsite: {}\n"
    first = "  - learnsite:\n" if as_item else "  learnsite:\n"
    return first + "".join(f"      {option}\n" for option in options)


def _unignored(tree: Tree, site_dir: Path) -> str | None:
    """Return the site folder's path, if it lies in the repository and is not git-ignored."""
    site = path_inside(site_dir.resolve(), tree.source.root)
    if not site or tree.source.ignores.ignored_among([f"{site}/"]):
        return None
    return site


def _unused_folder(tree: Tree, name: str) -> str:
    """Return `name`, prefixed with `learnsite-` until it names an absent or empty folder."""
    existing = tree.find("", name)
    if not existing:
        return name
    if tree.files(existing) or tree.folders(existing):
        return _unused_folder(tree, f"learnsite-{name}")
    return existing


def _config_text(tree: Tree, docs: str, site: str) -> str:
    """Return the text of a new mkdocs.yml, without the `plugins` key."""
    git = tree.source.git
    settings: dict[str, object] = {"site_name": readable_name(tree.source.root)}
    if remote := remote_of(git):
        settings["site_name"] = remote.name
        settings["site_url"] = remote.pages_url
        settings["repo_url"] = remote.url
        settings["edit_uri"] = edit_uri_for(remote.url, default_branch(git), join(git.prefix, docs))
    settings["docs_dir"] = docs
    if site != "site":
        settings["site_dir"] = site
    settings["theme"] = {"name": "material"}
    known = {key: value for key, value in settings.items() if value}
    return yaml.safe_dump(known, sort_keys=False, allow_unicode=True)


def _new_file(path: str, content: str) -> Edit:
    """Return an edit that writes a file only if it is absent or empty."""
    return Edit(path, "init", lambda text: text or content, creates=True)


def _with_lines(wanted: list[str], text: str) -> str:
    """Return the text of a .gitignore, with any missing `wanted` lines appended."""
    present = {line.strip().strip("/") for line in text.split("\n")}
    missing = [line for line in wanted if line.strip("/") not in present]
    if missing and text and not text.endswith("\n"):
        text += "\n"
    return text + "".join(f"{line}\n" for line in missing)
