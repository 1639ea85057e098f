"""The gate, which screens a note: it removes credentials, comments and private passages.

This happens once, when the note is read. So nothing derived from the note, such as a title,
a summary, a block or a search record, can contain them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from learnsite.cache import cached
from learnsite.source.privacy import later_versions
from learnsite.source.privacy.declarations import Copy, CopyFinder, Follows
from learnsite.source.privacy.policy import GIT_IGNORED, MARKED, View
from learnsite.text import secrets
from learnsite.text.markdown import mdx_source
from learnsite.text.markdown.dialects import MdxText, VaultText, in_dialect_of
from learnsite.text.paths import is_note
from learnsite.text.privacy import hidden, marks
from learnsite.text.strings import lower_words

if TYPE_CHECKING:
    from learnsite.source.tree import Tree

_COPIED = "copied from an unpublished note"
_IN_DOUBT = "copied from a note that is gone, of which git cannot tell whether it was private"
_REPEATS = "copied from text that its note now hides"
_PHRASE_LENGTH = 4  # this many matching words in a row are no coincidence
_CLAUSE_END = re.compile(r"[.:;!?*\]|—] ")

_Phrase = tuple[str, ...]


@cached
def for_tracked_file(text: str) -> str:
    """Return the part of a note's text that may be copied into a file of the repository.

    The result must be the same in every checkout. So every marked passage is removed, whichever
    source it names, and neither `allow_secrets` nor an `.obsidian` folder has any effect.
    """
    return hidden.without_all_marked(
        _with_obsidian_comments(in_dialect_of(text, secrets.redact(text)))
    )


class Screened(NamedTuple):
    text: str  # with the original line numbers preserved
    reasons: list[str]  # one for each withheld passage


class Gate:
    """Screens the notes of one tree. The tree's view decides which copied passages are shown."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def screen(self, path: str, text: str, keeps: re.Pattern[str] | None = None) -> Screened:
        """Remove the hidden parts of an already masked note, except comments that match `keeps`."""
        text = mdx_source.as_read(path, text)
        lines, reasons = self.passages(path, text)
        return Screened(hidden.visible(text, lines, keeps), reasons)

    def passages(self, path: str, text: str) -> tuple[frozenset[int], list[str]]:
        """Return the line numbers of a note's private passages, and the reason for each passage."""
        text = mdx_source.as_read(path, text)
        reasons = dict(self._withheld_marks(text))
        if self._tree.view is not View.ALL:
            reasons = dict(self._withheld_copies(path, text)) | reasons
        if None in reasons:
            return frozenset(range(text.count("\n") + 1)), [reasons[None]]
        lines = hidden.passages_at(text, [line for line in reasons if line is not None])
        if hidden_later := self._lines_hidden_later(path, text):
            return lines | hidden_later, [*reasons.values(), MARKED]
        return lines, list(reasons.values())

    def repeats_hidden_text(self, copy: str, source: str) -> bool:
        """Return whether a copy repeats words that its source note hides.

        This happens when a private mark is added to the source after the copy was made.
        """
        phrases = self._phrases_hidden_in(source)
        return bool(phrases) and not phrases.isdisjoint(_phrases_in(copy))

    def is_marked_later(self, path: str) -> bool:
        """Return whether a past revision's JSON or YAML file has changed, and has a mark today."""
        source, today = self._tree.source, self._tree.source.today
        if today is None or self._tree.view is View.ALL or not today.item(path):
            return False
        text = today.peek(path)
        return bool(marks.IN_DATA.search(text)) and text != source.peek(path)

    def _phrases_hidden_in(self, source: str) -> frozenset[_Phrase]:
        """Return the phrases that a note hides. For a past revision, add those it hides today."""
        found = frozenset[_Phrase]()
        for snapshot in filter(None, (self._tree.source, self._tree.source.today)):
            if is_note(source) and snapshot.item(source):
                text = mdx_source.as_read(source, snapshot.peek(source))
                phrases = _hidden_phrases(text, self._tree.options.allow_secrets)
                found = found | phrases if found else phrases
        return found

    def _withheld_marks(self, text: str) -> Iterator[tuple[int | None, str]]:
        """Yield the line of each private mark that takes effect, with the reason."""
        for line, source in hidden.find(text).marks:
            if source is None:
                yield line, MARKED
            elif reason := self._why_withheld(source, Follows.UNPUBLISHED_OR_ABSENT):
                yield line, reason

    def _withheld_copies(self, path: str, text: str) -> Iterator[tuple[int | None, str]]:
        """Yield the first line of each withheld copy, marked or not, with the reason."""
        marked = (
            Copy(line, [file], Follows.UNPUBLISHED_OR_ABSENT)
            for line, file in hidden.find(text).marks
            if file
        )
        for copy in chain(marked, *(find(path, text) for find in self._finders)):
            reasons = [self._why_withheld(source, copy.follows) for source in copy.sources]
            if any(reasons) and (all(reasons) or not copy.needs_all):
                yield copy.line, next(filter(None, reasons))
            elif copy.line is not None and any(map(self._phrases_hidden_in, copy.sources)):
                passage = hidden.passage_at(text, copy.line)
                if any(self.repeats_hidden_text(passage, source) for source in copy.sources):
                    yield copy.line, _REPEATS

    def _why_withheld(self, source: str, follows: Follows) -> str | None:
        """Return why a copy of this source is withheld, or None if it may be shown."""
        policy = self._tree.policy
        if policy.view is View.ALL:
            return None
        match follows:
            case Follows.ALWAYS if not policy.knows(source):
                return _IN_DOUBT
            case Follows.ALWAYS:
                is_withheld = bool(policy.why_was_withheld(source))
            case Follows.UNPUBLISHED_OR_ABSENT:
                is_withheld = bool(policy.why_withheld(source)) or not self._tree.source.item(
                    source
                )
            case Follows.UNLESS_IGNORED:
                is_withheld = policy.why_withheld(source) not in (None, GIT_IGNORED)
            case Follows.IF_ASKED:
                is_withheld = bool(policy.why_by_content(source))
        return _COPIED if is_withheld else None

    @cached_property
    def _finders(self) -> list[CopyFinder]:
        return [one.copies(self._tree) for one in self._tree.policy.declared if one.copies]

    def _lines_hidden_later(self, path: str, text: str) -> frozenset[int]:
        """Return the line numbers to withhold from an old version because of later versions.

        Text that is marked private later was unmarked in the old version, and perhaps worded
        differently. So if any later version has a mark, only lines that are still published today
        are shown. Otherwise, lines are withheld if they repeat text that the note hides.
        """
        tree = self._tree
        if tree.source.today is None or tree.view is View.ALL:
            return frozenset()
        today = tree.fork(source=tree.source.today)
        names = (path, *today.source.log.history.later_names.get(path, ()))
        present = filter(today.source.item, names)
        now = [mdx_source.as_read(name, today.peek(name)) for name in present]
        committed = filter(None, later_versions.later_texts(tree.source, path))
        later = chain(now, (mdx_source.as_read(path, one) for one in committed))
        lines = [(number, line) for number, line in enumerate(text.split("\n")) if line.strip()]
        if any(dict(today.gate._withheld_marks(one)) for one in later):
            shown = (hidden.without_lines(one, today.gate.passages(path, one)[0]) for one in now)
            published = {line for one in shown for line in one.split("\n")}
            return frozenset(number for number, line in lines if line not in published)
        if text in now:
            return frozenset()
        visible = enumerate(hidden.visible(text, frozenset(), None).split("\n"))
        return frozenset(number for number, line in visible if self.repeats_hidden_text(line, path))


