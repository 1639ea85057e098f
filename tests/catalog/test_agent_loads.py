"""What each agent loads, rules' scopes, and instruction files as pages."""

import pytest

MAP = "<!-- wiki:index:start -->\n<!-- wiki:index:end -->\n"
CODEX = ".codex/config.toml"
FALLBACK = 'project_doc_fallback_filenames = ["TEAM.md", "CLAUDE.md"]'
LONG = "Quince. " * 6400  # 50 KiB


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
            "CLAUDE.md": "See @README or ask @ada, and not `@code.md`.",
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
        ("copilot", "always"): [
            ".github/copilot-instructions.md",
            "AGENTS.md",
            "CLAUDE.md",
            ".claude/rules/all.md",
        ],
        ("copilot", "by-path"): [".claude/rules/src.md"],
        ("copilot", "on-demand"): [".claude/skills/a/SKILL.md"],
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
        ({"CLAUDE.md": MAP, CODEX: ""}, ["CLAUDE.md"]),
        ({"CLAUDE.md": MAP, CODEX: FALLBACK}, []),
        ({"CLAUDE.md": MAP, CODEX: FALLBACK, "AGENTS.md": "Text."}, ["CLAUDE.md"]),
        ({"AGENTS.md": MAP, "AGENTS.override.md": ""}, ["AGENTS.md"]),
    ],
)
def test_a_block_that_an_agent_does_not_load(repo, files, warned):
    problems = repo.write(files).problems("unloaded-block")
    assert [problem.path for problem in problems if problem.severity == "warning"] == warned


@pytest.mark.parametrize(
    ("files", "over"),
    [
        ({"AGENTS.md": LONG, CODEX: "not TOML"}, ["AGENTS.md"]),
        ({"AGENTS.md": LONG, CODEX: "project_doc_max_bytes = 65536"}, []),
        ({"AGENTS.md": LONG, "AGENTS.override.md": LONG}, ["AGENTS.override.md"]),
        ({"TEAM.md": LONG, CODEX: FALLBACK}, ["TEAM.md"]),
        ({"CLAUDE.md": "Text.\n\n<!--\n" + "A remark.\n" * 300 + "-->"}, []),
    ],
)
def test_a_budget_is_that_of_the_agent_which_loads_the_file(repo, files, over):
    assert [problem.path for problem in repo.write(files).problems("over-budget")] == over


def test_globs_match_as_their_host_matches_them(repo):
    def claude(front_matter):
        return f"---\n{front_matter}\n---\nQuince."

    covering = {
        ".claude/rules/a.md": claude('paths: "*.ts"'),
        ".claude/rules/b.md": claude('paths: ["src/api"]'),
        ".claude/rules/c.md": claude("paths: **/*.ts\ndescription: Use when: typing"),
        ".claude/rules/d.md": claude("paths: api/"),
        ".github/instructions/e.instructions.md": claude('applyTo: "api/**"'),
        ".clinerules/f.txt": claude("paths: [src/**]"),
    }
    always = {
        ".claude/rules/broken.md": claude("paths:\n  - **/*.ts"),
        ".github/instructions/all.instructions.md": claude('applyTo: "*"'),
    }
    others = {
        ".claude/rules/anchored.md": claude("paths: api/x.ts, /api"),
        ".clinerules/workflows/deploy.md": claude("description: No rule"),
    }
    repo.write(covering | always | others | {"src/api/x.ts": ""}).commit()
    assert {hit["source"] for hit in repo.json("recall", "src/api/x.ts")["results"]} == {*covering}
    assert loads(repo)["copilot", "always"] == [*always]
    assert repo.problems("code-gone", "invalid-paths") == []


