import os

import pytest

from learnsite.source.config.options import Folder, parse_options


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"sinc": "never"}, ["sinc", "Did you mean 'sync'", "include_ignored"]),
        ({"sync": "sometimes"}, ["sync", "write, check, never"]),
        ({"sections": ["wikis"]}, ["sections", "wikis", "glossary"]),
        ({"folders": [{"path": "a", "kind": "blog"}]}, ["folders", "blog", "journal"]),
        ({"folders": [{"path": "../a"}]}, ["folders", "inside the repository"]),
        ({"ignore": [{"code": "ded-link"}]}, ["ignore", "Did you mean 'dead-link'"]),
        ({"root": "nowhere"}, ["root", "not a folder"]),
    ],
)
def test_a_wrong_option_names_itself_and_the_valid_ones(repo, options, named):
    repo.configure(**options)
    command_error = repo.run("list", status=2).stderr
    build_log = repo.build(status=1).log
    for words in named:
        assert words in command_error
        assert words in build_log


@pytest.mark.parametrize(
    ("option", "typed", "meant"),
    [
        ("exclude", "a/\n\n  b/\n", ("a/", "b/")),
        ("exclude", 2024, ("2024",)),
        ("folders", "notes", (Folder("notes"),)),
        ("folders", {"path": "a\\b", "prefix": "/c/"}, (Folder("a/b", prefix="c"),)),
        ("sync", None, "write"),
    ],
)
def test_short_forms_are_accepted(tmp_path, option, typed, meant):
    assert getattr(parse_options({option: typed}, tmp_path), option) == meant


def test_commands_honour_inherit_and_env_and_ignore_other_tags(repo):
    repo.write(
        {
            "base.yml": "plugins:\n  learnsite:\n    folders: [{path: !ENV [NOTES, other]}]\n",
            "mkdocs.yml": """
                INHERIT: base.yml
                site_name: x
                extra:
                  f: !!python/name:os.system
                  g: !relative
            """,
            "mine/a.md": "# A\n",
        }
    )
    entries = repo.json("list", env=os.environ | {"NOTES": "mine"})["entries"]
    assert [entry["id"] for entry in entries] == ["wiki:mine/a"]


def test_ignore_silences_by_code_and_path(repo):
    repo.write({".atl/wiki/old/a.md": "[x](gone.md)", ".atl/wiki/b.md": "[x](gone.md)"})
    repo.configure(ignore=[{"code": "dead-link", "path": ".atl/wiki/old/**"}])
    assert [problem.path for problem in repo.problems("dead-link")] == [".atl/wiki/b.md"]


def test_a_configuration_in_utf16_still_lists_the_plugin(repo):
    repo.write({"notes/a.md": "# A\n"})
    (repo.root / "mkdocs.yml").write_text("plugins: [learnsite: {folders: notes}]\n", "utf-16")
    assert list(repo.entries()) == ["wiki:notes/a"]
