"""The table of the kinds of claim. A new kind is one module in `kinds`, and one row here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from learnsite.catalog.claims.claim import Claim, Verdict, Words
from learnsite.catalog.claims.code.codebase import Codebase
from learnsite.catalog.claims.code.manifests import Packages
from learnsite.catalog.claims.kinds import commands, dependencies, lines, names, paths, versions
from learnsite.catalog.claims.passages import Passage
from learnsite.catalog.claims.paths.mentions import Cited


class Kind(NamedTuple):
    subject: Any  # the type of what its claims say
    # What it finds is stored by the note's text, so it must not look at the code.
    find: Callable[[Passage, Packages], Iterable[Words[Any]]]
    # It gets all claims of its kind at once, so that it can ask git once. It keeps their order.
    judge: Callable[[Sequence[Claim[Any]], Codebase], Sequence[Verdict]]


# Where two kinds fail the same words, the earlier row is reported.
KINDS = (
    Kind(Cited, paths.find, paths.judge),
    Kind(Cited, lines.find, lines.judge),
    Kind(commands.Command, commands.find, commands.judge),
    Kind(versions.Stated, versions.find, versions.judge),
    Kind(str, dependencies.find, dependencies.judge),
    Kind(names.Parts, names.find, names.judge),
)
