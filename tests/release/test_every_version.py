"""Today's code reads from each stored repository what the version that wrote it read."""

import pytest

from tests.release.stored import DATA, recorded, repository, run, without_additions

# These advise on the notes and the checkout. They do not mean that a file was hard to read.
ADVICE = {"unloaded-block", "no-history", "orphan", "never-hit", "review-due"}


@pytest.fixture(params=sorted(folder.name for folder in DATA.glob("*/")))
def version(request):
    return request.param


@pytest.fixture
def repo(version, tmp_path):
    return repository(version, tmp_path)


def test_the_entries_are_the_same(version, repo):
    before = {entry["id"]: entry for entry in recorded(version, "entries")}
    sources = {entry["source"] for entry in before.values()}  # later versions read more files
    entries = run(repo, "list")["entries"]
    now = {entry["id"]: entry for entry in entries if entry["source"] in sources}
    assert now.keys() == before.keys()
    assert without_additions(now, before) == before


def test_events_knowledge_and_what_waits_are_the_same(version, repo):
    for command, before in recorded(version, "reports").items():
        now = run(repo, command)
        for item in (*now.get("waiting", ()), *before.get("waiting", ())):
            del item["commands"]  # which are suggestions, and not stored
        if command.startswith("recall"):  # its order is a ranking, and not stored either
            for report in (now, before):
                report["results"].sort(key=lambda hit: hit["id"])
        assert without_additions(now, before) == before, command


def test_no_problem_is_reported(repo):
    assert [problem for problem in repo.problems() if problem.code not in ADVICE] == []


def test_sync_finds_its_work_done(repo):
    before = repo.snapshot()
    assert run(repo, "sync")["problems"] == []
    assert repo.changed_since(before) == []


def test_the_site_keeps_every_url(version, repo):
    site = repo.build("--strict")
    urls = recorded(version, "urls")
    assert [url for url in urls if not site.has(url)] == []
    pages = {entry["id"]: entry["url"] for entry in recorded(version, "entries")}
    for name in pages.keys() & site.catalog.keys():  # a site lacks the private entries
        assert site.catalog[name]["url"] == pages[name]
    assert site.dead_links() == []
