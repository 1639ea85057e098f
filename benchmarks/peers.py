"""The same Markdown, for the other generators. They skip dot-folders, so the dot goes."""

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
_QUIET = "validation: {nav: {omitted_files: ignore}, links: {not_found: ignore}}\n"


def _notes(source: Path, below: str) -> dict[str, str]:
    notes = {}
    for path in source.rglob("*.md"):
        if path.name != "CLAUDE.md" and not path.is_relative_to(source / "site"):
            name = _DOT_OF_FOLDER.sub("", f"{below}/{path.relative_to(source).as_posix()}")
            notes[name] = _DOT_OF_FOLDER.sub("", _readable(path.read_text("utf-8", "replace")))
    return notes


def _readable(text: str) -> str:
    """Return a note without its front matter if that is not YAML, at which Zensical gives up."""
    try:
        frontmatter.loads(text)
    except (yaml.YAMLError, TypeError, ValueError):
        return str(YAMLHandler().split(text.lstrip())[1])
    return text


def stock(source: Path, folder: Path) -> None:
    write(
        folder,
        _notes(source, "docs") | {"docs/index.md": "# Home\n", "mkdocs.yml": _MATERIAL + _QUIET},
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
    for path in (folder / "site", folder / "public", folder / ".cache", *more):
        shutil.rmtree(path, ignore_errors=True)
