"""Trails: the history entries and commits that led to a current entry or topic."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from learnsite.catalog.past.topic_search import Subject, TopicIndex
from learnsite.model.catalog import Catalog
from learnsite.model.details import Event
from learnsite.model.entry import Entry
from learnsite.model.history import Commit
from learnsite.model.kinds import KINDS


class Step(NamedTuple):
    """One step of a trail: a history entry or a commit."""

    date: str | None
    entry: Entry | None = None
    commit: Commit | None = None
    context: str = ""


class _Mention(NamedTuple):
    """One place where a history entry refers to a subject, or is linked from it."""

    entry: Entry
    context: str
    event: Event | None = None


class Trails:
    """Builds the trails of a catalog. The history is indexed on the first request."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def of(self, subject: Subject) -> list[Step]:
        """Return a subject's steps, oldest first, and the undated last."""
        if isinstance(subject, Entry) and subject.is_historical_record:
            return []
        steps: dict[Entry | Event | Commit, Step] = {}
        for entry, context, event in self._mentions(subject):
            shown = entry.parent if entry.parent and KINDS[entry.kind].is_attachment else entry
            steps.setdefault(event or shown, Step(shown.date, shown, context=context))
        if isinstance(subject, Entry):
            for commit in reversed(self._commits(subject)):
                steps[commit] = Step(commit.arrived, commit=commit)
        return sorted(steps.values(), key=lambda step: step.date or "9")

    def _mentions(self, subject: Subject) -> Iterator[_Mention]:
        """Yield the history that names or links to the subject, then the history it links to."""
        named = list(self._mentions_by_name(subject))
        if not isinstance(subject, Entry):
            # Skip ledger events: a topic's name would match half the ledger.
            yield from (mention for mention in named if mention.event is None)
            return
        in_events = {mention.entry for mention in named if mention.event}
        linking = [
            _Mention(link.origin, link.context)
            for link in self._catalog.incoming.get(subject, ())
            if link.origin.is_historical_record and link.origin not in in_events
        ]
        # Only an entry's first mention is shown. Links go first, as they have better context.
        yield from sorted(linking + named, key=lambda mention: self._positions[mention.entry])
        for link in self._catalog.outgoing[subject]:
            if link.target.is_historical_record:
                yield _Mention(link.target, link.target.summary)

    def _mentions_by_name(self, subject: Subject) -> Iterator[_Mention]:
        """Yield the places where history uses one of the subject's names."""
        for passage, phrase in self._topics.passages_naming(subject):
            if passage.event:
                yield _Mention(passage.entry, passage.text, passage.event)
            else:
                yield _Mention(passage.entry, passage.sentence(phrase) if passage.is_body else "")

    def _commits(self, entry: Entry) -> list[Commit]:
        history = self._catalog.history
        if entry.whole_file:
            return list(history.changes.get(entry.source, ()))
        stamp = history.commit(entry.commit)
        return [stamp] if stamp else []

    @cached_property
    def _topics(self) -> TopicIndex:
        return TopicIndex(self._catalog.entries)

    @cached_property
    def _positions(self) -> dict[Entry, int]:
        return {entry: position for position, entry in enumerate(self._catalog.entries)}
