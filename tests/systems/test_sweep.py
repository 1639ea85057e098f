import json
import re

import pytest

from tests.harness import at_once, killed_at_each_step
from tests.samples import STAMP, TABLE, candidate, credentials, learnings, row

LIVE = "LEARNINGS.md"
ARCHIVE = "LEARNINGS-archive.md"


def rows(repo, name=LIVE):
    """Return the lines of a table's rows. A file that is absent has none."""
    if not (repo.root / name).exists():
        return []
    return re.findall(r"(?m)^\| 20.*\n", repo.read(name))


def full_table(settled):
    """Return 78 rows, newest first. Those at the given places are dismissed."""
    table = []
    for number in range(78):
        months_back, days_back = divmod(number, 28)
        day = f"2026-{4 - months_back:02}-{28 - days_back:02}"
        status = "dismissed" if number in settled else "UNPROMOTED"
        table.append(row(f"t-{number:04}", status=status, date=day))
    return table


@pytest.mark.parametrize(
    ("sections", "finding"),
    [
        ({"lesson": "Quote headers.", "reviewer": "a.py:1 — bad"}, "Quote headers."),
        (
            {"reviewer": "Scope: none — checked a.py:3\na.py:1 — a|b is split\nb.py:2 — other"},
            "a.py:1 — a\\|b is split",
        ),
        (
            {"reviewer": "No findings.", "evaluator": "1. Wrapped\n   over lines.\n2. Second."},
            "Wrapped over lines.",
        ),
        (
            {"evaluator": "No findings", "deviation": "- **Excel** — _deferred_: later"},
            "**Excel** — _deferred_: later",
        ),
        ({"evaluator": "No findings. Notes: rerun twice."}, "No findings. Notes: rerun twice."),
        ({"evaluator": "**Blocking:**\n\n- The header is lost"}, "The header is lost"),
        ({"evaluator": "### 1. Header is lost\n\n**Severity:** high"}, "Header is lost"),
        ({"evaluator": "| # | Finding |\n|-|-|\n| 1 | The header is lost |"}, "The header is lost"),
        ({"evaluator": "None found.", "deviation": "- Deferred it"}, "Deferred it"),
        ({"lesson": "Lesson from: Excel — Ask for a sample."}, "Ask for a sample."),
        ({"lesson": "Lesson from: Excel\n  Ask for a sample."}, "Ask for a sample."),
        ({"evaluator": f"It holds {credentials()[0][0]}."}, "It holds REDACTED."),
        ({"evaluator": "_none_"}, "The title"),
        ({"evaluator": "Ends --> and opens <!-- here"}, "Ends --&gt; and opens &lt;!-- here"),
    ],
)
def test_which_finding_is_taken(repo, sections, finding):
    repo.write(candidate("t-0001", **sections)).run("sweep", "t-0001")
    written = re.sub(
        r"run: \d\d-\d\d-\d{4} \d\d:\d\d", STAMP.partition("last ")[2], repo.read(LIVE)
    )
    assert written == learnings(row("t-0001", finding, date="2026-06-01"))


def test_one_ticket_reads_no_other(repo):
    repo.write(candidate("t-0001") | {".tickets/t-0002/learnings.md": b"\xff"})
    assert repo.json("sweep", "t-0001")["problems"] == []


def test_with_no_candidate_it_says_so(repo):
    assert "no learnings.md" in repo.run("sweep", "t-0001").stdout
    assert repo.snapshot() == {}


def test_a_finding_is_replaced_only_when_asked_and_a_status_never(repo):
    promoted = "`promoted → a.md`"
    repo.write(
        candidate("t-0001", "2026-05-01") | {LIVE: learnings(row("t-0001", "Raw `a|b`.", promoted))}
    )
    for command in (["sweep", "t-0001"], ["sweep", "--full"], ["sync"], ["sync", "--reset"]):
        assert repo.json(*command)["changes"] == []
    repo.run("sweep", "T-0001", "--finding", "Mine,\nwith a | pipe")
    assert rows(repo) == [row("t-0001", "Mine, with a \\| pipe", promoted)]
    assert STAMP not in repo.read(LIVE)
    repo.run("sweep", "t-0001", "--refresh")
    assert rows(repo) == [row("t-0001", "From the source.", promoted)]


