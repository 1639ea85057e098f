"""Where a note mentions a file: by its path, by a tail of it, or by a name it defines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from typing import NamedTuple

from learnsite.catalog import properties
from learnsite.catalog.claims.code.paths import is_own, path_set
from learnsite.catalog.links.link_graph import every_reference, is_in_managed_block
from learnsite.model.catalog import Catalog, Target
from learnsite.model.entry import Entry
from learnsite.recall.files.passages import Passages
from learnsite.systems.notes import managed_blocks
from learnsite.text.markdown.slots import Reference
from learnsite.text.paths import folder_of, folders_above, is_note, name_of
from learnsite.text.strings import CODE_SPAN

_SIGNS = bytes(code for code in range(256) if not re.fullmatch(r"[A-Za-z0-9_.+$-]", chr(code)))
_SIGNS_TO_SPACES = bytes.maketrans(_SIGNS, b" " * len(_SIGNS))
_FOLDERS_BEFORE = re.compile(r"(?:(?:[\w.@+~$:-]*|\[+[\w.]+\]+|\([\w-]+\))[/\\])*$", re.ASCII)
_REACH = 300  # characters before a file's name in which its folders are looked for
_RELATIVE_START = re.compile(r"^((\.+|[@~]|\$\w+)?/)+|^@")
_OF_ANOTHER_PROJECT = re.compile(r"://|(^|/)(node_modules|site-packages|vendor)/")
# A class may well have such a name, but in prose it is the product's.
_PRODUCT = re.compile(
    "FastAPI|Git(Hub|Lab)|GraphQL|(Java|Type)Script|LinkedIn|MongoDB|Open(AI|API|Router)|PayPal"
    "|PostgreSQL|PowerShell|WebSocket|WhatsApp|YouTube"
)


class Mention(NamedTuple):
    path: str  # of the file
    line: int
    sentence: str  # plain text
    passage: str  # the paragraph, item or row around it, as Markdown
    is_by_name: bool = False  # the note has a name that the file defines, and not the file's own


class _Word(NamedTuple):
    """An occurrence of a file's name, or of a name that a file defines."""

    name: str
    typed: str  # with the folders before it
    line: int | None  # in the body, from 0; None in the title or a property
    text: str  # of that line


