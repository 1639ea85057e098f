import json
import os
import re
import shutil
from datetime import date
from pathlib import Path

import pytest

from learnsite.systems.atl.capture import markers
from tests.harness import Repo, killed_at_each_step
from tests.platforms import home_at
from tests.recording import STATE, give, marker, said
from tests.samples import credentials

TODAY = date.today().isoformat()
JOURNAL = f".atl/journal/{TODAY}_main.md"
PAGE = ".atl/wiki/queue.md"
FLAGS = ("--transcripts", "t.jsonl", *STATE)


@pytest.fixture
def project(repo):
    transcript = (
        said(marker("queue", "decision", "Retry three times.\n  Then: give up."))
        + "not json, learning\n"
    )
    transcript += said(
        marker("tax", "discovery", "Round per line.", "agent: billing\n")
        + "\n<!-- learning: Pin the `clock`. -->"
    )
    return repo.write(
        {
            "CLAUDE.md": "# P\n",
            "agents/billing/agent.md": "# Billing\n",
            "skills/ship/SKILL.md": "# Ship\n",
            "t.jsonl": transcript.encode(),
        }
    )


def test_the_hash_vectors():
    body = "Retry three times because the broker drops idle links."
    text = (
        marker("queue-retry", "decision", body)
        + "\n<!-- learning\ntopic: cafe-menu\nbody: Prices use € — see key: value\n-->"
    )
    hashes = [found["marker"] for found in markers.in_text(f"{text}\n<!-- learning: {body} -->")]
    assert hashes == [
        "8f3039eda80f2e50",
        "4dea41701fae9f95",
        "e213cf8cef7a68f405403c98ded1a5bc26c1939c535b1b3633ed51f3565da32b",
    ]


def test_from_a_transcript_to_a_page_whose_trail_shows_the_journal(project):
    assert "Markers processed: 3 across 1 transcripts" in project.run("capture", *FLAGS).stdout
    assert "tags: [learning, decision]" in project.read(JOURNAL)
    assert "- **note**: Pin the `clock`." in project.read(JOURNAL)
    assert f"## Auto-Created\n\n- `{PAGE}`\n" in project.read(JOURNAL)
    assert (
        "## Current State\n\n- Retry three times.\n  Then: give up.\n\n## Related"
        in project.read(PAGE)
    )
    assert "- [queue](queue.md) — Retry three times." in project.read(".atl/wiki/index.md")
    assert "### Tax\nRound per line.\n→ [Details](children/tax.md)" in project.read(
        "agents/billing/agent.md"
    )
    assert f"[queue]({PAGE}) — Retry three times." in project.read("CLAUDE.md")
    before = project.snapshot()
    project.run("capture", *FLAGS)
    (project.root / "state.json").unlink()
    project.run("capture", *FLAGS)
    assert project.changed_since(before) == []
    trail = project.build("--strict").page("wiki/queue/").select_one(".ls-trail")
    assert trail.a["href"].endswith(f"journal/{TODAY}_main/")


def test_a_run_killed_at_any_step_and_repeated_loses_and_doubles_nothing(project):
    def sources(repo):
        return {name: data for name, data in repo.snapshot().items() if name.endswith(".md")}

    whole = Repo(shutil.copytree(project.commit().root, project.root.with_name("whole")))
    whole.run("capture", *FLAGS)
    for killed in killed_at_each_step(project, "capture", *FLAGS, every=4):
        killed.run("capture", *FLAGS)
        assert sources(killed) == sources(whole)


def test_only_the_assistants_unquoted_text_counts(repo):
    one = "<!-- learning: no -->"
    lines = [
        said(one, role="user"),
        said(one, part="thinking"),
        said(f"Write `{one}`, or:\n\n```\n{one}\n```"),
        said("<!-- learning: open <!-- learning: yes -->"),
    ]
    listed = json.loads(
        repo.write({"t.jsonl": "".join(lines)}).run("capture", "--pending", *FLAGS).stdout
    )
    assert [item["body"] for item in listed] == ["yes"]


