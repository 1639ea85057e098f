"""What each agent loads, rules' scopes, and instruction files as pages."""

import pytest

MAP = "<!-- wiki:index:start -->\n<!-- wiki:index:end -->\n"


def loads(repo):
    found = {}
    for load in repo.json("check", status=None)["loads"]:
        found.setdefault((load["agent"], load["when"]), []).append(load["path"])
    return found


def test_what_each_agent_loads(repo):
    files = [
        "AGENTS.md",
        "api/AGENTS.md",
        "api/CLAUDE.md",
        ".claude/rules/all.md",
        ".claude/skills/a/SKILL.md",
        ".cursor/rules/ignored.md",
        ".github/copilot-instructions.md",
        "5.md",
        "code.md",
    ]
    repo.write(dict.fromkeys(files, "Text."))
    repo.write(
        {
            "CLAUDE.md": "See @README, ask @ada, and not `@code.md`.",
            "README": "@2.md",
            "2.md": "@3.md",
            "3.md": "@4.md",
            "4.md": "@5.md",
            ".claude/rules/src.md": "---\npaths: src/**\n---\n",
            ".cursor/rules/on.mdc": "---\nglobs: *.rs\nalwaysApply: true\n---\n",
            ".cursor/rules/ask.mdc": "---\ndescription: Ask.\nglobs:\n---\n",
        }
    )
    by_claude = ["CLAUDE.md", "README", "2.md", "3.md", "4.md", ".claude/rules/all.md"]
    assert loads(repo) == {
        ("claude", "always"): by_claude,
        ("claude", "by-path"): [".claude/rules/src.md", "api/CLAUDE.md"],
        ("claude", "on-demand"): [".claude/skills/a/SKILL.md"],
        ("codex", "always"): ["AGENTS.md"],
        ("cursor", "always"): ["AGENTS.md", "CLAUDE.md", ".cursor/rules/on.mdc"],
        ("cursor", "by-path"): ["api/AGENTS.md"],
        ("cursor", "on-demand"): [".cursor/rules/ask.mdc", ".claude/skills/a/SKILL.md"],
        ("copilot", "always"): [".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md"],
    }
    costs = repo.json("check", status=None)["always_loaded"]
    assert [cost["path"] for cost in costs] == by_claude


@pytest.mark.parametrize(
    ("files", "warned"),
    [
        ({"AGENTS.md": MAP, "CLAUDE.md": "Text."}, ["AGENTS.md"]),
        ({"AGENTS.md": MAP, "CLAUDE.md": "@AGENTS.md"}, []),
        ({"AGENTS.md": MAP, "CLAUDE.md": MAP}, []),
        ({"AGENTS.md": MAP, ".claude/settings.json": "{}"}, []),
        ({"CLAUDE.md": MAP, ".codex/config.toml": ""}, ["CLAUDE.md"]),
    ],
)
def test_a_block_that_an_agent_does_not_load(repo, files, warned):
    problems = repo.write(files).problems("unloaded-block")
    assert [problem.path for problem in problems if problem.severity == "warning"] == warned


def test_a_rules_scope_counts_for_recall_the_hook_and_drift(repo):
    rules = {
        ".claude/rules/a.md": '---\npaths: ["web/**/*.{ts,tsx}"]\n---\nQuince.',
        ".claude/rules/top.md": '---\npaths: "*.tsx"\n---\n',
        ".cursor/rules/b.mdc": "---\nglobs: *.rs,*.{js,tsx}\n---\n",
        ".github/instructions/c.instructions.md": "---\napplyTo: 'docs/**, web/**'\n---\n",
        ".kiro/steering/d.md": "---\ninclusion: fileMatch\nfileMatchPattern: web/ui/*\n---\n",
        ".kiro/steering/manual.md": "---\ninclusion: manual\nfileMatchPattern: web/ui/*\n---\n",
        "web/.windsurf/rules/e.md": "---\ntrigger: glob\nglobs: ui/\n---\n",
    }
    matching = [path for path in rules if not path.endswith(("top.md", "manual.md"))]
    repo.write(rules | {"web/ui/a.tsx": "1"}).commit(date="2026-01-01")
    repo.write({"web/ui/a.tsx": "2"}).commit(date="2026-02-01")
    assert [hit["source"] for hit in repo.json("recall", "web/ui/a.tsx")["results"]] == matching
    assert [problem.path for problem in repo.problems("code-changed")] == matching
    event = '{"session_id": "s", "tool_name": "Edit", "tool_input": {"file_path": "%s"}}'
    path = (repo.root / "web/ui/a.tsx").as_posix()
    assert "Quince." in repo.run("hook", "run", input=event % path).stdout


def test_a_page_lists_only_what_is_published_in_its_blocks(repo):
    index = "<!-- learnsite:index:start {} -->\n<!-- learnsite:index:end -->\n"
    repo.write(
        {
            "CLAUDE.md": "@.claude/rules/pay.md\n" + index.format("adr") + index.format("plans"),
            ".claude/rules/pay.md": "---\nprivate: true\n---\nWages.",
            ".cursor/rules/canary.mdc": "---\nprivate: true\nalwaysApply: true\n---\ncanary",
            ".atl/wiki/open.md": "Quince.",
            ".atl/wiki/shut.md": "---\nprivate: true\n---\ncanary",
            ".rota/KNOWLEDGE.md": "## canary\n- **A** — b",
            "adr/1-open.md": "Medlar.",
            "adr/2-shut.md": "canary",
            "plans/a.md": "canary",
        }
    )
    sections = ["instructions", "wiki", "decisions", "health"]
    site = repo.configure(layouts="auto", exclude=["2-shut.md"], sections=sections).build()
    assert repo.read("CLAUDE.md").count("canary") == 4
    assert site.holding("canary") == []
    text = site.note("instructions/CLAUDE/").get_text()
    assert "Quince." in text
    assert "Medlar." in text
    (row,) = site.content("instructions/").select(".ls-table--loads tbody tr")
    assert [cell.get_text().strip() for cell in row.select("td")][:5] == [
        "CLAUDE.md",
        "always",
        "",
        "always",
        "always",
    ]
