"""Comparing a new lesson with the notes that are there: its twin, and its nearest neighbour."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from itertools import pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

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
_SAME_SENTENCE = 0.5  # the share of two titles' words that they have in the same order
_BRIEF = 8  # words; in a briefer lesson, one word can be all the point
_NEIGHBOUR = 0.25
_FEWEST_WORDS = 4  # fewer agree by chance
_LONGEST_TWIN = 4  # times as many words as the lesson; a long text has any words somewhere
_STEM_LENGTH = 5
_TURNS = {"before": "before", "after": "after"}
_TURNS |= dict.fromkeys(("no", "not", "never", "t", "avoid", "without"), "not")  # `t` of "don't"
_PARTICULAR = re.compile(r"[\w/-]+\.[a-z]\w*|\b\d+\b|\w+_\w+")  # a file, a number or a name


class Like(NamedTuple):
    """A note that is like a new lesson."""

    entry: Entry
    is_twin: bool  # it says nearly the same; else it may be about another thing, or disagree


def most_like(
    lesson: Lesson, entries: Iterable[Entry], nearness: Mapping[str, float]
) -> Like | None:
    """Return a lesson's twin among the current notes, or else a similar one, or None.

    `nearness` has that of the notes nearest in meaning, by their ids.
    """
    current = [entry for entry in entries if entry.layer == "current"]
    title = search_terms.exact_form(plain(lesson.title))
    for entry in current:
        if KINDS[entry.kind].is_lesson and search_terms.exact_form(entry.title) == title:
            return Like(entry, is_twin=True)
    alike = [*_by_words(lesson, current), *_by_meaning(lesson, current, nearness)]
    return max(alike, key=attrgetter("is_twin"), default=None)


def _by_words(lesson: Lesson, entries: list[Entry]) -> Iterator[Like]:
    """Yield the entries that have most of a lesson's words, those with the most first."""
    # Either may have been recorded without the other's title.
    texts = (lesson.body, f"{lesson.title}\n{lesson.body}")
    shares = [(_share_in(entry, text), entry, text) for entry in entries for text in texts]
    for share, entry, text in sorted(shares, key=itemgetter(0), reverse=True):
        if share >= _TWIN:
            yield Like(entry, is_twin=not _differs(entry, text) and not _contrasts(entry, lesson))


def _by_meaning(
    lesson: Lesson, entries: list[Entry], nearness: Mapping[str, float]
) -> Iterator[Like]:
    """Yield the entry that is nearest in meaning, if it is worth a look."""
    best = max(entries, key=lambda entry: nearness.get(entry.id, 0), default=None)
    if best and nearness.get(best.id, 0) >= _SIMILAR_IN_MEANING:
        text = f"{lesson.title}\n{lesson.body}"
        is_other = _is_far_longer(best, text) or _differs(best, text) or _contrasts(best, lesson)
        yield Like(best, is_twin=nearness[best.id] >= _TWIN_IN_MEANING and not is_other)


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
    return similarity.contained(words, their_words) if is_as_told else 0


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


def _contrasts(entry: Entry, lesson: Lesson) -> bool:
    """Return whether two titles are one sentence with a part exchanged, over different texts.

    Such are "Enable the cache" and "Disable the cache". That part is usually the point.
    """
    if search_terms.exact_form(lesson.body) in search_terms.exact_form(entry.body):
        return False
    ours, theirs = ([*map(_stem, lower_words(one.title))] for one in (lesson, entry))
    titles = SequenceMatcher(None, ours, theirs)
    has_exchange = any(change == "replace" for change, *_ in titles.get_opcodes())
    return has_exchange and titles.ratio() >= _SAME_SENTENCE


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
