"""Loading a Catalog from a source, in three steps: read, screen, link."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from learnsite import progress
from learnsite.cache import cached
from learnsite.catalog import addresses, copies, publish, published_indexes, reading, superseded
from learnsite.catalog.addresses import Address
from learnsite.catalog.claims import check, drift
from learnsite.catalog.claims import problems as claim_problems
from learnsite.catalog.claims.code import definers
from learnsite.catalog.claims.code.codebase import Codebase
from learnsite.catalog.health import (
    agent_loads,
    instruction_sizes,
    loaded_twice,
    low_priority,
    root_instructions,
)
from learnsite.catalog.links import link_graph
from learnsite.catalog.links.resolver import Resolver
from learnsite.catalog.past import site_history
from learnsite.catalog.past.git_dates import GitDates
from learnsite.catalog.reading import Reading
from learnsite.model.catalog import Catalog
from learnsite.model.claims import Checked
from learnsite.model.entry import Entry
from learnsite.model.problem import Problem
from learnsite.source.config.options import Options
from learnsite.source.privacy.policy import SiteFacts, View
from learnsite.source.protocol import Source
from learnsite.source.tree import Tree
from learnsite.systems import wiki_index
from learnsite.systems.table import PRIVACY, SYSTEMS

NO_SITE = SiteFacts()


def load(
    source: Source,
    options: Options,
    site_facts: SiteFacts = NO_SITE,
    *,
    advice: Sequence[Problem] = (),
    on_entry: reading.OnEntry = None,
    for_recall: bool = False,
) -> Catalog:
    """Read a source and return its catalog.

    `advice` holds problems that the caller has already found, such as stale blocks. `on_entry` is
    called with each entry as it is read, before it is known whether the entry is published.
    `for_recall` adds what a site's catalog always has: the code's files, and what they define.
    """
    try:
        return _load(source, options, site_facts, advice, on_entry, for_recall)
    finally:
        progress.end()


def _load(
    source: Source,
    options: Options,
    site_facts: SiteFacts,
    advice: Sequence[Problem],
    on_entry: reading.OnEntry,
    for_recall: bool,
) -> Catalog:
    view = site_facts.view
    tree = Tree(source, options, view, masked=True, hidden=site_facts.hidden, declared=PRIVACY)
    read = reading.read(tree, on_entry)
    entries = read.entries

    claimed = _claimed(tree, read)
    # For an earlier revision, claim today's notes too, or MkDocs would publish the newer ones.
    if source.today and site_facts.own_pages:
        today = tree.fork(source=source.today)
        claimed |= _claimed(today, reading.read(today))
    own_pages = {name: file for name, file in site_facts.own_pages.items() if name not in claimed}
    # Entries outside `sections` get an address too, so that the option changes no URL.
    placed = addresses.assign(entries, addresses.folders_of(own_pages, site_facts.members))
    published = {entry: placed[entry] for entry in publish.in_sections(entries, tree)}

    with closing(source.objects):
        completed = _completed_entries(published, source)
        finished = superseded.apply(replace(read, entries=completed), tree)
        if view is not View.ALL:
            finished = published_indexes.with_published_items(finished, tree)
        linked, code = _link(replace(read, entries=finished), tree, claimed, own_pages, advice)
        if view is View.ALL and not for_recall:
            return linked
        defined = definers.find(code.files, source.objects)
        return replace(linked, files=code.files.paths, definers=defined)


def _claimed(tree: Tree, read: Reading) -> set[str]:
    """Return every file that a reader has claimed, whether or not it is published."""
    sources = (entry.source for entry in read.entries)
    return {*tree.claimed, *tree.withheld, *read.shared_files, *sources}


def _completed_entries(placed: Mapping[Entry, Address], source: Source) -> list[Entry]:
    """Return the entries with their addresses, dates and parents set. Parents must come first."""
    git_dates = GitDates(source)
    finished: dict[Entry | None, Entry] = {}
    for entry, address in placed.items():
        finished[entry] = _completed_entry(
            entry, address, *git_dates.of(entry), finished.get(entry.parent)
        )
    return list(finished.values())


@cached
def _completed_entry(
    entry: Entry, address: Address, date: str | None, created: str | None, parent: Entry | None
) -> Entry:
    """Return a copy of the entry with these fields set.

    The cache returns the same object for an unchanged entry, so results cached by entry stay valid.
    """
    return replace(entry, **address._asdict(), date=date, created=created, parent=parent)


def _link(
    read: Reading,
    tree: Tree,
    claimed: set[str],
    own_pages: Mapping[str, str],
    advice: Sequence[Problem],
) -> tuple[Catalog, Codebase]:
    """Resolve the links, run the checks that need the source, and assemble the catalog."""
    source, options, entries = tree.source, tree.options, read.entries
    history = source.log.history
    progress.show_stage("Following links")
    resolver = Resolver(read, tree)
    minor_entries = low_priority.find(entries, tree)
    linked = link_graph.follow(entries, resolver, minor_entries)
    instructions = root_instructions.examine(resolver)
    progress.show_stage("Checking claims")
    code = Codebase(resolver)
    claims = _checked_claims(entries, instructions.stand_ins, code)
    drifting = drift.find(read, linked.citations, code)

    # A fork, so that problems in files that are only measured are not reported for the site.
    measuring_tree = tree.fork()
    loads = [
        load for load in agent_loads.find(measuring_tree, entries) if load.path not in tree.withheld
    ]
    costs = instruction_sizes.costs(measuring_tree, loads)
    hosts = agent_loads.hosts_in_use(measuring_tree)
    reported = [
        *claim_problems.find(claims),
        *code.manifests.problems(),
        *(drift.problem(entry, drifts) for entry, drifts in drifting.items()),
        *root_instructions.broken_imports(measuring_tree, loads),
        *loaded_twice.find(measuring_tree, loads, hosts),
    ]
    dead_links = _without_claims(linked.problems, claims)

    found = [*tree.problems, *dead_links, *instructions.tree.problems]
    # The remedy, `git init`, would end a hub whose members are found and not listed.
    is_folder_of_clones = any(listed.is_found for listed in options.repositories)
    if history.problem and entries and not is_folder_of_clones:
        found.append(history.problem)
    named = [problem.path for problem in (*found, *advice)]
    hosted = publish.files_on_forge(entries, [*named, *(load.path for load in loads)], source)
    problems = options.without_ignored([*found, *source.ignores.problems()])
    advice = options.without_ignored([*advice, *reported])
    withheld = {*tree.withheld, *instructions.tree.withheld}
    progress.show_stage("Reading history")
    past = site_history.for_site(entries, tree)

    catalog = Catalog(
        entries=tuple(entries),
        problems=problems,
        advice=advice,
        public_problems=publish.public_problems(
            [*problems, *advice], tree, withheld, linked.private_problems
        ),
        places={system.name: system.places for system in SYSTEMS if system.places},
        unread_layouts=read.unread_layouts,
        unread_files=read.unread_files,
        reserved=read.reserved,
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
        copies=copies.find(entries),
        unpublished_values=linked.unpublished_values,
        files=frozenset(),
        definers={},
        history=history,
        subjects=publish.commit_subjects(entries, tree, past.private_commits),
        authors=publish.commit_authors(tree),
        claims=claims,
        drift=drifting,
        versions=past.versions,
        removed_entries=past.removed_entries,
        arrivals=past.arrivals,
        always_loaded=costs,
        loads=loads,
        hosts=hosts,
        instruction_files=instruction_sizes.measure(measuring_tree, instructions.files),
        linked_from_indexes=instructions.cited | wiki_index.linked_pages(entries, tree),
        low_priority=minor_entries,
    )
    return catalog, code


def _checked_claims(
    entries: Sequence[Entry], stand_ins: Sequence[Entry], code: Codebase
) -> dict[Entry, Checked]:
    """Check the current entries, and those of the root's instruction files that are no entry."""
    foreign = low_priority.installed(entries, code.tree)  # they speak of other code
    current = [entry for entry in entries if entry.layer == "current" and entry not in foreign]
    sources = {entry.source for entry in current}
    others = [entry for entry in stand_ins if entry.source not in sources]
    return check.run([*current, *others], {entry.source for entry in stand_ins}, code)


def _without_claims(links: Iterable[Problem], claims: Mapping[Entry, Checked]) -> list[Problem]:
    """Return the problems of links, except the dead links that are failed claims too."""
    failed = {
        (entry.source, claim.path)
        for entry, checked in claims.items()
        for claim in (*checked.failed, *checked.silenced)
    }
    return [one for one in links if one.code != "dead-link" or (one.path, one.target) not in failed]
