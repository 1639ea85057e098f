"""Reading a repository into a Catalog."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from learnsite.analysis import addresses, links
from learnsite.analysis.links import Connections
from learnsite.analysis.resolver import Resolver
from learnsite.model import Catalog, Entry
from learnsite.repo.disk import Disk
from learnsite.repo.history import History, read_history
from learnsite.repo.options import Options
from learnsite.repo.tree import Tree, View, is_markdown
from learnsite.systems.table import SYSTEMS


@dataclass(frozen=True)
class Loaded:
    catalog: Catalog
    tree: Tree
    resolver: Resolver
    connections: Connections
    history: History
    own_pages: Mapping[str, str]  # those of the user's pages that no system claimed

    @property
    def taken(self) -> set[str]:
        return _folders(self.own_pages)


def places() -> dict[str, tuple[str, ...]]:
    """Where each system looks."""
    return {system.NAME: system.PLACES for system in SYSTEMS if system.PLACES}


def load(
    options: Options,
    view: View = View.ALL,
    *,
    disk: Disk | None = None,
    own_pages: Mapping[str, str] | None = None,
    hidden: Mapping[str, str] | None = None,
    on_entry: Callable[[Entry], None] = lambda entry: None,
) -> Loaded:
    """`own_pages` maps the source of each of the user's own pages to its file in the site.

    `hidden` holds the sources that the engine keeps off the site, each with why.
    """
    tree = Tree(disk or Disk(options.root), options, view, masked=True)
    tree.hidden = hidden or {}
    catalog = Catalog(withheld=tree.withheld, indexes=tree.indexes)
    for system in SYSTEMS:
        for entry in system.read(tree):
            catalog.entries.append(entry)
            on_entry(entry)
    claimed = catalog.claimed
    unclaimed = {source: file for source, file in (own_pages or {}).items() if source not in claimed}
    addresses.assign(catalog.entries, _folders(unclaimed))
    if view is not View.ALL:
        _keep_sections(catalog, options.sections)
    history = read_history(tree.disk.git)
    _take_in(history, catalog, tree)
    resolver = Resolver(catalog, tree, history)
    connections = links.connect(catalog, resolver)
    catalog.problems = options.audible([*tree.problems, *catalog.problems])
    return Loaded(catalog, tree, resolver, connections, history, unclaimed)


def _take_in(history: History, catalog: Catalog, tree: Tree) -> None:
    """A file with no date of its own takes git's: history its first commit, and current truth its last."""
    if history.problem and catalog.entries:
        catalog.problems.append(history.problem)
    for entry in catalog.entries:
        if entry.whole_file and entry.date is None and (commits := history.changes.get(entry.source)):
            entry.date = commits[-1 if entry.layer == "history" else 0].day
    quiet = Tree(tree.disk, tree.options, masked=True)  # a commit cannot be edited, so there is no use in reporting it
    for commit in history.commits:
        commit.subject = quiet.mask(commit.subject, ".")
    # A subject may well be about an unpublished note; and of a note that is gone, no one can tell whether it was.
    published = {entry.source for entry in catalog.entries}
    gone = [name or path for path, (_, name) in history.removals.items() if is_markdown(path) and name not in published]
    for source in (*catalog.withheld, *gone):
        for commit in history.changes.get(source, ()):
            commit.subject = ""


def _folders(own_pages: Mapping[str, str]) -> set[str]:
    files = (f"/{file}".casefold() for file in own_pages.values())
    return {file.removesuffix("/index.html").strip("/") for file in files}


def _keep_sections(catalog: Catalog, sections: tuple[str, ...]) -> None:
    left_out = {entry.source for entry in catalog.entries if entry.section not in sections}
    catalog.entries = [entry for entry in catalog.entries if entry.section in sections]
    for source in left_out - {entry.source for entry in catalog.entries}:
        catalog.withheld[source] = "outside `sections`"
    for entry in catalog.entries:
        if entry.parent and entry.parent.section not in sections:
            entry.parent = None