def test_pending_markers_go_back_in_and_a_journalled_one_can_still_be_routed(project):
    before = project.snapshot()
    listed = json.loads(project.run("capture", "--pending", *FLAGS).stdout)
    assert project.changed_since(before) == []
    give(project, *listed)
    assert json.loads(project.run("capture", "--pending", *FLAGS).stdout) == []
    give(project, listed[2] | {"topic": "clock", "skill": "ship"})
    assert "Pin the `clock`." in project.read("skills/ship/SKILL.md")
    assert project.read(JOURNAL).count("Pin the") == 1


def test_default_transcripts_and_atls_state_with_its_cap(project, tmp_path):
    home = Repo(tmp_path / "home")
    slug = str(project.root).replace(os.sep, "-")
    transcript = f".claude/projects/{re.sub(r'[^A-Za-z0-9]', '-', str(project.root))}/a.jsonl"
    old = {
        "projects": {
            slug: {
                "lastProcessedAt": "2001-01-01T00:00:00Z",
                "processedMarkers": [f"{n:016x}" for n in range(5000)],
            }
        }
    }
    home.write(
        {
            transcript: project.read("t.jsonl").encode(),
            ".claude/state/learning-capture-state.json": old,
        }
    )
    os.utime(home.root / transcript, ns=(0, 1_700_000_000_120_000_000))
    project.run("capture", env=os.environ | home_at(home.root))
    text = home.read(".claude/state/learning-capture-state.json")
    own = json.loads(text)["projects"][slug]
    assert text == json.dumps(json.loads(text), indent=2)
    assert own["lastProcessedAt"] == "2023-11-14T22:13:20.12Z"
    assert len(own["processedMarkers"]) == 5000
    assert own["processedMarkers"][0] == f"{3:016x}"
    assert not (Path.home() / ".atl").exists()


def test_replaces_swaps_that_text_alone_and_the_journal_keeps_it(repo):
    page = "# Queue\n\nMine.\n\n## Current truth\n\nWe retry\nthree times. Then we stop.\n\n## Notes\n\nKept.\n"
    learning = {
        "topic": "queue",
        "kind": "decision",
        "body": "We retry five times.",
        "replaces": "We retry three times.",
    }
    repo.write({PAGE: page, ".atl/journal/2026-01-01.md": "# 2026-01-01\n"})
    for _ in range(2):
        give(repo, learning, {"topic": "queue", "kind": "bug-fix", "body": "Only history."})
        assert repo.read(PAGE) == page.replace("We retry\nthree", "We retry five")
    journal = f"# {TODAY}\n\n- queue: We retry five times.\n- queue (replaced): We retry three times.\n- queue: Only history.\n"
    assert repo.read(f".atl/journal/{TODAY}.md") == journal
    assert not (repo.root / ".atl/wiki/index.md").exists()


@pytest.mark.parametrize(
    ("learning", "field"),
    [
        ({"topic": "../x", "body": "b"}, "[1].topic"),
        ({"topic": "x", "kind": "rumour", "body": "b"}, "[1].kind"),
        ({"topic": "x"}, "'body' is a required"),
        ({"topic": "x", "body": "b", "skill": "unknown"}, "[1].skill"),
        ({"topic": "x", "body": "b", "replaces": "absent"}, "[1].replaces"),
        (
            {
                "topic": "x",
                "body": "b",
                "proposal": {"type": "new-rule", "path": "../.bashrc", "text": "x"},
            },
            "proposal.path",
        ),
    ],
)
def test_bad_input_names_the_field_and_writes_nothing(project, learning, field):
    before = project.snapshot()
    fine = {"topic": "fine", "kind": "decision", "body": "Fine."}
    assert field in give(project, fine, learning, status=2).stderr
    assert project.changed_since(before) == []


