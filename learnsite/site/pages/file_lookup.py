"""files.json, with which the search box answers a path as `learnsite recall` does.

A site must not list the repository's files. So a file is found by a checksum of each tail of its
path, which only helps someone who knows that tail already.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any
from zlib import crc32

from learnsite.catalog.claims import globs
from learnsite.catalog.claims.code.paths import path_set
from learnsite.model.entry import Entry
from learnsite.model.hosts import AGENTS
from learnsite.model.kinds import KINDS
from learnsite.recall.files import bearing, results
from learnsite.recall.files.mentions import Finder, Mention
from learnsite.site.context import Context
from learnsite.site.page import Output, StaticFile, index_file
from learnsite.site.urls import from_root
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.parser import plain
from learnsite.text.paths import is_note
from learnsite.text.strings import one_line

_AMBIGUOUS = -1
_IN_JAVASCRIPT = {"(?s:": "(?:", r"\Z": "$", r"\z": "$"}
_CUT_LINK = re.compile(r"\]\([^)]*$")  # its target may be unpublished


def outputs(site: Context) -> Iterator[Output]:
    if not site.settings.exporting:  # an export has its engine's search box
        yield StaticFile("assets/learnsite/files.json", partial(_json, site))


def _json(site: Context) -> bytes:
    return json.dumps(_Lookup(site).data(), separators=(",", ":")).encode()


class _Lookup:
    """The data of files.json. A note, a rule and an answer are each known by a place in a list."""

    def __init__(self, site: Context) -> None:
        self._site = site
        catalog = site.catalog
        finder = Finder(catalog)
        bearings = ((entry, bearing.of(entry, finder)) for entry in catalog.entries)
        self._bearings = {entry: one for entry, one in bearings if one.scopes or one.mentions}
        self._places = {entry: place for place, entry in enumerate(self._bearings)}
        self._by_source = {entry.source: entry for entry in reversed(catalog.entries)}
        self._loads = [
            load
            for load in catalog.loads
            if load.when != "on-demand"
            if load.path in self._by_source
        ]
        self._mentions: dict[str, dict[Entry, list[Mention]]] = defaultdict(dict)
        for entry, one in self._bearings.items():
            for mention in one.mentions:
                self._mentions[mention.path].setdefault(entry, []).append(mention)
        present = (path for path in catalog.files if not is_note(path) or path in self._by_source)
        self._paths = sorted({*present, *self._mentions})

    def data(self) -> dict[str, Any]:
        scopes = [(entry, glob) for entry, one in self._bearings.items() for glob in one.scopes]
        scopes.sort(key=lambda scope: results.rank_of_scope(scope[1]))
        answers = self._answers(scopes)
        distinct = {answer: place for place, answer in enumerate(dict.fromkeys(answers.values()))}
        return {
            "notes": list(map(self._note, self._bearings)),
            "rules": [
                self._link(self._by_source[load.path])
                | {"agent": AGENTS[load.agent], "path": load.path}
                | {"patterns": None if load.when == "always" else list(map(_pattern, load.paths))}
                for load in self._loads
            ],
            "scopes": [(self._places[entry], _pattern(glob)) for entry, glob in scopes],
            "answers": list(map(json.loads, distinct)),
            "tails": _by_tail({path: distinct[one] for path, one in answers.items()}, self._paths),
        }

    def _answers(self, scopes: Sequence[tuple[Entry, str]]) -> dict[str, str]:
        """Return each file's notes in order, and the rules that it makes agents load, as JSON."""
        covering: dict[str, dict[Entry, list[str]]] = defaultdict(dict)
        for entry, glob in scopes:
            for path in globs.matching(glob, self._paths):
                covering[path].setdefault(entry, []).append(glob)
        rules = defaultdict(set)
        for place, load in enumerate(self._loads):
            for path in (path for glob in load.paths for path in globs.matching(glob, self._paths)):
                rules[path].add(place)
        return {
            path: json.dumps(
                [self._hits(covering[path], self._mentions[path]), sorted(rules[path])]
            )
            for path in self._paths
            if covering[path] or self._mentions[path] or rules[path]
        }

    def _hits(
        self, scopes: Mapping[Entry, Sequence[str]], mentions: Mapping[Entry, Sequence[Mention]]
    ) -> list[tuple[int, bool, list[str]]]:
        """Return each result's note, whether its gist is shown, and its passages."""
        hits = []
        for entry in sorted({*scopes, *mentions}, key=self._places.__getitem__):
            hit = self._bearings[entry]._asdict() | {"kind": entry.kind, "body": "", "entry": entry}
            hits.append(results.completed(hit, scopes.get(entry, ()), mentions.get(entry, ())))
        return [
            (
                self._places[hit["entry"]],
                bool(hit["text"]),
                [_as_text(passage["text"]) for passage in hit["passages"]],
            )
            for hit in results.in_order(hits)
        ]

    def _note(self, entry: Entry) -> dict[str, Any]:
        return self._link(entry) | {
            "kind": KINDS[entry.kind].label,
            "gist": _as_text(self._bearings[entry].gist),
            "stale": len(self._site.catalog.stale(entry)),
        }

    def _link(self, entry: Entry) -> dict[str, Any]:
        url = from_root(index_file(entry.page), entry.anchor, self._site.settings.directory_urls)
        return {"title": plain(entry.title), "url": url}


def _by_tail(answers: Mapping[str, int], all_paths: Sequence[str]) -> dict[int, int]:
    """Return the answer for the checksum of each path and tail. A whole path beats a tail."""
    files = path_set(frozenset(all_paths))
    found = {}
    for path, answer in answers.items():
        tail = path
        while tail:
            if tail == path or tail not in files.files:
                is_clear = tail == path or len(files.ending_in(tail)) == 1
                found[_checksum(tail)] = answer if is_clear else _AMBIGUOUS
            tail = tail.partition("/")[2]
    return dict(sorted(found.items()))


def _checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _pattern(glob: str) -> str:
    """Return a glob as a regular expression of JavaScript, which has no `(?s:` and no `\\Z`."""
    return re.sub(
        r"\\.|\(\?s:", lambda part: _IN_JAVASCRIPT.get(part[0], part[0]), globs.to_regex(glob)
    )


def _as_text(markdown: str) -> str:
    if not re.search(r"[`*_\[<#|&\\~-]", markdown):  # for speed
        return one_line(markdown)
    document = parse(_CUT_LINK.sub("", markdown))
    return one_line(" ".join([document.text, *(code.text for _, code in document.fences)]))
