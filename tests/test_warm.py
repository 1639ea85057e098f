"""A command that reuses stored results answers as one does that has none."""

import json
import os
import shutil

import pytest

from tests import stores
from tests.changes import EDITS, REARRANGEMENTS, Changes
from tests.harness import example_copy
from tests.platforms import cache_at

CANARY = "zibeline"
NOTE = ".atl/wiki/glaze.md"
START = {
    "docs/.gitkeep": "",
    "src/glaze.py": "def mix_glaze():\n    pass\n\n\ndef dip_pot():\n    pass\n",
    NOTE: f"# Glaze\n\nCall `mix_glaze` in `src/glaze.py:5`, and `dip_pot`. See the {CANARY}.",
}
COMMANDS = (
    ("check", "--all"),
    ("diff", "start"),
    ("search", "seat", "holds", "glazze", "--limit", "30"),
    ("recall", "src/glaze.py"),
)


class ChangesInGit(Changes):
    """Also changes to the code, the branch and the options."""

    def rename_function(self, note):
        for file in self.repo.root.glob("src/*glaze.py"):
            self._replace_one(file, r"def (\w+)", r"# Renamed.\ndef \1_again")

    def move_code(self, note):
        for file in self.repo.root.glob("src/*glaze.py"):
            file.rename(file.with_name(f"new_{file.name}"))

    def branch(self, note):
        self.repo.commit().git("checkout", "-qB", f"side-{self.random.random()}", "HEAD^")

    def merge(self, note):
        self.repo.commit().git("merge", "-q", "--strategy=ours", "--no-edit", "main")

    def change_options(self, note):
        options = [{"hide_properties": ["status", "tags"]}, {"ignore": ["name-gone"]}, {}]
        self.repo.configure(**self.random.choice(options))


IN_GIT = ("rename_function", "move_code", "commit", "branch", "merge", "change_options")


@pytest.fixture
def pottery(tmp_path, own_store):
    repo = example_copy(tmp_path).write(START).commit()
    repo.git("tag", "start")
    return repo


def answers(repo):
    return [json.loads(repo.run(*command, "--json", status=None).stdout) for command in COMMANDS]


@pytest.mark.parametrize("seed", range(int(os.environ.get("LEARNSITE_SEEDS", 1))))
def test_after_any_changes_the_warm_answers_equal_the_cold_ones(
    pottery, seed, tmp_path, monkeypatch
):
    changes = ChangesInGit(pottery, seed)
    answers(pottery)
    done = []
    for kind in changes.random.sample(IN_GIT, len(IN_GIT)):
        done += [changes.make(*EDITS), changes.make(*REARRANGEMENTS), changes.make(kind)]
        warm = answers(pottery)
        with monkeypatch.context() as patch:
            # A file in place of the folder, so that no command can store anything.
            for name, value in cache_at(pottery.root / "mkdocs.yml").items():
                patch.setenv(name, value)
            assert warm == answers(pottery), done


@pytest.mark.parametrize(
    "files", [{"src/holds.py": "def dip_pot(): pass"}, {"lib/glaze.py": ""}, {}], ids=str
)
def test_a_warm_recall_follows_a_commit_and_any_code_that_makes_a_claim_true(pottery, files):
    def stale():
        return pottery.json("search", CANARY)["results"][0]["stale"]

    pottery.write({NOTE: f"Call `dip_pot` in `glaze.py`, the {CANARY}."}).commit()
    pottery.git("rm", "-q", "src/glaze.py")
    before = stale()
    pottery.write(files) if files else pottery.commit()
    warm = stale()
    stores.forget()
    assert before != warm == stale()


def test_a_command_reads_again_only_what_has_changed(pottery):
    def check():
        pottery.run("check", status=None)

    check()
    assert len(stores.checksums()) > 100
    assert stores.written_by(check) == 0
    pottery.write({NOTE: f"{pottery.read(NOTE)} Stir it."})
    assert 0 < stores.written_by(check) < 15
    pottery.commit()
    assert 0 < stores.written_by(check) < 15


def test_a_copy_of_the_store_serves_a_clone_at_another_path(pottery, tmp_path, monkeypatch):
    pottery.build()
    shutil.copytree(tmp_path / "cache", tmp_path / "restored")
    for name, value in cache_at(tmp_path / "restored").items():
        monkeypatch.setenv(name, value)
    # Only the wordings that sync wrote are kept by the repository's path.
    assert stores.written_by(pottery.clone().build) <= 1


def test_a_note_that_turns_private_leaves_the_warm_site(pottery):
    assert pottery.build().holding(CANARY)
    pottery.write({NOTE: f"---\nprivate: true\n---\n{pottery.read(NOTE)}"})
    assert not pottery.build().holding(CANARY)


def test_a_passage_that_turns_private_leaves_the_warm_index(pottery):
    assert pottery.json("search", CANARY)["results"]
    pottery.write({NOTE: f"# Glaze\n\nStir it.\n\n<!-- See the {CANARY}. -->"})
    for typed in (CANARY, f"{CANARY}e"):  # the second would be corrected to the first
        assert pottery.json("search", typed)["results"] == []
    assert CANARY not in pottery.run("search", "zibelime").stdout


def test_what_a_partial_clone_lacks_is_not_stored_as_an_answer(pottery):
    pottery.write({"src/glaze.py": "def dip_pot():\n    pass\n"}).commit()
    pottery.git("config", "uploadpack.allowFilter", "true")
    partial = pottery.clone("--filter=blob:none")
    assert partial.problems("name-gone") == []
    assert [one.target for one in pottery.problems("name-gone")] == ["mix_glaze"]