def test_an_error_names_the_flag_that_was_given(repo):
    missing = repo.run("capture", "--transcripts", "absent.jsonl", *STATE, status=2)
    assert "Error: --transcripts: cannot read absent.jsonl" in missing.stderr
    reserved = give(repo, {"topic": "index", "body": "b"}, status=2)
    assert "Error: --from, field [0].topic" in reserved.stderr


def test_credentials_are_never_written(repo):
    text, value = credentials()[0]
    give(repo, {"topic": "keys", "kind": "discovery", "body": f"Use {text} here."})
    assert "Use REDACTED here." in repo.read(".atl/wiki/keys.md")
    assert not any(value.encode() in data for data in repo.snapshot().values())


def test_structural_changes_are_only_proposed_and_settled_in_one_batch(project):
    give(
        project,
        {"topic": "deploy", "kind": "pattern", "body": "Tag, then push."},
        {"topic": "a", "kind": "convention", "body": "We should probably never do it."},
    )
    assert project.json("review")["waiting"] == []
    give(
        project,
        {"topic": "deploy", "kind": "pattern", "body": "Tag and push again."},
        {"topic": "sql", "kind": "convention", "body": "Never use rejected drafts."},
        {"topic": "queues", "body": "No one owns this.", "agent": "broker"},
        {
            "topic": "scope",
            "body": "Wider.",
            "agent": "billing",
            "proposal": {"type": "agent-identity", "text": "I also do tax."},
        },
        {
            "topic": "steps",
            "body": "Slower.",
            "skill": "ship",
            "proposal": {"type": "skill-core", "text": "# Ship slowly", "replaces": "# Ship"},
        },
        {
            "topic": "tabs",
            "body": "Tabs.",
            "proposal": {"type": "new-rule", "text": "# Tabs\n\n```\nx\n```"},
        },
    )
    ids = {
        item["text"].split(" — ")[0]: item["commands"][0].split()[-1]
        for item in project.json("review")["waiting"]
    }
    assert sorted(ids) == [
        "Agent identity: billing",
        "New agent: broker",
        "New rule: Never use rejected drafts.",
        "New rule: tabs",
        "New skill: deploy",
        "Skill core: ship",
    ]
    assert "I also do tax." not in project.read("agents/billing/agent.md")
    approved = [
        f"--approve={ids[name]}"
        for name in (
            "Agent identity: billing",
            "Skill core: ship",
            "New rule: tabs",
            "New skill: deploy",
        )
    ]
    assert project.json("review", *approved, "--reject", ids["New agent: broker"])["tasks"] == [
        "New skill: deploy"
    ]
    assert project.read("agents/billing/agent.md").startswith(
        "# Billing\n\nI also do tax.\n\n## Knowledge Base"
    )
    assert project.read("skills/ship/SKILL.md").startswith("# Ship slowly\n")
    assert project.read(".claude/rules/tabs.md") == "# Tabs\n\n```\nx\n```\n"
    project.run("review", "--interactive", input="reject\n")
    assert project.json("review")["waiting"] == []
    assert project.read(f".atl/journal/{TODAY}_review.md").count(": rejected\n") == 2


@pytest.mark.parametrize("ahead", [False, True])
def test_push_commits_just_the_files_written(project, tmp_path, ahead):
    project.commit().git("clone", "-q", "--bare", ".", tmp_path / "origin")
    project.git("remote", "add", "origin", tmp_path / "origin")
    project.git("push", "-qu", "origin", "main")
    if ahead:
        project.commit("Not for pushing")
    project.write({"staged.txt": ""}).git("add", "staged.txt")
    give(project, {"topic": "queue", "kind": "decision", "body": "Retry."}, flags=["--push"])
    assert project.git("status", "--porcelain") == "A  staged.txt\n"
    assert (project.git("rev-parse", "origin/main").strip() == project.head) is not ahead
    assert ("Not pushed" in project.read(JOURNAL)) is ahead