def test_imports_are_found_as_claude_code_finds_them(repo):
    imported = ["docs/house style.md", "app/(auth)/NOTES.md", "docs/bold.md", "docs/part.md"]
    text = r"""
        @docs/house\ style.md and @app/(auth)/NOTES.md
        **@docs/bold.md** then @docs/part.md#setup
        See @docs/a.md. Ask @ada. Not \@docs/no.md or (@docs/no.md) or <!-- a
        remark on @docs/no.md -->

        <!--
        a > b

        @docs/no.md
        -->
    """
    repo.write(dict.fromkeys([*imported, "docs/a.md", "docs/no.md"], "Text."))
    repo.write({"CLAUDE.md": text, "AGENTS.md": "Only Codex reads this: @docs/a.md."})
    assert loads(repo)["claude", "always"] == ["CLAUDE.md", *imported]
    (problem,) = repo.problems("dead-path")
    assert (problem.path, problem.line, problem.target) == ("CLAUDE.md", 3, "docs/a.md")
    assert "'.' counts as part of its path" in problem.message


def test_claude_code_skips_comments_and_excluded_files_but_loads_skills_descriptions(repo):
    repo.write(
        {
            "CLAUDE.md": f"Quince.\n<!-- {LONG} -->\n",
            ".claude/settings.json": {"claudeMdExcludes": ["**/rules/old/**", "**/api/CLAUDE.md"]},
            ".claude/rules/old/a.md": "Text.",
            "api/CLAUDE.md": "Text.",
            ".claude/skills/a/SKILL.md": f"---\nname: a\ndescription: Prune the rows.\n---\n{LONG}",
        }
    )
    assert ("claude", "by-path") not in loads(repo)
    costs = repo.json("check", status=None)["always_loaded"]
    assert [(one["path"], one["tokens"]) for one in costs] == [
        ("CLAUDE.md", 2),
        (".claude/skills", 5),
    ]


@pytest.mark.parametrize(
    ("files", "home"),
    [
        ({"CLAUDE.md": "Be brief.\n\n@AGENTS.md\n"}, "AGENTS.md"),
        ({"CLAUDE.md": "See @docs/all.md", "docs/all.md": "@../AGENTS.md"}, "AGENTS.md"),
        ({"CLAUDE.md": "Be brief, unlike `@AGENTS.md`."}, "CLAUDE.md"),
    ],
)
def test_a_new_index_goes_where_every_agent_loads_it(repo, files, home):
    before = repo.write(files | {"AGENTS.md": "Rules.", "adr/1-a.md": "# A"}).snapshot()
    repo.run("sync", "--add-index", "adr")
    assert repo.changed_since(before) == [home]


def test_a_rules_scope_counts_for_recall_the_hook_and_drift(repo):
    rules = {
        ".claude/rules/a.md": '---\npaths: ["web/**/*.{ts,tsx}"]\n---\nQuince.',
        ".claude/rules/top.md": '---\npaths: "/*.tsx"\n---\n',
        ".cursor/rules/b.mdc": "---\nglobs: *.rs,*.{js,tsx}\n---\n",
        ".github/instructions/c.instructions.md": "---\napplyTo: 'docs/**, web/**'\n---\n",
        ".kiro/steering/d.md": "---\ninclusion: fileMatch\nfileMatchPattern: web/ui/*\n---\n",
        ".kiro/steering/manual.md": "---\ninclusion: manual\nfileMatchPattern: web/ui/*\n---\n",
        "web/.windsurf/rules/e.md": "---\ntrigger: glob\nglobs: ui/\n---\n",
    }
    matching = [path for path in rules if not path.endswith(("top.md", "manual.md"))]
    repo.write(rules | {"web/ui/a.tsx": "1"}).commit(date="2026-01-01")
    repo.write({"web/ui/a.tsx": "2"}).commit(date="2026-02-01")
    assert {hit["source"] for hit in repo.json("recall", "web/ui/a.tsx")["results"]} == {*matching}
    assert [problem.path for problem in repo.problems("code-changed")] == matching
    event = '{"session_id": "s", "tool_name": "Edit", "tool_input": {"file_path": "%s"}}'
    path = (repo.root / "web/ui/a.tsx").as_posix()
    assert ".kiro/steering/d.md" in repo.run("hook", "run", input=event % path).stdout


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
