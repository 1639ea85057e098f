"""A docs tree and configuration that build without our plugin."""

from __future__ import annotations

import posixpath
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

import yaml
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, InclusionLevel, get_files

from learnsite.engine import console, export_pages, pages, theme
from learnsite.engine.docs_dir import DocsDir
from learnsite.engine.export_settings import ExportSettings
from learnsite.engine.moment import Moment
from learnsite.model.kinds import SECTIONS
from learnsite.site import export, labels
from learnsite.site.page import Site
from learnsite.source.options import Options
from learnsite.text.document import Reference
from learnsite.text.relink import relink
from learnsite.text.words import count


def tree(config: MkDocsConfig, options: Options) -> tuple[dict[str, bytes], list[str]]:
    """Return every file of the export, by its path, and each thing that could not be carried over."""
    config.use_directory_urls = True
    files = get_files(config)
    moment = Moment(replace(options, sync="never"), guard=None)  # an export changes no source
    docs_dir = DocsDir(config, options, moment.source, serving=False)
    docs_dir.screen(files)
    drafts = list(export_pages.drafts(files, config))
    for draft in drafts:
        draft.inclusion = InclusionLevel.DRAFT
    look = theme.settings(config, moment.source.git, exporting=True)
    assembly = moment.assemble(docs_dir.surroundings(files), look)
    console.say(console.summary(assembly.catalog))
    site = assembly.whole()
    console.problems(options.without_ignored([*site.problems, *docs_dir.problems]))

    names = docs_dir.take_sources(site, files)
    taken = set(names.values())
    moved = {
        pages.name_of(page, names, taken, files): export.source_name(page) for page in site.pages
    }
    own = [file for file in files if file.inclusion.is_included()]
    docs = {download.file: download.make() for download in site.downloads}
    docs |= {
        export.source_name(page): export.source_text(page).encode(errors="replace")
        for page in site.pages
    }
    docs |= {file.src_uri: _own_content(file, config, moved) for file in own}

    own_pages = sorted(
        (file.src_uri for file in own if file.is_documentation_page()),
        key=lambda n: (n != "index.md", n),
    )
    left_out = {file.src_uri for file in get_files(config)} - docs.keys() - moved.keys()
    own_nav = _renamed(config.nav, moved, left_out) if config.nav else own_pages
    settings = ExportSettings(config)
    written = yaml.safe_dump(
        settings.with_nav(_nav(site, own_nav or [])), sort_keys=False, allow_unicode=True
    )
    lost = settings.lost + ([count(len(drafts), "draft")] if drafts else [])
    return {"mkdocs.yml": written.encode()} | {
        f"docs/{name}": content for name, content in docs.items()
    }, lost


def _own_content(file: File, config: MkDocsConfig, moved: dict[str, str]) -> bytes:
    if not file.is_documentation_page():
        return file.content_bytes
    text = export_pages.with_snippets(file, config)
    if any(
        posixpath.basename(name) in unquote(text) for name in moved if not name.endswith("index.md")
    ):
        text = relink(text, partial(_moved, moved, file.src_uri))
    return file.content_bytes if text == file.content_string else text.encode()


def _moved(moved: dict[str, str], origin: str, reference: Reference) -> tuple[str | None, bool]:
    """A link from one of the user's pages to one of ours."""
    path, mark, fragment = reference.target.partition("#")
    folder = posixpath.dirname(origin)
    new = moved.get(posixpath.normpath(posixpath.join(folder, unquote(path))))
    return (
        quote(posixpath.relpath(new, folder or ".")) + mark + fragment if new else reference.target
    ), False


def _renamed(nav: Any, moved: dict[str, str], left_out: set[str]) -> Any:
    """Return the user's navigation with our pages' new names, and without the pages that are not exported."""
    if isinstance(nav, dict):
        return {
            title: kept for title, item in nav.items() if (kept := _renamed(item, moved, left_out))
        }
    if isinstance(nav, list):
        return [kept for item in nav if (kept := _renamed(item, moved, left_out))]
    return None if nav in left_out else moved.get(nav, nav)


def _nav(site: Site, own: list[Any]) -> list[Any]:
    indexes = {page.section: export.source_name(page) for page in reversed(site.pages)}
    # A page with no title in the navigation is most likely called as its file is.
    taken = [
        str(next(iter(tab))) if isinstance(tab, dict) else str(tab).removesuffix(".md")
        for tab in own
    ]
    overview = [{labels.free_title("Overview", taken): indexes["overview"]}]
    nav = [*overview, *own] if indexes["overview"] == "index.md" else [*own, *overview]
    for title, sections in labels.TABS.items():
        if present := [name for name in sections if name in indexes]:
            members = [{SECTIONS[name].title: indexes[name]} for name in present]
            nav.append(
                {
                    labels.free_title(title, taken): indexes[present[0]]
                    if len(sections) == 1
                    else members
                }
            )
    return nav
