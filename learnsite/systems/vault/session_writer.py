"""Closing a session: writing each of its signals to a note or the review queue, and logging it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from learnsite.edits.draft import Draft
from learnsite.errors import UsageError
from learnsite.model.problem import Refusal
from learnsite.source.privacy.policy import View
from learnsite.systems.vault import evidence, layout, log, pages, review_queue, signals
from learnsite.systems.vault.names import Names
from learnsite.systems.vault.new_front_matter import FrontMatterWriter, NewNote
from learnsite.systems.vault.signals import Signal
from learnsite.text.editing import blocks
from learnsite.text.paths import join
from learnsite.text.privacy import marks
from learnsite.text.strings import one_line, short_slug


class _Destination(NamedTuple):
    """Where a new note goes."""

    role: str
    subfolder: str = ""  # used only if the role's folder already has subfolders


_DESTINATIONS = {
    "concept": _Destination("concepts", "general-concepts"),
    "entity": _Destination("entities", "products"),
    "pattern": _Destination("sops"),
    "idea": _Destination("outputs"),
    "decision": _Destination("decisions"),
}
_TYPES_WITHOUT_EVIDENCE = ("idea", "gap")


@dataclass
class Closure:
    """The outcome of writing a session's signals, from which the receipt is made."""

    # The type, title and path of each signal that was written.
    result: list[dict[str, str]] = field(default_factory=list)
    # The titles of the signals that went into the review queue.
    unknowns: list[str] = field(default_factory=list)
    # How many signals went into the review queue because they had no evidence.
    unproven: int = 0
    # The signals' evidence, except pieces that name a missing commit or file.
    evidence: list[str] = field(default_factory=list)
    # An item for each signal that lacks a field, or has evidence that was not found.
    missing: list[dict[str, Any]] = field(default_factory=list)
    # The text and path of each note that could not be written.
    blocked: list[dict[str, str]] = field(default_factory=list)

    def add_missing(
        self, title: str, *, fields: Sequence[str] = (), evidence_not_found: Sequence[str] = ()
    ) -> None:
        """Record what the current signal lacks, if it lacks anything."""
        if not (fields or evidence_not_found):
            return
        if not self.missing or self.missing[-1]["title"] != title:
            self.missing.append({"title": title, "fields": [], "evidence_not_found": []})
        self.missing[-1]["fields"] += fields
        self.missing[-1]["evidence_not_found"] += evidence_not_found


