import pytest

from learnsite import cache
from learnsite.source.config.options import Options
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems import canon
from tests.samples import TABLE, candidate, learnings, row


def test_both_layouts_with_their_documents(repo):
    repo.write(
        {
            ".tickets/t-0001/ticket.md": "---\nid: t-0001\ntitle: Bug #2\ntags: learning, bug\nstatus: In Progress\n---\n",
            ".tickets/t-0001/plan.md": "# Plan\n",
            ".tickets/t-0001/.before-import/plan.md": "# Old\n",
            ".tickets/t-0001.md": "---\nid: t-0001\n---\n# The folder wins\n",
            ".tickets/AB-1a2b.md": "---\nid: AB-1a2b\ncreated: 2026-04-22T14:40:11Z\n---\n# Flat: one\n",
            ".tickets/AB-1a2b-qa.md": "# QA\n",
            ".tickets/t-0002/plan.md": "# No ticket file\n",
            ".tickets/README.md": "# Not a ticket\n",
            ".tickets/learnings.md": "---\nticket: AB-1a2b\n---\n# Nor this\n",
            "HANDOFF.md": "# Handoff\n",
        }
    )
    entries = repo.entries()
    assert sorted(entries) == [
        "ticket-doc:AB-1a2b/qa",
        "ticket-doc:t-0001/plan",
        "ticket-doc:t-0002/plan",
        "ticket:AB-1a2b",
        "ticket:t-0001",
        "ticket:t-0002",
    ]
    folder = entries["ticket:t-0001"]
    assert folder.title == "Bug #2"
    assert folder.tags == ["learning", "bug"]
    assert folder.status == "in_progress"
    flat = entries["ticket:AB-1a2b"]
    assert flat.title == "Flat: one"
    assert flat.status == "open"
    assert flat.type == "task"
    assert flat.date == "2026-04-22"
    assert flat.layer == "history"


def test_a_change_makes_only_its_own_entries_anew(repo):
    def read():
        tree = Tree(WorkTree(repo.root), Options(repo.root))
        return list(canon.read(tree))

    def made_anew_by(files):
        before = read()
        repo.write(files)
        return [entry.id for entry in read() if entry not in before]

    for ticket in ("t-0001", "t-0002"):
        repo.write(candidate(ticket))
        repo.write({f".tickets/{ticket}/{name}.md": "# Old\n" for name in ("ticket", "plan", "qa")})
    repo.write({"LEARNINGS.md": learnings(row("t-0001"))})
    with cache.using(cache.Memory()):
        assert made_anew_by({}) == []
        assert made_anew_by({".tickets/t-0001/plan.md": "# Newer\n"}) == ["ticket-doc:t-0001/plan"]
        assert made_anew_by({".tickets/t-0002/ticket.md": "# Newer\n"}) == [
            "ticket:t-0002",
            "ticket-doc:t-0002/plan",
            "ticket-doc:t-0002/qa",
            "learning:t-0002",
        ]
        table = learnings(row("t-0002"), row("t-0001"))
        assert made_anew_by({"LEARNINGS.md": table}) == ["learning:t-0002"]


@pytest.mark.parametrize(
    ("cell", "status"),
    [
        ("UNPROMOTED", "unpromoted"),
        ("`dismissed`", "dismissed"),
        ("promoted", "promoted"),
        ("`Promoted -> a.md, b.md`", "promoted"),
        ("`promoted → a.md` and `promoted → b.md`", "promoted"),
        ("later", "unknown"),
    ],
)
def test_the_row_has_the_last_word_on_status(repo, cell, status):
    source = "---\nstatus: UNPROMOTED\n---\n# Learnings candidate — t-0001: Export: fix\n"
    repo.write(
        {
            "LEARNINGS.md": learnings(row("t-0001", status=cell)),
            ".tickets/t-0001/learnings.md": source,
        }
    )
    (entry,) = repo.entries("learning").values()
    assert entry.status == status
    assert entry.title == "Export: fix"
    assert entry.summary == "Lesson."


def test_rows_outlive_their_sources_with_their_pipes(repo):
    repo.write(
        {
            "LEARNINGS.md": learnings(row("t-0001", "Try `a || b` and `c \\| d`.")),
            "LEARNINGS-archive.md": f"# Learnings archive\n\n{TABLE}{row('t-0002', status='dismissed')}",
        }
    )
    entries = repo.entries()
    assert entries["learning:t-0001"].summary == "Try `a || b` and `c | d`."
    assert entries["learning:t-0001"].line == 8
    assert entries["learning:t-0002"].source == "LEARNINGS-archive.md"
    assert {problem.severity for problem in repo.problems("absent-source")} == {"info"}


def test_promoted_lessons_and_decisions(repo):
    repo.write(
        {
            "PROMOTED.md": "<!-- canon:promoted:BEGIN -->\n- Quote headers.\nAlways. (t-0001)\n- Second.\n<!-- canon:promoted:END -->\n",
            "DECISIONS.md": "| Date | Decision | Reason |\n|---|---|---|\n| 2026-05-02 | **Use `a|b`** | Speed. |\n",
            "DECISIONS-archive.md": "| Date | Decision | Reason |\n|---|---|---|\n| 2026-01-02 | Old way | Habit. |\n",
        }
    )
    found = [
        (entry.kind, entry.title, entry.summary, entry.layer) for entry in repo.entries().values()
    ]
    assert found == [
        ("knowledge", "Quote headers", "Quote headers. Always.", "current"),
        ("knowledge", "Second", "Second.", "current"),
        ("decision", "Use `a|b`", "Speed.", "current"),
        ("decision", "Old way", "Habit.", "history"),
    ]


def test_unrelated_files_of_the_same_names_are_not_claimed(repo):
    repo.write(
        {
            "learnings.md": "# Mine\n\n| a | b | c | d |\n",
            "DECISIONS.md": "# Ours\n\nProse.\n",
            "PROMOTED.md": "- x\n",
        }
    )
    assert {entry.system for entry in repo.entries().values()} == {"docs"}
