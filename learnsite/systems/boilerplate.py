"""The files that a tool installs, templates, and chats. They are no one's knowledge."""

from __future__ import annotations

import re

from learnsite.cache import cached

# With any other word before it, as in `email-template.md`, a note is about some template.
_TEMPLATED = (
    "0+|n{3,}|x{3,}|adr|madr|decision|rfc|issue|pr|request|pull|bug|spec|plan|tasks?|design|"
    "proposal|feature|checklist|note|page|doc|solution|skill|agent"
)
# Each pattern matches from the start of a folder's or a file's name.
_BOILERPLATE = (
    # A skill's template is a part of what that teaches.
    rf"(?<!references/)_?(({_TEMPLATED})[-_. ]){{0,3}}template\.md$",
    r"(?-i:[A-Z_]+_TEMPLATE)\.md$",
    r"\.specstory/|\.aider\.|(chat[-_])?transcripts/",  # chats, which are never published
    r"(?<!references/)handoff\.md$",  # one session's note to the next, which canon keeps off too
    r"\.specify/(?!memory/constitution\.md$)",
    r"\.kiro/settings/",
    r"\.beads/",
    r"\.?backlog/(.*/)?readme\.md$",
    r"openspec/agents\.md$",
    r"\.serena/memories/memory_maintenance\.md$",
    r"[._]bmad(-[^/]*)?/",
    r"\.[^/]+/(commands?|prompts|agents|workflows|skills)/(speckit|openspec|opsx|kiro)[-./]",
    r"\.[^/]+/(commands?|prompts)/(specify|plan|tasks|clarify|analyze|implement|constitution)\.",
)
_IS_BOILERPLATE = re.compile(rf"(^|/)(?:{'|'.join(_BOILERPLATE)})", re.IGNORECASE)


@cached
def is_boilerplate(path: str) -> bool:
    return bool(_IS_BOILERPLATE.search(path))
