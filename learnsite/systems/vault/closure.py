"""Closing a session: each of its signals as the smallest durable note, linked and logged."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any

from learnsite.errors import UsageError
from learnsite.model import Refusal
from learnsite.repo import writes
from learnsite.repo.draft import Draft
from learnsite.repo.tree import without_extension
from learnsite.systems.vault import layout, pages
from learnsite.text import blocks, dates, frontmatter, prose, tables
from learnsite.text.outline import Outline
from learnsite.text.words import one_line, short_slug

Signal = dict[str, Any]  # as schemas/session.schema.json has it

# For a new note: the folder's role, its subfolder where the vault has such, and its status.
_HOMES = {
    "concept": ("concepts", "general-concepts", "seed"),
    "entity": ("entities", "products", "active"),
    "pattern": ("sops", "", "active"),
    "idea": ("outputs", "", "provisional"),
    "decision": ("decisions", "", "active"),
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
    blocked: list[dict[str, str]] = field(default_factory=list)  # the note that could not be written, and where


class Closer:
    def __init__(self, draft: Draft, session: str, today: str) -> None:
        self.draft, self.session, self.today, self.closure = draft, one_line(session), today, Closure()
        self.vault = layout.find(draft.tree) or layout.with_defaults({})
        self.notes: dict[str, str] = {}
        self.sources: set[str] = set()
        for entry in (entry for part in pages.parts(draft.tree, self.vault) for entry in part(draft.tree)):
            names = {_name(name) for name in (entry.title, entry.key.rpartition("/")[2], *entry.names)}
            if entry.historic:
                self.sources |= names
            elif entry.type not in ("map", "review-queue"):
                self.notes = dict.fromkeys(names, entry.source) | self.notes

    def take(self, signal: Signal, where: str) -> None:
        kind, title = signal["type"], one_line(signal["title"])
        names = [_name(name) for name in (title, *signal.get("aliases", ()))]
        path = next((self.notes[name] for name in names if name in self.notes), None)
        if kind not in _NEED_NO_EVIDENCE and not signal.get("evidence"):
            self.closure.unproven += 1
            kind, signal = "gap", signal | {"probe": signal.get("probe") or f"Find evidence for this {kind}."}
        if kind == "gap":
            self.closure.unknowns.append(title)
            return self._gap(signal, title)
        if kind == "correction" and path is None:
            cause = "is a source, which never changes" if names[0] in self.sources else "names no note"
            raise UsageError(f"{where}.title: '{title}' {cause}.")
        told = self._told(signal)
        if not any(signal.get(key, "").strip() for key in ("body", *_PARTS)):
            raise UsageError(f"{where}.body: a {kind} needs one.")
        path = path or self._home(signal, title)
        known, self.notes = self.notes, dict.fromkeys(names, path) | self.notes
        text = self.draft.text(path)
        if not text:
            new = f"{self._head(signal, title)}\n# {blocks.inert(title)}\n\n{self._marked(kind, told)}\n"
        elif all(prose.stated(re.sub(r"(?m)^> ?", "", text), line) for line in told.split("\n") if line.strip()):
            new = text
        else:  # after what is there, so that an old belief stays in view
            added = (
                self._marked(kind, told)
                if kind == "correction"
                else f"## Update {self.today}\n\n{self._marked(kind, told)}"
            )
            new = blocks.insert(Outline(text), added.split("\n"))
        fresh = [alias for alias in signal.get("aliases", ()) if _name(alias) not in known]
        return self._write(path, _with_aliases(new, fresh) if text else new, kind, title)

    def _home(self, signal: Signal, title: str) -> str:
        role, usual, _ = _HOMES[signal["type"]]
        folder, tree = self.vault[role], self.draft.tree
        below = signal.get("folder") or (usual if tree.folders(tree.folder("", folder)) else "")
        path = "/".join(filter(None, (folder, below, short_slug(title))))
        if _name(title) in {*self.sources, "log", "reviewqueue"}:  # or it would capture the wikilinks to that file
            path += f"-{signal['type']}"
        while self.draft.text(f"{path}.md"):  # another note's name has the same slug
            path += "-2"
        return f"{path}.md"

    def _head(self, signal: Signal, title: str) -> str:
        fields = {"title": title, "type": signal["type"], "status": _HOMES[signal["type"]][2]}
        fields |= {"aliases": signal.get("aliases", []), "created": self.today, "session": self.session}
        lines = (
            f"{key}: {value if key in ('type', 'status', 'created') else json.dumps(value, ensure_ascii=False)}"
            for key, value in fields.items()
        )
        return "---\n" + "".join(f"{line}\n" for line in lines) + "---\n"

    def _told(self, signal: Signal) -> str:
        labelled = [(key.replace("_", " ").capitalize(), signal.get(key, "")) for key in _PARTS]
        labelled += [("Evidence", evidence) for evidence in signal.get("evidence", ())]
        labelled += [("Related", ", ".join(f"[[{one_line(name).strip('[]')}]]" for name in signal.get("links", ())))]
        items = [line for label, value in labelled if value.strip() for line in prose.as_item(f"**{label}:** {value}")]
        return "\n\n".join(filter(None, [prose.contained(signal.get("body", "")), "\n".join(items)]))

    def _marked(self, kind: str, told: str) -> str:
        if kind == "correction":
            return "\n".join([f"> [!updated] {self.today}", *(f"> {line}".rstrip() for line in told.split("\n"))])
        return f"> [!note] Provisional\n> An idea that has not been tested.\n\n{told}" if kind == "idea" else told

    def _gap(self, signal: Signal, title: str) -> None:
        path = self.draft.tree.find("", self.vault["review_queue"]) or self.vault["review_queue"]
        text = self.draft.text(path) or "# Review queue\n"
        told = blocks.inert(": ".join(filter(None, (title, signal.get("body")))))
        probe = blocks.inert(signal.get("probe", ""))
        outline = Outline(text)
        rows = [(number, line) for number, line in outline.prose() if tables.raw_cells(line)]
        if told in text or tables.as_cell(told) in text:
            new = text
        elif rows:
            start = max((number for number, line in rows if tables.is_separator(line)), default=rows[0][0] + 1)
            row = _row(tables.raw_cells(outline.lines[start - 1]), self.today, told, probe)
            new = outline.replaced(rows[-1][0] + 1, rows[-1][0] + 1, [row])
        else:
            item = f"- [ ] {self.today} {told}" + (f" Probe: {probe}" if probe else "")
            new = f"{text}{item}\n" if re.search(r"(?m)^- .*\n\Z", text) else blocks.insert(outline, [item])
        self._write(path, new, "gap", title)

    def _write(self, path: str, text: str, kind: str, title: str) -> None:
        real, sources = self.draft.tree.disk.real(path) or path, f"{self.vault['sources']}/".lower()
        try:
            if real.lower().startswith(sources):
                raise Refusal("unwritable", "Sources never change.", "")
            if text != self.draft.text(path):
                writes.refuse_read_only(self.draft.tree.disk.locate(path))
        except Refusal:
            self.closure.blocked.append({"path": path, "note": text})
            return
        self.draft.set(path, text)
        if kind != "log":
            self.closure.result.append({"type": kind, "title": title, "path": path})

    def log(self, run: str, objective: str) -> None:
        """At whichever end the log's newest entries are."""
        path = self.draft.tree.find("", self.vault["log"]) or self.vault["log"]
        text = self.draft.text(path) or "# Log\n"
        told = [
            f"- {w['type'].capitalize()}: [[{without_extension(w['path'])}]] {blocks.inert(w['title'])}"
            for w in self.closure.result
        ]
        lines = [
            f"## {self.today} - [session-learn] {blocks.inert(objective or self.session)}",
            "",
            *told,
            f"- Receipt: {run}",
        ]
        outline = Outline(text)
        dated = [(day, section.start) for section in outline.sections if (day := dates.leading_day(section.title))]
        if run not in text or not all(line in text for line in told):
            self._write(path, blocks.insert(outline, lines, dated[0][1] if dated[:1] > dated[-1:] else None), "log", "")


def _with_aliases(text: str, aliases: list[str]) -> str:
    if not aliases:
        return text
    fields, outline = frontmatter.split(text)[0], Outline(text)
    line = f"aliases: {json.dumps([*fields.items('aliases'), *aliases], ensure_ascii=False)}"
    if not fields.fields:
        return f"---\n{line}\n---\n{text}"
    closing = max(number for number in range(outline.first_line) if outline.lines[number].startswith("---"))
    start = fields.fields["aliases"].line - 1 if "aliases" in fields.fields else closing
    end = min((one.line - 1 for one in fields.fields.values() if one.line - 1 > start), default=closing)
    return outline.replaced(start, end, [line])


def _row(header: list[str], today: str, told: str, probe: str) -> str:
    """The queue's columns are the vault's own, so they are filled by their names, and the gap takes the first other."""
    roles = {"date|日期": today, "status|状态": "open", "probe|next|action|行动|建议": probe}
    cells = [next((value for names, value in roles.items() if re.search(names, name, re.I)), None) for name in header]
    told += f" Probe: {probe}" if probe and probe not in cells else ""
    cells[cells.index(None) if None in cells else -1] = told
    return f"| {' | '.join(tables.as_cell(cell or '') for cell in cells)} |"
