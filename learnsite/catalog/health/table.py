"""The table of health rules. A new rule is one module, one row here, and one problem code."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from learnsite.catalog.health.rules import (
    near_duplicates,
    never_hit,
    orphans,
    over_budget,
    review_due,
    unloaded_blocks,
)
from learnsite.model.catalog import Catalog
from learnsite.model.problem import Problem

# A rule sees only the catalog. A site's catalog holds only what is published, so no rule can leak.
Rule = Callable[[Catalog], Iterable[Problem]]

RULES: tuple[Rule, ...] = (
    near_duplicates.find,
    never_hit.find,
    orphans.find,
    over_budget.find,
    review_due.find,
    unloaded_blocks.find,
)
