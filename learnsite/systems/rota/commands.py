"""rota's knowledge, from wherever in an umbrella the command is run."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from learnsite.edits.plan import Plan
from learnsite.errors import UsageError
from learnsite.source.options import Options
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems import rota
from learnsite.systems.recording import Result, record
from learnsite.systems.rota import (
    decisions,
    declarations,
    external,
    grammar,
    knowledge,
    layout,
    tiers,
)
from learnsite.systems.rota.curation import Curator
from learnsite.systems.rota.declarations import Decision
from learnsite.systems.rota.terms import Term, with_term
from learnsite.text.words import one_line

__all__ = ["Curator", "Decision", "Knowledge", "Term"]

# rota's lock files, for what each kind of change writes. The order of taking them is rota's too.
_BULLETS, _TIERS = (knowledge.FILE,), (tiers.BUFFER, tiers.SIDECAR)
LOCKS = {
    "add": _BULLETS + _TIERS,
    "text": _BULLETS,
    "tier": _TIERS,
    "queue": (tiers.QUEUE,),
    "resolve": (*_TIERS, tiers.QUEUE),
    "decide": (decisions.FILE,),
}


class Knowledge:
    def __init__(
        self, options: Options, working: Path, repo: str | None, *, write: bool = False
    ) -> None:
        self.options, self.write = options, write
        self.tree = Tree(WorkTree(options.root), options, masked=True)
        self.project = layout.find(self.tree) or layout.Project(
            ".rota", [layout.Scope(layout.UMBRELLA, ".rota", "")], {}
        )
        umbrella, *others = self.project.scopes
        if repo is None:
            inside = [
                scope
                for scope in others
                if scope.code and working.is_relative_to(options.root / scope.code)
            ]
            self.scopes = [*sorted(inside, key=lambda scope: -len(scope.code or ""))[:1], umbrella]
        else:
            self.scopes = [scope for scope in self.project.scopes if scope.name == repo][:1]
        if not self.scopes:
            raise UsageError(
                f"--repo: there is no '{repo}'. Valid: {', '.join(s.name for s in self.project.scopes)}."
            )

    def change(self, kind: str, act: Callable[[Curator], Result]) -> tuple[Plan, Result]:
        shared = (tiers.QUEUE, decisions.FILE)
        folders = {
            name: [self.project.folder] if name in shared else [s.folder for s in self.scopes[::-1]]
            for name in LOCKS[kind]
        }
        return record(
            self.options,
            "knowledge",
            lambda draft: act(Curator(draft, self.project, self.scopes)),
            write=self.write,
            blocks=rota.edits if kind in ("add", "text", "decide") else None,
            locks=[
                f"{folder}/{name}.lock" for name, places in folders.items() for folder in places
            ],
        )

    def term(self, term: Term) -> Plan:
        def act(curator: Curator) -> None:
            path = curator.file(self.scopes[0], knowledge.FILE)
            text = curator.draft.text(path) or "# Knowledge\n"
            curator.draft.set(path, with_term(text, term))

        return self.change("text", act)[0]

    def decide(self, decision: Decision) -> Plan:
        def act(curator: Curator) -> None:
            path = curator.file(self.project.scopes[0], decisions.FILE)
            curator.draft.set(
                path,
                declarations.with_decision(curator.draft.text(path) or "# Decisions\n", decision),
            )

        return self.change("decide", act)[0]

    def add_external(self, topic: str, title: str, body: str) -> Plan:
        folder, source = external.folder(self.project, self.options.root), self.options.root.name
        if folder is None or not folder.is_dir():
            raise UsageError(
                "--external: set `knowledge.external` in rota's config.json to the shared folder."
            )
        return record(
            Options(folder),
            "knowledge",
            lambda d: external.add(d, topic, title, body, source),
            write=self.write,
        )[0]

    def contradictions(self) -> list[dict[str, Any]]:
        pending = self.tree.json(self.tree.find(self.project.folder, tiers.QUEUE)).get("pending")
        return (
            [item for item in pending if isinstance(item, dict)]
            if isinstance(pending, list)
            else []
        )

    def query(self, wanted: tuple[str, ...]) -> list[dict[str, Any]]:
        """Live bullets, terms and decisions. A topic matches in any case, or failing that as part of a name."""
        entries = [
            *knowledge.read(self.tree, self.project),
            *decisions.read(self.tree, self.project),
        ]
        visible = {layout.UMBRELLA, *(scope.name for scope in self.scopes)}
        found = [
            _answer(
                e.group.removesuffix(f" ({scope})") or grammar.GLOSSARY,
                e.title,
                e.body,
                e.kind,
                e.status,
                scope,
            )
            for e in entries
            if not e.retired and (scope := e.scope or layout.UMBRELLA) in visible
        ]
        if folder := external.folder(self.project, self.options.root):
            for topic in external.topics(Tree(WorkTree(folder), Options(folder), masked=True)):
                texts = (
                    (bullet.title or "", grammar.metadata(bullet.text).text)
                    for bullet in topic.bullets
                )
                found += [
                    _answer(topic.name, title, body, "knowledge", None, "external")
                    for title, body in texts
                ]
        names, chosen = {answer["topic"].lower() for answer in found}, set()
        for name in (one_line(topic).lower() for topic in wanted or ("",)):
            chosen |= {name} & names or {other for other in names if name in other}
        return [answer for answer in found if answer["topic"].lower() in chosen]


def _answer(
    topic: str, title: str, body: str, kind: str, status: str | None, scope: str
) -> dict[str, Any]:
    return {
        "topic": topic,
        "title": title,
        "body": body.strip(),
        "kind": kind,
        "status": status,
        "scope": scope,
    }
