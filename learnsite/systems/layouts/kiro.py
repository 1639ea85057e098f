"""Kiro's specs: requirements, a design and tasks for each feature."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.source.tree import Tree
from learnsite.systems.layouts.readers import features
from learnsite.systems.layouts.readers.features import About, Feature, Features, Notes
from learnsite.systems.layouts.readers.layout import INSTALLED_COMMANDS, package_of
from learnsite.text import dates
from learnsite.text.paths import join, name_of

_SPECS = ".kiro/specs"


def _features(tree: Tree) -> Iterator[Feature]:
    for specs in tree.anywhere(_SPECS):
        for folder, status in features.folders_with_archive(tree, specs):
            name = name_of(folder)
            about = About(status, closed=dates.leading_day(name) if status else None)
            yield Feature(folder, join(package_of(specs, _SPECS), name), about)


def _about(tree: Tree, feature: Feature, notes: Notes) -> About:
    """Add the phase and dates in a feature's `spec.json`, which Kiro-style kits write."""
    state = features.json_texts(tree, tree.find(feature.folder, "spec.json"))
    return feature.about._replace(
        status=feature.about.status or state.get("phase", "").lower() or None,
        created=dates.leading_day(state.get("created_at", "")),
        changed=dates.leading_day(state.get("updated_at", "")),
    )


LAYOUT = Features(
    "kiro",
    _features,
    main=("requirements.md", "bugfix.md"),
    about=_about,
    translates_titles=True,
    boilerplate=(r"\.kiro/settings/", rf"{INSTALLED_COMMANDS}kiro[-./]"),
    privacy=features.PRIVACY,
)