def test_a_full_sweep_adds_and_reports_and_prunes_only_on_request(repo):
    old = [row("t-gone", date="2026-05-02"), row("t-0001")]
    repo.write({LIVE: learnings(*old), ARCHIVE: TABLE + row("t-0003", status="dismissed")})
    repo.write(candidate("t-0001") | candidate("t-0002", "2026-04-01") | candidate("t-0003"))
    report = repo.json("sweep", "--full")
    assert report["added"] == ["t-0002"]
    assert report["newer"] == ["t-0001"]
    assert report["absent"] == ["t-gone"]
    assert rows(repo) == [*old, row("t-0002", "From the source.", date="2026-04-01")]
    assert repo.json("sweep", "t-0003")["already_archived"] == ["t-0003"]
    assert repo.json("sweep", "--full", "--prune")["pruned"] == ["t-gone"]
    assert len(rows(repo)) == 2


def test_a_regenerated_source_moves_its_row(repo):
    table = learnings(row("t-0002", date="2026-05-02"), row("t-0001"))
    repo.write(candidate("t-0001") | {LIVE: table})
    repo.run("sweep", "t-0001")
    assert rows(repo) == [row("t-0001", date="2026-06-01"), row("t-0002", date="2026-05-02")]


def test_the_cap_archives_the_oldest_settled_rows_and_never_a_pending_one(repo):
    table = full_table(settled={3, 40})
    repo.write(
        {LIVE: learnings(*table)} | candidate("t-new1") | candidate("t-new2") | candidate("t-new3")
    )
    assert repo.json("sweep", "t-new1")["advisory"] is None
    assert len(rows(repo)) == 78
    assert rows(repo, ARCHIVE) == [table[40]]
    said = repo.run("sweep", "--full").stdout
    assert "over the 80-line cap and every row is still UNPROMOTED" in said
    assert len(rows(repo)) == 79
    assert rows(repo, ARCHIVE) == [table[40], table[3]]


def test_sync_only_adds(repo):
    table = full_table(settled={3})
    repo.write({LIVE: learnings(*table), ".gitignore": ".tickets/\n"})
    repo.write(candidate("t-new1") | candidate("t-0001"))
    repo.commit().run("sync")
    assert rows(repo) == [row("t-new1", "From the source.", date="2026-06-01"), *table]


@pytest.mark.parametrize(
    ("archive", "mode"),
    [(TABLE, 0o444), (TABLE + "<<<<<<< HEAD\n", 0o644)],
    ids=["read-only", "conflict"],
)
def test_no_row_leaves_while_the_archive_cannot_take_it(repo, archive, mode):
    repo.write({LIVE: learnings(*full_table(settled={3})), ARCHIVE: archive})
    (repo.root / ARCHIVE).chmod(mode)
    before = repo.write(candidate("t-new1")).snapshot()
    assert ARCHIVE in repo.run("sweep", "t-new1", status=3).stderr
    assert repo.changed_since(before) == []


def test_a_file_without_markers_is_not_ours(repo):
    before = repo.write(candidate("t-0001") | {"learnings.md": "# Mine\n"}).snapshot()
    repo.run("sync")
    assert "not ours" in repo.run("sweep", "t-0001", status=3).stderr
    assert repo.changed_since(before) == []


def test_a_sweep_killed_at_any_step_loses_no_row(repo):
    table = full_table(settled={40})
    repo.write({LIVE: learnings(*table)} | candidate("t-new1")).commit()
    for killed in killed_at_each_step(repo, "sweep", "t-new1"):
        assert killed.read(LIVE).endswith("END -->\n")
        assert set(table) <= set(rows(killed) + rows(killed, ARCHIVE))
        assert set(killed.git("status", "--porcelain").split()) <= {"M", "??", LIVE, ARCHIVE}
        killed.run("sweep", "t-new1")
        assert len(rows(killed)) == 78
        assert rows(killed, ARCHIVE) == [table[40]]


def test_eight_sweeps_at_once_lose_no_row(repo):
    table = full_table(settled=range(70, 78))
    tickets = [f"t-new{number}" for number in range(8)]
    for ticket in tickets:
        repo.write(candidate(ticket))
    at_once(repo.write({LIVE: learnings(*table)}), [("sweep", ticket) for ticket in tickets])
    new = [row(ticket, "From the source.", date="2026-06-01") for ticket in tickets]
    assert sorted(rows(repo) + rows(repo, ARCHIVE)) == sorted(table + new)
    assert len(rows(repo)) == 78


