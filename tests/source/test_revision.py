"""A revision that is read from git gives what a checkout of it gives."""

import shutil

import pytest

from learnsite.catalog.load import load
from learnsite.catalog.public_records import entries_json
from learnsite.source.config.project import open_project
from learnsite.source.git.command import GitError
from learnsite.source.privacy.policy import SiteFacts, View
from learnsite.source.revision import Revision
from learnsite.source.worktree import WorkTree
from tests.harness import Repo, example_copy
from tests.platforms import symlink
from tests.samples import PRIVATE


def loaded(source, options):
    catalog = load(source, options, SiteFacts(View.PUBLIC))
    return {
        "entries": entries_json(catalog)["entries"],
        "bodies": [entry.body for entry in catalog.entries],
        "problems": [*catalog.problems, *catalog.advice],
        "withheld": catalog.withheld,
        "images": {path: source.read(path) for path in catalog.images},
    }


@pytest.mark.parametrize("below_the_top", [False, True])
def test_an_earlier_revision_loads_as_a_checkout_of_it_does(tmp_path, below_the_top):
    project = example_copy(tmp_path / "top")
    repo = Repo(project.root.parent) if below_the_top else project
    project.write(
        {
            ".atl/wiki/windows.md": "\ufeff# Windows\r\n\r\n![](a.png) `src/holds.py`\r\n".encode(),
            ".atl/wiki/a.png": b"\x89PNG\n\0",
            ".atl/wiki/说明 a.md": "Text.",
            ".atl/wiki/latin.md": "café".encode("latin-1"),
            ".atl/wiki/private.md": PRIVATE,
            "shared/far.md": "Far.",
        }
    )
    links = {
        "far": "../../shared",
        "alias.md": "far/far.md",
        "loop.md": "loop.md",
        "out.md": "/a.md",
    }
    for name, target in links.items():
        symlink(project.root / ".atl/wiki" / name, target)
    repo.commit(date="2026-03-01")
    project.write({"src/holds.py": "changed"})
    wanted = repo.commit(date="2026-04-01").head
    checkout = repo.clone().root / project.root.relative_to(repo.root)

    shutil.rmtree(project.root / ".atl")
    repo.commit()
    project.write({".atl/wiki/later.md": "Not committed."})
    before = repo.snapshot()
    with Revision(project.root, wanted) as revision:
        from_git = loaded(revision, open_project(project.root).options)

    assert from_git == loaded(WorkTree(checkout), open_project(checkout).options)
    systems = {entry["system"] for entry in from_git["entries"]}
    assert systems == {"atl", "canon", "rota", "ledger", "vault"}
    codes = {problem.code for problem in from_git["problems"]}
    assert {"code-changed", "not-utf8", "outside-root", "unreadable"} <= codes
    assert repo.changed_since(before) == []


def test_an_unknown_revision_gets_gits_message(repo):
    with pytest.raises(GitError, match="fatal: "):
        Revision(repo.commit().root, "no-such-branch")
