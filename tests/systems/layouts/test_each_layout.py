"""Each layout, in the forms that its tool writes."""

import json
from urllib.parse import quote

import pytest

from tests.platforms import allowed

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


def relations(entry):
    return [(relation["type"], relation["id"]) for relation in entry.relations]


def test_an_instruction_file_takes_no_title_from_a_tools_block(repo):
    repo.write(
        {
            "AGENTS.md": "<!-- OPENSPEC:START -->\n# OpenSpec Instructions\n<!-- OPENSPEC:END -->",
            "CLAUDE.md": "<!-- SPECKIT START -->\nA plan.\n<!-- SPECKIT END -->\n\n# Orchard",
        }
    )
    titles = [entry.title for entry in repo.entries("instruction").values()]
    assert titles == ["AGENTS.md", "Orchard"]


def test_decision_records(repo):
    repo.write(
        {
            ".adr-dir": "design/log\n",
            "design/log/0001-wood.md": "# 1. Wood\n\nDate: 2026-01-02\n\n## Status\n\nSuperceded by [2. Steel](0002-steel.md)\n\n## Context\n\nIt is cheap.",
            "design/log/0002-steel.md": "# ADR-0002: Steel\n\n**Status**: Accepted\n\nSee ADR-1 and ADR 3.",
            "design/log/0003-glass.md": "---\nstatus: rejected\nparent: Steel\n---\n# Glass",
            "design/log/README.md": "About them.",
        }
    )
    wood, steel, glass = repo.entries("decision").values()
    assert (wood.title, wood.status, wood.layer) == ("Wood", "superseded", "history")
    assert (wood.date, wood.summary) == ("2026-01-02", "It is cheap.")
    assert (steel.title, steel.status, steel.layer) == ("Steel", "accepted", "current")
    assert relations(steel) == [("supersedes", wood.id)]
    assert steel.links == [wood.id, glass.id]
    assert glass.layer == "history"
    assert glass.relations == []


@pytest.mark.parametrize(("status", "layer"), [("Accepted", "history"), ("Proposed", "current")])
def test_a_decision_is_history_once_its_successor_is_in_force(repo, status, layer):
    repo.write(
        {
            "adr/001-a.md": "# A\n\n- Status: accepted",
            "adr/002-b.md": f"# B\n\n- Status: {status}\n- Supersedes: ADR-001",
        }
    )
    assert repo.entries()["decision:001-a"].layer == layer


def test_features_have_real_titles_and_progress(repo):
    repo.write(
        {
            "specs/001-pick/spec.md": '# Feature Specification: Picking\n\n**Created**: 2026-02-03\n**Status**: Draft\n**Input**: User description: "Count the crates"',
            "specs/001-pick/tasks.md": "- [x] T001 One\n- [X] **T002** Two\n- [ ] Every task has a path\n\n```\n- [ ] T003 Example\n```",
            "specs/002-press/spec.md": b"# Feature Specification: Pressing \x92",
            "specs/002-press/plan.md": "Press them.",
            "specs/003-pay/spec.md": b"---\nprivate: true\n---\n\x92",
            "specs/003-pay/plan.md": "canary",
            ".specify/memory/constitution.md": "# [PROJECT_NAME] Constitution",
            ".kiro/specs/frost-api/requirements.md": "# Requirements Document\n\nWarn of frost.",
            ".kiro/specs/frost-api/tasks.md": "- [x] 1. One\n  - [ ]* 1.1 Two\n- [~] 2. Three",
            ".kiro/specs/frost-api/spec.json": {
                "phase": "design",
                "updated_at": "2026-04-05T10:00:00Z",
            },
        }
    )
    site = repo.configure(layouts="auto").build()
    picking, frost = site.catalog["ticket:001-pick"], site.catalog["ticket:frost-api"]
    assert (picking["title"], picking["summary"]) == ("Picking", "Count the crates")
    assert (picking["status"], picking["date"]) == ("done", "2026-02-03")
    assert "2 of 2 tasks done" in site.content(picking["url"]).get_text()
    assert (frost["title"], frost["status"], frost["date"]) == ("Frost API", "design", "2026-04-05")
    assert "1 of 3 tasks done" in site.content("tickets/").get_text()
    assert [h1.get_text() for h1 in site.content(frost["url"]).select("h1")] == ["Frost API"]
    assert "ticket-doc:002-press/plan" in site.catalog
    assert site.holding("canary") == []
    assert site.holding("PROJECT_NAME") == []


