"""Exporting the site as a docs folder and a mkdocs.yml that build without the plugin."""

from __future__ import annotations

import posixpath
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

import yaml
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel, get_files

from learnsite.engine import console, theme
from learnsite.engine.build import pages
from learnsite.engine.build.docs_dir import DocsDir
from learnsite.engine.build.own_pages import OwnPages
from learnsite.engine.export import export_pages
from learnsite.engine.export.export_settings import ExportSettings
from learnsite.engine.snapshot import Snapshot
from learnsite.model.kinds import SECTIONS
from learnsite.site import export, labels
from learnsite.site.page import Site
from learnsite.source.config.options import Options
from learnsite.text.editing.relink import relink
from learnsite.text.markdown.slots import Reference
from learnsite.text.paths import join_link
from learnsite.text.strings import count


def export_files(config: MkDocsConfig, options: Options) -> tuple[dict[str, bytes], list[str]]:
    """Return the export's files by path, and a list of the things it could not carry over."""
    config.use_directory_urls = True
    files = get_files(config)
    snapshot = Snapshot(replace(options, sync="never"), guard=None)  # an export changes no source
    docs_dir = DocsDir(config, options, snapshot.source, serving=False)
    docs_dir.screen(files)
    drafts = list(export_pages.drafts(files, config))
    for draft in drafts:
        draft.inclusion = InclusionLevel.DRAFT
    theme_settings = theme.settings(config, snapshot.source.git, options.at, exporting=True)
    assembly = snapshot.assemble(docs_dir.site_facts(files), theme_settings)
    console.say(console.summary(assembly.catalog, options))
    console.say(docs_dir.summary())
    site = assembly.whole()
    console.problems(options.without_ignored([*site.problems, *docs_dir.problems]))

    moved = _new_names(site, docs_dir.take_sources(site, files), files)
    own_files = [file for file in files if file.inclusion.is_included()]
    docs = _generated_files(site)
    for file in own_files:
        docs[file.src_uri] = _own_content(file, config, docs_dir.own_pages, moved)

    if config.nav:
        left_out = {file.src_uri for file in get_files(config)} - docs.keys() - moved.keys()
        own_nav = _updated_nav(config.nav, moved, left_out) or []
    else:
        own_nav = _default_nav(own_files)
    settings = ExportSettings(config)
    new_config = settings.with_nav(_nav(site, own_nav))
    exported = {
        "mkdocs.yml": yaml.safe_dump(new_config, sort_keys=False, allow_unicode=True).encode()
    }
    for name, content in docs.items():
        exported[f"docs/{name}"] = content

    lost = list(settings.lost)
    if drafts:
        lost.append(count(len(drafts), "draft"))
    return exported, lost


def _new_names(site: Site, names: dict[str, str], files: Files) -> dict[str, str]:
    """Map each generated page's name in the user's nav and links to its name in the export."""
    taken = set(names.values())
    return {
        pages.name_of(page, names, taken, files): export.source_name(page) for page in site.pages
    }


def _generated_files(site: Site) -> dict[str, bytes]:
    """Return the content of the generated downloads and pages, by path in the docs folder."""
    docs = {download.file: download.make() for download in site.downloads}
    for page in site.pages:
        docs[export.source_name(page)] = export.source_text(page).encode(errors="replace")
    return docs


def _own_content(file: File, config: MkDocsConfig, gate: OwnPages, moved: dict[str, str]) -> bytes:
    """Return the content to export for one of the user's files.

    A page has its snippets inlined, its private parts removed and its links updated.
    """
    if not file.is_documentation_page():
        return file.content_bytes
    text = gate.for_export(export_pages.with_snippets(file, config, gate))
    if _may_link_to(moved, text):
        text = relink(text, partial(_new_target, moved, file.src_uri), keep_typed=True)
    return file.content_bytes if text == file.content_string else text.encode()


def _may_link_to(moved: dict[str, str], text: str) -> bool:
    """Return whether the text contains a moved page's file name, and so is worth parsing."""
    plain = unquote(text)
    names = (name for name in moved if not name.endswith("index.md"))
    return any(posixpath.basename(name) in plain for name in names)


def _new_target(
    moved: dict[str, str], origin: str, reference: Reference
) -> tuple[str | None, bool]:
    """Return the new target of a link in one of the user's pages, as a `relink` callback does."""
    path, mark, fragment = reference.target.partition("#")
    folder = posixpath.dirname(origin)
    old_name = join_link(folder, unquote(path))
    if path.startswith("/") or old_name not in moved:
        return reference.target, False
    new_path = posixpath.relpath(moved[old_name], folder or ".")
    return quote(new_path) + mark + fragment, False


def _default_nav(own_files: list[File]) -> list[str]:
    """Return the user's pages in the order of their names, with the home page first."""
    names = sorted(file.src_uri for file in own_files if file.is_documentation_page())
    if "index.md" in names:
        names.remove("index.md")
        names.insert(0, "index.md")
    return names


def _updated_nav(nav: Any, moved: dict[str, str], left_out: set[str]) -> Any:
    """Return the user's navigation with moved pages renamed and `left_out` pages removed."""
    if isinstance(nav, dict):
        titled = {title: _updated_nav(item, moved, left_out) for title, item in nav.items()}
        return {title: item for title, item in titled.items() if item}
    if isinstance(nav, list):
        items = [_updated_nav(item, moved, left_out) for item in nav]
        return [item for item in items if item]
    if nav in left_out:
        return None
    return moved.get(nav, nav)


def _nav(site: Site, own_tabs: list[Any]) -> list[Any]:
    """Return the whole navigation: the user's tabs, and then the generated ones."""
    indexes: dict[str, str] = {}  # the first page of each section
    for page in site.pages:
        indexes.setdefault(page.section, export.source_name(page))
    taken = [_title_of(tab) for tab in own_tabs]
    overview = {labels.free_title("Overview", taken): indexes["overview"]}
    is_home_page = indexes["overview"] == "index.md"
    nav: list[Any] = [overview, *own_tabs] if is_home_page else [*own_tabs, overview]
    for title, sections in labels.TABS.items():
        present = [name for name in sections if name in indexes]
        if not present:
            continue
        free_title = labels.free_title(title, taken)
        if len(sections) == 1:
            nav.append({free_title: indexes[present[0]]})
        else:
            nav.append({free_title: [{SECTIONS[name].title: indexes[name]} for name in present]})
    return nav


def _title_of(tab: Any) -> str:
    if isinstance(tab, dict):
        return str(next(iter(tab)))
    # A page with no title in the navigation is most likely titled after its file.
    return str(tab).removesuffix(".md")
