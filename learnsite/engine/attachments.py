"""Which images and other files of the docs folder its pages use."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File

from learnsite.text import frontmatter

_LINKING = (
    ".css",
    ".html",
    ".js",
    ".json",
    ".webmanifest",
    ".yml",
    ".yaml",
)  # files that may name others
_FOLDERS_AT_END = re.compile(r"[\w./-]*$")
_MEDIA = re.compile(
    r"""\b(?:src|srcset|poster|data)=["']?([^\s"'>#?]+)"""
)  # of tags that notes show as text
_MAX_PATH = 300  # characters


def text_of(file: File) -> str:
    """Return a file's text as far as it can be read. Whoever publishes the file reports what is wrong with it."""
    try:
        return file.content_bytes.decode(errors="replace")
    except OSError:
        return ""


def used_by(pages: list[File], files: list[File]) -> list[File]:
    """Return those of the files that one of the pages shows, links to, or names; and copies of those pages."""
    if not (pages and files):
        return []
    paths: set[str] = set()
    names: set[str] = set()
    for page in pages:
        for target in _targets(text_of(page)):
            paths |= _readings(target, page.src_uri)
            names.add(target.casefold())  # an embed may name a file of any folder
    copies = tuple(page.src_uri for page in pages)  # an editor's or a merge's: `a.md~`, `a.md.orig`
    paths.update(file.src_uri for file in files if file.src_uri.startswith(copies))
    return [
        file
        for file in files
        if file.src_uri in paths or posixpath.basename(file.src_uri).casefold() in names
    ]


def unused_by_site(files: list[File], shown: list[File], config: MkDocsConfig) -> list[File]:
    """Return those of the files that none of the user's own pages, styles, templates or settings names."""
    unused = {file.src_uri: file for file in files}
    for origin, text in _own_texts(shown, unused, config) if unused else ():
        for path in [path for path in unused if _names(text, origin, path)]:
            del unused[path]
    return list(unused.values())


def _targets(text: str) -> Iterator[str]:
    from learnsite.text.document import parse  # a build from the cache needs no parser otherwise

    fields, body, _ = frontmatter.split(text)
    yield from (value for key in fields.fields for value in fields.items(key))
    yield from map(unquote, _MEDIA.findall(body))
    for reference in parse(body).references:
        if reference.form != "mention":
            yield unquote(re.split(r"[#?]", reference.target)[0]).strip()


def _readings(target: str, origin: str) -> set[str]:
    """Return what a link may mean: from its file, from that page's own URL, or from any folder above the docs."""
    bases = (posixpath.dirname(origin), posixpath.splitext(origin)[0])
    found = {posixpath.normpath(posixpath.join(base, target)) for base in bases}
    return found | {target.lstrip("/"), target.lstrip("/").partition("/")[2]}


def _own_texts(
    shown: list[File], suspects: dict[str, File], config: MkDocsConfig
) -> Iterator[tuple[str, str]]:
    for file in shown:
        if file.src_uri not in suspects and (
            file.is_documentation_page() or file.src_uri.endswith(_LINKING)
        ):
            yield file.src_uri, unquote(text_of(file))
    settings = (
        config.extra_css,
        list(map(str, config.extra_javascript)),
        dict(config.theme),
        dict(config.extra),
    )
    yield "", repr((settings, config.nav))
    for template in (
        Path(config.theme.custom_dir).rglob("*.html") if config.theme.custom_dir else ()
    ):
        yield "", template.read_text("utf-8", "replace")


def _names(text: str, origin: str, path: str) -> bool:
    """Return whether the text names the file. The user's pages are not in our dialect, so they are not parsed."""
    name = posixpath.basename(path)
    for found in re.finditer(re.escape(name), text):
        before = text[max(0, found.start() - _MAX_PATH) : found.start()]
        folders = _FOLDERS_AT_END.search(before)
        if path in _readings((folders[0] if folders else "") + name, origin):
            return True
        if "/" in path and before.endswith(path.removesuffix(name)):  # its folders may hold spaces
            return True
    return False
