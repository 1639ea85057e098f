import time

from tests.harness import eventually


def test_serve_follows_sources_in_a_folder_made_after_it_started(repo):
    with repo.serve("learnsite") as live:
        assert "Nothing here yet" in live.get("")
        repo.write({".atl/wiki/deep/a.md": "First."})
        eventually(lambda: "First." in live.get("wiki/deep/a/"))
        repo.write({".atl/wiki/deep/a.md": "Second."})
        eventually(lambda: "Second." in live.get("wiki/deep/a/"))
        (repo.root / ".atl/wiki/deep/a.md").rename(repo.root / ".atl/wiki/b.md")
        eventually(lambda: "Second." in live.get("wiki/b/") and not live.get("wiki/deep/a/"))
        (repo.root / ".atl/wiki/b.md").unlink()
        eventually(lambda: "Nothing here yet" in live.get(""))


def test_an_edit_updates_the_block_and_rebuilding_stops_by_itself(repo):
    repo.write({"CLAUDE.md": "# P\n", ".atl/wiki/a.md": "Old.", ".atl/wiki/b.md": "Ignored.", ".gitignore": "b.md\n"})
    with repo.configure().commit().serve() as live:
        assert "Ignored." in live.get("wiki/b/")
        repo.write({".atl/wiki/a.md": "New."})
        eventually(lambda: "— New." in repo.read("CLAUDE.md") and "Reloading" in live.log)
        time.sleep(2)  # several polls of both watchers
        assert live.log.count("Detected file changes") == 1
