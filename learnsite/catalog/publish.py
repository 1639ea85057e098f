"""Filtering what a site publishes: sections, commit subjects, problems and forge links."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.model.history import Commit
from learnsite.model.kinds import HISTORY_SECTIONS
from learnsite.model.problem import Problem
from learnsite.source.privacy.masking import Masking
from learnsite.source.privacy.policy import View
from learnsite.source.protocol import Source
from learnsite.source.reporter import Reporter
from learnsite.source.tree import Tree
from learnsite.text.paths import is_markdown

# A problem with one of these codes may name a note that the site has not read.
_ABOUT_UNREAD_NOTES = ("unclear-privacy", "not-indexed")


def in_sections(entries: list[Entry], tree: Tree) -> list[Entry]:
    """Return the entries that the `sections` option selects, and withhold files that have none."""
    if tree.view is View.ALL:
        return entries
    sections = set(tree.options.sections)
    kept = [entry for entry in entries if entry.section in sections]
    # A site with no history section also leaves out brainstorms and a vault's sources.
    if sections.isdisjoint(HISTORY_SECTIONS):
        kept = [one for one in kept if not (one.is_historical_record and one.kind == "note")]
    if len(kept) < len(entries):
        shown = {entry.source for entry in kept}
        for entry in entries:
            if entry.source not in shown:
                tree.withhold(entry.source, "outside `sections`")
    return kept


def commit_subjects(
    entries: Sequence[Entry], tree: Tree, excluded: Collection[Commit]
) -> dict[Commit, str]:
    """Return the commit subjects that a site may show, with credentials masked.

    The `excluded` commits are left out, and so is any commit that changed an unpublished note.
    """
    if tree.view is View.ALL or tree.options.commits == "dates":  # no command shows a subject
        return {}
    history, raw_subjects, _ = tree.source.log
    published = {entry.source for entry in entries}
    # A removed note may have been private, so it counts as unpublished.
    gone = (
        new_name or path
        for path, (_, new_name) in history.removals.items()
        if is_markdown(path) and new_name not in published
    )
    # A hub does not know which of its members' notes are private.
    unread = (*tree.policy.hidden, *filter(tree.options.is_of_a_member, history.changes))
    unpublished = (*tree.withheld, *filter(is_markdown, unread), *gone)
    private_commits = {commit for path in unpublished for commit in history.changes.get(path, ())}
    private_commits.update(excluded)
    # A merge's subject names the work that it brings.
    private_commits |= {commit.merge for commit in private_commits if commit.merge}
    masking = Masking.of(tree.options)
    return {
        commit: _masked(masking, subject)
        for commit, subject in raw_subjects.items()
        if commit not in private_commits
    }


def commit_authors(tree: Tree) -> Mapping[Commit, str]:
    """Return the name of each commit's author in `serve`. A built site names nobody."""
    is_shown = tree.view is View.PREVIEW and tree.options.commits != "dates"
    return tree.source.log.authors if is_shown else {}


def public_problems(
    found: Iterable[Problem],
    tree: Tree,
    withheld: Collection[str],
    private_problems: Collection[Problem],
) -> list[Problem]:
    """Return the problems that reveal nothing about an unpublished source, not even its name."""
    masking = Masking.of(tree.options)
    public = []
    for problem in found:
        if problem.path == ".":  # git's message may contain local paths
            public.append(replace(problem, message=_masked(masking, problem.message)))
        elif not (
            problem.code in _ABOUT_UNREAD_NOTES
            or problem.path in withheld
            or problem in private_problems
            or tree.policy.why_by_name(problem.path)
        ):
            public.append(problem)
    return public


def files_on_forge(entries: Sequence[Entry], others: Iterable[str], source: Source) -> set[str]:
    """Return the entries' sources and the other paths, if the forge can have them too.

    That excludes missing files, git-ignored files and files in a nested repository.
    """
    paths = {entry.source for entry in entries}
    paths.update(item.source for entry in entries for item in entry.waiting if item.source)
    paths.update(others)
    return {
        path
        for path in paths
        if source.item(path)
        and not (source.ignores.is_nested(path) or source.ignores.is_ignored(path))
    }


@cached
def _masked(masking: Masking, text: str) -> str:
    """Mask the credentials in a text. They are not reported, since a commit cannot be edited."""
    return masking.apply(Reporter(), text, ".")
