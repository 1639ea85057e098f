"""Formatting a Difference as JSON, as plain text, or as Markdown for a CI job's summary."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from learnsite.catalog.diff.difference import Difference, LoadChange, Published
from learnsite.catalog.diff.match_entries import Pair
from learnsite.catalog.public_records import record
from learnsite.model.claims import FailedClaim
from learnsite.model.entry import Entry
from learnsite.model.hosts import AGENTS
from learnsite.model.kinds import KINDS
from learnsite.text.markdown.parser import plain
from learnsite.text.strings import one_line, shorten

_MADE_FALSE = "Made false"
_AFFECTED = "Their code changed, and they did not"
_MAX_AFFECTED = 5
_MAX_MARKDOWN_ITEMS = 100  # items per list; GitHub limits a summary to 1 MiB
_MAX_PATHS = 3
_TITLE_LENGTH = 160
_SUMMARY_LENGTH = 200
_PUNCTUATION = re.compile(r"[\\`*_\[\]<>!&|~$#]")  # Markdown punctuation, which a backslash escapes
_AUTOLINK = re.compile(r"(?:(?<=[@#:$])|(?<=www)(?=\.))(?=\S)", re.IGNORECASE)


class _Item(NamedTuple):
    entry: Entry
    remark: str = ""
    old: Entry | None = None
    line: int = 0  # by default, the entry's
    claim: FailedClaim | None = None


def as_json(difference: Difference) -> dict[str, Any]:
    """Return the data of `diff --json`."""

    def described(pair: Pair) -> dict[str, Any]:
        if pair.new is None:
            assert pair.old
            return vars(record(difference.before, pair.old))
        fields = vars(record(difference.after, pair.new))
        if pair.old is None:
            return fields
        was = {name: getattr(pair.old, name) for name in ("id", "title", "status", "source")}
        return fields | {"was": was}

    return {
        "base": difference.base.hash,
        **{verb: list(map(described, pairs)) for verb, pairs in difference.pairs.items()},
        "moved": list(map(described, difference.moved)),
        "affected": [
            vars(record(difference.after, entry))
            | {"paths": sorted(paths), "sentences": [one.public_fields for one in made_false]}
            for entry, made_false, paths, _ in difference.affected
        ],
        "always_loaded": [change._asdict() for change in difference.always_loaded],
    }


def as_text(difference: Difference, *, most: int | None = None, with_ids: bool = False) -> str:
    """Return the report for a terminal or an agent. `most` limits the entries in each list."""
    lines = [_first_line(difference)]
    for heading, items in _lists(difference):
        lines += ["", f"{heading} ({len(items):,})"]
        shown = items[: _MAX_AFFECTED if heading == _AFFECTED else most]
        lines += (_text_item(item, with_ids=with_ids) for item in shown)
        if more := len(items) - len(shown):
            lines.append(f"  and {more:,} more")
    if difference.always_loaded:
        lines += [
            "",
            "Always loaded",
            *(f"  {_format_load_change(change)}" for change in difference.always_loaded),
        ]
    return "\n".join(lines)


def _text_item(item: _Item, *, with_ids: bool) -> str:
    entry, claim = item.entry, item.claim
    place = f"  {entry.source}:{item.line or entry.line}"
    name = f" [id: {entry.id}]" if with_ids else ""
    if claim:
        return f"{place}: “{claim.quote.sentence}”{name}\n      {claim.evidence}"
    about = "; ".join(filter(None, (entry.kind, item.remark)))
    return f"{place}: {shorten(entry.title, _TITLE_LENGTH)} ({about}){name}"


def as_markdown(difference: Difference) -> str:
    """Return the report as Markdown, with all text from the sources escaped.

    Other people read this report, so an entry that a site would not show appears only as its path.
    """
    published = difference.as_published() if any(_lists(difference)) else Published(set(), set())
    lines = ["## Knowledge", "", _escape(_first_line(difference))]
    for heading, items in _lists(difference):
        lines += ["", f"### {heading} ({len(items):,})", ""]
        shown = items[: _MAX_AFFECTED if heading == _AFFECTED else _MAX_MARKDOWN_ITEMS]
        lines += (_markdown_item(item, published) for item in shown)
        if more := len(items) - len(shown):
            lines.append(f"- and {more:,} more, which `learnsite diff --json` lists")
    if difference.always_loaded:
        lines += ["", "### Always loaded", ""]
        lines += (
            f"- {_escape(_format_load_change(change))}" for change in difference.always_loaded
        )
    return "\n".join(lines)


def _markdown_item(item: _Item, published: Published) -> str:
    entry, remark, old, _, claim = item
    if entry in published.withheld:
        return f"- {_escape(entry.source)}"
    if claim:
        place = _escape(f"{entry.source}:{claim.line}")
        if entry not in published.whole:
            return f"- {place}"
        evidence = _escape(claim.evidence.replace("`", ""))
        return f"- “{_escape(claim.quote.sentence)}” <sub>{place}</sub><br>{evidence}"
    remark = "" if old in published.withheld else remark  # the remark may quote the old title
    title = _escape(shorten(entry.title, _TITLE_LENGTH)) or "Untitled"
    about = " · ".join(filter(None, (KINDS[entry.kind].label, entry.source, remark)))
    line = f"- **{title}** <sub>{_escape(about)}</sub>"
    summary = shorten(plain(entry.summary), _SUMMARY_LENGTH)
    return f"{line}<br>{_escape(summary)}" if summary else line


def _escape(text: str) -> str:
    """Escape text for Markdown, and stop a forge from linking URLs, @names and #numbers in it."""
    joined = _AUTOLINK.sub("\u2060", one_line(text))  # an invisible word joiner
    return _PUNCTUATION.sub(r"\\\g<0>", joined)


