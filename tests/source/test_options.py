import os

import pytest


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"sinc": "never"}, ["sinc", "Did you mean 'sync'", "include_ignored"]),
        ({"sync": "sometimes"}, ["sync", "write, check, never"]),
        ({"sections": ["wikis"]}, ["sections", "wikis", "glossary"]),
        ({"folders": [{"path": "a", "kind": "blog"}]}, ["folders", "blog", "journal"]),
        ({"folders": [{"path": "../a"}]}, ["folders", "inside the repository"]),
        ({"root": "nowhere"}, ["root", "not a folder"]),
    ],
)
def test_a_wrong_option_names_itself_and_the_valid_ones(repo, options, named):
    repo.configure(**options)
    for message in (repo.run("list", status=2).stderr, repo.build(status=1).log):
        assert [word for word in named if word not in message] == []


def test_commands_honour_inherit_and_env_and_ignore_other_tags(repo):
    repo.write(
        {
            "base.yml": "plugins:\n  learnsite:\n    folders: [{path: !ENV [NOTES, other]}]\n",
            "mkdocs.yml": "INHERIT: base.yml\nsite_name: x\nextra:\n  f: !!python/name:os.system\n  g: !relative\n",
            "mine/a.md": "# A\n",
        }
    )
    entries = repo.json("list", env=os.environ | {"NOTES": "mine"})["entries"]
    assert [entry["id"] for entry in entries] == ["wiki:mine/a"]


def test_ignore_silences_by_code_and_path(repo):
    repo.write({".atl/wiki/old/a.md": "[x](gone.md)", ".atl/wiki/b.md": "[x](gone.md)"})
    repo.configure(ignore=[{"code": "dead-link", "path": ".atl/wiki/old/**"}])
    assert [problem.path for problem in repo.problems("dead-link")] == [".atl/wiki/b.md"]
