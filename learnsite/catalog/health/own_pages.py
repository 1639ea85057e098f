"""Checking the user's own MkDocs pages, which are published whatever `sections` says."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from pathspec import GitIgnoreSpec

from learnsite.model.problem import Problem
from learnsite.source.config.options import Options
from learnsite.source.privacy.policy import View
from learnsite.source.protocol import Source
from learnsite.source.tree import Tree
from learnsite.systems.layouts import plans
from learnsite.systems.layouts.readers.layout import Taken
from learnsite.systems.layouts.table import is_boilerplate


def problems(source: Source, options: Options, claimed: Collection[str]) -> list[Problem]:
    """Return a problem for each credential and each agent's plan in the published pages."""
    if options.docs_dir is None:
        return []
    # MkDocs builds a page even if git ignores it.
    everywhere = replace(options, docs_dir=None, include_ignored=True)
    tree = Tree(source, everywhere, View.PUBLIC, masked=True)
    unbuilt = GitIgnoreSpec.from_lines(options.unbuilt_docs)
    published = {
        path
        for path in tree.markdown(tree.folder("", options.docs_dir) if options.docs_dir else "")
        if path not in claimed and not tree.policy.why_withheld(path)
        if not unbuilt.match_file(path.removeprefix(f"{options.docs_dir}/"))
    }
    for path in published:
        tree.text(path)  # reading a file reports its credentials
    taken = Taken(tree, is_boilerplate=is_boilerplate)
    for path in published.intersection(plans.LAYOUT.files(tree.fork(view=View.ALL), taken)):
        message = (
            "This looks like an agent's plan. It lies in `docs_dir`, so the site publishes it."
        )
        remedy = "Name its folder in `folders` with `kind: plan`, or in `exclude`."
        tree.report("warning", "published-plan", path, 1, message, remedy)
    return [problem for problem in tree.problems if problem.code in ("secret", "published-plan")]
