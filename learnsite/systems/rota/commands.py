"""The implementation of the `knowledge` commands, at the root or in an umbrella's repository."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from learnsite.edits.draft import Draft
from learnsite.edits.plan import Plan
from learnsite.errors import FieldError
from learnsite.source.config.options import Options
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems import rota
from learnsite.systems.recording import record
from learnsite.systems.rota import contradictions, external, layout, query, tiers
from learnsite.systems.rota.editing.decision_edits import Decision
from learnsite.systems.rota.editing.editor import KnowledgeEditor, TierAndHits
from learnsite.systems.rota.editing.term_edits import Term
from learnsite.systems.rota.layout import (
    DECISIONS,
    HIT_BUFFER,
    KNOWLEDGE,
    QUEUE,
    SIDECAR,
    Project,
    Scope,
)

Result = TypeVar("Result")

_CHANGE_NAME = "knowledge"  # the name of these edits in reports
_ROOT_ONLY_FILES = (QUEUE, DECISIONS)


class _Writes(NamedTuple):
    """The files that one kind of change writes, and whether it can change the topic lists."""

    files: tuple[str, ...]  # in the order in which rota takes their locks
    may_change_topics: bool = False


_NEW_BULLET = _Writes((KNOWLEDGE, HIT_BUFFER, SIDECAR), may_change_topics=True)
_TEXT = _Writes((KNOWLEDGE,), may_change_topics=True)
_TIER = _Writes((HIT_BUFFER, SIDECAR))
_CONTRADICTION = _Writes((QUEUE,))
_VERDICT = _Writes((HIT_BUFFER, SIDECAR, QUEUE))
_DECISION = _Writes((DECISIONS,), may_change_topics=True)


class KnowledgeCommands:
    """Queries and changes a project's knowledge on behalf of one repository.

    The repository is `repo`, or by default the one that contains the `working` folder.
    Without `write`, changes are only planned.
    """

    def __init__(
        self, options: Options, working: Path, repo: str | None, *, write: bool = False
    ) -> None:
        self.options = options
        self._write = write
        self._tree = Tree(WorkTree(options.root), options, masked=True)
        self._project = layout.find(self._tree) or layout.new_project()
        if repo is None:
            self._scopes = _enclosing_scopes(self._project, options.root, working)
        else:
            self._scopes = [_named_scope(self._project, repo)]

    def query(self, topics: Sequence[str]) -> list[query.QueryResult]:
        return query.answers(self._tree, self._project, self._scopes, topics)

    def pending_contradictions(self) -> list[contradictions.Pending]:
        return contradictions.pending(self._tree, self._project)

    def add(self, topic: str, title: str, body: str, paths: tuple[str, ...]) -> tuple[Plan, bool]:
        """Add a bullet. Return the plan, and whether the title is new."""
        return self._change(_NEW_BULLET, lambda editor: editor.add(topic, title, body, paths))

    def add_external(self, topic: str, title: str, body: str) -> Plan:
        """Add a bullet to the shared knowledge folder."""
        folder = external.folder(self._project, self.options.root)
        if folder is None or not folder.is_dir():
            reason = "set `knowledge.external` in rota's config.json to the shared folder."
            raise FieldError("external", reason)

        def add(draft: Draft) -> None:
            external.add(draft, topic, title, body, repository=self.options.root.name)

        plan, _ = record(Options(folder), _CHANGE_NAME, add, write=self._write)
        return plan

    def amend(self, topic: str, title: str, body: str, *, replace: bool) -> Plan:
        return self._plan(_TEXT, lambda editor: editor.amend(topic, title, body, replace=replace))

    def hit(self, topic: str, title: str) -> tuple[Plan, TierAndHits]:
        return self._change(_TIER, lambda editor: editor.hit(topic, title))

    def promote(self, topic: str, title: str) -> Plan:
        return self._plan(_TIER, lambda editor: editor.set_tier(topic, title, tiers.CONFIRMED))

    def deprecate(self, topic: str, title: str) -> Plan:
        return self._plan(_TIER, lambda editor: editor.set_tier(topic, title, tiers.DEPRECATED))

    def contradict(self, topic: str, title: str, text: str) -> Plan:
        return self._plan(_CONTRADICTION, lambda editor: editor.contradict(topic, title, text))

    def resolve(self, verdicts: Mapping[tuple[str, str], str]) -> Plan:
        """Settle contradictions, given a verdict for each topic and title."""

        def resolve_all(editor: KnowledgeEditor) -> None:
            for (topic, title), verdict in verdicts.items():
                editor.resolve(topic, title, verdict)

        return self._plan(_VERDICT, resolve_all)

    def define(self, term: Term) -> Plan:
        return self._plan(_TEXT, lambda editor: editor.define(term))

    def decide(self, decision: Decision) -> Plan:
        return self._plan(_DECISION, lambda editor: editor.decide(decision))

    def editor(self, draft: Draft) -> KnowledgeEditor:
        return KnowledgeEditor(draft, self._project, self._scopes)

    def locks_of_bullets(self) -> list[str]:
        """Return the locks that a caller must hold to use `editor`. Without rota there are none."""
        files = (
            (*_NEW_BULLET.files, DECISIONS) if self._tree.folder("", self._project.folder) else ()
        )
        return [lock for file in files for lock in self._locks(file)]

    def _plan(self, writes: _Writes, change: Callable[[KnowledgeEditor], None]) -> Plan:
        """Run a change that returns nothing, and return its plan."""
        plan, _ = self._change(writes, change)
        return plan

    def _change(
        self, writes: _Writes, change: Callable[[KnowledgeEditor], Result]
    ) -> tuple[Plan, Result]:
        """Make a change under rota's locks, and then bring the topic lists up to date."""
        return record(
            self.options,
            _CHANGE_NAME,
            lambda draft: change(self.editor(draft)),
            write=self._write,
            blocks=rota.edits if writes.may_change_topics else None,
            locks=[lock for file in writes.files for lock in self._locks(file)],
        )

    def _locks(self, file: str) -> list[str]:
        """Return the paths of a file's lock files, one per scope, with the root's first.

        Lock files must never be deleted, so creating an unneeded one would leave litter. rota
        git-ignores the locks that it uses, so a lock that neither exists nor is ignored is omitted.
        """
        scopes = [self._project.root_scope] if file in _ROOT_ONLY_FILES else self._scopes
        locks = [f"{scope.folder}/{file}.lock" for scope in reversed(scopes)]
        source = self._tree.source
        ignored = source.ignores.ignored_among(locks)
        return [lock for lock in locks if lock in ignored or source.item(lock)]


def _enclosing_scopes(project: Project, root: Path, working: Path) -> list[Scope]:
    """Return the innermost repository scope containing `working`, if any, then the root scope."""
    enclosing = [
        scope
        for scope in project.repositories
        if scope.code and working.is_relative_to(root / scope.code)
    ]
    if not enclosing:
        return [project.root_scope]
    innermost = max(enclosing, key=lambda scope: len(scope.code or ""))
    return [innermost, project.root_scope]


def _named_scope(project: Project, name: str) -> Scope:
    for scope in project.scopes:
        if scope.name == name:
            return scope
    valid = ", ".join(scope.name for scope in project.scopes)
    raise FieldError("repo", f"there is no '{name}'. Valid: {valid}.")
