"""Finding the commit that last changed the words of a sentence.

Markup, spacing and line wrapping are not words, so a formatter changes none. Other paths and
numbers in the sentence do not count either, or mending one claim would clear its neighbours.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from learnsite.cache import cached, mark_incomplete, stored
from learnsite.model.history import Commit, FileChange, FileVersion, History
from learnsite.source import old_content
from learnsite.source.protocol import Source
from learnsite.text.strings import sentence_around

_ROOM_FOR_MARKUP = 200  # characters that a formatter may add to a sentence
_MAX_NOTES_IN_A_MOVE = 10  # a commit to more notes is not searched for a sentence's earlier place
_NO_WORD = re.compile(r"(?<![\w./-])[./]*+[\w-]++[./]+\w[\w./-]*|\d+")  # a path or a number
_WORD = re.compile(r"[^\W_]+")
_CITED_LINE = re.compile(r"(?P<file>.+(:|#L))\d[\dL–-]*")
_DIGITS_AS_LETTERS = str.maketrans("0123456789", "abcdefghij")

_Versions = tuple[FileVersion | None, FileVersion | None]  # before and after a change


class Sentence(NamedTuple):
    """A sentence as it stands in a file, and the path or name in it that is being dated."""

    text: str
    target: str


class Authorship:
    """Dates the sentences of a source's notes. Ask about one note after another, for speed."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._history = source.log.history
        self._texts = _Texts(source)

    def written(self, path: str, line: int, target: str) -> Commit | None:
        """Return the commit that wrote the sentence around a target, or None if none has yet."""
        real = self._source.real(path) or path
        if not self._history.edits_of(real):
            return None
        sentence = _sentence_in(self._source.peek(real), line, target)
        is_edited = real in self._source.uncommitted
        return sentence and _written(self._history, real, sentence, is_edited, self._texts)

    def source_line(self, path: str, line: int) -> str:
        return _line_of(self._source.peek(path), line)


@cached
def _sentence_in(note: str, line: int, target: str) -> Sentence | None:
    """Return the sentence around a target in a note's text, or None if it is not at that line."""
    text = _line_of(note, line)
    if target not in text:  # markup, an escape or a line end divides it
        target = max(_WORD.findall(target), key=lambda word: (word in text, len(word)), default="")
    start = text.find(target)
    if not target or start < 0:
        return None
    before, after = sentence_around(text, start, start + len(target))
    before, after = before.removeprefix("…"), after.removesuffix("…")
    if _CITED_LINE.fullmatch(target) and not _words_of(before + after, "").strip():
        # In a bare list of lines, only its neighbours tell one item from another.
        before = f"{_line_of(note, line - 1)}\n{before}"
        after = f"{after}\n{_line_of(note, line + 1)}"
    return Sentence(before + target + after, target)


def _line_of(text: str, line: int) -> str:
    lines = _lines(text)
    return lines[line - 1] if 0 < line <= len(lines) else ""


@lru_cache(maxsize=1)  # the notes are asked about one after another
def _lines(text: str) -> list[str]:
    return text.split("\n")


class _Texts:
    """The earlier texts of the note that is being dated."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._note = ""
        self._texts: dict[FileVersion, str | None] = {}

    # It only saves reading, so as a key of the cache, one is as good as another.
    cache_key = None

    def __hash__(self) -> int:
        return 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Texts)

    def turn_to(self, note: str) -> None:
        if note != self._note:
            self._note, self._texts = note, {}

    def has(self, version: FileVersion | None, sentence: Sentence) -> bool:
        if version is None:
            return False
        if version not in self._texts:
            self._texts[version] = old_content.blob(self._source, version).text()
        if (text := self._texts[version]) is None:
            mark_incomplete()
        return _has(text or "", sentence)


def _has(text: str, sentence: Sentence) -> bool:
    """Return whether a text has a sentence's words, around its target."""
    if sentence.target not in text:
        return False
    if sentence.text in text and not sentence.text[-1].isdigit():
        return True
    reach = len(sentence.text) + _ROOM_FOR_MARKUP
    places = re.finditer(rf"{re.escape(sentence.target)}(?!\d)", text)  # `a.py:1` is not `a.py:12`
    nearby = (text[max(0, place.start() - reach) : place.end() + reach] for place in places)
    cited = _CITED_LINE.fullmatch(sentence.target)
    file = cited["file"] if cited else ""
    return any(
        sentence.text in part or _words_of(sentence.text, file) in _words_of(part, file)
        for part in nearby
    )


@cached  # most versions of a note have the same text near a target
def _words_of(text: str, cited_file: str) -> str:
    """Return a text's words. With a file such as `a.py:`, its line numbers count as words too.

    Otherwise `a.py:7, a.py:9` mended to `a.py:9, a.py:11` would seem to cite the old line 9.
    """
    if cited_file:
        numbers = re.compile(rf"{re.escape(cited_file)}(\d+)")
        text = numbers.sub(lambda found: f" {found[1].translate(_DIGITS_AS_LETTERS)} ", text)
    return " ".join(["", *_WORD.findall(_NO_WORD.sub(" ", text).lower()), ""])


@cached
def _written(
    history: History, path: str, sentence: Sentence, is_edited: bool, texts: _Texts
) -> Commit | None:
    texts.turn_to(path)
    if is_edited and not texts.has(history.edits_of(path)[0].new, sentence):
        return None
    change = _adding(history.edits_of(path), sentence, texts)
    # A sentence that moved here, as from CLAUDE.md to AGENTS.md, is as old as it was there.
    while change and (earlier := _before_move(history, change.commit, sentence, texts)):
        change = earlier
    return change.commit if change else None


def _adding(changes: Sequence[FileChange], sentence: Sentence, texts: _Texts) -> FileChange | None:
    """Return the newest of the changes that added a sentence."""
    index = _index_of_adding([(change.old, change.new) for change in changes], sentence, texts)
    return None if index is None else changes[index]


@stored
def _index_of_adding(changes: Sequence[_Versions], sentence: Sentence, texts: _Texts) -> int | None:
    has = cache(partial(texts.has, sentence=sentence))  # one change's old text is the next's new
    oldest = None
    for index, (old, new) in enumerate(changes):
        if has(new):
            if not has(old):
                return index
            oldest = index
    return oldest  # a merge added it, and the log shows no changes for a merge


def _before_move(
    history: History, commit: Commit, sentence: Sentence, texts: _Texts
) -> FileChange | None:
    """If a commit took a sentence out of some note, return the change that had put it there."""
    changes = _edits_of_notes(history, commit)
    if not 0 < len(changes) <= _MAX_NOTES_IN_A_MOVE:
        return None
    index = _index_of_removing([(one.old, one.new) for _, one in changes], sentence, texts)
    if index is None:
        return None
    older = [one for one in history.edits[changes[index][0]] if one.commit.age > commit.age]
    return _adding(older, sentence, texts)


@cached
def _edits_of_notes(history: History, commit: Commit) -> list[tuple[str, FileChange]]:
    """Return a commit's changes to notes that were there before it, each with its path."""
    changes = history.by_commit[commit].items()
    return [(path, one) for path, one in changes if one.old and path in history.edits]


@stored
def _index_of_removing(
    changes: Sequence[_Versions], sentence: Sentence, texts: _Texts
) -> int | None:
    for index, (old, new) in enumerate(changes):
        if texts.has(old, sentence) and not texts.has(new, sentence):
            return index
    return None
