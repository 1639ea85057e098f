"""A note's properties and relations, from its front matter and its header lines."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

from learnsite.model.entry import Property, Relation, RelationType
from learnsite.source.note import Note
from learnsite.systems.notes import succession
from learnsite.systems.notes.fields import Fields
from learnsite.systems.notes.status import is_placeholder
from learnsite.text import secrets
from learnsite.text.frontmatter import EMPTY_VALUES, Field, value_links
from learnsite.text.frontmatter.headers import HeaderLine
from learnsite.text.markdown import mentions
from learnsite.text.markdown.parser import plain
from learnsite.text.strings import key_form, one_line

_PERSON_KEY = re.compile(r"assignees?|authors?|owner|reporter|e?_?mail|.*_by")
_ANY_ADDRESS = re.compile(r" ?<?(?<![\w.+-])[\w.+-]+@[\w.-]+>?")  # git's default is user@host
_CREDENTIAL_KEY = re.compile(r"pass|secret|token|key", re.IGNORECASE)
# Keys that only control publishing. That is already decided, so a page need not show them.
_PUBLISHING_KEYS = ("private", "publish", "draft", "confidential", "dg-publish")


def relation_types(fields: Fields, kind: str) -> dict[str, RelationType]:
    """Map each relation key, normalised by `key_form`, to its type of relation."""
    # Outside tickets, `parent` is a site generator's navigation setting, not a relation.
    return {
        key_form(key): relation
        for key, relation in fields.relations
        if relation != "parent" or kind == "ticket"
    }


def of_note(
    note: Note,
    header: Sequence[HeaderLine],
    relations: Collection[str],
    repeated: Collection[str],
) -> Iterator[Property]:
    """Yield the properties that have a value. `repeated` are the keys shown elsewhere on a page."""
    seen = set()
    for key, field in note.fields.fields.items():
        seen.add(key_form(key))
        if value := _value(field):
            is_repeated = key in repeated or key in _PUBLISHING_KEYS
            yield Property(field.name, value, key_form(key) in relations, is_repeated)
    for line in header:
        if line.value and line.key not in seen:
            seen.add(line.key)
            yield Property(line.name, plain(line.value), is_repeated=True, is_header_line=True)


def without_emails(found: Iterator[Property]) -> Iterator[Property]:
    """Yield the properties with e-mail addresses removed, dropping any that become empty."""
    for prop in found:
        texts = map(value_links.without_emails, prop.values)
        if not prop.is_relation and _PERSON_KEY.fullmatch(key_form(prop.name)):
            texts = map(partial(_ANY_ADDRESS.sub, ""), texts)
        kept = tuple(filter(None, texts))
        if kept:
            yield prop._replace(value=kept[0] if isinstance(prop.value, str) else kept)


def _value(field: Field) -> str | tuple[str, ...]:
    if field.leaves is not None:
        lines = ((".".join(leaf.keys), one_line(leaf.text)) for leaf in field.leaves)
        masked = ((keys, _masked(keys or field.name, text)) for keys, text in lines if text)
        return tuple(f"{keys}: {text}" if keys else text for keys, text in masked)
    if field.items is not None:
        items = map(one_line, field.items)
        return tuple(_masked(field.name, item) for item in items if item not in EMPTY_VALUES)
    text = one_line(field.text)
    return "" if text in (*EMPTY_VALUES, "{}") else _masked(field.name, text)


def _masked(key: str, text: str) -> str:
    """Redact a value whose key suggests a credential.

    A password is detected by the word before it, which a list item lacks. So the key is put in
    front of the value while redacting.
    """
    if not _CREDENTIAL_KEY.search(key):
        return text
    label = f"{key.removesuffix('s')}: "
    return secrets.redact(label + text).removeprefix(label)


def relations_of(
    note: Note, header: Sequence[HeaderLine], types: Mapping[str, RelationType], status: str
) -> Iterator[Relation]:
    """Yield a note's relations to other notes. `status` is raw text, and may name a successor."""
    for key, field in note.fields.fields.items():
        if relation := types.get(key_form(key)):
            yield from _of_field(relation, field, note.fields.items(key), status)
    for line in header:
        if relation := types.get(line.key):
            relation = succession.qualified(relation, f"{line.name} {line.value}")
            yield from (Relation(relation, name) for name in _names_in_prose(line.value))
    if stated := succession.in_status(status):
        relation, words = stated
        yield from (Relation(relation, name) for name in _names_in_prose(words))


def names_successor(text: str) -> bool:
    """Return whether a `Superseded by` value names a note, and does not say "in part"."""
    return bool(_names_in_prose(text)) and not succession.is_in_part(text)


def _of_field(
    relation: RelationType, field: Field, items: Sequence[str], status: str
) -> Iterator[Relation]:
    qualified = succession.qualified(relation, f"{field.name} {field.text}")
    # A value that says "in part" is a phrase, and no longer just a name.
    names = _names_in_field(field, items) if qualified == relation else _names_in_prose(field.text)
    if relation == "superseded-by":  # `status: superseded in part` qualifies the successor too
        qualified = succession.qualified(qualified, status)
    return (Relation(qualified, name) for name in names)


def _names_in_field(field: Field, items: Sequence[str]) -> Iterator[str]:
    if field.items is None and (linked := _link_targets(field.text)):
        yield from linked
        return
    for item in items:
        yield from _link_targets(item) or [item.strip("[]`")]


def _names_in_prose(text: str) -> list[str]:
    if is_placeholder(text):
        return []
    return _link_targets(text) or [found[0] for found in mentions.IN_PROSE.finditer(text)]


def _link_targets(text: str) -> list[str]:
    return [piece.target for piece in value_links.pieces(text) if piece.target]
