"""Copying a repository's notes into projects for stock MkDocs, Zensical and Hugo.

Those generators skip dot-folders, so the leading dot is removed from paths and links.
"""

from __future__ import annotations

import re
import shutil
from pathlib import Path

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

from benchmarks.corpus import write

_MATERIAL = """\
site_name: Bench
theme: {name: material}
markdown_extensions: [pymdownx.highlight, pymdownx.superfences]
"""
_DOT_OF_FOLDER = re.compile(r"(?<=[(/])\.(?=[a-z])")  # in a path or a link
_NO_WARNINGS = "validation: {nav: {omitted_files: ignore}, links: {not_found: ignore}}\n"


def _notes(source: Path, below: str) -> dict[str, str]:
    notes = {}
    for path in source.rglob("*.md"):
        if path.name != "CLAUDE.md" and not path.is_relative_to(source / "site"):
            name = _DOT_OF_FOLDER.sub("", f"{below}/{path.relative_to(source).as_posix()}")
            notes[name] = _DOT_OF_FOLDER.sub(
                "", _without_bad_front_matter(path.read_text("utf-8", "replace"))
            )
    return notes


def _without_bad_front_matter(text: str) -> str:
    """Return a note, without its front matter if that is invalid YAML, which stops Zensical."""
    try:
        frontmatter.loads(text)
    except (yaml.YAMLError, TypeError, ValueError):
        return str(YAMLHandler().split(text.lstrip())[1])
    return text


def stock(source: Path, folder: Path) -> None:
    write(
        folder,
        _notes(source, "docs")
        | {"docs/index.md": "# Home\n", "mkdocs.yml": _MATERIAL + _NO_WARNINGS},
    )


def zensical(source: Path, folder: Path) -> None:
    notes = _notes(source, "docs")
    sections = sorted({name.split("/")[1] for name in notes if name.count("/") > 1})
    indexes = {f"docs/{name}/index.md": f"# {name}\n" for name in (".", *sections)}
    nav = f"nav: [index.md, {', '.join(f'{name}/index.md' for name in sections)}]\n"
    write(folder, notes | indexes | {"mkdocs.yml": _MATERIAL + nav})


def hugo(source: Path, folder: Path) -> None:
    layouts = {
        f"layouts/_default/{name}.html": "<html><body>{{ .Content }}</body></html>"
        for name in ("single", "list")
    }
    write(
        folder,
        _notes(source, "content")
        | layouts
        | {"hugo.toml": 'disableKinds = ["taxonomy", "term", "rss"]\n'},
    )


def make_cold(folder: Path, *more: Path) -> None:
    """Delete a project's output and cache, and the folders in `more`."""
    for path in (folder / "site", folder / "public", folder / ".cache", *more):
        shutil.rmtree(path, ignore_errors=True)
