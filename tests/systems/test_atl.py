from tests.harness import child


def test_every_place_and_both_versions(repo):
    repo.write(
        {
            ".atl/wiki/queue.md": "# Queue\n\n> Last updated: 14 March 2026\n> Sources: none\n\n## Summary\nIt retries.\n",
            ".atl/wiki/index.md": "# Project Wiki\n",
            ".claude/wiki/older.md": "# Older\n",
            ".atl/journal/2026-03-14_pay_agent.md": "---\ndate: 2026-03-14\ntags: [learning]\n---\n## Summary\nDid it.\n",
            ".atl/journal/2026-03-15.md": "# 2026-03-15\n\n- queue: It drops links.\n",
            ".claude/agent-memory/pay-memory.md": "# Memory\n",
            ".atl/docs/design.md": "# Design\n",
            ".atl/brain-storms/idea.md": "# Idea\n",
            "agents/a/agent.md": "---\nname: a\ndescription: Use when: the cache is cold\ntags: x\n---\n# A\n",
            "agents/a/children/forms/input.md": child("Inputs."),
            "teams/red/agents/b/agent.md": "# B\n",
            "core/skills/c/SKILL.md": "# C\n",
            ".claude/skills/d/skill.md": "# D\n",
            ".claude/skills/d/learnings/edge.md": child("An edge."),
            ".claude/skills/d/learnings/.gitkeep": "",
            ".claude/agents/plain.md": "---\nname: reviewer\ndescription: Reviews.\n---\nYou review.\n",
            "agents/runtime/README.md": "# Source code, not an agent\n",
        }
    )
    entries = repo.entries()
    assert {name: entry.layer for name, entry in entries.items() if entry.kind != "journal"} == {
        **dict.fromkeys(
            ["wiki:queue", "wiki:older", "note:design", "agent:a", "child:a/forms/input"], "current"
        ),
        **dict.fromkeys(
            ["agent:b", "skill:c", "skill:d", "skill-learning:d/edge", "agent:reviewer"], "current"
        ),
        "note:idea": "history",
    }
    assert (entries["wiki:queue"].summary, entries["wiki:queue"].date) == (
        "It retries.",
        "2026-03-14",
    )
    assert (entries["agent:a"].summary, entries["agent:a"].tags) == (
        "Use when: the cache is cold",
        ["x"],
    )
    assert [(entry.title, entry.date) for entry in repo.entries("journal").values()] == [
        ("2026-03-14 · pay_agent", "2026-03-14"),
        ("2026-03-15", "2026-03-15"),
        ("Memory", None),
    ]
    assert [(problem.severity, problem.line) for problem in repo.problems("invalid-yaml")] == [
        ("info", 3)
    ]
