"""The day on which the timeline has an event, and the rows that a commit gets."""

import os

import pytest

from tests.harness import Repo

WIKI = ".atl/wiki/pump.md"
FEATURE = ".kiro/specs/sorter"
TICKET = "---\nid: t-1\ncreated: 2026-03-01\n{}\n---\n# Net"


def rows(site):
    """Return the day and the words of each row of the timeline, the newest first."""
    found = site.content("timeline/").select(".ls-row")
    return [(row["data-date"], " ".join(row.get_text(" ").split())) for row in found]


def days(site, words):
    return [day for day, text in rows(site) if words in text]


def git_on(repo, day, *arguments):
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{day}T12:00:00Z")
    repo.git(*arguments, env=os.environ | dates)


def merge(repo):
    git_on(repo, "2026-03-19", "merge", "--no-ff", "-m", "Merge side", "side")


def squash(repo):
    repo.git("merge", "--squash", "side")
    repo.commit("Work", "2026-03-19")


def rebase(repo):
    git_on(repo, "2026-03-19", "rebase", "main", "side")


def merge_after_catching_up(repo):
    repo.git("checkout", "side")
    git_on(repo, "2026-03-15", "merge", "--no-edit", "main")
    repo.git("checkout", "main")
    merge(repo)


def catch_up_and_fast_forward(repo):
    repo.git("checkout", "side")
    git_on(repo, "2026-03-19", "merge", "--no-edit", "main")


def pull(repo):
    repo.git("checkout", "side")
    git_on(repo, "2026-03-19", "merge", "-m", "Merge branch 'main' of host:team/orchard", "main")


@pytest.mark.parametrize(
    "land", [merge, squash, rebase, merge_after_catching_up, catch_up_and_fast_forward, pull]
)
def test_work_of_the_10th_that_lands_on_the_19th_stands_on_the_19th(repo, land):
    log = "## [2026-03-01] note | Start\n\n\n\n\n## [2026-03-02] note | Plant\n"
    repo.configure(layouts="auto", sync="never").write(
        {
            WIKI: "# Pump",
            f"{FEATURE}/requirements.md": "# Sorter",
            f"{FEATURE}/spec.json": {"phase": "tasks-generated", "updated_at": "2026-03-02"},
            f"{FEATURE}/tasks.md": "- [x] 1. Weigh\n- [ ] 2. Sort",
            ".tickets/t-1.md": TICKET.format("status: open"),
            "wiki/concepts/frost.md": "# Frost",
            "system/log.md": log,
        }
    ).commit("Start", "2026-03-02")
    repo.git("checkout", "-b", "side")
    repo.write(
        {
            WIKI: "# Pump\n\nOil it.",
            f"{FEATURE}/tasks.md": "- [x] 1. Weigh\n- [x] 2. Sort",
            ".tickets/t-1.md": TICKET.format("status: closed\nclosed: 2026-03-10"),
            ".atl/journal/2026-03-10_main.md": "# Diary",
            "adr/0001-wood.md": "---\nstatus: accepted\ndate: 2026-03-10\n---\n# Wood",
            "system/log.md": f"{log}\n## [2026-03-10] note | Graft\n",
        }
    ).commit("Work", "2026-03-10")
    repo.git("checkout", "main")
    repo.write(
        {".atl/wiki/well.md": "# Well", "system/log.md": log.replace("Start", "Start\nEarly.")}
    )
    repo.commit("Meanwhile", "2026-03-12")
    land(repo)
    repo.write({f"{FEATURE}/tasks.md": "- [x] 1. Weigh it\n- [x] 2. Sort"})
    site = repo.commit("Reword", "2026-03-25").build()

    for event in ("Changed Pump", "Closed Sorter", "Closed Net", "Decided Wood", "Diary", "Graft"):
        assert days(site, event) == ["2026-03-19"], event
    assert days(site, "dated 2026-03-10") == ["2026-03-19"] * 4
    assert days(site, "Added Well") == ["2026-03-12"]
    assert days(site, "Opened Net") == ["2026-03-01"]
    assert site.catalog["wiki:pump"]["date"] == "2026-03-19"
    assert repo.json("list", "--at", "2026-03-18")["at"]["date"] == "2026-03-12"


