"""A note's properties and relations, from its front matter and its header lines."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

from learnsite.model.entry import Property, Relation, RelationType
from learnsite.source.note import Note
from learnsite.systems.notes.fields import Fields
from learnsite.systems.notes.status import names_nobody
from learnsite.text import secrets
from learnsite.text.frontmatter import EMPTY_VALUES, Field, value_links
from learnsite.text.frontmatter.headers import HeaderLine
from learnsite.text.markdown import mentions
from learnsite.text.markdown.parser import plain
from learnsite.text.words import key_form, one_line

_IN_A_STATUS = re.compile(r"\bsuper[sc]ede(?:s|(?P<by>d\W{1,4}by))\b(?P<rest>.+)", re.IGNORECASE)
_OF_PEOPLE = re.compile(r"assignees?|authors?|owner|reporter|e?_?mail|.*_by")
_ANY_ADDRESS = re.compile(r" ?<?(?<![\w.+-])[\w.+-]+@[\w.-]+>?")  # git's default has no domain
_OF_CREDENTIALS = re.compile(r"pass|secret|token|key", re.IGNORECASE)
_IN_PART = re.compile(r"\b(in part|part(s|ly|ial|ially)? )", re.IGNORECASE)
# Keys that only ask whether to publish a note. That is settled, so a page need not show them.
_REQUESTS = ("private", "publish", "draft", "confidential", "dg-publish")


def relation_types(fields: Fields, kind: str) -> dict[str, RelationType]:
    """Return the type of relation that each key states, by the key's `key_form`."""
    # In any other note, `parent` is the navigation of some site.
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
            is_repeated = key in repeated or key in _REQUESTS
            yield Property(field.name, value, key_form(key) in relations, is_repeated)
    for line in header:
        if line.value and line.key not in seen:
            seen.add(line.key)
            yield Property(line.name, plain(line.value), is_repeated=True, is_header_line=True)


def without_emails(found: Iterator[Property]) -> Iterator[Property]:
    for one in found:
        texts = map(value_links.without_emails, one.values)
        if not one.is_relation and _OF_PEOPLE.fullmatch(key_form(one.name)):
            texts = map(partial(_ANY_ADDRESS.sub, ""), texts)
        kept = tuple(filter(None, texts))
        if kept:
            yield one._replace(value=kept[0] if isinstance(one.value, str) else kept)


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
    """A password is known by the word before it, which an item of a list does not have."""
    if not _OF_CREDENTIALS.search(key):
        return text
    label = f"{key.removesuffix('s')}: "
    return secrets.redact(label + text).removeprefix(label)


def relations_of(
    note: Note, header: Sequence[HeaderLine], types: Mapping[str, RelationType], status: str
) -> Iterator[Relation]:
    """Yield what a note declares about others. `status` is as typed, and may name a successor."""
    for key, field in note.fields.fields.items():
        if relation := types.get(key_form(key)):
            for name in _names_in_field(field, note.fields.items(key)):
                yield Relation(relation, name)
    for line in header:
        if relation := types.get(line.key):
            if relation.startswith("supersede") and _IN_PART.search(line.value):
                relation = "related"
            yield from (Relation(relation, name) for name in _names_in_prose(line.value))
    if (said := _IN_A_STATUS.search(status)) and not _IN_PART.search(status):
        relation = "superseded-by" if said["by"] else "supersedes"
        yield from (Relation(relation, name) for name in _names_in_prose(said["rest"]))


def names_successor(text: str) -> bool:
    """Return whether the value of a `Superseded by` line is more than a template's `N/A`."""
    return bool(_names_in_prose(text)) and not _IN_PART.search(text)


def _names_in_field(field: Field, items: Sequence[str]) -> Iterator[str]:
    if field.items is None and (linked := _linked(field.text)):
        yield from linked
        return
    for item in items:
        yield from _linked(item) or [item.strip("[]`")]


def _names_in_prose(text: str) -> list[str]:
    if names_nobody(text):
        return []
    return _linked(text) or [found[0] for found in mentions.IN_PROSE.finditer(text)]


def _linked(text: str) -> list[str]:
    return [piece.target for piece in value_links.pieces(text) if piece.target]
