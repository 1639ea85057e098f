"""The table of layouts. A new one needs a row here, and its name in `option_schema.LAYOUTS`."""

from __future__ import annotations

import re

from learnsite.cache import cached
from learnsite.systems.layouts import (
    adr,
    backlog,
    beads,
    bmad,
    commands,
    conductor,
    docs,
    gsd,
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
    task_master,
    wiki,
)
from learnsite.systems.layouts.readers.layout import Layout

# A file belongs to the first layout that claims it, so those that own whole folders come early.
LAYOUTS: tuple[Layout, ...] = (
    instructions.LAYOUT,
    skills.LAYOUT,
    backlog.LAYOUT,
    beads.LAYOUT,
    task_master.LAYOUT,
    spec_kit.LAYOUT,
    kiro.LAYOUT,
    openspec.LAYOUT,
    gsd.LAYOUT,
    bmad.LAYOUT,
    conductor.LAYOUT,
    commands.LAYOUT,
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


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(^|/)(?:{'|'.join(patterns)})", re.IGNORECASE)


# The boilerplate that belongs to no layout, by what it is.
_COMMON_BOILERPLATE = {
    "a template": _any_of(
        # A template among a skill's references is part of what the skill teaches.
        rf"(?<!references/)_?(({_TEMPLATE_PREFIXES})[-_. ]){{0,3}}template\.md$",
        r"(?-i:[A-Z_]+_TEMPLATE)\.md$",
    ),
    "a chat": _any_of(r"\.specstory/|\.aider\.|(chat[-_])?transcripts/"),
    "one session's note to the next": _any_of(r"(?<!references/)(?<!commands/)handoff\.md$"),
}
_INSTALLED = {
    f"boilerplate of {layout.name}": _any_of(*layout.boilerplate)
    for layout in LAYOUTS
    if layout.boilerplate
}
_BOILERPLATE = _INSTALLED | _COMMON_BOILERPLATE


def is_installed(path: str) -> bool:
    """Return whether a layout's tool installed this file, such as one of its commands."""
    return why_boilerplate(path) in _INSTALLED


def is_boilerplate(path: str) -> bool:
    """Return whether a file is a template, a chat, or something that a tool installed."""
    return bool(why_boilerplate(path))


@cached
def why_boilerplate(path: str) -> str:
    """Return what kind of boilerplate a file is, such as "a template", or ""."""
    return next((what for what, pattern in _BOILERPLATE.items() if pattern.search(path)), "")
