"""The one path from a source to a Catalog: read, publish, link."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from learnsite import progress
from learnsite.cache import cached
from learnsite.catalog import addresses, links, publish, published_indexes, reading, succession
from learnsite.catalog.addresses import Address
from learnsite.catalog.claims import drift, instruction_paths
from learnsite.catalog.health import agent_loads, instruction_files, low_priority
from learnsite.catalog.links.resolver import Resolver
from learnsite.catalog.past import site_history
from learnsite.catalog.reading import Reading
from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry
from learnsite.model.problem import Problem
from learnsite.source.config.options import Options
from learnsite.source.privacy.policy import Surroundings, View
from learnsite.source.protocol import Source
from learnsite.source.tree import Tree
from learnsite.systems import wiki_index
from learnsite.systems.table import PRIVACY, SYSTEMS

NO_SITE = Surroundings()


def load(
    source: Source,
    options: Options,
    surroundings: Surroundings = NO_SITE,
    *,
    advice: Sequence[Problem] = (),
    on_entry: reading.OnEntry = None,
) -> Catalog:
    """Return the catalog.

    `advice` is what the caller has found already, such as stale blocks. `on_entry` gets each entry
    as it is read, before it is known whether that is published.
    """
    try:
        return _load(source, options, surroundings, advice, on_entry)
    finally:
        progress.end()


def _load(
    source: Source,
    options: Options,
    surroundings: Surroundings,
    advice: Sequence[Problem],
    on_entry: reading.OnEntry,
) -> Catalog:
    view = surroundings.view
    tree = Tree(source, options, view, masked=True, hidden=surroundings.hidden, declared=PRIVACY)
    read = reading.read(tree, on_entry)
    entries = read.entries

    claimed = _claimed(tree, read)
    if source.today and surroundings.own_pages:  # or a note that came later would be MkDocs' page
        today = tree.fork(source=source.today)
        claimed |= _claimed(today, reading.read(today))
    own_pages = {name: file for name, file in surroundings.own_pages.items() if name not in claimed}
    # An entry outside `sections` keeps its claim to an address, so that no other's depends on them.
    placed = addresses.assign(entries, addresses.folders_of(own_pages))
    published = {entry: placed[entry] for entry in publish.in_sections(entries, tree)}

    finished = succession.applied(replace(read, entries=_finished(published, source)), tree)
    if view is not View.ALL:
        finished = published_indexes.with_published_items(finished, tree)
    with closing(source.objects):
        return _link(replace(read, entries=finished), tree, claimed, own_pages, advice)


def _claimed(tree: Tree, read: Reading) -> set[str]:
    """Return every file that a reader has taken, whether or not it is published."""
    sources = (entry.source for entry in read.entries)
    return {*tree.claimed, *tree.withheld, *read.shared_files, *sources}


def _finished(placed: Mapping[Entry, Address], source: Source) -> list[Entry]:
    """Return the entries with their addresses, dates and parents. A parent stands first."""
    finished: dict[Entry | None, Entry] = {}
    for entry, address in placed.items():
        finished[entry] = _with(entry, address, *_dates(entry, source), finished.get(entry.parent))
    return list(finished.values())


@cached
def _with(
    entry: Entry, address: Address, date: str | None, created: str | None, parent: Entry | None
) -> Entry:
    """An entry that has not changed stays one object, and so a key of whatever follows from it."""
    return replace(entry, **address._asdict(), date=date, created=created, parent=parent)


def _dates(entry: Entry, source: Source) -> tuple[str | None, str | None]:
    """Return an entry's date and the day on which it was made, from git if it has none.

    History takes the day of its file's first commit, and current truth that of its last.
    """
    commits = source.commits_of(entry.source) if entry.whole_file and not entry.date else ()
    if not commits:
        return entry.date, entry.created
    return commits[-1 if entry.layer == "history" else 0].day, commits[-1].day


def _link(
    read: Reading,
    tree: Tree,
    claimed: set[str],
    own_pages: Mapping[str, str],
    advice: Sequence[Problem],
) -> Catalog:
    source, options, entries = tree.source, tree.options, read.entries
    history = source.log.history
    progress.tell("Following links")
    resolver = Resolver(read, tree)
    slight = low_priority.find(entries, tree)
    linked = links.follow(entries, resolver, slight)
    drifting = drift.find(read, linked.citations, tree)
    instructions = instruction_paths.examine(
        resolver, [one for one in entries if one not in slight]
    )

    aside = tree.fork()  # what is wrong with a file that is only measured is not the site's fault
    loads = [load for load in agent_loads.find(aside, entries) if load.path not in tree.withheld]
    costs = instruction_files.costs(aside, loads)
    said = instructions.problems
    drifts = _unsaid(drift.problems(drifting, slight), said)
    dead_links = [
        problem
        for problem in _unsaid(linked.problems, [*said, *drifts])
        if not drift.is_silenced_with(problem, tree)
    ]

    found = [*tree.problems, *dead_links, *instructions.tree.problems]
    if history.problem and entries:
        found.append(history.problem)
    named = [problem.path for problem in (*found, *advice)]
    hosted = publish.hosted(entries, [*named, *(load.path for load in loads)], source)
    problems = options.without_ignored([*found, *source.ignores.problems()])
    advice = options.without_ignored([*advice, *said, *drifts])
    withheld = {*tree.withheld, *instructions.tree.withheld}
    progress.tell("Reading history")
    past = site_history.of_site(entries, tree)

    return Catalog(
        entries=tuple(entries),
        problems=problems,
        advice=advice,
        public_problems=publish.problems([*problems, *advice], tree, withheld, linked.indiscreet),
        places={system.name: system.places for system in SYSTEMS if system.places},
        unread_layouts=read.unread_layouts,
        claimed=claimed,
        withheld=tree.withheld,
        withheld_passages=tree.withheld_passages,
        shared_files=read.shared_files,
        hosted=hosted,
        own_pages=own_pages,
        images=tuple(linked.images),
        too_often_embedded=linked.too_often_embedded,
        targets=resolver.targets,
        outgoing=linked.outgoing,
        incoming=linked.incoming,
        citations=linked.citations,
        promotions=linked.promotions,
        relations=linked.relations,
        successors=linked.successors,
        unpublished_values=linked.unpublished_values,
        history=history,
        subjects=publish.subjects(entries, tree, past.silent),
        drift=drifting,
        versions=past.versions,
        departures=past.departures,
        always_loaded=costs,
        loads=loads,
        hosts=agent_loads.hosts_in_use(aside),
        instruction_files=instruction_files.measure(aside, instructions.files),
        signposted=instructions.cited | wiki_index.indexed(entries, tree),
        minor=slight,
    )


def _unsaid(problems: Iterable[Problem], said: Sequence[Problem]) -> list[Problem]:
    """Return the problems, less those whose missing path another has named with more to say."""
    missing = (problem for problem in said if problem.code in ("dead-path", "code-gone"))
    by_line, by_target = set(), set()
    for problem in missing:
        by_line.add((problem.path, problem.line))
        by_target.add((problem.path, problem.target))
    return [
        problem
        for problem in problems
        if problem.code not in ("dead-link", "code-gone")
        or not (
            (problem.path, problem.target) in by_target
            or (problem.severity == "info" and (problem.path, problem.line) in by_line)
        )
    ]
