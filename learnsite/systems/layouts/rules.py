"""The rule files of each agent host, with their scopes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from learnsite.model.entry import Entry
from learnsite.source.note import Note
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems import rule_files
from learnsite.systems.layouts.readers.layout import Layout, Taken
from learnsite.systems.notes import note_entry
from learnsite.systems.notes.fields import Fields
from learnsite.systems.rule_files import Rule
from learnsite.text.markdown.document import parse
from learnsite.text.paths import folder_of, without_extension
from learnsite.text.strings import title_from_name

NAME = "rules"

_BOILERPLATE_TITLE = "Cline's Memory Bank"
_WHEN = {"always": "Always", "by-path": "By path", "on-demand": "On demand"}


def _rules(tree: Tree, taken: Taken) -> list[Rule]:
    found = {rule.path: rule for rule in rule_files.find(tree, in_packages=True)}
    return [found[path] for path in taken.available(found)]


class Rules(Layout):
    def files(self, tree: Tree, taken: Taken) -> list[str]:
        return [rule.path for rule in _rules(tree, taken)]

    def read(self, tree: Tree, taken: Taken) -> Iterator[Entry]:
        for rule, note in [(rule, tree.claim(rule.path)) for rule in _rules(tree, taken)]:
            if note and note.text.strip() and parse(note.body).title != _BOILERPLATE_TITLE:
                yield _entry(tree, note, rule)


@cached_reader
def _entry(reporter: Reporter, note: Note, rule: Rule) -> Entry:
    scope = rule_files.scope_of(rule, note)
    fields = Fields(
        shown_elsewhere=(rule.form.globs_key,) if scope.globs else (),
        is_yaml=rule.form.needs_yaml,
    )
    entry = note_entry(reporter, note, NAME, "instruction", without_extension(note.path), fields)
    by_name = title_from_name(
        note.stem.removesuffix(".instructions").removesuffix(".txt").lstrip(".")
    )
    return replace(
        entry,
        title=note.fields.text("title") or parse(entry.body).title or by_name,
        type="rule",
        group=folder_of(note.path),
        paths=scope.globs,
        facts={**entry.facts, "Loaded": _WHEN[scope.when]},
    )


LAYOUT = Rules(NAME)