def _first_line(difference: Difference) -> str:
    base = difference.base
    since = f"{base}, where this left {base.name}"
    if any(_lists(difference)) or difference.always_loaded:
        return f"Since {since}."
    return f"No knowledge has changed since {since}."


def _lists(difference: Difference) -> Iterator[tuple[str, list[_Item]]]:
    """Yield each list that is not empty, with its heading."""
    lists = {
        _MADE_FALSE: [
            _Item(one.entry, line=claim.line, claim=claim)
            for one in difference.affected
            for claim in one.made_false
        ],
        **{verb.capitalize(): list(map(_item, pairs)) for verb, pairs in difference.pairs.items()},
    }
    lists["Moved"] = list(map(_item, difference.moved))
    lists[_AFFECTED] = [
        _Item(entry, _format_paths(paths), line=line)
        for entry, made_false, paths, line in difference.affected
        if not made_false
    ]
    return ((heading, items) for heading, items in lists.items() if items)


def _item(pair: Pair) -> _Item:
    old, new = pair
    if old is None or new is None:
        entry = old or new
        assert entry
        return _Item(entry)
    remarks = []
    if new.status != old.status:
        remarks.append(f"now {new.status}" if new.status else f"no longer {old.status}")
    if pair.has_moved:
        remarks.append(f"was in {old.source if old.source != new.source else old.group}")
    if new.title != old.title:
        remarks.append(f'was "{shorten(old.title, _TITLE_LENGTH)}"')
    return _Item(new, "; ".join(remarks), old)


def _format_paths(paths: list[str]) -> str:
    more = len(paths[_MAX_PATHS:])
    return ", ".join(paths[:_MAX_PATHS]) + (f" and {more:,} more" if more else "")


def _format_load_change(change: LoadChange) -> str:
    size = f"about {change.before:,} tokens before, and {change.after:,} now"
    growth = change.after - change.before
    return f"{AGENTS[change.agent]}: {size} ({growth:+,}; {_format_paths(change.files)})"
