import random
import shutil

from learnsite.repo.places import cache_folder
from tests.harness import Repo


def output(repo):
    files = Repo(repo.build().folder).snapshot()
    # Pagefind names its files by content, in no fixed order; the fragments hold all that it indexed.
    return {name: data for name, data in files.items() if not name.startswith("pagefind/") or "/fragment/" in name}


def test_after_any_change_the_cached_site_equals_a_cold_build(repo):
    generator = random.Random(5)
    wiki = (
        repo.write({f".atl/wiki/{name}.md": f"# {name}\n\n[[a]] ![[b]] `src/x.py`" for name in "abcdef"}).root
        / ".atl/wiki"
    )
    repo.write({"CLAUDE.md": "# P\n", "src/x.py": ""}).configure().commit()
    changes = [
        lambda note: None,
        lambda note: note.write_text(note.read_text() + " Edited."),
        lambda note: note.with_name("new.md").write_text("[[c]]"),
        lambda note: note.rename(note.with_name("renamed.md")),
        lambda note: note.unlink(),
        lambda note: note.write_text(f"---\nprivate: true\n---\n{note.read_text()}"),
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
        shutil.rmtree(cache_folder(repo.root))
        assert output(repo) == cached


def test_a_damaged_or_unwritable_cache_only_costs_time(repo):
    cold, cache = output(repo.write({".atl/wiki/a.md": "Quince."})), cache_folder(repo.root)
    written = {file: file.stat().st_mtime_ns for file in cache.iterdir()}
    assert (output(repo), {file: file.stat().st_mtime_ns for file in cache.iterdir()}) == (cold, written)
    for file in written:
        file.write_bytes(file.read_bytes().replace(b"Quince", b"Medlar").replace(b"fragment/", b"fragmenT/", 1))
    assert output(repo) == cold
    shutil.rmtree(cache)
    cache.touch()
    assert output(repo) == cold
