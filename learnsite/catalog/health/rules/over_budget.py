"""Instruction files that are too long for the agents that load them."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.catalog import Catalog
from learnsite.model.problem import Problem


def find(catalog: Catalog) -> Iterator[Problem]:
    for file in catalog.instruction_files:
        if file.excess:
            message = f"The file has {file.excess}."
            yield Problem("info", "over-budget", file.path, 1, message, "Shorten it.")
