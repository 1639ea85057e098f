"""Finding which images and other files in the docs folder are used by its pages."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File

from learnsite.text import frontmatter
from learnsite.text.markdown.document import parse
from learnsite.text.paths import join_link

# The extensions of files that may refer to other files.
_LINKING_EXTENSIONS = (".css", ".html", ".js", ".json", ".webmanifest", ".yml", ".yaml")
_FOLDERS_AT_END = re.compile(r"[\w./-]*$")
# The address in a media tag. Notes show such tags as text, so the parser finds no link in them.
_MEDIA = re.compile(r"""\b(?:src|srcset|poster|data)=["']?([^\s"'>#?]+)""")
_QUERY_OR_FRAGMENT = re.compile(r"[#?]")
_MAX_PATH = 300  # characters


def text_of(file: File) -> str:
    """Return a file's text with undecodable bytes replaced, or "" if it cannot be read.

    Errors are left for the code that publishes the file to report.
    """
    try:
        return file.content_bytes.decode(errors="replace")
    except OSError:
        return ""


def used_by(pages: list[File], files: list[File]) -> list[File]:
    """Return the files that the pages embed, link to or name, and backup copies of the pages."""
    if not (pages and files):
        return []
    paths: set[str] = set()
    names: set[str] = set()
    for page in pages:
        for target in _targets(text_of(page)):
            paths |= _possible_paths(target, page.src_uri)
            names.add(target.casefold())  # an embed may name a file of any folder
    # An editor or a merge names its copy after the page: `a.md~`, `a.md.orig`.
    page_paths = tuple(page.src_uri for page in pages)
    paths.update(file.src_uri for file in files if file.src_uri.startswith(page_paths))
    return [
        file
        for file in files
        if file.src_uri in paths or posixpath.basename(file.src_uri).casefold() in names
    ]


def unused_by_site(files: list[File], shown: list[File], config: MkDocsConfig) -> list[File]:
    """Return the `files` that no shown page, stylesheet, template or setting refers to."""
    if not files:
        return []
    unused = {file.src_uri: file for file in files}
    for origin, text in _referring_texts(shown, unused, config):
        named = [path for path in unused if _refers_to(text, origin, path)]
        for path in named:
            del unused[path]
    return list(unused.values())


def _targets(text: str) -> Iterator[str]:
    """Yield each string in a page that may name a file: properties, media sources and links."""
    fields, body, _ = frontmatter.split(text)
    for key in fields.fields:
        yield from fields.items(key)
    for address in _MEDIA.findall(body):
        yield unquote(address)
    for reference in parse(body).references:
        if reference.form != "mention":
            path = _QUERY_OR_FRAGMENT.split(reference.target)[0]
            yield unquote(path).strip()


def _possible_paths(target: str, origin: str) -> set[str]:
    """Return each path in the docs folder that a link in the file `origin` may mean."""
    from_file = join_link(posixpath.dirname(origin), target)
    from_page_url = join_link(posixpath.splitext(origin)[0], target)
    from_docs = target.lstrip("/")
    from_above_docs = from_docs.partition("/")[2]
    return {
        from_file,
        from_page_url,
        from_docs,
        from_above_docs,
    }


def _referring_texts(
    shown: list[File], unused: dict[str, File], config: MkDocsConfig
) -> Iterator[tuple[str, str]]:
    """Yield the path and text of each page, asset, setting and template that may refer to a file.

    The path is empty for anything outside docs_dir.
    Files still in `unused` are skipped. The caller removes files from it while iterating.
    """
    for file in shown:
        may_link = file.is_documentation_page() or file.src_uri.endswith(_LINKING_EXTENSIONS)
        if may_link and file.src_uri not in unused:
            yield file.src_uri, unquote(text_of(file))
    settings = (
        config.extra_css,
        [str(script) for script in config.extra_javascript],
        dict(config.theme),
        dict(config.extra),
        config.nav,
    )
    yield "", repr(settings)
    if config.theme.custom_dir:
        for template in Path(config.theme.custom_dir).rglob("*.html"):
            yield "", template.read_text("utf-8", "replace")


def _refers_to(text: str, origin: str, path: str) -> bool:
    """Return whether the text of the file `origin` refers to the file at `path`.

    This is a plain text search, since the user's pages are in a Markdown dialect we do not parse.
    """
    name = posixpath.basename(path)
    for found in re.finditer(re.escape(name), text):
        before = text[max(0, found.start() - _MAX_PATH) : found.start()]
        folders = _FOLDERS_AT_END.search(before)
        target = folders[0] + name if folders else name
        if path in _possible_paths(target, origin):
            return True
        if "/" in path and before.endswith(path.removesuffix(name)):  # folder names may have spaces
            return True
    return False
