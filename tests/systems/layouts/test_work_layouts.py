"""The layouts of tools that plan work: GSD, BMAD, Conductor, and what they share with others."""

import pytest

from tests.harness import Site

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
PRIVATE = "---\nprivate: true\n---\n"


def related(entry, relation_type):
    return [one["id"] for one in entry.relations if one["type"] == relation_type]


def plan(objective, depends_on="[]"):
    return f"---\ndepends_on: {depends_on}\n---\n\n<objective>\n{objective}\n</objective>\n"


GSD = {
    ".planning/PROJECT.md": "# Orchard",
    ".planning/REQUIREMENTS.md": "- [x] **PICK-01**: Count crates",
    ".planning/ROADMAP.md": """
        # Roadmap

        <details>
        <summary>v1.0</summary>

        - [x] Phase 1: Ladders (1/1 plans) -- completed 2026-03-03

        </details>

        - [ ] **Phase 2: Picking** - Pick them
        - [ ] **Phase 3: Pressing** - Press them

        ### Phase 2: Picking
        **Goal**: Every row is picked
        **Depends on**: Phase 1 (not Phase 3)

        ### Phase 2.1: Frost (INSERTED)
        **Goal**: No row freezes

        ### Phase 3: Pressing
        **Goal**: There is cider
        **Depends on**: Phases 2 and 2.1
        """,
    ".planning/STATE.md": "---\nstatus: archived\n---\nSee it.\n\n**Current focus:** Frost",
    ".planning/codebase/STACK.md": "# Stack",
    ".planning/research/STACK.md": "# Stack research",
    ".planning/milestones/v1.0-ROADMAP.md": "### Phase 1: Ladders\n**Goal**: We reach the top",
    ".planning/milestones/v1.0-phases/01-ladders/01-01-PLAN.md": plan("Buy ladders."),
    ".planning/phases/02-picking/02-01-PLAN.md": plan("Count crates. Twice.", "[01-ladders]")
    + "\n<output>\n\n# Phase 2 Plan 1: Summary\n\n</output>",
    ".planning/phases/02-picking/02-01-SUMMARY.md": "---\nmetrics:\n  completed: 2026-03-04\n---\nOk.",
    ".planning/phases/02-picking/02-02-PLAN.md": "# Plan 02-02: Weighing\n\n" + plan("Weigh."),
    ".planning/phases/02-picking/02-02-SUMMARY.md": "Done.\n\n- **Completed:** 2026-03-05T10:00Z",
    ".planning/phases/02-picking/02-RESEARCH.md": "# Research\n\nUse Redis.",
    ".planning/phases/02-picking/.continue-here.md": "Go on.",
    ".planning/phases/02.1-frost/02.1-01-PLAN.md": plan("Light fires.", '["02-02"]'),
    ".planning/phases/02.1-frost/02.1-01-SUMMARY.md": "Lit.",
    ".planning/phases/02.1-frost/02.1-02-PLAN.md": plan("Buy fans.", "[01]"),
    ".planning/phases/03-CONTEXT.md": "Use oak.",
    ".planning/quick/260325-r64-mend-gate/260325-r64-PLAN.md": plan("Mend the gate."),
    ".planning/quick/260325-r64-mend-gate/260325-r64-SUMMARY.md": "Mended.",
}