def test_a_living_spec_shows_the_changes_that_made_it(repo):
    change = "openspec/changes/archive/2026-03-04-add-alarm"
    repo.write(
        {
            "openspec/specs/farm/frost/spec.md": "# Frost\n\n## Purpose\nTBD - created by archiving change x.\n\n## Requirements\nIt SHALL ring.",
            f"{change}/proposal.md": "## Why\nWe lost a row.",
            f"{change}/specs/farm/frost/spec.md": "## ADDED Requirements\n### Requirement: Alarm\n## RENAMED Requirements\n- FROM: `### Requirement: Gong`\n- TO: `### Requirement: Bell`",
            f"{change}/specs/gone/spec.md": "## REMOVED Requirements",
            "openspec/changes/drop-alarm/proposal.md": "It undoes add-alarm.",
        }
    )
    entries = repo.entries()
    added = entries["ticket:add-alarm"]
    assert (added.title, added.status, added.date) == ("Add alarm", "archived", "2026-03-04")
    assert relations(added) == [("changes", "spec:farm/frost")]
    assert entries["ticket:drop-alarm"].links == [added.id]
    assert entries["spec:farm/frost"].summary == "It SHALL ring."
    site = repo.configure(layouts=["openspec"]).build("--strict")
    assert (
        "Adds Alarm. Renames Bell."
        in site.content("specs/farm/frost/").select_one(".ls-trail").get_text()
    )


def test_backlog(repo):
    def task(name, more=""):
        return f"---\nid: {name}\ntitle: About {name}\nstatus: To Do\n{more}\n---\n"

    repo.write(
        {
            "backlog/config.yml": '---\nproject_name: "Farm"\ntask_prefix: "farm"',
            "backlog/tasks/farm-4 - Pick.md": task("FARM-4", "assignee: @ada"),
            "backlog/tasks/farm-4.1 - Row.md": task("FARM-4.1", "parent_task_id: task-4"),
            "backlog/completed/farm-5 - Sell.md": task("FARM-5", "dependencies:\n  - task-04"),
            "backlog/archive/tasks/farm-4 - Old.md": task("FARM-4"),
            "backlog/drafts/draft-1 - Idea.md": task("DRAFT-1"),
            "backlog/tasks/readme.md": "Tasks lie here.",
        }
    )
    entries = repo.entries()
    assert [entry.status for entry in entries.values()] == [*["to do"] * 3, "draft", "archived"]
    assert relations(entries["ticket:FARM-4.1"]) == [("parent", "ticket:FARM-4")]
    assert relations(entries["ticket:FARM-5"]) == [("depends-on", "ticket:FARM-4")]
    assert entries["ticket:FARM-4"].properties["assignee"] == "@ada"


def test_beads(repo):
    def on(other, kind):
        return {"depends_on_id": other, "type": kind, "created_by": "bo@canary.example"}

    issues = [
        {
            "id": "my-farm-vgqj",
            "title": "Pick",
            "status": "closed",
            "priority": 0,
            "issue_type": "epic",
        },
        {
            "id": "my-farm-vgqj.1",
            "title": "Row <one>",
            "description": f"After my-farm-vgqj.\n\nUse\n{TOKEN}",
            "owner": "canary",
            "assignee": "Ada <ada@canary.example>",
            "dependencies": [on("my-farm-vgqj", "parent-child"), on("my-farm-dead", "blocks")],
            "comments": [{"id": 1, "author": "bo@canary.example", "text": "Mind the wasps."}],
        },
        {"id": "my-farm-dead", "title": "canary", "status": "tombstone"},
        {"_type": "memory", "key": "a", "value": "canary"},
    ]
    lines = [*map(json.dumps, issues), '{"id": "torn']
    repo.write({".beads/issues.jsonl": "\r\n".join(lines).encode()})
    site = repo.configure(layouts=["beads"]).build()
    epic, row = site.catalog.values()
    assert (epic["type"], epic["properties"]["priority"]) == ("epic", "0")
    assert (row["title"], row["line"], row["properties"]["assignee"]) == ("Row <one>", 2, "Ada")
    assert row["relations"] == [{"type": "parent", "id": epic["id"]}]
    assert "Mind the wasps." in site.note(row["url"]).get_text()
    assert site.holding("canary") == []
    assert site.holding(TOKEN) == []
    faults = [(problem.code, problem.line) for problem in repo.problems("secret", "invalid-json")]
    assert faults == [("invalid-json", 5), ("secret", 2)]


