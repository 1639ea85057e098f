"""The state that release 0.1.0's recording commands left, picked up by today's commands."""

import json
import os
import shutil

import pytest

from tests.harness import Repo
from tests.release.stored import DATA, recorded, repository, run, without_additions

VERSION = "0.1.0"
TRANSCRIPT_TIME = 1_772_400_000  # 1 March 2026
CAPTURE_TRANSCRIPT = "capture --transcripts transcript.jsonl --state state.json"
MAINTAIN = "ledger maintain --now 2026-03-02T12:00:00Z"


@pytest.fixture
def repo(tmp_path):
    repo = repository(VERSION, tmp_path)
    # The state file of `capture` holds the repository's path and the transcript's modification time.
    key = str(repo.root.resolve()).replace(os.sep, "-")
    os.utime(repo.root / "transcript.jsonl", (TRANSCRIPT_TIME, TRANSCRIPT_TIME))
    return repo.write({"state.json": repo.read("state.json").replace("ROOT", key).encode()})


def waiting_proposals(repo):
    """Return the ids of the proposals that `review` offers to approve."""
    commands = [command for item in run(repo, "review")["waiting"] for command in item["commands"]]
    return [command.split()[-1] for command in commands if "--approve" in command]


def test_the_ledger_passes_its_audit(repo):
    assert run(repo, "ledger audit")["problems"] == []


@pytest.mark.parametrize(
    "command",
    ["sweep --full", CAPTURE_TRANSCRIPT, MAINTAIN],
)
def test_a_command_finds_its_work_done(repo, command):
    before = repo.snapshot()
    assert run(repo, command)["problems"] == []
    assert repo.changed_since(before) == []


def test_its_hooks_are_brought_up_to_date_and_not_doubled(repo):
    run(repo, "hook install")
    assert repo.read(".claude/settings.json").count("learnsite hook run") == 3
    assert "Read|Edit" in repo.read(".claude/settings.json")


def test_the_state_file_tells_which_markers_are_processed(repo):
    pending = f"{CAPTURE_TRANSCRIPT} --pending"
    assert run(repo, pending)["learnings"] == []
    repo.write({"state.json": "{}"})
    assert len(run(repo, pending)["learnings"]) == 1


def test_the_deferred_proposal_can_be_approved(repo):
    (proposal,) = waiting_proposals(repo)
    run(repo, f"review --approve {proposal}")
    assert "Cut dead wood first." in repo.read(".claude/skills/pruning/SKILL.md")
    assert waiting_proposals(repo) == []


def test_an_archived_row_stays_in_the_archive(repo):
    assert run(repo, "sweep t-0001")["already_archived"] == ["t-0001"]


def test_the_session_of_the_receipt_repeats_with_no_change(repo):
    before = repo.snapshot()
    session = json.dumps(recorded(VERSION, "session"))
    path = run(repo, "session close --from -", input=session)["receipt"]
    assert set(repo.changed_since(before)) <= {path}

    # The receipt may gain fields. Its status and its count of attempts stay.
    receipt = json.loads(before[path])
    assert without_additions(json.loads(repo.read(path)), receipt) == receipt


def test_the_longer_retention_is_what_keeps_a_raw_day(repo):
    raw_day = ".learning-ledger/raw/2026-02-24.ndjson"
    ten_days_later = "ledger maintain --now 2026-03-06 --dry-run"
    assert raw_day not in run(repo, ten_days_later)["pruned"]
    (repo.root / ".learning-ledger/retention.json").unlink()
    assert raw_day in run(repo, ten_days_later)["pruned"]


def test_the_installed_hooks_can_be_uninstalled(repo):
    run(repo, "hook uninstall")
    assert "learnsite" not in repo.read(".claude/settings.json")


def test_the_folder_of_an_export_is_accepted(repo, tmp_path):
    export = Repo(shutil.copytree(DATA / VERSION / "export", tmp_path / "export"))
    export.write({"docs/stale.md": "From the earlier export."})
    repo.run("export", "-d", export.root)
    assert "docs/stale.md" not in export.snapshot()
    assert "mkdocs.yml" in export.snapshot()
