"""Finding the entries that are copies or translations of one page, so that they count once."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.catalog import Copy
from learnsite.model.entry import Entry
from learnsite.systems.notes.history import FROZEN_FOLDER
from learnsite.text.markdown.document import parse
from learnsite.text.paths import without_extension
from learnsite.text.strings import lower_words, natural_sort_key

_LANGUAGES = (
    "ar|bg|bn|bs|ca|cn|cs|da|de|el|en|es|et|fa|fi|fr|he|hi|hr|hu|id|it|ja|jp|ko|kr|lt|lv|ms|nb|nl|"
    "no|pl|pt|ro|ru|sk|sl|sr|sv|ta|th|tr|tw|uk|ur|vi|zh"
)
_LOCALE = rf"(?i:(?P<language>(?:{_LANGUAGES})(?:[-_](?:[a-z]{{2}}|han[st]))?))"
# Each pattern finds the language in a path, and its replacement gives the path of the original.
_TRANSLATIONS = (
    (re.compile(rf"i18n/{_LOCALE}/docusaurus-plugin-content-docs/current/"), "docs/"),
    (re.compile(rf"(?<![^/])(?:(?:i18n|locales?|translations?)/)?{_LOCALE}/"), ""),
    (re.compile(rf"[-_.]{_LOCALE}$"), ""),
)
_ENGLISH_WORDS = frozenset(("the", "and", "of", "to", "with", "for", "this", "that", "you", "are"))
_SHORTEST_COPY = 200  # characters; two shorter notes may be the same by chance


class _Origin(NamedTuple):
    """What an entry's path says about the page that it is a copy of."""

    path: str
    language: str
    version: str


def find(entries: Iterable[Entry]) -> dict[Entry, Copy]:
    """Return each entry that repeats another, with the entry that stands for both."""
    copies: dict[Entry, Copy] = {}
    candidates = [entry for entry in entries if entry.whole_file and entry.section != "tickets"]
    originals: dict[Hashable, Entry] = {}
    for entry in _best_first(candidates):
        marks = list(_marks(entry))
        original = next((originals[mark] for mark in marks if mark in originals), entry)
        for mark in marks:
            originals.setdefault(mark, original)
        if original is not entry:
            is_translation = _origin(entry).language != _origin(original).language
            copies[entry] = Copy(original, is_translation)
    return copies


def _marks(entry: Entry) -> Iterator[Hashable]:
    """Yield the values that all copies of one page have in common."""
    yield entry.kind, _origin(entry).path
    if len(entry.body) >= _SHORTEST_COPY:
        yield entry.title, entry.body


def _best_first(entries: list[Entry]) -> list[Entry]:
    """Sort so that each page comes before its copies: current, untranslated, then the newest."""

    def rank(entry: Entry) -> tuple[bool, bool, bool]:
        origin = _origin(entry)
        return entry.layer == "history", bool(origin.version), origin.language not in ("", "en")

    def version(entry: Entry) -> list[str]:
        return natural_sort_key(_origin(entry).version)

    return sorted(sorted(entries, key=version, reverse=True), key=rank)


@cached
def _origin(entry: Entry) -> _Origin:
    # A wiki's key has its language as a folder, whatever the folder on disk is called.
    path = entry.key if entry.kind == "wiki" else without_extension(entry.source)
    version = language = ""
    if frozen := FROZEN_FOLDER.search(path):
        version = frozen["version"]
        path = path.replace(frozen[0], f"{frozen['plugin'] or 'docs'}/")
    for pattern, replacement in _TRANSLATIONS:
        found = pattern.search(path)
        # `it/` and `user_id` name no language, if the text is in English.
        if found and (found["language"].lower().startswith("en") or not _is_english(entry)):
            language = found["language"].lower()
            path = pattern.sub(replacement, path, count=1)
            break
    return _Origin(path, language, version)


def _is_english(entry: Entry) -> bool:
    words = lower_words(parse(entry.body).text[:2000])
    return sum(word in _ENGLISH_WORDS for word in words) * 20 > len(words)