class Closer:
    """Writes one session's signals, and then its log entry, into a draft."""

    def __init__(self, draft: Draft, session_id: str, run_id: str, today: str) -> None:
        self.closure = Closure()
        self.vault = layout.find(draft.tree) or layout.with_defaults({})
        self._draft = draft
        self._tree = draft.tree
        self._session_id = one_line(session_id)
        self._run_id = run_id
        self._today = today
        self._front_matter = FrontMatterWriter(self._tree, self._session_id, run_id, today)
        self._names = Names(pages.entries(self._tree, pages.claim(self._tree, self.vault)))
        self._log_lines: list[str] = []

    def write_signal(self, given: Signal, where: str) -> None:
        """Write one signal. `where` names the signal in error messages."""
        title = one_line(given["title"])
        signal = self._with_checked_evidence(given, title)
        existing = self._names.note_called(title, *signal.get("aliases", ()))
        if signal["type"] not in _TYPES_WITHOUT_EVIDENCE and not signal["evidence"]:
            signal = self._as_gap(signal, title)
        self.closure.add_missing(title, fields=signals.missing_fields(given))
        if signal["type"] == "gap":
            self._write_gap(signal, title, about=existing)
            return
        if signal["type"] == "correction" and existing is None:
            is_source = self._names.is_source(title)
            cause = "is a source, which never changes" if is_source else "names no note"
            raise UsageError(f"{where}.title: '{title}' {cause}.")
        if not signals.has_content(signal):
            raise UsageError(f"{where}.body: a {signal['type']} needs one.")
        self._write_note(signal, title, existing or self._new_path(signal, title))

    def write_new_note(self, title: str, body: str, evidence: list[str]) -> str:
        """Write a concept, or an idea if it has no evidence, and return its path. Start no log."""
        signal = {"type": "concept" if evidence else "idea", "body": body, "evidence": evidence}
        path = self._new_path(signal, title)
        self._write_note(signal, title, path)
        if self._tree.find("", log.path_to_write(self._tree, self.vault)):
            self.write_log(title, has_receipt=False)
        return path

    def write_log(self, objective: str, *, has_receipt: bool = True) -> None:
        """Add the session's entry to the log, unless an earlier attempt already added it."""
        path = log.path_to_write(self._tree, self.vault)
        text = self._draft.text(path) or "# Log\n"
        unmarked = map(marks.without_marks, self._log_lines)
        if self._run_id in text and all(line in text for line in unmarked):
            return
        title = blocks.escape_line(objective or self._session_id)
        line_marks = [marks.marks_in(line) for line in self._log_lines]
        # If the session wrote only to unpublished notes, its title is about them, so hide it too.
        if line_marks and all(line_marks):
            title += line_marks[0]
        items = self._log_lines + ([f"- Receipt: {self._run_id}"] if has_receipt else [])
        self._try_to_write(path, log.with_entry(text, self._today, title, items))

    def _with_checked_evidence(self, signal: Signal, title: str) -> Signal:
        given = signal.get("evidence", [])
        found = [piece for piece in given if evidence.is_found(self._tree, piece)]
        not_found = [piece for piece in given if piece not in found]
        self.closure.evidence += found
        self.closure.add_missing(title, evidence_not_found=not_found)
        return signal | {"evidence": found}

    def _as_gap(self, signal: Signal, title: str) -> Signal:
        """Turn a signal that has no evidence into a gap, and count it as unproven."""
        self.closure.unproven += 1
        self.closure.add_missing(title, fields=["evidence"])
        probe = signal.get("probe") or f"Find evidence for this {signal['type']}."
        return signal | {"type": "gap", "probe": probe}

    def _write_gap(self, signal: Signal, title: str, about: str | None) -> None:
        self.closure.unknowns.append(title)
        path = self._tree.find("", self.vault["review_queue"]) or self.vault["review_queue"]
        text = review_queue.with_gap(
            self._draft.text(path) or "# Review queue\n",
            today=self._today,
            gap=blocks.escape_line(": ".join(filter(None, (title, signal.get("body"))))),
            probe=blocks.escape_line(signal.get("probe", "")),
            mark=self._mark_for(about),
        )
        self._write_and_log(path, text, "gap", title, about)

    def _write_note(self, signal: Signal, title: str, path: str) -> None:
        aliases = signal.get("aliases", ())
        new_aliases = [alias for alias in aliases if self._names.note_called(alias) is None]
        self._names.add_note(path, (title, *aliases))
        if existing := self._draft.text(path):
            text = signals.merged_into(existing, signal, new_aliases, self._today)
        else:
            text = self._new_text(signal, title, path)
        self._write_and_log(path, text, signal["type"], title, about=path)

    def _new_path(self, signal: Signal, title: str) -> str:
        destination = _DESTINATIONS[signal["type"]]
        folder = self.vault[destination.role]
        subfolder = signal.get("folder", "")
        if not subfolder and self._tree.folders(self._tree.folder("", folder)):
            subfolder = destination.subfolder
        path = join(folder, subfolder, short_slug(title))
        if self._names.is_reserved(title):  # avoid capturing wikilinks meant for another file
            path += f"-{signal['type']}"
        while self._draft.text(f"{path}.md"):  # another note's name has the same slug
            path += "-2"
        return f"{path}.md"

    def _new_text(self, signal: Signal, title: str, path: str) -> str:
        note = NewNote(
            kind=signal["type"],
            title=title,
            path=path,
            aliases=list(dict.fromkeys(signal.get("aliases", ()))),
            source_ids=self._names.sources_cited_by(signal["evidence"]),
        )
        front_matter, missing = self._front_matter.write(note)
        self.closure.add_missing(title, fields=missing)
        return front_matter + signals.as_body(signal, title, self._today)

    def _mark_for(self, note: str | None) -> str:
        """Return the privacy mark for a line about this note, or "" if the note is published."""
        if note and self._tree.fork(view=View.PUBLIC, declared=[log.PRIVACY]).policy.why_withheld(
            note
        ):
            return marks.mark(note)
        return ""

    def _write_and_log(
        self, path: str, text: str, signal_type: str, title: str, about: str | None
    ) -> None:
        if not self._try_to_write(path, text):
            return
        self.closure.result.append({"type": signal_type, "title": title, "path": path})
        mark = self._mark_for(about) or self._mark_for(path)
        self._log_lines.append(log.line_for(signal_type, path, title) + mark)

    def _try_to_write(self, path: str, text: str) -> bool:
        """Add a file to the draft, or record it as blocked. Return whether it was added."""
        if not self._may_write(path, text):
            self.closure.blocked.append({"path": path, "note": text})
            return False
        self._draft.set(path, text)
        return True

    def _may_write(self, path: str, text: str) -> bool:
        real = self._tree.source.real(path) or path
        if real.lower().startswith(f"{self.vault['sources']}/".lower()):
            return False  # sources never change
        try:
            if text != self._draft.text(path):
                self._draft.refuse_read_only(path)
        except Refusal:
            return False
        return True
