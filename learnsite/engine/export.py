"""A docs tree and configuration that build without our plugin."""

from __future__ import annotations

import posixpath
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

import yaml
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import get_files

from learnsite.engine import console, pages, theme
from learnsite.repo.options import Options
from learnsite.repo.tree import View
from learnsite.site import export, labels
from learnsite.site.assemble import Assembly
from learnsite.site.page import SCRIPT, STYLESHEETS, Site
from learnsite.text.document import Reference
from learnsite.text.relink import relink
from learnsite.workflows.load import load

# Only settings that are public anyway: others may hold values from the environment.
_KEPT = ("site_url", "site_description", "repo_url", "repo_name", "copyright", "markdown_extensions")


def tree(config: MkDocsConfig, options: Options) -> dict[str, bytes]:
    """Every file of the export, by its path."""
    config.use_directory_urls = True
    files = get_files(config)
    hidden = pages.screen(files, config, options, serving=False)
    loaded = load(options, View.PUBLIC, hidden=hidden, own_pages=pages.own_pages(files, config, options.root))
    console.say(console.summary(loaded.catalog))
    site = Assembly(loaded, theme.settings(config, loaded.tree.disk.git, exporting=True)).whole()
    console.problems(site.problems)

    names = pages.take_sources(site, options.root, files, config)
    taken = set(names.values())
    moved = {pages.name_of(page, names, taken, files): export.source_name(page) for page in site.pages}
    docs = {download.file: download.make() for download in site.downloads} | {
        export.source_name(p): export.source_text(p).encode(errors="replace") for p in site.pages
    }
    own = [file for file in files if file.inclusion.is_included()]
    for file in own:
        docs[file.src_uri] = file.content_bytes
        if file.is_documentation_page():
            text = file.content_string
            if any(posixpath.basename(name) in unquote(text) for name in moved if not name.endswith("index.md")):
                docs[file.src_uri] = relink(text, partial(_moved, moved, file.src_uri)).encode()
    own_names = sorted(
        (file.src_uri for file in own if file.is_documentation_page()), key=lambda n: (n != "index.md", n)
    )
    settings = _settings(config, _nav(site, _renamed(config.nav, moved) if config.nav else own_names))
    return {"mkdocs.yml": yaml.safe_dump(settings, sort_keys=False, allow_unicode=True).encode()} | {
        f"docs/{name}": content for name, content in docs.items()
    }


def _moved(moved: dict[str, str], origin: str, reference: Reference) -> tuple[str | None, bool]:
    """A link from one of the user's pages to one of ours."""
    path, mark, fragment = reference.target.partition("#")
    folder = posixpath.dirname(origin)
    new = moved.get(posixpath.normpath(posixpath.join(folder, unquote(path))))
    return (quote(posixpath.relpath(new, folder or ".")) + mark + fragment if new else reference.target), False


def _renamed(nav: Any, moved: dict[str, str]) -> Any:
    if isinstance(nav, dict):
        return {title: _renamed(item, moved) for title, item in nav.items()}
    return [_renamed(item, moved) for item in nav] if isinstance(nav, list) else moved.get(nav, nav)


def _nav(site: Site, own: list[Any]) -> list[Any]:
    indexes = {page.section: export.source_name(page) for page in reversed(site.pages)}
    overview = [{"Overview": indexes["overview"]}]
    nav = [*overview, *own] if indexes["overview"] == "index.md" else [*own, *overview]
    for title, sections in labels.TABS.items():
        if members := [{labels.SECTIONS[name].title: indexes[name]} for name in sections if name in indexes]:
            nav += members if len(sections) == 1 else [{title: members}]
    return nav


def _without_nulls(value: Any) -> Any:
    """A `!!python/name` tag reads as nothing, and no option takes that."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value if item is not None] if isinstance(value, list) else value


def _settings(config: MkDocsConfig, nav: list[Any]) -> dict[str, Any]:
    typed = theme.typed(config)
    look = typed["theme"] if isinstance(typed.get("theme"), dict) else {}
    return {
        "site_name": config.site_name,
        **{key: _without_nulls(typed[key]) for key in _KEPT if typed.get(key)},
        "theme": theme.MATERIAL_DEFAULTS | _without_nulls(look | {"custom_dir": None}) | {"name": "material"},
        "extra_css": [*STYLESHEETS, *typed.get("extra_css", [])],
        "extra_javascript": [{"path": SCRIPT, "type": "module"}, *typed.get("extra_javascript", [])],
        "validation": {"nav": {"omitted_files": "ignore"}},
        "nav": nav,
    }
