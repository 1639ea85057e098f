"""The history behind each piece of current truth."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from learnsite.catalog.past.topic_search import Subject, Topics
from learnsite.model.catalog import Catalog
from learnsite.model.details import Event
from learnsite.model.entry import Entry
from learnsite.model.history import Commit
from learnsite.model.kinds import KINDS


class Step(NamedTuple):
    date: str | None
    entry: Entry | None = None
    commit: Commit | None = None
    context: str = ""


class _Telling(NamedTuple):
    """One place at which history tells of a subject."""

    entry: Entry
    context: str
    event: Event | None = None


class Trails:
    """The past is searched when the first trail is asked for."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def of(self, subject: Subject) -> list[Step]:
        """Return a subject's steps, oldest first, and the undated last."""
        if isinstance(subject, Entry) and subject.tells_of_the_past:
            return []
        steps: dict[Entry | Event | Commit, Step] = {}
        for entry, context, event in self._tellings(subject):
            shown = entry.parent if entry.parent and KINDS[entry.kind].is_attachment else entry
            steps.setdefault(event or shown, Step(shown.date, shown, context=context))
        if isinstance(subject, Entry):
            for commit in reversed(self._commits(subject)):
                steps[commit] = Step(commit.day, commit=commit)
        return sorted(steps.values(), key=lambda step: step.date or "9")

    def _tellings(self, subject: Subject) -> Iterator[_Telling]:
        """Yield what names the subject or links to it, and then what it links to."""
        named = list(self._naming(subject))
        if not isinstance(subject, Entry):
            # A whole topic would collect half the ledger.
            yield from (telling for telling in named if telling.event is None)
            return
        in_events = {telling.entry for telling in named if telling.event}
        linking = [
            _Telling(link.origin, link.context)
            for link in self._catalog.incoming.get(subject, ())
            if link.origin.tells_of_the_past and link.origin not in in_events
        ]
        # Of two tellings in one entry the first is shown, and a link has the better sentence.
        yield from sorted(linking + named, key=lambda telling: self._places[telling.entry])
        for link in self._catalog.outgoing[subject]:
            if link.target.tells_of_the_past:
                yield _Telling(link.target, link.target.summary)

    def _naming(self, subject: Subject) -> Iterator[_Telling]:
        for passage, phrase in self._topics.naming(subject):
            if passage.event:
                yield _Telling(passage.entry, passage.text, passage.event)
            else:
                yield _Telling(passage.entry, passage.sentence(phrase) if passage.is_body else "")

    def _commits(self, entry: Entry) -> list[Commit]:
        history = self._catalog.history
        if entry.whole_file:
            return list(history.changes.get(entry.source, ()))
        stamp = history.commit(entry.commit)
        return [stamp] if stamp else []

    @cached_property
    def _topics(self) -> Topics:
        return Topics(self._catalog.entries)

    @cached_property
    def _places(self) -> dict[Entry, int]:
        return {entry: place for place, entry in enumerate(self._catalog.entries)}
