"""Reading a repository into a Catalog."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from learnsite.analysis import addresses
from learnsite.analysis.links import Connections
from learnsite.analysis.resolver import Resolver
from learnsite.analysis.trail import Trails
from learnsite.model import Catalog, Entry
from learnsite.repo.disk import Disk
from learnsite.repo.history import History
from learnsite.repo.options import Options
from learnsite.repo.tree import Tree, View, is_markdown
from learnsite.systems.notes import Part
from learnsite.systems.screen import Screen
from learnsite.systems.table import SYSTEMS


@dataclass(frozen=True)
class Loaded:
    catalog: Catalog
    tree: Tree
    resolver: Resolver
    connections: Connections
    history: History
    trails: Trails
    own_pages: Mapping[str, str]  # those of the user's pages that no system claimed

    @property
    def taken(self) -> set[str]:
        return _folders(self.own_pages)

    def gather_problems(self) -> None:
        of_history = [self.history.problem] if self.history.problem and self.catalog.entries else []
        self.catalog.problems = self.tree.options.audible(
            [*self.tree.problems, *of_history, *self.connections.problems(), *self.tree.disk.ignores.problems()]
        )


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
    read: Callable[[Part, Tree], Iterable[Entry]] = lambda part, tree: part(tree),
) -> Loaded:
    """`own_pages` maps the source of each of the user's own pages to its file in the site.

    `hidden` holds the sources that the engine keeps off the site, each with why.
    """
    tree = Tree(disk or Disk(options.root), options, view, masked=True)
    tree.hidden = hidden or {}
    tree.screen = None if view is View.ALL else Screen()
    catalog = Catalog(withheld=tree.withheld, indexes=tree.indexes)
    for system in SYSTEMS:
        for part in system.parts(tree):
            catalog.entries += read(part, tree)
    claimed = catalog.claimed.union(tree.claimed)
    unclaimed = {source: file for source, file in (own_pages or {}).items() if source not in claimed}
    addresses.assign(catalog.entries, _folders(unclaimed))
    if view is not View.ALL:
        _keep_sections(catalog, options.sections)
    history = tree.history
    _take_in(history, catalog, tree)
    resolver = Resolver(catalog, tree, history)
    connections = Connections(catalog.entries, resolver)
    trails = Trails(catalog.entries, connections, history)
    loaded = Loaded(catalog, tree, resolver, connections, history, trails, unclaimed)
    loaded.gather_problems()
    return loaded


def date_by_git(entry: Entry, history: History) -> None:
    """A file with no date of its own takes git's: history its first commit, and current truth its last."""
    if entry.whole_file and entry.date is None and (commits := history.changes.get(entry.source)):
        entry.date = commits[-1 if entry.layer == "history" else 0].day


def _take_in(history: History, catalog: Catalog, tree: Tree) -> None:
    for entry in catalog.entries:
        date_by_git(entry, history)
    quiet = Tree(tree.disk, tree.options, masked=True)  # a commit cannot be edited, so there is no use in reporting it
    for commit in history.commits:
        commit.subject = "" if tree.options.commits == "dates" else quiet.mask(commit.subject, ".")
    # A subject may well be about an unpublished note; and of a note that is gone, no one can tell whether it was.
    published = {entry.source for entry in catalog.entries}
    gone = [name or path for path, (_, name) in history.removals.items() if is_markdown(path) and name not in published]
    for source in (*catalog.withheld, *filter(is_markdown, tree.hidden), *gone):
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
