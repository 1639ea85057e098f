"""Comparing a new lesson with the notes that are there: its twin, and its nearest neighbour."""

from __future__ import annotations

import re
from collections.abc import Iterable

from learnsite.authoring.lesson import Lesson
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.text import search_terms, similarity
from learnsite.text.markdown.parser import plain
from learnsite.text.strings import lower_words

_TWIN = 0.75  # the share of a lesson's words that its twin has too
_NEIGHBOUR = 0.25
_FEWEST_WORDS = 4  # fewer agree by chance
_LONGEST_TWIN = 4  # times as many words as the lesson; a long text has any words somewhere
_STEM_LENGTH = 5
_PARTICULAR = re.compile(r"[\w/-]+\.[a-z]\w*|\b\d+\b|\w+_\w+")  # a file, a number or a name


def twin(lesson: Lesson, entries: Iterable[Entry]) -> Entry | None:
    """Return the current note that has a lesson's title, or says nearly the same."""
    current = [entry for entry in entries if entry.layer == "current"]
    title = search_terms.exact_form(plain(lesson.title))
    for entry in current:
        if KINDS[entry.kind].is_lesson and search_terms.exact_form(entry.title) == title:
            return entry
    # Either may have been recorded without the other's title.
    texts = [lesson.body, f"{lesson.title}\n{lesson.body}"]
    shares = {entry: max(_share_in(entry, text) for text in texts) for entry in current}
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] >= _TWIN else None


def nearest(lesson: Lesson, entries: Iterable[Entry]) -> Entry | None:
    """Return the entry that is most like a lesson, or None if none is much like it."""
    words = _stems(" ".join([lesson.title, lesson.body, *lesson.paths]))
    shares = {
        entry: similarity.contained(words, _stems(f"{entry.group} {entry.title} {entry.summary}"))
        for entry in entries
    }
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] >= _NEIGHBOUR else None


def _share_in(entry: Entry, text: str) -> float:
    """Return the share of a text's words that an entry has, or 0 if they cannot be twins."""
    theirs = f"{entry.title}\n{entry.body}"
    if len(theirs) > 10 * _LONGEST_TWIN * len(text):  # for speed
        return 0
    words, their_words = _stems(text), _stems(theirs)
    if len(words) < _FEWEST_WORDS or len(their_words) > _LONGEST_TWIN * len(words):
        return 0
    particulars, their_particulars = ({*_PARTICULAR.findall(one)} for one in (text, theirs))
    if particulars - their_particulars and their_particulars - particulars:
        return 0  # the same words, about another thing
    return similarity.contained(words, their_words)


def _stems(text: str) -> set[str]:
    """Return the starts of a text's telling words, so that `retry` and `retrying` agree."""
    stems = set()
    for word in set(lower_words(text)) - search_terms.STOP_WORDS:
        run = search_terms.unspaced_run(word)
        stems.update(search_terms.grams(run) if run else [word.removesuffix("s")[:_STEM_LENGTH]])
    return stems
