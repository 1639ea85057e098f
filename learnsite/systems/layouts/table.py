"""The table of layouts. A new one needs a row here, and its name in `option_schema.LAYOUTS`."""

from __future__ import annotations

import re

from learnsite.cache import cached
from learnsite.systems.layouts import (
    adr,
    backlog,
    beads,
    commands,
    docs,
    instructions,
    kiro,
    lessons,
    memories,
    openspec,
    plans,
    rules,
    skills,
    solutions,
    spec_kit,
    wiki,
)
from learnsite.systems.layouts.layout import Layout

# A file belongs to the first layout that claims it, so those that own whole folders come early.
LAYOUTS: tuple[Layout, ...] = (
    instructions.LAYOUT,
    skills.LAYOUT,
    commands.LAYOUT,
    backlog.LAYOUT,
    beads.LAYOUT,
    spec_kit.LAYOUT,
    kiro.LAYOUT,
    openspec.LAYOUT,
    memories.LAYOUT,
    rules.LAYOUT,
    wiki.LAYOUT,
    adr.LAYOUT,
    solutions.LAYOUT,
    lessons.LAYOUT,
    plans.LAYOUT,
    docs.LAYOUT,
)

# The words that may precede `template` in the name of a blank template, as in `adr-template.md`.
# After any other word, as in `email-template.md`, the file is a real note about a template.
_TEMPLATE_PREFIXES = (
    "0+|n{3,}|x{3,}|adr|madr|decision|rfc|issue|pr|request|pull|bug|spec|plan|tasks?|design|"
    "proposal|feature|checklist|note|page|doc|solution|skill|agent"
)
# The boilerplate that belongs to no layout.
_COMMON_BOILERPLATE = (
    # A template among a skill's references is part of what the skill teaches.
    rf"(?<!references/)_?(({_TEMPLATE_PREFIXES})[-_. ]){{0,3}}template\.md$",
    r"(?-i:[A-Z_]+_TEMPLATE)\.md$",
    r"\.specstory/|\.aider\.|(chat[-_])?transcripts/",  # chats, which are never published
    r"(?<!references/)handoff\.md$",  # one session's note to the next
    r"[._]bmad(?!-output/)(-[^/]*)?/",  # what BMAD installs, but not what its agents write
)
_PATTERNS = (*_COMMON_BOILERPLATE, *(one for layout in LAYOUTS for one in layout.boilerplate))
_BOILERPLATE = re.compile(rf"(^|/)(?:{'|'.join(_PATTERNS)})", re.IGNORECASE)


@cached
def is_boilerplate(path: str) -> bool:
    """Return whether a file is a template, a chat, or something that a tool installed."""
    return bool(_BOILERPLATE.search(path))