def test_promoting_and_dismissing_set_the_status_cell(repo):
    table = learnings(
        row("t-0001", "Ask @a/b.md `x|y`."), row("t-0002", status="UNPROMOTED (ask ops)")
    )
    repo.write({LIVE: table} | candidate("t-0003"))
    for _ in range(2):
        repo.run("review", "promote", "t-0001", "--to", "./docs/style.md")
        repo.run("review", "promote", "t-0001", "--to", "PROMOTED.md")
        repo.run("review", "dismiss", "t-0002")
        repo.run("review", "promote", "t-0003", "--to", "PROMOTED.md")
    assert rows(repo) == [
        row("t-0003", "From the source.", "`promoted → PROMOTED.md`", "2026-06-01"),
        row("t-0001", "Ask @a/b.md `x|y`.", "`promoted → docs/style.md, PROMOTED.md`"),
        row("t-0002", status="`dismissed` (ask ops)"),
    ]
    lessons = "BEGIN -->\n- Ask `@a/b.md` `x|y`. (t-0001)\n- From the source. (t-0003)\n<!-- canon:promoted:END -->\n"
    assert repo.read("PROMOTED.md").endswith(lessons)


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("sweep", 2),
        ("sweep t-0001 --full", 2),
        ("sweep t-0001 --prune", 2),
        ("sweep ../t-0001", 2),
        ("review promote t-0001 --to ../out.md", 2),
        ("review dismiss t-none", 3),
        ("sweep t-0001 --dry-run", 0),
        ("review promote t-0001 --to PROMOTED.md --dry-run", 0),
    ],
)
def test_what_writes_nothing(repo, command, status):
    before = repo.write(candidate("t-0001")).snapshot()
    repo.run(*command.split(), status=status)
    assert repo.changed_since(before) == []


def test_a_target_outside_the_root_is_an_error_of_its_flag(repo):
    repo.write(candidate("t-0001"))
    result = repo.run("review", "promote", "t-0001", "--to", "../out.md", status=2)
    assert result.stderr.startswith("Error: --to: '../out.md' is not a path")


def test_in_a_linked_worktree_ignored_tickets_are_read_from_the_main_checkout(repo):
    repo.write({".gitignore": ".tickets/\n", LIVE: learnings()} | candidate("t-0001")).commit()
    linked = repo.worktree()
    assert linked.json("sweep", "t-0001")["added"] == ["t-0001"]
    assert rows(linked) == [row("t-0001", "From the source.", date="2026-06-01")]
    assert rows(repo) == []


def test_a_finding_that_differs_from_its_edited_lesson_is_reported_and_kept(repo):
    repo.write(candidate("t-0001", lesson="First.")).run("sweep", "t-0001")
    assert repo.json("sweep", "t-0001")["differs"] == []
    said = repo.write(candidate("t-0001", lesson="Second.")).run("sweep", "t-0001").stdout
    assert re.search("Finding differs.*--refresh.*t-0001", said)
    assert "First." in repo.read(LIVE)


def test_settling_keeps_a_comment_in_the_status_cell(repo):
    repo.write({LIVE: learnings(row("t-0001", status="UNPROMOTED <!-- ask -->"))})
    repo.run("review", "dismiss", "t-0001")
    assert rows(repo) == [row("t-0001", status="`dismissed` <!-- ask -->")]


def test_a_table_with_a_column_of_its_own_is_never_rewritten(repo):
    table = learnings(row("t-0001", status="UNPROMOTED | Team")).replace(
        "Status |\n|", "Status | Owner |\n|---|"
    )
    before = repo.write({LIVE: table} | candidate("t-0002")).snapshot()
    for command in (
        ("sweep", "--full", "--prune"),
        ("review", "promote", "t-0001", "--to", "PROMOTED.md"),
    ):
        assert "columns are not canon's" in repo.run(*command, status=3).stderr
    repo.run("sync", status=None)
    assert repo.changed_since(before) == []


def test_dry_run_before_a_subcommand_of_review_writes_nothing(repo):
    repo.write({LIVE: learnings(row("t-0001"))})
    before = repo.snapshot()
    done = repo.run("review", "--dry-run", "--json", "dismiss", "t-0001")
    assert repo.changed_since(before) == []
    assert [change["path"] for change in json.loads(done.stdout)["changes"]] == [LIVE]