def test_gsd(repo):
    entries = repo.write(GSD).entries()
    tickets = {one.id[7:]: one for one in entries.values() if one.kind == "ticket"}
    assert {key: (one.title, one.status) for key, one in tickets.items()} == {
        "phase-1": ("Ladders", "done"),
        "phase-2": ("Picking", "done"),
        "phase-2.1": ("Frost", "in progress"),
        "phase-3": ("Pressing", "open"),
        "01-01": ("Buy ladders", "closed"),
        "02-01": ("Count crates", "done"),
        "02-02": ("Weighing", "done"),
        "02.1-01": ("Light fires", "done"),
        "02.1-02": ("Buy fans", "open"),
        "quick-260325-r64": ("Mend the gate", "done"),
    }
    assert {key: waits for key in tickets if (waits := related(tickets[key], "depends-on"))} == {
        "phase-2": ["ticket:phase-1"],
        "phase-3": ["ticket:phase-2", "ticket:phase-2.1"],
        "02-01": ["ticket:phase-1"],
        "02.1-01": ["ticket:02-02"],
        "02.1-02": ["ticket:02.1-01"],
    }
    assert related(tickets["02.1-02"], "parent") == ["ticket:phase-2.1"]
    assert tickets["phase-1"].summary == "We reach the top"
    assert [tickets[key].date for key in ("02-01", "phase-2")] == ["2026-03-04", "2026-03-05"]
    assert entries["note:planning/STATE"].summary == "Current focus: Frost"
    assert "ticket-doc:phase-3/context" in entries
    current = {one.source for one in entries.values() if one.layer == "current"}
    names = ("PROJECT", "REQUIREMENTS", "ROADMAP", "STATE", "codebase/STACK")
    assert current == {f".planning/{name}.md" for name in names}
    assert set(GSD) - {one.source for one in entries.values()} == {
        ".planning/phases/02-picking/.continue-here.md"
    }


def test_gsd_milestones_that_count_from_one_again(repo):
    repo.write(
        {
            ".planning/STATE.md": "Going.",
            ".planning/ROADMAP.md": "### Phase 1: Bottles\n\n### Phase 2: Labels",
            ".planning/phases/01-bottles/01-01-PLAN.md": plan("Wash."),
            ".planning/milestones/v1-ROADMAP.md": "### Phase 1: Trees\n\n### Phase 2: Fences",
            ".planning/milestones/v1-phases/01-trees/01-01-PLAN.md": plan("Dig."),
            ".planning/milestones/v1-phases/02-fences/02-01-PLAN.md": plan("Nail.", "[01-01]"),
        }
    )
    tickets = repo.entries("ticket")
    assert tickets["ticket:phase-2"].title == "Labels"
    assert related(tickets["ticket:01-01"], "parent") == ["ticket:phase-1"]
    assert related(tickets["ticket:v1-02-01"], "parent") == ["ticket:v1-phase-2"]
    assert related(tickets["ticket:v1-02-01"], "depends-on") == ["ticket:v1-01-01"]


def story(number, title, status, more=""):
    return f"# Story {number}: {title}\n\n{status}\n\n## Story\n\nAs a picker, I pick.\n\n{more}"


BMAD_4 = {
    ".bmad-core/core-config.yaml": "devStoryLocation: work\nprd:\n  prdFile: docs/needs.md",
    "docs/needs.md": "# Needs",
    "docs/architecture/stack.md": "# Stack",
    "docs/guide.md": "# Guide",
    "work/2.1.md": story("2.1", "Pick", "## Status\n\n✅ **Done** (at last)")
    + "## Tasks / Subtasks\n- [x] One\n  - [ ] Two\n\n## QA Results\n- [ ] Three\n\n## Change Log\n"
    + "| Date | What |\n|-|-|\n| 2026-01-02 | Created |\n| 2026-01-05 | Implemented |",
    "work/2.1.manual-test-plan.md": story("2.1", "Test plan", ""),
    "work/2.10.story.md": story("2.10", "Press", "## Status\n\nInProgress"),
    "docs/qa/gates/2.10-press.yml": "story: 2.10\ngate: CONCERNS\ntop_issues:\n  - finding: It leaks",
    "docs/qa/assessments/2.10-risk-20260106.md": "# Risks",
}
SPRINT = "_bmad-output/implementation-artifacts"
BMAD_6 = {
    f"{SPRINT}/sprint-status.yaml": """
        development_status:
          epic-1: in-progress
          1-1-pick: done  # at last
          1-2-press-apples: backlog
          1-3-old-name: review
          epic-1-retrospective: optional
        """,
    f"{SPRINT}/sprint-status-shop.yaml": "development_status:\n  1-1-sell: ready-for-dev",
    f"{SPRINT}/1-1-pick.md": story("1.1", "Pick", "Status: review"),
    f"{SPRINT}/1-1-sell.md": story("1.1", "Sell", "Status: draft"),
    f"{SPRINT}/1-1-sell-validation-report.md": "# Validation",
    f"{SPRINT}/1-1-pick-decision.md": "# Story 1.1: Decision\n\nStatus: go",
    f"{SPRINT}/1-3-new-name.md": story("1.3", "Bottle", "Status: draft"),
    f"{SPRINT}/spec-labels.md": "---\ntitle: Labels\nstatus: 'in-review'\n---\nGlue them.",
    f"{SPRINT}/epic-1-retro-2026-02-03.md": "# Looking back",
    "_bmad-output/planning-artifacts/epics.md": "### Story 1.2: Press the apples\n\nFor cider.",
    "_bmad-output/planning-artifacts/implementation-readiness-report.md": "# Ready",
    "_bmad-output/project-context.md": "# Context",
}


