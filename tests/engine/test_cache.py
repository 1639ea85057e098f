import os
import random
import shutil
import sys

from learnsite.cache import Store
from tests.harness import Repo, child
from tests.platforms import needs_fork, python_program


def output(repo):
    files = Repo(repo.build().folder).snapshot()
    # Pagefind names its files by content, in no fixed order. The fragments hold all it indexed.
    return {
        name: data
        for name, data in files.items()
        if not name.startswith("pagefind/") or "/fragment/" in name
    }


def kept_files(repo):
    """Return each file of the cache with its inode, which changes when it is written anew."""
    return {file.name: file.stat().st_ino for file in Store(repo.root).folder.iterdir()}


def test_after_any_change_the_cached_site_equals_a_cold_build(repo):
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
        shutil.rmtree(Store(repo.root).folder)
        assert output(repo) == cached


def test_a_damaged_or_unwritable_cache_only_costs_time(repo):
    cold = output(repo.write({".atl/wiki/a.md": "Quince."}))
    cache = Store(repo.root).folder
    kept = kept_files(repo)
    assert output(repo) == cold
    assert kept_files(repo) == kept
    assert sorted(kept) == ["search", "site", "sync"]
    written = [cache / name for name in kept]
    for file in written:
        damaged = file.read_bytes().replace(b"Quince", b"Medlar")
        file.write_bytes(damaged.replace(b"fragment/", b"fragmenT/", 1))
        assert output(repo) == cold
    for file in written:
        file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    assert output(repo) == cold
    shutil.rmtree(cache)
    cache.touch()
    assert output(repo) == cold


def test_sync_remembers_that_it_had_nothing_to_do_only_while_that_is_so(repo):
    page = ".atl/wiki/b.md"
    repo.write({"CLAUDE.md": "# P\n", ".atl/wiki/a.md": "One.", page: "Two."}).configure().commit()
    changes = [
        lambda: repo.write({page: "Ten."}),
        lambda: repo.write({".atl/wiki/c.md": "New."}),
        lambda: repo.write({"CLAUDE.md": repo.read("CLAUDE.md").replace("One.", "Uno.")}),
        lambda: repo.write({"agents/a/agent.md": "# A\n", "agents/a/children/c.md": child("Sum.")}),
        lambda: repo.write({".atl/wiki/d.md": "Hidden.", ".gitignore": "d.md\n", page: "Six."}),
        lambda: repo.git("add", "-f", ".atl/wiki/d.md"),
        lambda: (
            repo.write({".git/info/exclude": "c.md\n", page: "Old."}).root / ".atl/wiki/c.md"
        ).unlink(),
        # The page that the map still lists is now simply gone.
        lambda: repo.write({".git/info/exclude": ""}),
    ]
    for change in changes:
        repo.run("sync")
        repo.run("sync", "--check")
        kept = kept_files(repo)["sync"]
        assert "Nothing to change" in repo.run("sync", "--check").stdout
        assert kept_files(repo)["sync"] == kept
        change()
        repo.run("sync", "--check", status=1)


def test_the_other_cores_change_nothing(repo):
    notes = {
        f".atl/wiki/n{n}.md": f"# N{n}\n\n[[n{n // 2}]]\n\n```python\nx = {n % 70}\n```\n"
        for n in range(120)
    }
    shared = output(repo.write(notes))
    shutil.rmtree(Store(repo.root).folder)
    # With a second thread, no worker is forked.
    hook = """
        import threading, time
        threading.Thread(target=time.sleep, args=[60], daemon=True).start()
    """
    repo.write({"hook.py": hook}).configure(site={"hooks": ["hook.py"]})
    assert output(repo) == shared


@needs_fork
def test_a_build_goes_on_when_a_worker_dies(repo):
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


def test_a_pagefind_that_fails_is_quoted(repo, tmp_path, monkeypatch):
    program = python_program(tmp_path, "raise SystemExit('no room, sorry')")
    monkeypatch.setenv("PAGEFIND_BINARY_PATH", str(program))
    repo.write({".atl/wiki/a.md": "A."})
    assert "could not build the search index: no room, sorry" in repo.build(status=1).log


def test_a_linked_file_that_appears_is_seen_by_a_warm_build(repo):
    repo.write({".atl/wiki/a.md": "[the lock](../../uv.lock)"})
    assert "dead-link" in repo.build().log
    assert "dead-link" not in repo.write({"uv.lock": ""}).build().log


def test_an_upgraded_library_makes_the_build_a_cold_one(repo, tmp_path, monkeypatch):
    libraries = (
        Repo(tmp_path / "libraries")
        .write({"nh3-1.0.dist-info/METADATA": "Name: nh3\nVersion: 1.0\n"})
        .root
    )
    monkeypatch.setenv("PYTHONPATH", str(libraries), prepend=os.pathsep)

    def built():
        repo.build()
        return kept_files(repo)["site"]

    repo.write({".atl/wiki/a.md": "Text."})
    first = built()
    assert built() == first
    (libraries / "nh3-1.0.dist-info").rename(libraries / "nh3-1.1.dist-info")
    assert built() != first