class Finder:
    """Finds the mentions in the notes of one catalog."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._files = path_set(catalog.files)
        self.sought: set[str] = set()  # the words that a new file could give a meaning

    def mentions(self, entry: Entry) -> list[Mention]:
        """Return an entry's mentions, one for each file and sentence, in line order."""
        passages = Passages(entry)
        words = list(self._words(entry))
        found = [*self._linked(entry, passages), *self._named(entry, words, passages)]
        by_path = {mention.path for mention in found}
        found += (one for one in self._defined(words, passages) if one.path not in by_path)
        distinct = {(one.path, one.sentence): one for one in reversed(found)}
        others = (one for one in distinct.values() if one.path != entry.source)
        return sorted(others, key=lambda one: (one.line, one.path))

    # Links, and the mentions that the catalog has resolved

    def _linked(self, entry: Entry, passages: Passages) -> Iterator[Mention]:
        cited = {citation.path for citation in self._catalog.citations.get(entry, ())}
        for reference, line in every_reference(entry):
            target = self._catalog.target(entry, reference.form, reference.target)
            path = _cited_file(reference, target, cited)
            if path and not is_in_managed_block(entry, reference):
                yield Mention(path, line, *passages.of_reference(reference, line))

    # Any other word that is a file's name

    def _named(self, entry: Entry, words: Sequence[_Word], passages: Passages) -> Iterator[Mention]:
        choices = [
            (word, self._files_for(entry, word)) for word in words if word.name in self._names
        ]
        certain = {paths[0] for _, paths in choices if len(paths) == 1}
        for word, paths in choices:
            if len(paths) > 1:
                paths = _meant(paths, certain, entry, passages.folders_near(word.line))
            for path in paths:
                yield Mention(path, *passages.at(word.line, word.text, word.name))

    def _files_for(self, entry: Entry, word: _Word) -> Sequence[str]:
        """Return the files that a word could mean."""
        typed = word.typed.replace("\\", "/")
        if _OF_ANOTHER_PROJECT.search(typed) or not re.search(r"[./]|^[A-Z]\w+file$", typed):
            return ()
        if (resolved := self._catalog.target(entry, "mention", typed).file) is not None:
            return [resolved] if resolved in self._files.files else ()
        tail = _RELATIVE_START.sub("", typed)
        if tail in self._files.files:
            return [tail]
        if found := [path for path in self._files.ending_in(tail) if path in self._files.files]:
            return list(filter(is_own, found)) or found
        if removal := self._catalog.history.removals.get(tail):
            return [removal.new_name] if removal.new_name else ()
        # It may start above the root, as with the repository's own name.
        longer = (path for path in self._files.ending_in(word.name) if typed.endswith(f"/{path}"))
        return [path for path in longer if "/" in path][:1]

    # The names that a file defines

    def _defined(self, words: Sequence[_Word], passages: Passages) -> Iterator[Mention]:
        for word in words:
            path = self._catalog.definers.get(word.name)
            if path and not passages.is_code(word.line) and _is_meant_as_a_name(word):
                yield Mention(path, *passages.at(word.line, word.text, word.name), is_by_name=True)

    # Finding the words

    @cached_property
    def _names(self) -> Set[str]:
        return {name_of(path) for path in self._files.files if not is_note(path)}

    @cached_property
    def _endings(self) -> tuple[str, ...]:
        return tuple({f".{name.rpartition('.')[2]}" for name in self._names if "." in name})

    def _words(self, entry: Entry) -> Iterator[_Word]:
        """Yield each occurrence of a file's name, or of a defined name, outside managed blocks."""
        stated = properties.published(self._catalog, entry)
        values = (value for one in stated if not one.is_repeated for value in one.values)
        for text in (entry.title, *values):
            if text not in entry.body:
                yield from self._words_in(text, is_body=False)
        managed = managed_blocks.lines_in(entry.source, entry.body)
        in_body = self._words_in(entry.body, is_body=True)
        yield from (word for word in in_body if word.line not in managed)

    def _words_in(self, text: str, *, is_body: bool) -> Iterator[_Word]:
        # One byte for each character keeps the offsets.
        spaced = f" {text} ".encode("ascii", "replace").translate(_SIGNS_TO_SPACES).decode()
        compounds = {word.rstrip(".-") for word in set(spaced.split())}
        self.sought.update(word for word in compounds if word.endswith(self._endings))
        parts = set(spaced.replace(".", " ").split())
        for name in sorted((compounds & self._names) | (parts & self._catalog.definers.keys())):
            for start in _occurrences(name, spaced, is_file=name in self._names):
                line_start = text.rfind("\n", 0, start) + 1
                if text.endswith(("/*", "`*"), 0, start):  # the end of a glob, as in `**/*Test.kt`
                    continue
                folders = _FOLDERS_BEFORE.search(text[max(line_start, start - _REACH) : start])
                line = text[line_start:].partition("\n")[0] if "\n" in text else text
                number = text.count("\n", 0, start) if is_body else None
                yield _Word(name, (folders[0] if folders else "") + name, number, line)


def _occurrences(name: str, spaced: str, *, is_file: bool) -> Iterator[int]:
    """Yield where a name stands alone in a text. `spaced` has a space at each end, and no signs."""
    start = 0
    while (start := spaced.find(name, start + 1)) > 0:
        after = spaced[start + len(name) : spaced.index(" ", start)]
        if is_file:
            is_alone = spaced[start - 1] == " " and not after.strip(".-")
        else:
            is_alone = spaced[start - 1] in " ." and after[:1] in ("", ".")
        if is_alone:
            yield start - 1


def _meant(
    paths: Sequence[str], certain: Set[str], entry: Entry, folders: Iterable[str]
) -> Sequence[str]:
    """Return which of several namesakes a word means, if its note shows that, or else none.

    `certain` has the files that the note spells out, and `folders` those that it names nearby.
    """
    endings = tuple(f"/{folder.strip('./')}" for folder in folders if folder.strip("./"))
    choices = [
        [path for path in paths if f"/{folder_of(path)}".endswith(endings)],
        [path for path in paths if path in certain],
    ]
    for package in filter(None, folders_above(entry.source)):
        choices.append([path for path in paths if path.startswith(f"{package}/")])
    return next((choice for choice in choices if len(choice) == 1), ())


def _is_meant_as_a_name(word: _Word) -> bool:
    if re.search(rf"{word.name}\.[a-z]{{1,5}}\b(?!\()", word.text) or word.typed != word.name:
        return False  # it is part of a file's path, which `_named` has judged
    spans = CODE_SPAN.finditer(word.text)
    return not _PRODUCT.fullmatch(word.name) or any(word.name in span[0] for span in spans)


def _cited_file(reference: Reference, target: Target, cited: Set[str]) -> str | None:
    """Return the file that a reference cites, even a deleted one, or None if it cites none."""
    if target.entry is None:
        return next((path for path in (target.file, *target.tried) if path in cited), None)
    # A note such as a skill or a rule gets edited like code, so a mention of its path cites it.
    # An ordinary link to the note does not.
    is_named_by_path = reference.form == "mention" and "." in reference.target.rpartition("/")[2]
    return target.entry.source if is_named_by_path and target.entry.whole_file else None