def test_solutions_plans_and_memories(repo):
    repo.write(
        {
            "notes/solutions/db/locks.md": "---\nproblem_type: logic_error\n---\nTake them in order.",
            "course/solutions/week-1.md": "The answer is 4.",
            "docs/superpowers/plans/2026-05-06-nets.md": "# Nets\n\n> **For agents:** REQUIRED SUB-SKILL: Use it.\n\n**Goal:** Keep birds off.",
            "docs/plans/completed/fence.md": "Build it.",
            ".opencode/plans/1768556741923-calm-owl.md": "Prune first.",
            "shop/plans/gold.md": "Costs more.",
            "memory-bank/projectbrief.md": "See `mem:auth/login`.",
            ".serena/memories/auth/login.md": "By key.",
        }
    )
    entries = repo.entries()
    assert sorted(entries) == [
        "doc:course/solutions/week-1",
        "doc:shop/plans/gold",
        "note:memories/auth/login",
        "note:memory-bank/projectbrief",
        "plan:2026-05-06-nets",
        "plan:completed/fence",
        "plan:opencode/1768556741923-calm-owl",
        "solution:notes/db/locks",
    ]
    assert entries["plan:2026-05-06-nets"].summary == "Keep birds off."
    assert entries["plan:completed/fence"].status == "completed"
    assert entries["note:memory-bank/projectbrief"].links == ["note:memories/auth/login"]


def test_a_stale_solution_is_history_and_cursors_links_start_at_the_root(repo):
    repo.write(
        {
            "docs/solutions/a.md": "---\nproblem_type: logic_error\nstatus: stale\n---\nOld.",
            ".cursor/rules/b.mdc": "See [it](mdc:docs/solutions/a.md).",
        }
    )
    rule, solution = repo.entries().values()
    assert (solution.layer, rule.links) == ("history", [solution.id])


def test_a_wiki_and_skills_keep_private_things_to_themselves(repo):
    repo.write(
        {
            "docs/wiki/index.md": "- [[frost]] — When it\n  comes.\n- [[pay|canary]] — canary\n\n| a | b |\n|-|-|\n| [Hail](sub/hail.md) | Nets help. |",
            "docs/wiki/frost.md": "#weather #spring",
            "docs/wiki/sub/hail.md": "See below.",
            "docs/wiki/pay.md": "---\nprivate: true\n---\n",
            "docs/raw/article.md": "canary",
            "docs/log.md": "## [2026-01-02] ingest | Frost\nRead it.",
            ".agents/skills/prune/SKILL.md": "---\nname: prune\n---\nCut. Then run /graft.",
            ".agents/skills/prune/references/deep/tools.md": "Shears.",
            ".agents/skills/prune/assets/form.md": "canary",
            "skills/graft/SKILL.md": "Join.",
            "skills/graft/references/tape.md": "Tape.",
            "skills/hire/SKILL.md": "---\nprivate: true\n---\n",
            "skills/hire/references/wages.md": "canary",
            "pages/.keep": "",
        }
    )
    site = repo.configure(site={"docs_dir": "pages"}, layouts="auto").build("--strict")
    assert site.holding("canary") == []
    assert site.catalog["wiki:frost"]["summary"] == "When it comes."
    assert site.catalog["wiki:sub/hail"]["summary"] == "Nets help."
    assert site.catalog["journal:log/2026-01#2026-01-02-ingest-frost"]["system"] == "wiki"
    assert site.catalog["skill:prune"]["links"] == ["skill:graft"]
    assert "reference:prune/references/deep/tools" in site.catalog
    assert site.content("skills/graft/").select_one("a[href$='references/tape/']")
    assert site.dead_links() == []


def test_a_decisions_number_means_the_nearest_however_it_is_padded(repo):
    repo.write(
        {
            "docs/adr/0001-a.md": "",
            "docs/adr/0002-b.md": "Status: Accepted (supersedes ADR-001)",
            "packages/archive/docs/adr/001-x.md": "---\nsuperseded_by: N/A\n---\n",
        }
    )
    assert [entry.layer for entry in repo.entries().values()] == ["history", "current", "current"]


def test_nothing_that_learnsite_words_names_an_unpublished_note(repo):
    odd = allowed("adr/Re: canary.md")
    repo.write(
        {
            "adr/1-a.md": "---\nsuperseded_by: adr/3-canary.md\nsee: adr/3-canary.md, adr/2-b.md\n---\n",
            "adr/2-b.md": "---\nstatus: superseded by [canary](3-canary.md)\n---\n",
            "adr/3-canary.md": "---\nprivate: true\n---\n",
            odd: "---\nprivate: true\n---\n",
            "adr/README.md": "- [canary](3-canary.md) — canary",
            "CLAUDE.md": f"<!-- learnsite:index:start adr -->\n- [canary]({quote(odd)})",
        }
    )
    site = repo.configure(layouts="auto", sync="never").build()
    assert site.holding("canary") == []
    assert site.catalog["decision:1-a"]["status"] == "superseded"
