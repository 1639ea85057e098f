import subprocess
import sys

import learnsite
from tests.harness import Site

FIELDS = [
    "id",
    "system",
    "kind",
    "type",
    "layer",
    "title",
    "summary",
    "status",
    "date",
    "tags",
    "source",
    "line",
    "url",
    "links",
]
FILES = {
    "CLAUDE.md": "# P\n",
    ".atl/wiki/a.md": "[x](gone.md)",
    ".atl/wiki/b.local.md": "",
    ".tickets/t-0001/ticket.md": "# T",
}


def test_the_public_names(repo):
    repo.write(FILES)
    listed, checked, loaded = (
        repo.json("list"),
        repo.json("check", status=1),
        learnsite.load(repo.root),
    )
    assert (learnsite.__all__, listed["version"], checked["version"]) == (["load"], 1, 1)
    assert list(listed["entries"][0]) == FIELDS
    assert listed["entries"] == [
        {name: getattr(entry, name) for name in FIELDS} for entry in loaded.entries
    ]
    assert list(checked["problems"][0]) == ["severity", "code", "path", "line", "message", "remedy"]
    assert [entry["id"] for entry in repo.json("list", "--kind", "wiki")["entries"]] == [
        "wiki:a",
        "wiki:b.local",
    ]


def test_build_needs_no_configuration_and_then_changes_nothing(repo, tmp_path):
    before = repo.write(FILES).snapshot()
    repo.run("build", "-d", tmp_path / "site")
    repo.run("build", "-d", tmp_path / "site", "--strict", status=1)
    assert list(Site(tmp_path / "site").catalog) == ["wiki:a", "ticket:t-0001"]
    assert repo.changed_since(before) == []


def test_build_refuses_to_clear_a_folder_that_is_not_its_own(repo):
    repo.write({"src/main.py": "kept"})
    assert "did not build" in repo.run("build", "-d", "src", status=3).stderr
    assert repo.read("src/main.py") == "kept"


def test_the_root_is_found_from_a_subfolder_without_importing_mkdocs(repo):
    repo.write(FILES).configure()
    command = [sys.executable, "-X", "importtime", "-m", "learnsite", "list"]
    done = subprocess.run(
        command, cwd=repo.root / ".atl/wiki", capture_output=True, text=True, check=True
    )
    assert ".tickets/t-0001/ticket.md" in done.stdout
    assert " mkdocs" not in done.stderr