def test_bmad_4(repo):
    entries = repo.write(BMAD_4).entries()
    assert {one.id: (one.layer, one.status) for one in entries.values()} == {
        "ticket:story-2.1": ("history", "done"),
        "ticket-doc:story-2.1/manual-test-plan": ("history", None),
        "ticket:2.10.story": ("history", "in progress"),
        "ticket-doc:2.10.story/qa-gate": ("history", None),
        "ticket-doc:2.10.story/risk-20260106": ("history", None),
        "spec:bmad/needs": ("current", None),
        "note:bmad/architecture/stack": ("current", None),
        "doc:docs/guide": ("current", None),
    }
    pick = entries["ticket:story-2.1"]
    assert (pick.title, pick.summary, pick.date) == ("Pick", "As a picker, I pick.", "2026-01-05")


def test_bmad_6(repo):
    entries = repo.write(BMAD_6).entries()
    tickets = [one for one in entries.values() if one.kind == "ticket"]
    assert {one.title: one.status for one in tickets} == {
        "Pick": "done",
        "Sell": "ready-for-dev",
        "Press the apples": "backlog",
        "Bottle": "review",
        "Labels": "in-review",
    }
    assert entries["ticket:1-2-press-apples"].summary == "For cider."
    assert "ticket-doc:1-1-sell/validation-report" in entries
    current = [one.id for one in entries.values() if one.layer == "current"]
    assert sorted(current) == ["note:bmad/project-context", "spec:bmad/planning-artifacts/epics"]


CONDUCTOR = {
    "conductor/tracks.md": """
        - [~] **Track: Frost alarm**
          *Link: [./tracks/frost_20260102/](./tracks/frost_20260102/)*

        ## [ ] Track: Cider
        Link: [cider](./tracks/cider/)

        ## [x] Track: Gone
        """,
    "conductor/product.md": "# Initial Concept\nAn orchard.",
    "conductor/cider-research.md": "# Yeasts",
    "conductor/workflow.md": "Test first.",
    "conductor/index.md": "- [Product](product.md)",
    "conductor/code_styleguides/go.md": "Use tabs.",
    "conductor/tracks/frost_20260102/index.md": "- [Plan](plan.md)",
    "conductor/tracks/frost_20260102/spec.md": "# Specification: Frost",
    "conductor/tracks/frost_20260102/plan.md": "- [x] Task: One\n- [~] Task: Two",
    "conductor/tracks/frost_20260102/metadata.json": {"status": "new", "description": "Ring."},
    "conductor/tracks/press/plan.md": "# Track Plan: Pressing\n- [x] Task: One",
    "conductor/archive/cider/spec.md": "# Spec",
    "conductor/archive/cider/metadata.json": {"status": "new"},
    "music/conductor/workflow.md": "# How a conductor works",
}


