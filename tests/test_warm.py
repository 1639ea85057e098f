"""A command that reuses stored results answers as one does that has none."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from learnsite.cache import Store
from tests import stores
from tests.changes import EDITS, REARRANGEMENTS, Changes
from tests.harness import Repo, example_copy
from tests.platforms import cache_at, not_on_windows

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


MENDING = {
    "a name in another file": lambda repo: repo.write({"src/holds.py": "def dip_pot(): pass"}),
    "a file in another place": lambda repo: repo.write({"lib/glaze.py": ""}),
    "a new manifest": lambda repo: repo.write({"web/package.json": {"scripts": {"fire": "x"}}}),
    "a commit": Repo.commit,
}


@pytest.mark.parametrize("is_staged", [False, True])
@pytest.mark.parametrize("change", MENDING)
def test_a_warm_search_follows_any_change_that_bears_on_a_claim(repo, change, is_staged):
    def stale():
        return repo.json("search", CANARY)["results"][0]["stale"]

    note = f"Call `dip_pot` in `glaze.py`, and run `npm run fire` for the {CANARY}."
    repo.write(START | {NOTE: note, "package.json": {}, "src/holds.py": "a = 1", "web/a.js": ""})
    repo.commit().git("rm", "-q", "src/glaze.py")
    before = stale()
    MENDING[change](repo)
    if is_staged:
        repo.git("add", "-A")
    warm = stale()
    stores.forget()
    assert before != warm == stale()


def test_a_store_that_was_tampered_with_writes_nothing_outside_the_site(repo, own_store, tmp_path):
    repo.write(START).build()
    with closing(sqlite3.connect(stores.file())) as database:
        query = "SELECT key, value FROM results WHERE instr(value, 'pagefind-entry.json')"
        ((key, value),) = database.execute(query)
    with closing(Store()) as store:
        store.put(key, value.replace(b"./pagefind-entry.json", b"../../escaped.json"))
    assert repo.build().has("pagefind/pagefind-entry.json")
    assert not list(tmp_path.rglob("escaped.json"))


@not_on_windows("no name may have a control character")
def test_no_file_name_or_setting_changes_how_the_history_is_read(repo, own_store):
    files = {f"src/{name}.py": f"{name}\n" * 50 for name in ("glaze", "kiln", "wheel")}
    repo.write(files | {NOTE: "See `src/kiln.py`.", "\1": "", "A": ""}).commit()
    repo.git("rm", "-rq", "src")
    repo.write({f"lib/new_{path[4:]}": f"{text}more\n" for path, text in files.items()}).commit()
    repo.git("config", "diff.renameLimit", "1")
    (problem,) = repo.problems("code-gone")
    assert "renamed to `lib/new_kiln.py`" in problem.message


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
