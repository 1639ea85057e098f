from learnsite import cache
from learnsite.source.config.options import Options
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems import atl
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
    entries = repo.configure().entries()
    layers = {name: entry.layer for name, entry in entries.items() if entry.kind != "journal"}
    assert layers == {
        "wiki:queue": "current",
        "wiki:older": "current",
        "note:design": "current",
        "note:idea": "history",
        "doc:agents/runtime/README": "current",
        "agent:a": "current",
        "agent:b": "current",
        "agent:reviewer": "current",
        "child:a/forms/input": "current",
        "skill:c": "current",
        "skill:d": "current",
        "skill-learning:d/edge": "current",
    }
    assert entries["wiki:queue"].summary == "It retries."
    assert entries["wiki:queue"].date == "2026-03-14"
    assert entries["agent:a"].summary == "Use when: the cache is cold"
    assert list(entries["agent:a"].tags) == ["x"]
    journal = repo.entries("journal").values()
    assert [entry.title for entry in journal] == ["2026-03-14 · pay_agent", "2026-03-15", "Memory"]
    assert [entry.date for entry in journal] == ["2026-03-14", "2026-03-15", None]
    (problem,) = repo.problems("invalid-yaml")
    assert problem.severity == "info"
    assert problem.line == 3


def test_an_edit_makes_only_its_own_entry_anew(repo):
    repo.write(
        {
            ".atl/wiki/queue.md": "# Queue\n",
            ".atl/docs/design.md": "# Design\n",
            ".atl/journal/2026-03-15.md": "- proposal: New rule: tabs: deferred\n",
            ".claude/agents/plain.md": "# Plain\n",
            "agents/a/agent.md": "# A\n",
            "agents/a/children/tax.md": child("Rounding."),
            "agents/a/children/forms.md": child("Inputs."),
        }
    )

    def read():
        return set(atl.read(Tree(WorkTree(repo.root), Options(repo.root))))

    with cache.using(cache.Memory()):
        before = read()
        repo.write({"agents/a/children/tax.md": child("Rounding.") + "\nMore.\n"})
        assert [entry.id for entry in read() - before] == ["child:a/tax"]