def test_conductor(repo):
    entries = repo.write(CONDUCTOR).entries()
    assert {one.id: (one.title, one.status) for one in entries.values()} == {
        "ticket:frost_20260102": ("Frost alarm", "in progress"),
        "ticket-doc:frost_20260102/plan": ("Frost alarm: Plan", None),
        "ticket:press": ("Pressing", "done"),
        "ticket:cider": ("Cider", "archived"),
        "spec:conductor/product": ("Product definition", None),
        "note:conductor/cider-research": ("Yeasts", None),
        "note:conductor/tracks": ("Tracks", None),
        "doc:music/conductor/workflow": ("How a conductor works", None),
    }
    frost = entries["ticket:frost_20260102"]
    assert (frost.summary, frost.date) == ("Ring.", "2026-01-02")
    assert entries["note:conductor/tracks"].links == [frost.id]
    assert entries["note:conductor/cider-research"].layer == "history"
    skipped = {one["path"]: one["reason"] for one in repo.json("list", "--skipped")["skipped"]}
    assert len(skipped) == 4
    assert all("Conductor" in reason for reason in skipped.values())


def test_the_site_shows_progress_and_gates_and_nothing_private(repo):
    secret = f"Ring. {TOKEN} <!-- canary -->"
    repo.write({**GSD, **CONDUCTOR, **{f"old/{path}": text for path, text in BMAD_4.items()}})
    repo.write(
        {
            ".planning/phases/02-picking/02-03-PLAN.md": f"{PRIVATE}canary",
            ".planning/phases/02-picking/02-03-SUMMARY.md": "canary",
            ".planning/milestones/v1.0-ROADMAP.md": f"{PRIVATE}### Phase 1: Ladders\ncanary",
            "old/work/3.1.canary.md": PRIVATE + story("3.1", "canary", ""),
            "old/work/3.1.test-plan.md": "canary",
            "old/docs/qa/gates/3.1-pay.yml": "gate: FAIL\nstatus_reason: canary",
            "old/docs/qa/gates/2.1-pick.yml": f"gate: PASS\nstatus_reason: {secret}",
            "conductor/tracks/pay/spec.md": f"{PRIVATE}Pay.",
            "conductor/tracks/pay/plan.md": "canary",
            "conductor/tracks/press/metadata.json": {"description": secret},
        }
    )
    site = repo.configure(layouts="auto").build()
    assert site.holding("canary") == site.holding(TOKEN) == []
    for url in ("phase-2.1", "frost_20260102", "old/story-2.1"):
        assert "1 of 2 tasks done" in site.content(f"tickets/{url}/").get_text()
    assert "CONCERNS" in site.content("tickets/old/2.10.story/").get_text()
    assert "It leaks" in site.content("tickets/old/2.10.story/qa-gate/").get_text()
    assert site.content("tickets/02-01/").h1.get_text() == "Count crates"


@pytest.mark.parametrize(
    ("files", "path", "old", "new", "line"),
    [
        (BMAD_6, f"{SPRINT}/sprint-status.yaml", "in-progress", "in: progress", 2),
        (BMAD_4, "docs/qa/gates/2.10-press.yml", "2.10", "2.10: Press", 1),
        (CONDUCTOR, "conductor/archive/cider/metadata.json", "}", ",\n]", 2),
    ],
    ids=["sprint", "gate", "metadata"],
)
def test_a_malformed_file_costs_one_problem(repo, files, path, old, new, line):
    def shown():
        return {one.id: (one.title, one.status) for one in repo.entries().values()}

    repo.write(files)
    before = shown()
    repo.write({path: repo.read(path).replace(old, new)})
    found = repo.problems("invalid-yaml", "invalid-json")
    assert [(problem.path, problem.line) for problem in found] == [(path, line)]
    assert shown() == before


