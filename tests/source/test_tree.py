import os

import pytest

from tests.platforms import IS_WINDOWS, link_folder, symlink

# Each alias repeats the one before it nine times.
BOMB = (
    "---\na0: &a0 [x]\n"
    + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9))
    + "---\n"
)
NOTE = "---\ntags: a, b\nupdated: 2026-03-14\n---\n# Café\n\nFirst line.\n"


@pytest.mark.parametrize(
    "data",
    [
        NOTE.replace("\n", "\r\n").encode(),
        NOTE.replace("\n", "\r").encode(),
        NOTE.encode("utf-8-sig"),
        f"\n{NOTE}".encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(repo, data):
    clean = repo.write({".atl/wiki/a.md": NOTE}).entries()
    assert repo.write({".atl/wiki/a.md": data}).entries() == clean


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (NOTE.encode("latin-1"), "not-utf8"),
        (NOTE.encode("utf-16"), "not-utf8"),
        (b"a" * 5_000_001, "too-large"),
        (BOMB, "too-large"),
    ],
    ids=["latin-1", "utf-16", "large", "alias bomb"],
)
def test_an_unreadable_file_is_named_and_the_rest_is_read(repo, data, code):
    repo.write({".atl/wiki/bad.md": data, ".atl/wiki/good.md": NOTE})
    assert list(repo.entries()) == ["wiki:good"]
    (problem,) = repo.problems(code)
    assert problem.severity == "error"
    assert problem.path == ".atl/wiki/bad.md"


def test_nothing_outside_the_root_is_read(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/secret.md").write_text("# Secret\n", "utf-8")
    repo.write({".atl/wiki/a.md": NOTE, ".env": "KEY=1"})
    wiki = repo.root / ".atl/wiki"
    symlink(wiki / "file.md", tmp_path / "outside/secret.md")
    link_folder(wiki / "folder", tmp_path / "outside")
    symlink(wiki / "env.md", "../../.env")
    symlink(wiki / "loop", ".")
    refused = {"file.md", "folder", "env.md"}
    if not IS_WINDOWS:
        os.mkfifo(wiki / "pipe.md")
        refused.add("pipe.md")
    assert list(repo.entries()) == ["wiki:a"]
    errors = {
        problem.path.rpartition("/")[2]
        for problem in repo.problems()
        if problem.severity == "error"
    }
    assert errors == refused


def test_a_folder_reached_twice_is_read_once(repo):
    repo.write(
        {
            "agents/a/agent.md": "# A\n",
            "agents/a/children/x.md": "# X\n",
            ".claude/settings.json": "{}",
        }
    )
    symlink(repo.root / ".claude/agents", "../agents")
    assert list(repo.entries()) == ["agent:a", "child:a/x"]
