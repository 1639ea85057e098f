import os
import random
import sys

from tests import stores
from tests.harness import Repo
from tests.platforms import needs_fork, python_program


def output(repo):
    files = Repo(repo.build().folder).snapshot()
    # Pagefind names its files by content, in no fixed order. The fragments hold all it indexed.
    return {
        name: data
        for name, data in files.items()
        if not name.startswith("pagefind/") or "/fragment/" in name
    }


def test_after_any_change_the_cached_site_equals_a_cold_build(repo, own_store):
    generator = random.Random(5)
    repo.write(
        {f".atl/wiki/{name}.md": f"# {name}\n\n[[a]] ![[b]] `src/x.py`" for name in "abcdef"}
    )
    repo.write({"CLAUDE.md": "# P\n", "src/x.py": ""}).configure().commit()
    wiki = repo.root / ".atl/wiki"
    changes = [
        lambda note: None,
        lambda note: note.write_text(note.read_text("utf-8") + " Edited.", "utf-8"),
        lambda note: note.with_name("new.md").write_text("[[c]]", "utf-8"),
        lambda note: note.rename(note.with_name("renamed.md")),
        lambda note: note.unlink(),
        lambda note: note.write_text(
            f"---\nprivate: true\n---\n{note.read_text('utf-8')}", "utf-8"
        ),
        lambda note: repo.write({".git/info/exclude": note.name}).git(
            "rm", "-qf", "--cached", "--ignore-unmatch", note
        ),
        lambda note: repo.write({"src/x.py": "later"}).commit(),
    ]
    generator.shuffle(changes)
    output(repo)
    for change in changes:
        change(generator.choice(sorted(wiki.iterdir())))
        cached = output(repo)
        stores.forget()
        assert output(repo) == cached


def test_a_damaged_or_unwritable_store_only_costs_time(repo, own_store):
    cold = output(repo.write({".atl/wiki/a.md": "Quince."}))
    file = stores.file()
    assert stores.written_by(lambda: output(repo)) == 0
    assert b"Quince" in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(b"Quince", b"Medlar"))
    assert output(repo) == cold
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    assert output(repo) == cold
    stores.forget()
    file.parent.touch()
    assert output(repo) == cold


def test_the_other_cores_change_nothing(repo, own_store):
    notes = {
        f".atl/wiki/n{n}.md": f"# N{n}\n\n[[n{n // 2}]]\n\n```python\nx = {n % 70}\n```\n"
        for n in range(120)
    }
    shared = output(repo.write(notes))
    stores.forget()
    # With a second thread, no worker is forked.
    hook = """
        import threading, time
        threading.Thread(target=time.sleep, args=[60], daemon=True).start()
    """
    repo.write({"hook.py": hook}).configure(site={"hooks": ["hook.py"]})
    assert output(repo) == shared


@needs_fork
def test_a_build_goes_on_when_a_worker_dies(repo, own_store):
    hook = """
        import os
        os.register_at_fork(after_in_child=lambda: (open("forked", "w"), os._exit(1)))
    """
    repo.write({f".atl/wiki/n{n}.md": f"Note {n}." for n in range(120)} | {"hook.py": hook})
    site = repo.configure(site={"hooks": ["hook.py"]}).build()
    assert site.note("wiki/n77/").get_text(strip=True) == "Note 77."
    can_fork = sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1
    assert (repo.root / "forked").exists() is can_fork
    assert ("Going on with one core" in site.log) is can_fork


def test_a_pagefind_that_fails_is_quoted(repo, own_store, tmp_path, monkeypatch):
    program = python_program(tmp_path, "raise SystemExit('no room, sorry')")
    monkeypatch.setenv("PAGEFIND_BINARY_PATH", str(program))
    repo.write({".atl/wiki/a.md": "A."})
    assert "could not build the search index: no room, sorry" in repo.build(status=1).log


def test_a_linked_file_that_appears_is_seen_by_a_warm_build(repo):
    repo.write({".atl/wiki/a.md": "[the lock](../../uv.lock)"})
    assert "dead-link" in repo.build().log
    assert "dead-link" not in repo.write({"uv.lock": ""}).build().log


def test_an_upgraded_library_makes_a_command_a_cold_one(repo, own_store, tmp_path):
    libraries = Repo(tmp_path / "libraries").write({"nh3-1.0.dist-info/METADATA": ""}).root
    environment = os.environ | {"PYTHONPATH": str(libraries)}

    def load():
        repo.run("list", env=environment)

    repo.write({".atl/wiki/a.md": "Text."})
    load()
    assert stores.written_by(load) == 0
    (libraries / "nh3-1.0.dist-info").rename(libraries / "nh3-1.1.dist-info")
    assert stores.written_by(load) > 0
