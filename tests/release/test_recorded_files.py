"""The files that the release's recording commands wrote, opened by today's code."""

import json
import shutil

import pytest

from tests.harness import Repo
from tests.release import observe, scenario
from tests.release.observe import DATA, released, run

REPORTS = released("reports")
# These advise on the notes and the checkout. They do not tell of a file that was hard to read.
ADVICE = {"unloaded-block", "no-history", "orphan", "never-hit", "review-due"}


@pytest.fixture
def repo(tmp_path):
    return observe.released_repository(tmp_path)


def without_additions(now, before):
    """Return today's report without the fields that the release did not have."""
    if isinstance(now, dict) and isinstance(before, dict):
        return {name: without_additions(now[name], before[name]) for name in before if name in now}
    if isinstance(now, list) and isinstance(before, list) and len(now) == len(before):
        return list(map(without_additions, now, before))
    return now


def test_the_entries_are_the_same(repo):
    before = {entry["id"]: entry for entry in released("entries")}
    now = {entry["id"]: entry for entry in run(repo, "list --json")["entries"]}
    assert now.keys() == before.keys()
    assert without_additions(now, before) == before


@pytest.mark.parametrize("command", REPORTS)
def test_events_knowledge_and_what_waits_are_the_same(repo, command):
    now = run(repo, f"{command} --json")
    for item in now.get("waiting", ()):
        # The release offered no command for a gap or an audit.
        item["commands"] = [line for line in item["commands"] if "review settle" not in line]
    assert without_additions(now, REPORTS[command]) == REPORTS[command]


def test_no_problem_is_reported(repo):
    problems = run(repo, "check --json")["problems"]
    assert [problem for problem in problems if problem["code"] not in ADVICE] == []
    assert run(repo, "ledger audit --json")["problems"] == []


@pytest.mark.parametrize(
    "command",
    ["sync", "sweep --full", scenario.CAPTURE_TRANSCRIPT, scenario.MAINTAIN, "hook install"],
)
def test_a_command_finds_its_work_done(repo, command):
    before = repo.snapshot()
    assert run(repo, f"{command} --json")["problems"] == []
    assert repo.changed_since(before) == []


def test_the_state_file_tells_which_markers_are_processed(repo):
    pending = f"{scenario.CAPTURE_TRANSCRIPT} --pending --json"
    assert run(repo, pending)["learnings"] == []
    repo.write({"state.json": "{}"})
    assert len(run(repo, pending)["learnings"]) == 1


def test_the_deferred_proposal_can_be_approved(repo):
    (proposal,) = scenario.waiting_proposals(repo)
    run(repo, f"review --approve {proposal} --json")
    assert "Cut dead wood first." in repo.read(".claude/skills/pruning/SKILL.md")
    assert scenario.waiting_proposals(repo) == []


def test_an_archived_row_stays_in_the_archive(repo):
    assert run(repo, "sweep t-0001 --json")["already_archived"] == ["t-0001"]


def test_the_session_of_the_receipt_repeats_with_no_change(repo):
    before = repo.snapshot()
    (answer,) = scenario.perform(repo, [scenario.CLOSE_SESSION]).values()
    path = answer["receipt"]
    assert set(repo.changed_since(before)) <= {path}

    # The receipt may gain fields. Its status and its count of attempts stay.
    receipt = json.loads(before[path])
    assert without_additions(json.loads(repo.read(path)), receipt) == receipt


def test_the_longer_retention_is_what_keeps_a_raw_day(repo):
    raw_day = ".learning-ledger/raw/2026-02-24.ndjson"
    ten_days_later = "ledger maintain --now 2026-03-06 --dry-run --json"
    assert raw_day not in run(repo, ten_days_later)["pruned"]
    (repo.root / ".learning-ledger/retention.json").unlink()
    assert raw_day in run(repo, ten_days_later)["pruned"]


def test_the_installed_hooks_can_be_uninstalled(repo):
    run(repo, "hook uninstall --json")
    assert "learnsite" not in repo.read(".claude/settings.json")


def test_the_folder_of_an_export_is_accepted(repo, tmp_path):
    export = Repo(shutil.copytree(DATA / "export", tmp_path / "export"))
    export.write({"docs/stale.md": "From the earlier export."})
    repo.run("export", "-d", export.root)
    assert "docs/stale.md" not in export.snapshot()
    assert "mkdocs.yml" in export.snapshot()
