"""Trackers, read as their own tools read them."""

import json

import pytest

from tests.harness import Site

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
MARK = "<!-- learnsite:private -->"
TASKS = ".taskmaster/tasks/tasks.json"


def relations(entry):
    return [(relation["type"], relation["id"]) for relation in entry.relations]


def in_state(site, state):
    """Return the ids of the tickets that the list's filter gives for `ready` or `blocked`."""
    rows = site.content("tickets/").select("tr[data-id]")
    return {row["data-id"] for row in rows if json.loads(row["data-row"]).get("state") == [state]}


def task(number, status="pending", **more):
    return {"id": number, "title": f"Task {number}", "status": status, "dependencies": [], **more}


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


def test_task_master(repo):
    note = "Dig.\n<info added on 2026-03-04T10:00:00.000Z>\nClay.\n</info added on 2026-03-04T10:00:00.000Z>"
    subtasks = [task(1, "done", details=note), task(2, dependencies=[1, "2.1"])]
    tags = {
        "orchard": {"tasks": [task(1, "done"), task("7", dependencies=["1"])]},
        "master": {
            "tasks": [
                task(1, "in-progress", description="Plant the rows.", subtasks=subtasks),
                task(2, dependencies=[1.0]),
                task(3, dependencies=["1.1"]),
                task(4, dependencies=["1.2"]),
            ]
        },
    }
    text = json.dumps(tags, indent=2)
    not_knowledge = [
        ".taskmaster/tasks/task_001.md",
        ".taskmaster/tasks/task_007_orchard.txt",
        ".taskmaster/CLAUDE.md",
        ".cursor/rules/taskmaster/dev_workflow.mdc",
        ".cursor/rules/self_improve.mdc",
        ".claude/commands/tm/next/next-task.md",
    ]
    repo.write(dict.fromkeys(not_knowledge, "canary")).write(
        {
            TASKS: text.replace("\n", "\r\n").encode("utf-8-sig"),
            ".taskmaster/docs/prd.txt": "<context>\n# Overview\nGrow quince.\n</context>",
            "tasks/tasks.json": {"tasks": [task(1, title="canary")]},  # from before the migration
            "shop/tasks/tasks.json": {"tasks": [task(1)]},
            "shop/scripts/PRD.txt": "# The shop",
            "editor/tasks/tasks.json": {"tasks": [{"id": 1, "title": "canary", "command": "make"}]},
        }
    )
    site = repo.configure(layouts="auto").build("--strict")
    entries = repo.entries()
    assert list(entries) == [
        *(f"ticket:task-{number}" for number in (1, 2, 3, 4)),
        "ticket:orchard/task-1",
        "ticket:orchard/task-7",
        "ticket:shop/task-1",
        "spec:prd",
        "spec:shop/prd",
    ]
    first, last = entries["ticket:task-1"], entries["ticket:orchard/task-7"]
    assert (first.summary, first.date) == ("Plant the rows.", "2026-03-04")
    assert last.line == line_of(text, '"id": "7"') - 1
    assert relations(last) == [("depends-on", "ticket:orchard/task-1")]
    assert relations(entries["ticket:task-2"]) == [("depends-on", first.id)]
    assert in_state(site, "blocked") == {"task-2", "task-4"}
    page = site.content(first.url).get_text()
    for words in ("1 of 2 tasks done", "1.2 Task 2", "Depends on: 1.1, 2.1", "Added on 2026-03-04"):
        assert words in page
    assert (entries["spec:prd"].title, entries["spec:prd"].summary) == ("PRD", "Grow quince.")
    assert site.content("specs/prd/").h1.get_text() == "PRD"
    assert site.holding("canary") == site.holding("info added") == []


def test_task_masters_files_pass_the_gate(repo):
    password = "x7Kq2vLm9RtB4wZ"
    tasks = [
        task(1, title=f"canary {MARK}"),
        task(2, title=f"Try {password}", details=f"DB_PASSWORD={password}", api_key=TOKEN),
        task(3, description=f"canary {MARK}\n\nQuince.", priority=f"canary {MARK}"),
        task(4, subtasks=[task(1, title=f"Pay {MARK}", details="canary"), task(2, details=TOKEN)]),
        task(5, details="The canary is paid."),
    ]
    repo.write(
        {
            TASKS: {"master": {"tasks": tasks}},
            ".taskmaster/docs/pay.txt": "---\nprivate: true\n---\ncanary",
            ".taskmaster/docs/private/plan.txt": "canary",
            f"private/{TASKS}": {"tasks": [task(1, title="canary")]},
        }
    ).configure(layouts="auto")
    before_the_mark = repo.commit().head
    tasks[-1]["details"] += MARK
    repo.write({TASKS: {"master": {"tasks": tasks}}}).commit()
    earlier = repo.root.with_name("earlier")
    repo.run("build", "--at", before_the_mark, "-d", earlier)
    for site in (repo.build(), Site(earlier)):
        assert site.catalog["ticket:task-3"]["summary"] == "Quince."
        assert [site.holding(secret) for secret in ("canary", password, TOKEN)] == [[], [], []]


