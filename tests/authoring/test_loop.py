"""The whole loop in a repository of each kind: write a lesson down, get it back, retire it."""

import json

import pytest

TITLE = "Stream large uploads"
BODY = "The proxy answers `504 Gateway Timeout from upstream` otherwise. Always send it in chunks."
CANON_TABLE = """
    # Learnings

    learnings-sweep last run: 01-01-2026 10:00

    <!-- canon:learnings:BEGIN -->
    | Date | Ticket | Finding | Status |
    |---|---|---|---|
    <!-- canon:learnings:END -->
"""
LOG = "## [LRN-20260101-001] correction\n\n**Status**: pending\n\n### Summary\nRound once.\n\n---\n"
# Each kind of repository, with the file that its new lesson belongs in.
KINDS = {
    "nothing": ({}, "docs/solutions/stream-large-uploads.md"),
    "only a ledger": ({".learning-ledger/retention.json": {}}, "docs/solutions/"),
    "lessons": (
        {"tasks/lessons.md": "# Lessons\n\n## 2026-01-01: Round once\n\n**Rule:** At the end.\n"},
        "tasks/lessons.md",
    ),
    "a list of lessons": (
        {"LESSONS.md": "# Lessons\n\n- Round once.\n- Log less.\n"},
        "LESSONS.md",
    ),
    ".learnings": ({".learnings/LEARNINGS.md": LOG}, ".learnings/LEARNINGS.md"),
    "jules": (
        {".jules/bolt.md": "## 2026-01-01 - Round once\n**Learning:** Do.\n"},
        ".jules/bolt.md",
    ),
    "solutions": (
        {"doc/solutions/round.md": "---\nproblem_type: logic_error\n---\n# Round once\n"},
        "doc/solutions/stream-large-uploads.md",
    ),
    "wiki": (
        {"wiki/index.md": "# Wiki\n\n- [Money](money.md) — Cents.\n", "wiki/money.md": "# Money\n"},
        "wiki/stream-large-uploads.md",
    ),
    "rota": ({".rota/KNOWLEDGE.md": "## Money\n\n- **Round once** — Do.\n"}, ".rota/KNOWLEDGE.md"),
    "atl": ({".atl/wiki/money.md": "# Money\n\nCents.\n"}, ".atl/wiki/stream-large-uploads.md"),
    "canon": ({"LEARNINGS.md": CANON_TABLE}, ".tickets/t-"),
    "vault": (
        {"wiki/concepts/money.md": "# Money\n", "system/log.md": "# Log\n"},
        "wiki/concepts/stream-large-uploads.md",
    ),
}


def told(repo, session, event="PreToolUse", **fields):
    given = {"hook_event_name": event, "session_id": session, "cwd": str(repo.root), **fields}
    return repo.run("hook", "run", input=json.dumps(given)).stdout


def on_reading(repo, session):
    return told(repo, session, tool_name="Read", tool_input={"file_path": "web/upload.py"})


def on_failing(repo, session):
    error = "Exit code 1\nError: 504 Gateway Timeout from upstream"
    fields = {"tool_name": "Bash", "tool_input": {"command": "make"}, "error": error}
    return told(repo, session, "PostToolUseFailure", **fields)


def in_doubt(repo):
    items = repo.json("review")["waiting"]
    return [item["entry"] for item in items if item["reason"] == "Code moved on"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_loop(repo, kind):
    files, place = KINDS[kind]
    repo.write(files | {"web/upload.py": "one", "AGENTS.md": "# Shop\n"}).commit()

    added = repo.json("note", "add", "--title", TITLE, "--body", BODY, "--path", "web")
    name = added["id"]
    assert added["source"].startswith(place)
    assert repo.entries()[name].title == TITLE
    repo.run("sync", "--check")
    assert "Always send it in chunks." in on_reading(repo, "first")
    assert "Always send it in chunks." in on_failing(repo, "second")
    again = repo.json("note", "add", "--title", "Chunk them", "--body", BODY)
    assert (again["id"], again["twin"], again["changes"]) == (name, True, [])

    # Twice, since a second check on one day must count too.
    for code in ("two", "three"):
        repo.commit()
        assert in_doubt(repo) == []
        repo.write({"web/upload.py": code}).commit()
        assert in_doubt(repo) == [name]
        repo.run("note", "confirm", name)
        assert in_doubt(repo) == []

    before = repo.read(added["source"])
    repo.run("note", "retire", name, "--reason", "The proxy streams now")
    after = repo.read(added["source"])
    assert set(before.splitlines()) <= set(after.splitlines())
    assert "**Retired " in after
    assert repo.entries()[name].layer == "history"
    assert on_reading(repo, "third") == on_failing(repo, "third") == ""
    assert kind != "wiki" or "uploads.md) (retired) — " in repo.read("wiki/index.md")
    assert "504" not in repo.read("AGENTS.md")
