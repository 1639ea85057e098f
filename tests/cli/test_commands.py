import subprocess
import sys

import pytest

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
    "properties",
    "relations",
    "history_reason",
    "copy_of",
    "stale",
    "checked",
    "repository",
]
FILES = {
    "CLAUDE.md": "# P\n",
    ".atl/wiki/a.md": "[x](gone.md)",
    ".atl/wiki/b.local.md": "",
    ".tickets/t-0001/ticket.md": "# T",
}


def test_the_public_names(repo):
    repo.write(FILES)
    listed = repo.json("list")
    checked = repo.json("check", status=1)
    loaded = learnsite.load(repo.root)
    assert learnsite.__all__ == ["load"]
    assert listed["version"] == 1
    assert checked["version"] == 1
    assert list(listed["entries"][0]) == FIELDS
    assert listed["entries"] == [
        {name: getattr(entry, name) for name in FIELDS} for entry in loaded.entries
    ]
    fields = ["severity", "code", "path", "line", "message", "remedy", "target", "places", "ignore"]
    assert list(checked["problems"][0]) == [*fields, "repository"]
    wiki = repo.json("list", "--kind", "wiki")["entries"]
    assert [entry["id"] for entry in wiki] == ["wiki:a", "wiki:b.local"]


def test_build_needs_no_configuration_and_then_changes_nothing(repo, tmp_path):
    before = repo.write(FILES).snapshot()
    repo.run("build", "-d", tmp_path / "site")
    repo.run("build", "-d", tmp_path / "site", "--strict", status=1)
    assert list(Site(tmp_path / "site").catalog) == [
        "wiki:a",
        "ticket:t-0001",
        "instruction:CLAUDE",
    ]
    assert repo.changed_since(before) == []


@pytest.mark.parametrize("event", ["pre_build", "post_build"])
@pytest.mark.parametrize("error", ["Abort", "PluginError"])
def test_another_plugins_error_is_no_strict_failure_whatever_it_says(repo, tmp_path, event, error):
    hook = f"""
        from mkdocs.exceptions import {error}

        def on_{event}(config):
            raise {error}("This hook cannot run in strict mode.")
    """
    repo.write({"hook.py": hook}).configure(site={"hooks": ["hook.py"]})
    done = repo.run("build", "-d", tmp_path / "site", "--strict", status=3)
    assert "This hook cannot run" in done.stderr


def test_a_stale_block_fails_a_build_as_a_check(repo, tmp_path):
    repo.write(FILES).configure(sync="check")
    assert "CLAUDE.md" in repo.run("build", "-d", tmp_path / "site", status=1).stderr


def test_build_refuses_to_clear_a_folder_that_is_not_its_own(repo):
    repo.write({"src/main.py": "kept"})
    assert "did not build" in repo.run("build", "-d", "src", status=3).stderr
    assert repo.read("src/main.py") == "kept"


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        ("", "JSONDecodeError"),
        ("[]", "AttributeError"),
        ('{"hook_event_name": "SessionStart"}', "unknown option 'wrong'"),
    ],
)
def test_a_hook_that_fails_lets_the_edit_go_on_and_says_why(repo, event, cause):
    done = repo.configure(wrong=1).run("hook", "run", input=event, status=0)
    assert done.stdout == ""
    assert cause in done.stderr


def test_the_root_is_found_from_a_subfolder_without_importing_mkdocs(repo):
    repo.write(FILES).configure()
    command = [sys.executable, "-X", "importtime", "-m", "learnsite", "list"]
    done = subprocess.run(
        command, cwd=repo.root / ".atl/wiki", capture_output=True, encoding="utf-8", check=True
    )
    assert ".tickets/t-0001/ticket.md" in done.stdout
    assert " mkdocs" not in done.stderr
