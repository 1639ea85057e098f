"""Creating and editing the text of topic files: wiki pages, children and skill learnings."""

from __future__ import annotations

import json
import re

from learnsite.systems.atl.capture.learning import Learning, summary_of
from learnsite.systems.atl.member_list import SUMMARY_KEY
from learnsite.text.editing import appending, passages
from learnsite.text.markdown.outline import Outline
from learnsite.text.strings import title_from_name

_CURRENT_TITLES = ("Current State", "Current truth")
_HISTORY_TITLE = re.compile(r"history|timeline|changelog", re.IGNORECASE)


def new_page(learning: Learning, today: str, journal_link: str | None) -> str:
    """Return a wiki page with no items yet. It cites the journal file, if there is one."""
    quote = f"> Last updated: {today}\n"
    if journal_link:
        quote += f"> Sources: [journal]({journal_link})\n"
    return f"{_title(learning)}\n{quote}\n## {_CURRENT_TITLES[0]}\n\n## Related\n"


def new_member(learning: Learning) -> str:
    """Return the text of a new child or skill learning, with no items yet."""
    summary = json.dumps(summary_of(learning), ensure_ascii=False)
    return f"---\n{SUMMARY_KEY}: {summary}\n---\n\n{_title(learning)}"


def with_item(text: str, learning: Learning, *, is_wiki: bool) -> str:
    """Return a file's text with the learning added as a list item."""
    lines = appending.as_item(learning["body"])
    if is_wiki or any(Outline(text).named(title) for title in _CURRENT_TITLES):
        return appending.add_under(text, _CURRENT_TITLES, lines, before=("Related",))
    return appending.add_under(text, ("Learned",), lines)


def with_replacement(text: str, learning: Learning) -> str:
    """Return a file's text with the learning's `replaces` passage changed to its body.

    Front matter and history sections are never changed.
    """
    outline = Outline(text)
    history = [
        section
        for section in outline.sections
        if section.level > 1 and _HISTORY_TITLE.search(section.title)
    ]

    def is_current(line: int) -> bool:
        in_history = any(section.start <= line < section.end for section in history)
        return line >= outline.first_line and not in_history

    body = appending.escape_comments(learning["body"])
    return passages.replaced(text, learning["replaces"], body, is_current)


def index_with_page(index: str, page_name: str, learning: Learning) -> str:
    """Return the wiki index's text with a line added for the page. `index` may be empty."""
    line = f"- [{learning['topic']}]({page_name}) — {summary_of(learning)}"
    return appending.add_under(index or "# Project Wiki\n", ("Pages",), [line])


def _title(learning: Learning) -> str:
    return f"# {learning.get('title') or title_from_name(learning['topic'])}\n"