def test_what_the_kits_install_is_no_entry(repo):
    installed = [
        ".claude/agents/gsd-planner.md",
        ".claude/commands/gsd/help.md",
        ".claude/get-shit-done/workflows/plan.md",
        ".claude/skills/bmad-prd/SKILL.md",
        ".claude/skills/bmad-prd/steps/one.md",
        ".claude/commands/BMad/tasks/shard.md",
        ".agents/skills/bmad-help/SKILL.md",
        ".cursor/rules/bmad/dev.mdc",
        ".claude/skills/speckit-plan/SKILL.md",
        ".claude/commands/conductor/implement.md",
    ]
    own = [".claude/agents/handoff.md", ".claude/skills/bmadness/SKILL.md"]
    repo.write(dict.fromkeys([*installed, *own], "Text."))
    assert sorted(entry.source for entry in repo.entries().values()) == own


@pytest.mark.parametrize(
    ("tasks", "status"),
    [
        ({"tasks.md": "- [x] One\n- [/] Two"}, "1 of 2"),
        ({"tasks.md": "- [X] One\n- [?] Two\n- [] Three\n- [1] A source\n- [x](a.md)"}, "1 of 3"),
        ({"api/tasks.md": "- [x] One\n- [x] Two", "web/Tasks.md": "- [ ] Three"}, "2 of 3"),
    ],
)
def test_every_box_of_every_task_list_counts(repo, tasks, status):
    files = {"proposal.md": "- [ ] Not a task", **tasks}
    repo.write({f"openspec/changes/ring/{name}": text for name, text in files.items()})
    site = repo.configure(layouts="auto").build()
    assert f"{status} tasks done" in site.content("tickets/ring/").get_text()


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("<!--\n[PROJECT_NAME] → Kiln\n-->\n# Kiln Constitution", ["spec:constitution"]),
        ("# Kiln Constitution\n\nIt replaced `[PROJECT_NAME]`.", ["spec:constitution"]),
        ("<!-- Fill this in. -->\n# [PROJECT_NAME] Constitution", []),
    ],
)
def test_a_constitution_is_an_entry_once_it_is_filled_in(repo, text, ids):
    assert list(repo.write({".specify/memory/constitution.md": text}).entries()) == ids


def test_a_mark_in_a_tools_data_file_holds_in_the_past_too(repo, tmp_path):
    mark = "<!-- learnsite:private -->"
    sprint = "_bmad-output/implementation-artifacts/sprint-status.yaml"
    metadata = "conductor/tracks/a/metadata.json"
    repo.write({"conductor/tracks.md": "# Tracks", "conductor/tracks/a/spec.md": "# A"})
    repo.write(
        {metadata: {"description": "Quince"}, sprint: "development_status:\n  1-1-quince: backlog"}
    )
    repo.commit().write({metadata: {"description": f"Quince {mark}"}})
    repo.write(
        {sprint: f"development_status:\n  1-1-quince: backlog # {mark}\n  1-2-pear: backlog"}
    )
    tasks = [{"id": 1, "title": "Quince", "private": True}, {"id": 2, "title": "Pear"}]
    repo.write({".taskmaster/tasks/tasks.json": {"tasks": tasks}})
    repo.write({"guide.md": "Public.\n\nQuince {/* learnsite:private */}"}).commit()
    for flags in ([], ["--at", "HEAD~1"]):
        repo.run("build", "-d", tmp_path / "site", *flags)
        assert Site(tmp_path / "site").holding("quince") == []


@pytest.mark.parametrize(
    ("text", "line"), [("# Sprint\ndevelopment_status:\n  - 1-1-a: done", 2), ("hello", 1)]
)
def test_a_sprint_file_of_the_wrong_shape_is_a_problem(repo, text, line):
    repo.write({"_bmad-output/implementation-artifacts/sprint-status.yaml": text})
    assert [(one.severity, one.line) for one in repo.problems()] == [("warning", line)]
