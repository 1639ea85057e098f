import pytest

from learnsite.source.git.forge import Forge
from learnsite.source.git.remote import parse_remote

NOTE = ".atl/wiki/a.md"


@pytest.mark.parametrize(
    ("repo_url", "edit_uri", "line"),
    [
        ("https://github.com/t/s", "edit/release/2.x/docs/", "blob/release/2.x/a.md?plain=1#L5"),
        ("https://gitlab.com/t/s", "-/edit/main/docs/", "-/blob/main/a.md?plain=1#L5"),
        ("https://bitbucket.org/t/s", "src/main/docs/", "src/main/a.md#lines-5"),
        ("https://codeberg.org/t/s", "_edit/main/docs/", "src/branch/main/a.md?display=source#L5"),
        (
            "https://git.example.invalid/t/s",
            "src/branch/dev/docs/",
            "src/branch/dev/a.md?display=source#L5",
        ),
    ],
)
def test_each_host_has_its_own_address_for_a_line(repo_url, edit_uri, line):
    assert Forge.at(repo_url, edit_uri).file("a.md", "L5") == f"{repo_url}/{line}"


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("https://TOKEN@github.com/t/s.git", "https://github.com/t/s"),
        ("http://bot:SECRET@git.example.invalid:3000/t/s", "http://git.example.invalid:3000/t/s"),
        ("git@gitlab.com:42team/s.git", "https://gitlab.com/42team/s"),
        ("github.com:t/s.git", "https://github.com/t/s"),
        ("ssh://git.example.invalid/t/s", "https://git.example.invalid/t/s"),
    ],
)
def test_each_form_of_a_remote_gives_its_web_address(remote, address):
    assert parse_remote(remote).url == address


@pytest.mark.parametrize("remote", ["git@work:t/s.git", "C:/git/s", "file:///srv/s.git"])
def test_an_ssh_alias_or_a_local_path_has_no_web_address(remote):
    assert parse_remote(remote) is None


@pytest.mark.parametrize(
    ("remote", "link"),
    [
        ("ssh://git@ssh.github.com:443/t/s.git", "https://github.com/t/s/blob/release/2.x/b.py#L5"),
        ("git@codeberg.org:t/s.git", "https://codeberg.org/t/s/src/branch/release/2.x/b.py#L5"),
        ("git@bitbucket.org:t/s.git", "https://bitbucket.org/t/s/src/release/2.x/b.py#lines-5"),
    ],
)
def test_from_a_remote_to_a_link_that_leads_to_the_line(repo, remote, link):
    repo.write({NOTE: "See `b.py:5`.", "b.py": ""}).commit().git("branch", "-m", "release/2.x")
    repo.git("remote", "add", "origin", remote)
    repo.run("init")
    assert repo.build().note("wiki/a/").a["href"] == link
