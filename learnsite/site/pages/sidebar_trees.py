"""Each section's tree as a JSON file. The sidebar loads it, so pages need not contain the tree."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import partial

from learnsite.site.context import Context
from learnsite.site.page import Output, StaticFile, index_file
from learnsite.site.parts.section_tree import Node
from learnsite.site.urls import from_root

_FOLDER = "assets/learnsite/trees"  # must match the path in tree.js


def outputs(site: Context) -> Iterator[Output]:
    for section in site.by_section:
        yield StaticFile.of_text(f"{_FOLDER}/{section}.json", partial(_json, site, section))


def in_folder(site: Context, folder: str) -> Iterator[Output]:
    if folder == _FOLDER:
        yield from outputs(site)


def _json(site: Context, section: str) -> str:
    def data(node: Node) -> list[object]:
        """Return a node's label, its URL relative to the site root, and its children."""
        file = index_file(node.entry.page) if node.entry else ""
        url = from_root(file, "", site.settings.directory_urls)
        return [node.label, url, *map(data, node.children)]

    return json.dumps(data(site.tree(section).root), ensure_ascii=False, separators=(",", ":"))