@pytest.fixture(scope="module")
def orchard(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("timeline") / "repo").configure(
        layouts="auto", sync="never"
    )

    def task(name, status):
        text = f"---\nid: task-{name}\ntitle: {name}\nstatus: {status}\n---\n"
        return {f"backlog/tasks/task-{name}.md": text + f"About {name}.\n" * 9}

    start = task("Old", "Done") | task("Twice", "To Do") | task("Moved", "To Do")
    repo.write(start | task("Local", "To Do") | {"backlog/config.yml": "project_name: a"})
    repo.commit("Start", "2026-01-05")
    repo.write(task("Twice", "Done") | task("Moved", "Done")).commit("Finish", "2026-03-02")
    repo.write(task("Twice", "In Progress")).commit("Reopen", "2026-03-03")
    repo.write(task("Twice", "Done")).commit("Finish again", "2026-03-04")
    (repo.root / "backlog/completed").mkdir()
    repo.git("mv", "backlog/tasks/task-Moved.md", "backlog/completed")
    repo.write(task("Quick", "Done")).commit("Tidy", "2026-03-05")
    repo.write({".atl/journal/2026-01-20_main.md": "# Backfilled"}).commit("Import", "2026-03-06")
    repo.write({f"docs/archive/{number}.md": f"# Frozen {number}" for number in range(2)})
    repo.configure(layouts="auto", sync="never", site={"docs_dir": "pages"})
    repo.write({"pages/index.md": "# Home"}).commit("Freeze", "2026-03-07")
    repo.write(
        {
            f".tickets/b-{number}.md": f"---\nid: b-{number}\nstatus: open\n---\n# Bulk"
            for number in range(11)
        }
    )
    repo.commit("Plan", "2026-03-08")
    return repo.write(task("Local", "Done"))


@pytest.fixture(scope="module")
def site(orchard):
    return orchard.build()


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        ("Closed Twice", ["2026-03-04"]),
        ("Closed Moved", ["2026-03-02"]),
        ("Closed Old Ticket task-Old by", ["2026-01-05"]),
        ("Closed Quick", ["2026-03-05"]),
        ("Opened Quick", []),
        ("Closed Local", []),
        ("Backfilled", ["2026-01-20"]),
        ("Frozen", ["2026-03-07"]),
        ("Bulk", ["2026-03-08"]),
    ],
)
def test_each_happening_has_one_row_on_its_day(site, event, expected):
    assert days(site, event) == expected


def test_a_tickets_page_has_the_closing_day_from_git(site):
    facts = site.content("tickets/task-Twice/").select_one(".ls-facts")
    assert facts.get_text(" ").split() == ["Closed", "2026-03-04"]


def test_a_shallow_clone_dates_nothing_by_git_and_says_so(orchard):
    site = orchard.clone("--depth=1").build()
    assert [day for day, _ in rows(site) if day] == ["2026-01-20"]
    assert days(site, "Frozen") == []
    assert "This is a shallow clone" in site.content("timeline/").get_text()


def test_a_partial_clone_gives_an_estimate_where_it_lacks_the_earlier_files(repo):
    repo.write({".tickets/t-1.md": TICKET.format("status: open")})
    repo.commit("Open", "2026-03-01").write({".tickets/t-1.md": TICKET.format("status: closed")})
    repo.commit("Close", "2026-03-04").git("config", "uploadpack.allowFilter", "true")
    site = repo.clone("--filter=blob:none").configure().build()
    assert days(site, "Closed Net Ticket t-1 by") == ["2026-03-04"]


def test_what_a_merge_finished_or_decided_is_news_on_its_day(repo):
    tasks = ["specs/001-sort/tasks.md", "openspec/changes/wash/tasks.md"]
    phase = ".planning/phases/01-pick"
    repo.write(dict.fromkeys(tasks, "- [ ] T001 a")).write(
        {
            "specs/001-sort/spec.md": "# Feature Specification: Sort\n\n**Status**: In Progress",
            "openspec/changes/wash/proposal.md": "# Change: Wash",
            "adr/0001-gas.md": "# Gas\n\nStatus: proposed",
            ".planning/PROJECT.md": "# Orchard",
            ".planning/ROADMAP.md": "### Phase 1: Pick",
            f"{phase}/01-01-PLAN.md": "# Climb",
        }
    )
    repo.configure(layouts="auto").commit(date="2026-03-01").git("checkout", "-b", "side")
    repo.write(
        dict.fromkeys(tasks, "- [x] T001 a") | {"adr/0001-gas.md": "# Gas\n\nStatus: accepted"}
    )
    repo.write({f"{phase}/01-01-SUMMARY.md": "---\ncompleted: 2026-03-10\n---\n# Climbed"})
    repo.commit(date="2026-03-10").git("checkout", "main")
    merge(repo)

    site = repo.build()
    for words in ("Closed Sort", "Closed Wash", "Closed Pick", "Closed Climb", "Decided Gas"):
        assert days(site, words) == ["2026-03-19"], words
    overview = " ".join(site.content("").get_text(" ").split())
    assert "Sort Ticket, closed 2026-03-19" in overview
    assert "In progress" not in overview