@pytest.mark.parametrize(
    ("path", "bad", "kept"),
    [
        (TASKS, '{"id": 2,,}', []),
        ("tasks/tasks.json", '{"id": 2,,}', []),
        (TASKS, "=======\n>>>>>>> main", []),
        (TASKS, '"words"', [1, 3]),
        (TASKS, '{"title": "No id"}', [1, 3]),
        (TASKS, '{"id": 2, "subtasks": [null]}', [1, 2, 3]),
        (TASKS, '{"id": 2, "subtasks": 5, "title": [], "dependencies": {}}', [1, 2, 3]),
    ],
)
def test_a_bad_task_file_costs_one_problem(repo, path, bad, kept):
    text = f'{{"tasks": [\n{json.dumps(task(1))},\n{bad},\n{json.dumps(task(3))}\n]}}'
    repo.write({path: text, "README.md": "Quince."})
    assert list(repo.entries()) == [*(f"ticket:task-{number}" for number in kept), "doc:README"]
    (problem,) = (problem for problem in repo.problems() if problem.severity == "error")
    assert (problem.path, problem.line) == (path, 4 if "main" in bad else 3)


def bead(name, status="open", on=(), **more):
    dependencies = [{"type": kind, "depends_on_id": f"b-{other}"} for kind, other in on]
    issue = {"id": f"b-{name}", "title": name, "status": status, "dependencies": dependencies}
    return json.dumps(issue | more)


def test_beads_are_ready_and_superseded_as_bd_says(repo):
    issues = [
        bead("first"),
        bead("epic", on=[("blocks", "first")]),
        bead("child", on=[("parent-child", "epic")]),
        bead("grandchild", on=[("parent-child", "child")]),
        bead("fan", "closed"),
        bead("blade", on=[("parent-child", "fan")]),
        bead("gather", on=[("waits-for", "fan")]),
        bead("childless", on=[("waits-for", "blade")]),
        bead("pin", "pinned"),
        bead("free", on=[("blocks", "pin"), ("blocks", "gone")]),
        bead("later", defer_until="2999-01-01T00:00:00Z"),
        bead("with-later", on=[("parent-child", "later")]),
        bead("due", defer_until="2020-01-01T00:00:00Z"),
        bead("gate", issue_type="gate"),
        bead("wisp", ephemeral=True),
        bead("custom", "triage"),
        bead("old", "closed", on=[("supersedes", "first")]),
    ]
    site = repo.write({".beads/issues.jsonl": "\n".join(issues)}).configure(layouts="auto").build()
    assert in_state(site, "ready") == {"b-first", "b-blade", "b-childless", "b-free", "b-due"}
    assert in_state(site, "blocked") == {"b-epic", "b-child", "b-grandchild", "b-gather"}
    old, new = site.catalog["ticket:b-old"], site.catalog["ticket:b-first"]
    assert (old["status"], old["relations"]) == ("closed", [])
    assert new["relations"] == [{"type": "supersedes", "id": old["id"]}]
    assert "Superseded by first" in site.content(old["url"]).get_text()


@pytest.mark.parametrize(
    ("setting", "path"),
    [("export.path: all.jsonl", ".beads/all.jsonl"), ("export:\n  path: ../a.jsonl", "a.jsonl")],
)
def test_beads_export_is_found_or_asked_for(repo, setting, path):
    (hint,) = repo.write({".beads/config.yaml": setting}).problems("no-export")
    assert f"bd export -o {path}" in hint.remedy
    assert list(repo.write({path: bead("one")}).entries()) == ["ticket:b-one"]
    assert repo.problems("no-export") == []


def backlog_task(number, status, more=""):
    return f"---\nid: FARM-{number}\ntitle: Task {number}\nstatus: {status}\n{more}\n---\n"


def test_a_backlog_follows_its_own_settings(repo):
    settings = "project_name: Farm\ntask_prefix: farm\nbacklog_directory: planning\n"
    tasks = {
        "tasks/1": ("Fertig", "assignee: [canary@example.com]"),
        "tasks/2": ("Offen", "dependencies: [FARM-1, 3]"),
        "completed/3": ("Erledigt",),
        "tasks/4": ("In Arbeit", "parent_task_id: '345'"),
        "tasks/5": ("Offen", "dependencies: [task-4]"),
        "tasks/345": ("Geparkt",),
    }
    for name, fields in tasks.items():
        repo.write({f"farm/planning/{name}.md": backlog_task(name.partition("/")[2], *fields)})
    repo.write(
        {
            "farm/backlog.config.yml": f"{settings}statuses: [Offen, In Arbeit, Fertig]",
            "farm/planning/drafts/draft-1 - Idea.md": "canary",
        }
    )
    site = repo.configure(layouts="auto").build()
    assert (in_state(site, "ready"), in_state(site, "blocked")) == ({"FARM-2"}, {"FARM-5"})
    assert relations(repo.entries()["ticket:farm/FARM-4"]) == [("parent", "ticket:farm/FARM-345")]
    assert site.holding("canary") == []


def test_only_a_status_that_says_so_is_ready_to_start(repo):
    ready = ["To Do", "ready-for-dev", "Backlog", "🆕 New"]
    others = ["Code Review", "Ready for Review", "InProgress", "Deployed", "Awaiting legal"]
    repo.write({"backlog/config.yml": "project_name: Farm"})
    for number, status in enumerate(ready + others):
        repo.write({f"backlog/tasks/{number}.md": backlog_task(number, status)})
    site = repo.configure(layouts="auto").build()
    assert in_state(site, "ready") == {f"FARM-{number}" for number in range(len(ready))}
