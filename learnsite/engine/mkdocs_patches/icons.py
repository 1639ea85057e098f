"""Keeping MkDocs from listing Material's 14,000 icons, which takes a quarter of a small build.

MkDocs lists a theme's templates to find its static files, and drops all that lie in dot-folders.
"""

from __future__ import annotations

import os
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from mkdocs.theme import Theme


class _WithoutDotFolders(FileSystemLoader):
    """It loads any template, but lists only those outside dot-folders."""

    def list_templates(self) -> list[str]:
        names: set[str] = set()
        for top in self.searchpath:
            for folder, folders, files in os.walk(top):
                folders[:] = [name for name in folders if not name.startswith(".")]
                names.update(Path(folder, name).relative_to(top).as_posix() for name in files)
        return sorted(names)


def leave_unlisted(theme: Theme) -> None:
    """Give each environment that the theme makes from now on such a loader."""
    make_environment = theme.get_env

    def with_our_loader() -> Environment:
        env = make_environment()
        if type(env.loader) is FileSystemLoader:
            env.loader = _WithoutDotFolders(env.loader.searchpath)
        return env

    theme.get_env = with_our_loader  # type: ignore[method-assign]
