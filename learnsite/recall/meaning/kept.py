"""Where a repository's vectors are kept. Asking whether there are any costs no library."""

from __future__ import annotations

from pathlib import Path

from learnsite.cache import Content, NamedValue
from learnsite.recall.meaning import RUN_INDEX, MeaningUnavailable
from learnsite.recall.meaning.model_files import ModelFiles

_VERSION = 1  # raise it when the pieces change, or how they are stored


def vectors_of(folder: Path) -> NamedValue:
    """Return the place of a repository's vectors. They outlive an upgrade: they take minutes."""
    return NamedValue("vectors", _VERSION, str(folder), across_versions=True)


def fetch(folder: Path, model_name: str) -> Content:
    """Return what `learnsite index` has made for a repository with this model."""
    kept = vectors_of(folder).fetch(model_name)
    if kept is None:
        raise MeaningUnavailable(f"The notes have no vectors yet. {RUN_INDEX}")
    if not ModelFiles(*kept.facts["model"]).are_unchanged:
        raise MeaningUnavailable(f"The model's files have changed, or are gone. {RUN_INDEX}")
    return kept
