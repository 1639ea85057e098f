"""The files that a tool installs, or that are only templates. They are no one's knowledge."""

from __future__ import annotations

import re

from learnsite.cache import cached

# Each pattern matches from the start of a folder's or a file's name.
_BOILERPLATE = (
    r"(?<!references/)([^/]*[-_. ])?template\.md$",  # a skill's is part of what that teaches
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
