"""Closing a session: each of its signals as the smallest durable note, linked and logged."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from learnsite.edits.draft import Draft
from learnsite.errors import UsageError
from learnsite.model.problem import Refusal
from learnsite.source.paths import without_extension
from learnsite.systems.vault import evidence, gaps, layout, log, pages
from learnsite.systems.vault.heads import Heads, NewNote
from learnsite.text import blocks, frontmatter_lists, marks, passages, prose
from learnsite.text.obsidian import WIKILINK
from learnsite.text.outline import Outline
from learnsite.text.words import one_line, short_slug

Signal = dict[str, Any]  # as schemas/session.schema.json has it

# For a new note: the folder's role, and its subfolder where the vault has such.
_HOMES = {
    "concept": ("concepts", "general-concepts"),
    "entity": ("entities", "products"),
    "pattern": ("sops", ""),
    "idea": ("outputs", ""),
    "decision": ("decisions", ""),
}
# What the specification asks of each kind of signal, besides a body.
_ASKED_FOR = {
    "decision": ("rationale", "alternatives", "owner", "review_condition"),
    "pattern": ("trigger", "execute", "verify", "state"),
    "gap": ("probe",),
}
_PARTS = (
    "old_belief",
    "trigger",
    "execute",
    "verify",
    "state",
    "rationale",
    "alternatives",
    "owner",
    "review_condition",
)
_NEED_NO_EVIDENCE = ("idea", "gap")


def _name(text: str) -> str:
    """`Retry Budget`, `retry-budget` and `retry_budget` are one name."""
    return re.sub(r"[\s_.'’-]+", "", text.casefold())


@dataclass
class Closure:
    result: list[dict[str, str]] = field(default_factory=list)
    unknowns: list[str] = field(default_factory=list)
    unproven: int = 0
    evidence: list[str] = field(
        default_factory=list
    )  # less what names a commit or file that is not there
    missing: list[dict[str, Any]] = field(
        default_factory=list
    )  # for each signal that lacks something
    blocked: list[dict[str, str]] = field(
        default_factory=list
    )  # the note that could not be written, and where


class Closer:
    def __init__(self, draft: Draft, session: str, run: str, today: str) -> None:
        self.draft, self.session, self.run, self.today = draft, one_line(session), run, today
        self.closure = Closure()
        self.vault = layout.find(draft.tree) or layout.with_defaults({})
        self.notes: dict[str, str] = {}
        self.sources: dict[str, str] = {}  # each of a source's names, to its id
        self._heads = Heads(draft.tree, self.session, run, today)
        self._logged: list[str] = []
        for entry in (
            entry for part in pages.parts(draft.tree, self.vault) for entry in part(draft.tree)
        ):
            stem = entry.key.rpartition("/")[2]
            names = {_name(name) for name in (entry.title, stem, *entry.names)}
            if entry.historic:
                self.sources |= dict.fromkeys(
                    names, next((n for n in entry.names if n.startswith("src-")), stem)
                )
            elif entry.type not in ("map", "review-queue"):
                self.notes = dict.fromkeys(names, entry.source) | self.notes

    def take(self, given: Signal, where: str) -> None:
        kind, title = given["type"], one_line(given["title"])
        signal = self._with_checked_evidence(given, title)
        names = [_name(name) for name in (title, *signal.get("aliases", ()))]
        path = next((self.notes[name] for name in names if name in self.notes), None)
        if kind not in _NEED_NO_EVIDENCE and not signal["evidence"]:
            self.closure.unproven += 1
            self._lacks(title, fields=["evidence"])
            kind, signal = (
                "gap",
                signal | {"probe": signal.get("probe") or f"Find evidence for this {kind}."},
            )
        self._lacks(
            title,
            fields=[
                key for key in _ASKED_FOR.get(given["type"], ()) if not given.get(key, "").strip()
            ],
        )
        if kind == "gap":
            return self._gap(signal, title, about=path)
        if kind == "correction" and path is None:
            cause = (
                "is a source, which never changes" if names[0] in self.sources else "names no note"
            )
            raise UsageError(f"{where}.title: '{title}' {cause}.")
        if not any(signal.get(key, "").strip() for key in ("body", *_PARTS)):
            raise UsageError(f"{where}.body: a {kind} needs one.")
        path = path or self._home(signal, title)
        fresh = [alias for alias in signal.get("aliases", ()) if _name(alias) not in self.notes]
        self.notes = dict.fromkeys(names, path) | self.notes
        text = self.draft.text(path)
        new = self._merged(text, signal, fresh) if text else self._new(signal, title, path)
        return self._write(path, new, kind, title, about=path)

    def _with_checked_evidence(self, signal: Signal, title: str) -> Signal:
        given = signal.get("evidence", [])
        found = [piece for piece in given if evidence.is_found(self.draft.tree, piece)]
        self.closure.evidence += found
        self._lacks(title, evidence_not_found=[piece for piece in given if piece not in found])
        return signal | {"evidence": found}

    def _lacks(
        self, title: str, fields: Sequence[str] = (), evidence_not_found: Sequence[str] = ()
    ) -> None:
        if not (fields or evidence_not_found):
            return
        if not self.closure.missing or self.closure.missing[-1]["title"] != title:
            self.closure.missing.append({"title": title, "fields": [], "evidence_not_found": []})
        self.closure.missing[-1]["fields"] += fields
        self.closure.missing[-1]["evidence_not_found"] += evidence_not_found

    def _new(self, signal: Signal, title: str, path: str) -> str:
        linked = (
            link[2].partition("#")[0]
            for piece in signal["evidence"]
            for link in WIKILINK.finditer(piece)
        )
        cited = dict.fromkeys(
            filter(None, (self.sources.get(_name(name.rpartition("/")[2])) for name in linked))
        )
        aliases = list(dict.fromkeys(signal.get("aliases", ())))
        head, missing = self._heads.text(NewNote(signal["type"], title, path, aliases, list(cited)))
        self._lacks(title, fields=missing)
        return f"{head}\n# {blocks.inert(title)}\n\n{self._marked(signal['type'], self._told(signal))}\n"

    def _merged(self, text: str, signal: Signal, aliases: list[str]) -> str:
        """Return a note with the signal after what is there, so that an old belief stays in view."""
        told = self._told(signal)
        aliases = list(dict.fromkeys(map(one_line, aliases)))
        if aliases and (named := frontmatter_lists.with_items(text, "aliases", aliases)):
            text = named
        elif aliases:
            told = "\n".join([told, *prose.as_item(f"**Also called:** {', '.join(aliases)}")])
        unquoted = re.sub(r"(?m)^> ?", "", text)
        if all(passages.is_stated(unquoted, line) for line in told.split("\n") if line.strip()):
            return text
        heading = "" if signal["type"] == "correction" else f"## Update {self.today}\n\n"
        return blocks.insert(
            Outline(text), (heading + self._marked(signal["type"], told)).split("\n")
        )

    def _home(self, signal: Signal, title: str) -> str:
        role, usual = _HOMES[signal["type"]]
        folder, tree = self.vault[role], self.draft.tree
        below = signal.get("folder") or (usual if tree.folders(tree.folder("", folder)) else "")
        path = "/".join(filter(None, (folder, below, short_slug(title))))
        if _name(title) in {
            *self.sources,
            "log",
            "reviewqueue",
        }:  # or it would capture the wikilinks to that file
            path += f"-{signal['type']}"
        while self.draft.text(f"{path}.md"):  # another note's name has the same slug
            path += "-2"
        return f"{path}.md"

    def _told(self, signal: Signal) -> str:
        labelled = [(key.replace("_", " ").capitalize(), signal.get(key, "")) for key in _PARTS]
        labelled += [("Evidence", piece) for piece in signal["evidence"]]
        labelled += [
            (
                "Related",
                ", ".join(f"[[{one_line(name).strip('[]')}]]" for name in signal.get("links", ())),
            )
        ]
        items = [
            line
            for label, value in labelled
            if value.strip()
            for line in prose.as_item(f"**{label}:** {value}")
        ]
        return "\n\n".join(
            filter(None, [prose.contained(signal.get("body", "")), "\n".join(items)])
        )

    def _marked(self, kind: str, told: str) -> str:
        if kind == "correction":
            return "\n".join(
                [f"> [!updated] {self.today}", *(f"> {line}".rstrip() for line in told.split("\n"))]
            )
        return (
            f"> [!note] Provisional\n> An idea that has not been tested.\n\n{told}"
            if kind == "idea"
            else told
        )

    def _gap(self, signal: Signal, title: str, about: str | None) -> None:
        self.closure.unknowns.append(title)
        path = self.draft.tree.find("", self.vault["review_queue"]) or self.vault["review_queue"]
        told = blocks.inert(": ".join(filter(None, (title, signal.get("body")))))
        probe = blocks.inert(signal.get("probe", ""))
        text = gaps.with_gap(
            self.draft.text(path) or "# Review queue\n", self.today, told, probe, self._mark(about)
        )
        self._write(path, text, "gap", title, about)

    def _mark(self, note: str | None) -> str:
        """Return the mark for a line that tells of this note, if the note is unpublished."""
        return marks.mark(
            note if note and self.draft.tree.as_built().policy.why_withheld(note) else None
        )

    def _write(self, path: str, text: str, kind: str, title: str, about: str | None) -> None:
        if self._set(path, text):
            self.closure.result.append({"type": kind, "title": title, "path": path})
            line = f"- {kind.capitalize()}: [[{without_extension(path)}]] {blocks.inert(title)}"
            self._logged.append(line + (self._mark(about) or self._mark(path)))

    def _set(self, path: str, text: str) -> bool:
        """Return False if the file may not be written. Its text is then proposed in the receipt."""
        real, sources = (
            self.draft.tree.source.real(path) or path,
            f"{self.vault['sources']}/".lower(),
        )
        try:
            if real.lower().startswith(sources):
                raise Refusal("unwritable", "Sources never change.", "")
            if text != self.draft.text(path):
                self.draft.refuse_read_only(path)
        except Refusal:
            self.closure.blocked.append({"path": path, "note": text})
            return False
        self.draft.set(path, text)
        return True

    def log(self, objective: str) -> None:
        path = log.path_to_write(self.draft.tree, self.vault)
        text = self.draft.text(path) or "# Log\n"
        if self.run in text and all(marks.without_marks(line) in text for line in self._logged):
            return
        # A session that wrote only to unpublished notes was about them.
        found = [marks.marks_in(line) for line in self._logged]
        title = blocks.inert(objective or self.session) + (found[0] if found and all(found) else "")
        self._set(
            path, log.with_entry(text, self.today, title, [*self._logged, f"- Receipt: {self.run}"])
        )