def test_chained_replacements_settle_and_history_is_never_rewritten(repo):
    repo.write(
        {PAGE: "## Current State\n\n- Retry. Do not use tabs.\n\n## History\n\n- We chose SQS.\n"}
    )
    base = {"topic": "queue", "kind": "decision"}
    batch = [
        base | {"body": "Retry. Then alert.", "replaces": "Retry."},
        base | {"body": "Then page.", "replaces": "Then alert."},
        base | {"body": "use tabs"},
    ]
    for _ in range(2):
        give(repo, *batch)
        assert repo.read(PAGE).startswith(
            "## Current State\n\n- Retry. Then page. Do not use tabs.\n- use tabs\n"
        )
    give(repo, base | {"body": "NATS", "replaces": "SQS"}, status=2)


def test_a_replacement_matches_whole_words_in_exactly_one_place(repo):
    page = "## Current State\n\n- Timeout is 5.5 seconds\n- Timeout is 5 for reads\n"
    learning = {
        "topic": "queue",
        "kind": "decision",
        "body": "Timeout is 8",
        "replaces": "Timeout is 5",
    }
    before = repo.write({PAGE: f"{page}- Timeout is 5 for writes\n"}).snapshot()
    refusal = give(repo, learning, status=3).stderr
    assert "line 4: - Timeout is 5 for reads\n  line 5: - Timeout is 5 for writes" in refusal
    assert repo.changed_since(before) == []
    give(repo.write({PAGE: page}), learning)
    assert repo.read(PAGE) == page.replace("5 for", "8 for")


@pytest.mark.parametrize(
    ("line", "stays"),
    [
        ("(none of this applies to EU tenants)", True),
        ("(none)", False),
        ("_(no entries yet)_", False),
    ],
)
def test_only_a_real_placeholder_gives_way_to_the_first_item(repo, line, stays):
    give(
        repo.write({PAGE: f"## Current State\n\n{line}\n"}),
        {"topic": "queue", "kind": "decision", "body": "Retry."},
    )
    assert "- Retry." in repo.read(PAGE)
    assert (line in repo.read(PAGE)) is stays


def test_a_markers_body_may_hold_what_looks_like_a_field(repo):
    body = (
        "The manifest starts so:\n    apiVersion: v1\n    kind: Deployment\n  And it needs a probe."
    )
    repo.write({"t.jsonl": said(marker("queue", "decision", body)).encode()}).run("capture", *FLAGS)
    journal = " ".join(repo.read(JOURNAL).split())
    assert f"(decision): {' '.join(body.split())}" in journal


def test_a_first_capture_follows_the_specification_and_the_manual_gives_the_other_way(
    repo, program
):
    learning = {"topic": "queue", "kind": "decision", "body": "Retry."}
    stub = {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "# A\n"}
    give(repo.write(stub), learning)
    assert "(queue.md)" in repo.read(".atl/wiki/index.md")
    assert PAGE in repo.read("AGENTS.md")

    manual = (Path(__file__).parents[2] / "docs_src/systems/atl.md").read_text("utf-8")
    (script,) = re.findall(r"`wikicheck`.*?```sh\n(.*?)```", manual, re.DOTALL)
    present = Repo(repo.root.with_name("present")).write(stub)
    present.call(program("sh"), "-ec", script)
    give(present, learning)
    assert not (present.root / ".atl/wiki/index.md").exists()
    assert PAGE in present.read("CLAUDE.md")
    assert present.read("AGENTS.md") == "# A\n"


@pytest.mark.parametrize("path", ["CLAUDE.md", ".atl/wiki/unfinished.md"])
def test_push_never_takes_someones_unfinished_text_along(project, path):
    head = project.commit().write({path: "# Mine\n\nNot ready.\n"}).head
    said = give(
        project, {"topic": "queue", "kind": "decision", "body": "Retry."}, flags=["--push"]
    ).stdout
    assert f"not pushed: {path} holds other work" in said
    assert project.head == head