@cached
def _hidden_phrases(text: str, allowed: Sequence[re.Pattern[str]]) -> frozenset[_Phrase]:
    """Return the word sequences that occur in a note's hidden parts and nowhere else in it."""
    found = secrets.find(text, allowed)
    # Take each secret also with the character before it, which may be a flag, as in `mysql -p`.
    pieces = [text[max(0, one.start - lead) : one.end] for one in found for lead in (0, 1)]
    text = _with_obsidian_comments(in_dialect_of(text, secrets.masked(text, found)))
    withheld = hidden.always_withheld(text)
    lines = text.split("\n")
    pieces += (marks.without_marks(lines[number]) for number in withheld)
    pieces += (marks.without_marks(text[start:end]) for start, end, _ in hidden.find(text).removals)
    if not pieces:
        return frozenset()
    phrases: set[_Phrase] = set()
    for piece in pieces:
        # A copy may have left out a label, a box or the other cells of a row.
        clauses = [words for words in map(lower_words, _CLAUSE_END.split(piece)) if len(words) > 1]
        for words in filter(None, (lower_words(piece), *clauses)):
            phrases.update(_ngrams(words, min(len(words), _PHRASE_LENGTH)))
    return frozenset(phrases.difference(_phrases_in(hidden.visible(text, withheld, None))))


def _with_obsidian_comments(text: str) -> str:
    """Return the text in Obsidian's dialect if it has `%%`, so that `%%comments%%` are hidden."""
    return VaultText(text) if "%%" in text and not isinstance(text, MdxText) else text


def _phrases_in(text: str) -> Iterator[_Phrase]:
    words = lower_words(text)
    for length in range(1, _PHRASE_LENGTH + 1):
        yield from _ngrams(words, length)


def _ngrams(words: list[str], length: int) -> Iterator[_Phrase]:
    return zip(*(words[start:] for start in range(length)), strict=False)
