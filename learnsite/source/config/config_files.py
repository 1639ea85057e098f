"""Where a repository's settings may lie. `search` imports this module, so it parses nothing."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from learnsite.source.config.repository_root import CONFIG_NAMES, contains, hub_folders
from learnsite.source.git.command import Git


def config_files(root: Path) -> Iterator[Path]:
    """Yield the mkdocs.yml files in a root and below it, the nearest first."""
    yield from filter(Path.is_file, (root / name for name in CONFIG_NAMES))
    clones = {root / name for name in hub_folders(root) if (root / name / ".git").exists()}
    near = sorted(file for name in CONFIG_NAMES for file in root.glob(f"*/{name}"))
    yield from (file for file in near if file.parent not in clones)
    # Deeper down, only git is quick to search.
    yield from tracked_configs(root, *(f"*/*/**/{name}" for name in CONFIG_NAMES))


def tracked_configs(root: Path, *globs: str) -> list[Path]:
    """Return the settings files that git tracks below a root, and that match any of the globs."""
    paths = Git(root).run("ls-files", "-z", "--", *(f":(glob){glob}" for glob in globs)) or ""
    return [root / path for path in paths.split("\0") if path]


def may_be_a_hub(folder: Path) -> bool:
    """Return whether a folder may have members, without parsing its mkdocs.yml."""
    return bool(hub_folders(folder)) or any(
        contains(config, b"repositories", b"INHERIT") for config in config_files(folder)
    )
