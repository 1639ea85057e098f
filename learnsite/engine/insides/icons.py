"""Keeping MkDocs from listing the icons of Material."""

from __future__ import annotations

import os
from pathlib import Path

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig


def skip(config: MkDocsConfig) -> None:
    """MkDocs lists a theme's files in order to copy them, and then drops Material's 14,000 icons one by one."""
    theme, get_env = config.theme, config.theme.get_env

    def visible() -> list[str]:
        found: set[str] = set()
        for top in theme.dirs:
            for folder, below, names in os.walk(top):
                below[:] = [name for name in below if not name.startswith(".")]
                found.update(Path(folder, name).relative_to(top).as_posix() for name in names)
        return sorted(found)

    def without_icons() -> Environment:
        env = get_env()
        env.loader.list_templates = visible  # type: ignore[method-assign, union-attr]
        return env

    theme.get_env = without_icons  # type: ignore[method-assign]
