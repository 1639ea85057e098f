"""What the operating system refuses ends in a message.

The harness fails any command that prints a traceback.
"""

import sys

import pytest

from tests.harness import Repo, Site, with_room_for

LATIN_1 = "café".encode("latin-1").decode(errors="surrogateescape")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_latin_1_file_name_is_reported_and_the_rest_is_read(tmp_path):
    repo = Repo(tmp_path / LATIN_1)
    repo.write(
        {"CLAUDE.md": "# P\n", ".atl/wiki/a.md": "Quince.", f".atl/wiki/{LATIN_1}.md": "Quince."}
    ).commit()
    assert "not UTF-8" in repo.run("check", status=1).stdout
    assert [hit["id"] for hit in repo.json("search", "quince")["results"]] == ["wiki:a"]
    repo.run("sync", status=3)
    assert "[a]" in repo.read("CLAUDE.md")
    repo.run("build", "-d", tmp_path / "site")
    assert list(Site(tmp_path / "site").catalog) == ["wiki:a", "instruction:CLAUDE"]


@pytest.mark.parametrize("command", ["build", "export"])
def test_a_full_disk_ends_in_a_message_and_the_next_run_succeeds(repo, tmp_path, command):
    repo.write({".atl/wiki/a.md": "Text. " * 2000})
    done = repo.run(command, "-d", tmp_path / "out", status=3, **with_room_for(4000))
    assert "File too large" in done.stderr
    repo.run(command, "-d", tmp_path / "out")


def test_mkdocs_gives_the_message_too(repo):
    repo.write({".atl/wiki/a.md": "Text."}).configure()
    done = repo.call(sys.executable, "-m", "mkdocs", "build", status=1, **with_room_for(4000))
    assert "File too large" in done.stderr
