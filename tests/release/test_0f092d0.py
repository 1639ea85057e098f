"""What commit 0f092d0 added to the stored data: settled audits, private marks, folder indexes."""

import json
import shutil

import pytest

from tests.release.stored import repository, run

SETTLED = ".learning-ledger/settled.json"
# Each name is on a line with a private mark: in a journal, a learnings row and its promoted
# lesson, a vault's log, and a wiki page.
MARKED_NAMES = ["Marrowby", "Thistlewick", "Fennimore", "Quillfeather"]


@pytest.fixture
def repo(tmp_path):
    return repository("0f092d0", tmp_path)


def failed_audits(repo):
    """Return the items of `review` that are failed audits, by their text."""
    waiting = run(repo, "review")["waiting"]
    return {item["text"]: item for item in waiting if item["entry"].startswith("ledger:")}


def test_a_settled_audit_stays_settled(repo):
    assert list(failed_audits(repo)) == ["The open audit"]
    assert [problem["line"] for problem in run(repo, "ledger audit", status=1)["problems"]] == [3]
    (repo.root / SETTLED).unlink()
    assert set(failed_audits(repo)) == {"The settled audit", "The open audit"}


def test_settling_another_audit_keeps_the_stored_one(repo):
    before = json.loads(repo.read(SETTLED))["audits"]
    (command,) = failed_audits(repo)["The open audit"]["commands"]
    run(repo, command.removeprefix("learnsite "))
    assert before.items() < json.loads(repo.read(SETTLED))["audits"].items()
    assert failed_audits(repo) == {}


def test_private_marks_withhold_their_lines_in_a_clone_without_the_sources(repo):
    shutil.rmtree(repo.root / ".tickets/t-0002")
    (repo.root / ".atl/wiki/pay.md").unlink()
    (repo.root / "wiki/concepts/rival keepers.md").unlink()
    site = repo.build()
    assert [name for name in MARKED_NAMES if site.holding(name)] == []
    assert site.holding("Jars hold 340 g")
    assert site.holding("Replace two frames a year")


def test_a_marked_line_shows_once_its_source_is_published(repo):
    for path in (".tickets/t-0002/ticket.md", ".atl/wiki/pay.md", "wiki/concepts/rival keepers.md"):
        repo.write({path: repo.read(path).replace("private: true\n", "")})
    site = repo.build()
    assert "Marrowby" in site.text("journal/2026-12-30_main/")
    assert "Thistlewick" in site.text("learnings/t-0002/")
    assert "Fennimore" in site.text("journal/log/2026-12/")
    assert site.holding("Quillfeather") == []  # its mark names no source


@pytest.mark.parametrize(
    ("file", "note", "link"),
    [
        ("CLAUDE.md", "docs/solutions/winter/wrap.md", "docs/solutions/winter/wrap.md"),
        ("api/AGENTS.md", "api/adr/0002-wrap.md", "adr/0002-wrap.md"),
    ],
)
def test_a_folder_index_gains_a_new_note_and_keeps_the_rest(repo, file, note, link):
    before = repo.read(file)
    run(repo.write({note: "# Wrap\n\nUse felt.\n"}), "sync")
    end = "<!-- learnsite:index:end -->"
    assert repo.read(file) == before.replace(end, f"- [Wrap]({link}) — Use felt.\n{end}")
