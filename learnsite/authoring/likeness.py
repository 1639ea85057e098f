"""Comparing a new lesson with the notes that are there: its twin, and its nearest neighbour."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise

from learnsite.authoring.lesson import Lesson
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.text import search_terms, similarity
from learnsite.text.markdown.parser import plain
from learnsite.text.search_terms import STOP_WORDS
from learnsite.text.strings import lower_words

_TWIN = 0.7  # the share of a lesson's words that its twin has too
_TWIN_IN_MEANING = 0.7  # its nearness, from 0 to 1
_SIMILAR_IN_MEANING = 0.6
_BRIEF = 8  # words; in a briefer lesson, one word can be all the point
_NEIGHBOUR = 0.25
_FEWEST_WORDS = 4  # fewer agree by chance
_LONGEST_TWIN = 4  # times as many words as the lesson; a long text has any words somewhere
_STEM_LENGTH = 5
_TURNS = {"before": "before", "after": "after"}
_TURNS |= dict.fromkeys(("no", "not", "never", "t", "avoid", "without"), "not")  # `t` of "don't"
_PARTICULAR = re.compile(r"[\w/-]+\.[a-z]\w*|\b\d+\b|\w+_\w+")  # a file, a number or a name


def twin(lesson: Lesson, entries: Iterable[Entry], nearness: Mapping[str, float]) -> Entry | None:
    """Return the current note that has a lesson's title, or says nearly the same.

    `nearness` has that of the notes nearest in meaning, by their ids.
    """
    current = [entry for entry in entries if entry.layer == "current"]
    title = search_terms.exact_form(plain(lesson.title))
    for entry in current:
        if KINDS[entry.kind].is_lesson and search_terms.exact_form(entry.title) == title:
            return entry
    # Either may have been recorded without the other's title.
    texts = [lesson.body, f"{lesson.title}\n{lesson.body}"]
    shares = {entry: max(_share_in(entry, text) for text in texts) for entry in current}
    best = max(shares, key=shares.__getitem__, default=None)
    if best and shares[best] >= _TWIN:
        return best
    best = similar(current, nearness)
    if best is None or nearness[best.id] < _TWIN_IN_MEANING:
        return None
    return None if _is_far_longer(best, texts[1]) or _differs(best, texts[1]) else best


def similar(entries: Iterable[Entry], nearness: Mapping[str, float]) -> Entry | None:
    """Return the current note that is nearest in meaning, if it is worth a look."""
    near = (
        entry
        for entry in entries
        if entry.layer == "current" and nearness.get(entry.id, 0) >= _SIMILAR_IN_MEANING
    )
    return max(near, key=lambda entry: nearness[entry.id], default=None)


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
    if _is_far_longer(entry, text):  # for speed
        return 0
    words, their_words = _stems(text), _stems(f"{entry.title}\n{entry.body}")
    if len(words) < _FEWEST_WORDS or len(their_words) > _LONGEST_TWIN * len(words):
        return 0
    is_as_told = len(words) >= _BRIEF or words <= their_words
    if not is_as_told or _differs(entry, text):
        return 0
    return similarity.contained(words, their_words)


def _is_far_longer(entry: Entry, text: str) -> bool:
    return len(entry.title) + len(entry.body) > 10 * _LONGEST_TWIN * len(text)


def _differs(entry: Entry, text: str) -> bool:
    """Return whether a text is about another thing than an entry, or gives the opposite advice."""
    theirs = f"{entry.title}\n{entry.body}"
    particulars, their_particulars = ({*_PARTICULAR.findall(one)} for one in (text, theirs))
    if particulars - their_particulars and their_particulars - particulars:
        return True
    shared = _stems(text) & _stems(theirs)
    return any(stem in shared for _, stem in _turns(text) ^ _turns(theirs))


def _turns(text: str) -> set[tuple[str, str]]:
    """Return each word that turns a sentence round, such as `never`, with the stem that follows."""
    words = (word for word in lower_words(text) if word in _TURNS or word not in STOP_WORDS)
    return {(_TURNS[word], _stem(after)) for word, after in pairwise(words) if word in _TURNS}


def _stem(word: str) -> str:
    return word.removesuffix("s")[:_STEM_LENGTH]


def _stems(text: str) -> set[str]:
    """Return the starts of a text's telling words, so that `retry` and `retrying` agree."""
    stems = set()
    for word in set(lower_words(text)) - STOP_WORDS:
        run = search_terms.unspaced_run(word)
        stems.update(search_terms.grams(run) if run else [_stem(word)])
    return stems
