"""What a site may hold of the things that are not files: sections, subjects and problems."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.model.history import Commit
from learnsite.model.kinds import HISTORY_SECTIONS
from learnsite.model.problem import Problem
from learnsite.source.paths import is_markdown
from learnsite.source.privacy.masking import Masking
from learnsite.source.privacy.policy import View
from learnsite.source.protocol import Source
from learnsite.source.reporter import Reporter
from learnsite.source.tree import Tree


def in_sections(entries: list[Entry], tree: Tree) -> list[Entry]:
    """Return the entries of the `sections` option. A file that has none of them is withheld."""
    if tree.view is View.ALL:
        return entries
    sections = set(tree.options.sections)
    kept = [entry for entry in entries if entry.section in sections]
    if sections.isdisjoint(HISTORY_SECTIONS):  # then brainstorms and a vault's sources stay off too
        kept = [entry for entry in kept if not (entry.historic and entry.kind == "note")]
    if len(kept) < len(entries):
        shown = {entry.source for entry in kept}
        for entry in entries:
            if entry.source not in shown:
                tree.withhold(entry.source, "outside `sections`")
    return kept


def subjects(entries: Sequence[Entry], tree: Tree, others: Collection[Commit]) -> dict[Commit, str]:
    """Return the commits' subjects, less `others` and any that may be about an unpublished note."""
    if tree.options.commits == "dates":
        return {}
    history, typed = tree.source.log
    published = {entry.source for entry in entries}
    # Of a note that is gone, no one can tell whether it was private.
    gone = (
        new_name or path
        for path, (_, new_name) in history.removals.items()
        if is_markdown(path) and new_name not in published
    )
    unpublished = (*tree.withheld, *filter(is_markdown, tree.policy.hidden), *gone)
    silent = {commit for path in unpublished for commit in history.changes.get(path, ())}
    silent.update(others)
    masking = Masking.of(tree.options)
    return {
        commit: _masked(masking, subject)
        for commit, subject in typed.items()
        if commit not in silent
    }


def problems(
    found: Iterable[Problem], tree: Tree, withheld: Collection[str], indiscreet: Collection[Problem]
) -> list[Problem]:
    """Return the problems that say nothing of an unpublished source, not even its name."""
    masking = Masking.of(tree.options)
    public = []
    for problem in found:
        if problem.path == ".":  # what git said may hold paths of this machine
            public.append(replace(problem, message=_masked(masking, problem.message)))
        elif not (
            problem.code == "unclear-privacy"
            or problem.path in withheld
            or problem in indiscreet
            or tree.policy.why_by_name(problem.path)
        ):
            public.append(problem)
    return public


def hosted(entries: Sequence[Entry], others: Iterable[str], source: Source) -> set[str]:
    """Return those of the files which a page may name that the repository's host has too."""
    paths = {entry.source for entry in entries}
    paths.update(item.source for entry in entries for item in entry.waiting if item.source)
    paths.update(others)
    return {
        path
        for path in paths
        if source.item(path) and not (source.ignores.is_nested(path) or source.ignores.covers(path))
    }


@cached
def _masked(masking: Masking, text: str) -> str:
    """A commit cannot be edited, so a credential in it is not reported."""
    return masking.apply(Reporter(), text, ".")
