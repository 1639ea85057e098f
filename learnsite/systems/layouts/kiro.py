"""Kiro's specs: requirements, a design and tasks for each feature."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.systems.layouts import features
from learnsite.systems.layouts.features import About, Feature, Features
from learnsite.systems.layouts.layout import INSTALLED_COMMANDS, package_of
from learnsite.text import dates
from learnsite.text.paths import join, name_of
from learnsite.text.strings import one_line

_SPECS = ".kiro/specs"
_ARCHIVES = ("archive", "archived", "_archive")


def _features(tree: Tree) -> Iterator[Feature]:
    for specs in tree.anywhere(_SPECS):
        package = package_of(specs, _SPECS)
        for folder in tree.folders(specs):
            is_archive = name_of(folder).lower() in _ARCHIVES and not tree.files(folder)
            for path in tree.folders(folder) if is_archive else [folder]:
                yield Feature(
                    path, join(package, name_of(path)), "archived" if is_archive else None
                )


def _about(tree: Tree, feature: Feature, documents: Mapping[str, Note]) -> About:
    """Return the phase and dates in a feature's `spec.json`, which Kiro-style kits write."""
    state = tree.json(tree.find(feature.folder, "spec.json"))
    texts = {
        key: one_line(value.encode(errors="replace").decode())
        for key, value in state.items()
        if isinstance(value, str) and key not in tree.hidden_keys
    }
    created, changed = (
        dates.leading_day(texts.get(key, "")) for key in ("created_at", "updated_at")
    )
    return About(texts.get("phase", "").lower() or None, created, changed)


LAYOUT = Features(
    "kiro",
    _features,
    main=("requirements.md", "bugfix.md"),
    about=_about,
    translates_titles=True,
    boilerplate=(r"\.kiro/settings/", rf"{INSTALLED_COMMANDS}kiro[-./]"),
    privacy=features.PRIVACY,
)
