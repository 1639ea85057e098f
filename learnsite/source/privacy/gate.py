"""Screening a note: its credentials, comments and private passages leave it here, once.

Whatever is made from the note afterwards, such as a title, a summary, a block or a search record,
cannot hold them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from learnsite.cache import cached
from learnsite.model.problem import Refusal
from learnsite.source.privacy import since
from learnsite.source.privacy.declarations import Copy, CopyFinder, Follows
from learnsite.source.privacy.policy import GIT_IGNORED, View
from learnsite.source.protocol import MEGABYTE
from learnsite.text import secrets
from learnsite.text.privacy import hidden, marks
from learnsite.text.vault_dialect import VaultText
from learnsite.text.words import lower_words

if TYPE_CHECKING:
    from learnsite.source.tree import Tree

MAX_EXPANSION = 10 * MEGABYTE  # characters that a note's reference links, or its embeds, may repeat

_MARKED = "marked private"
_COPIED = "copied from an unpublished note"
_IN_DOUBT = "copied from a note that is gone, of which git cannot tell whether it was private"
_REPEATS = "copied from text that its note now hides"
_PHRASE_LENGTH = 4  # so many words in a row are no chance

_Phrase = tuple[str, ...]


@cached
def for_tracked_file(text: str) -> str:
    """Return what may be copied from a note into a file of the repository.

    Every checkout must get the same. So each marked passage goes, whatever source it names, and
    neither `allow_secrets` counts, nor whether there is an `.obsidian` folder.
    """
    return hidden.without_all_marked(_with_any_comments(secrets.redact(text)))


class Gate:
    """The gate of one tree, whose view decides which copies of other notes may show."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.passages: dict[str, list[str]] = {}  # for each note, why each passage was withheld

    def screen(self, path: str, text: str, keeps: re.Pattern[str] | None = None) -> str:
        """Return what may be shown of a note whose credentials are masked, or raise Refusal.

        The lines keep their numbers. The comments that `keeps` matches stay.
        """
        if hidden.find(text).expansion > MAX_EXPANSION:
            message = f"Its reference links repeat over {MAX_EXPANSION // MEGABYTE} MB of text."
            raise Refusal("too-large", message, "Shorten their targets, or split the note.")
        return hidden.visible(text, self.withheld_lines(path, text), keeps)

    def withheld_lines(self, path: str, text: str) -> frozenset[int]:
        """Return the lines of a note's private passages: the marked ones, and the copied ones."""
        reasons = dict(self._marked(text))
        if self._tree.view is not View.ALL:
            reasons = dict(self._copied(path, text)) | reasons
        if reasons:
            self.passages[path] = list(reasons.values())
        if None in reasons:
            return frozenset(range(text.count("\n") + 1))
        starts = tuple(line for line in reasons if line is not None)
        return hidden.passages_at(text, starts) | self._changed_since_marked(path, text)

    def repeats_hidden_text(self, copy: str, source: str) -> bool:
        """Return whether a copy has words that its source now hides, as after a mark was added."""
        phrases = self._hidden_in(source)
        return bool(phrases) and not phrases.isdisjoint(_phrases_in(copy))

    def _hidden_in(self, source: str) -> frozenset[_Phrase]:
        if self._tree.source.item(source) is None:
            return frozenset()
        return _hidden_phrases(self._tree.peek(source), self._tree.options.allow_secrets)

    def _marked(self, text: str) -> Iterator[tuple[int | None, str]]:
        for line, source in hidden.find(text).marks:
            if source is None:
                yield line, _MARKED
            elif reason := self._why_withheld(source, Follows.CLOSELY):
                yield line, reason

    def _copied(self, path: str, text: str) -> Iterator[tuple[int | None, str]]:
        """Yield the first line of each copy that is withheld. It may have no mark yet."""
        marked = (
            Copy(line, [file], Follows.CLOSELY) for line, file in hidden.find(text).marks if file
        )
        for copy in chain(marked, *(find(path, text) for find in self._finders)):
            reasons = [self._why_withheld(source, copy.follows) for source in copy.sources]
            if any(reasons) and (all(reasons) or not copy.needs_all):
                yield copy.line, next(filter(None, reasons))
            elif copy.line is not None and any(map(self._hidden_in, copy.sources)):
                passage = hidden.passage_at(text, copy.line)
                if any(self.repeats_hidden_text(passage, source) for source in copy.sources):
                    yield copy.line, _REPEATS

    def _why_withheld(self, source: str, follows: Follows) -> str | None:
        """Return why a copy of this source is withheld, if it is."""
        policy = self._tree.policy
        if policy.view is View.ALL:
            return None
        match follows:
            case Follows.ALWAYS if not policy.knows(source):
                return _IN_DOUBT
            case Follows.ALWAYS:
                is_withheld = bool(policy.why_was_withheld(source))
            case Follows.CLOSELY:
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

    def _changed_since_marked(self, path: str, text: str) -> frozenset[int]:
        """Return the lines of an earlier version that a later mark may be meant to hide.

        They stood unmarked then, and perhaps in other words. So if a later version has a private
        passage, only the lines show that are still published today.
        """
        tree = self._tree
        if tree.source.today is None or tree.view is View.ALL:
            return frozenset()
        today = tree.of_source(tree.source.today)
        names = (path, *today.source.log.history.later_names.get(path, ()))
        now = [today.peek(name) for name in names if today.source.item(name)]
        later = chain(now, filter(None, since.later_texts(tree.source, path)))
        if not any(dict(today.gate._marked(one)) for one in later):
            return frozenset()
        shown = (hidden.without_lines(one, today.gate.withheld_lines(path, one)) for one in now)
        published = {line for one in shown for line in one.split("\n")}
        lines = enumerate(text.split("\n"))
        return frozenset(number for number, line in lines if line.strip() and line not in published)


@cached
def _hidden_phrases(text: str, allowed: Sequence[re.Pattern[str]]) -> frozenset[_Phrase]:
    """Return the runs of words that stand only in a note's hidden parts."""
    found = secrets.find(text, allowed)
    pieces = [text[secret.start : secret.end] for secret in found]
    text = _with_any_comments(secrets.masked(text, found))
    starts = tuple(line for line, source in hidden.find(text).marks if source is None)
    withheld = hidden.passages_at(text, starts)
    lines = text.split("\n")
    pieces += (marks.without_marks(lines[number]) for number in withheld)
    pieces += (marks.without_marks(text[start:end]) for start, end, _ in hidden.find(text).removals)
    if not pieces:
        return frozenset()
    phrases: set[_Phrase] = set()
    for words in filter(None, map(lower_words, pieces)):
        phrases.update(_runs(words, min(len(words), _PHRASE_LENGTH)))
    return frozenset(phrases.difference(_phrases_in(hidden.visible(text, withheld, None))))


def _with_any_comments(text: str) -> str:
    """Return a text in the dialect in which Obsidian's comments count too."""
    return VaultText(text) if "%%" in text else text


def _phrases_in(text: str) -> Iterator[_Phrase]:
    words = lower_words(text)
    for length in range(1, _PHRASE_LENGTH + 1):
        yield from _runs(words, length)


def _runs(words: list[str], length: int) -> Iterator[_Phrase]:
    return zip(*(words[start:] for start in range(length)), strict=False)
