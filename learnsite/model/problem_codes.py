"""The table of problem codes. `Problem` and the `ignore` option accept no other code."""

from __future__ import annotations

from typing import Literal, NamedTuple


class Code(NamedTuple):
    name: str  # as reports print it, and as the `ignore` option takes it
    label: str  # its heading on the health page
    # Which problems are merged into one finding: those with the same target, those with the same
    # target in one file, or all `info` ones.
    grouped_by: Literal["target", "claim", "code"] | None = None


# A row's position is its rank: among findings of one severity, earlier rows are listed first.
_ROWS = (
    # Leaks and problems that mislead every agent come first, and tidiness last.
    Code("secret", "Secret"),
    Code("published-plan", "Published plan"),
    Code("unclear-privacy", "Unclear privacy"),
    Code("dead-path", "Dead paths in instruction files", grouped_by="claim"),
    Code("dead-command", "Dead commands", grouped_by="claim"),
    Code("unloaded-block", "Blocks that an agent does not load"),
    Code("stale-block", "Stale blocks"),
    Code("code-gone", "Cited code is gone", grouped_by="claim"),
    Code("name-gone", "Names that are gone", grouped_by="claim"),
    Code("wrong-version", "Wrong versions"),
    Code("line-moved", "Lines that have moved", grouped_by="claim"),
    Code("loaded-twice", "Loaded twice"),
    Code("over-budget", "Over budget"),
    Code("code-changed", "Cited code has changed"),
    Code("review-due", "Due for review"),
    Code("dead-link", "Dead links", grouped_by="target"),
    Code("ambiguous-link", "Ambiguous link", grouped_by="target"),
    Code("near-duplicate", "Near-duplicates"),
    Code("never-hit", "Never used"),
    Code("orphan", "Nothing links here"),
    # The rest are in alphabetical order.
    Code("absent-source", "Absent source"),
    Code("broken-markers", "Broken markers"),
    Code("broken-repository", "Broken repository"),
    Code("busy", "Busy"),
    Code("damaged-archive", "Damaged archive"),
    Code("duplicate-repository", "Repository named twice"),
    Code("duplicate-row", "Duplicate row"),
    Code("failed-audit", "Failed audit"),
    Code("git-failed", "Git failed"),
    Code("invalid-json", "Invalid json"),
    Code("invalid-paths", "Invalid paths"),
    Code("invalid-stamp", "Invalid stamp"),
    Code("invalid-toml", "Invalid toml"),
    Code("invalid-yaml", "Invalid YAML", grouped_by="code"),
    Code("locked", "Locked"),
    Code("merge-conflict", "Merge conflict"),
    Code("missing-folder", "Missing folder"),
    Code("missing-repository", "Missing repository"),
    Code("no-export", "No export"),
    Code("no-history", "No git history"),
    Code("no-summary", "No summary"),
    Code("not-indexed", "Left out of an index"),
    Code("not-managed", "Not managed"),
    Code("not-recognised", "Not recognised"),
    Code("not-utf8", "Not utf8"),
    Code("nothing-published", "Nothing published"),
    Code("orphan-tier", "Tier records with no bullet"),
    Code("outside-root", "Outside root"),
    Code("raw-execution-text", "Raw execution text"),
    Code("stale-backlog", "Stale backlog"),
    Code("storage", "Storage"),
    Code("too-large", "Too large"),
    Code("torn-line", "Torn line"),
    Code("tracked-ledger", "Tracked ledger"),
    Code("unclear-date", "Unclear date"),
    Code("unknown-tier", "Unknown tier"),
    Code("unknown-version", "Unknown version"),
    Code("unlinked-reflection", "Unlinked reflection"),
    Code("unpublished-link", "Unpublished link", grouped_by="target"),
    Code("unpublished-snippet", "Unpublished snippet"),
    Code("unreadable", "Unreadable"),
    Code("unwritable", "Unwritable"),
)
CODES = {code.name: code for code in _ROWS}
CLAIM_CODES = ("dead-path", "dead-command", "code-gone", "name-gone", "wrong-version", "line-moved")
RANKS = {code.name: rank for rank, code in enumerate(_ROWS)}
