import json
import re
import time
from urllib.parse import quote

import pytest
from pagefind.service import get_executable
from playwright.sync_api import expect

from learnsite.engine.serve import watch
from tests import stores
from tests.changes import Changes
from tests.harness import Repo, eventually, example_copy, search
from tests.platforms import python_program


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
    repo.write(
        {
            "CLAUDE.md": "# P\n",
            ".atl/wiki/a.md": "Old.",
            ".atl/wiki/b.md": "Ignored.",
            ".gitignore": "b.md\n",
        }
    )
    with repo.configure().commit().serve() as live:
        assert "Ignored." in live.get("wiki/b/")
        repo.write({".atl/wiki/a.md": "New."})
        eventually(lambda: "— New." in repo.read("CLAUDE.md") and "Reloading" in live.log)
        time.sleep(2)  # several polls of both watchers
        assert live.log.count("Detected file changes") == 1


def differences(repo, live, ever):
    """Return what lists the files that are served otherwise than a cold build has them, or not."""
    cold = Repo(repo.build().folder).snapshot()
    # Pagefind names its files by content, in no fixed order; the fragments hold all it indexed.
    cold = {
        n: data
        for n, data in cold.items()
        if "/fragment/" in n or not n.startswith(("pagefind/", "assets/java"))
    }
    ever |= cold.keys() - {"sitemap.xml.gz", "sitemap.xml"}

    def served(name):
        data = live.fetch(quote(name))
        only_served = r"<script>\s*var livereload.*?</script>|· by Test".encode()
        return data and re.sub(only_served, b"", data, flags=re.DOTALL)

    def urls(sitemap):
        return sorted(re.findall(rb"<loc>.*</loc>", sitemap))

    return lambda: (
        [name for name in ever if served(name) != cold.get(name)]
        + ["sitemap.xml"] * (urls(served("sitemap.xml")) != urls(cold["sitemap.xml"]))
    )


def test_after_any_change_the_served_site_equals_a_cold_build(tmp_path):
    repo = (
        example_copy(tmp_path)
        .write({"docs/guide.md": "# Guide\n\nSee [the copy](wiki/copy.md)."})
        .commit()
    )
    changes, ever = Changes(repo, 3), set()
    with repo.serve() as live:
        repo.configure(site={"theme": "material", "site_url": live.url})
        for kind in ("link", "hide", "retitle", "rename", "add_heading", "delete", "commit", "new"):
            stores.forget()
            done = (
                changes.make(kind) if kind != "new" else repo.write({".atl/wiki/copy.md": "New."})
            )
            different = differences(repo, live, ever)
            eventually(lambda: "isStale" not in live.get("pagefind/learnsite.json"))
            deadline = time.monotonic() + 20
            while (found := different()) and time.monotonic() < deadline:
                time.sleep(0.1)
            assert found == [], done
        assert "updated in" in live.log
        assert "Traceback" not in live.log


def test_a_note_made_private_is_gone_from_every_file_at_once(repo):
    repo.write(
        {
            ".atl/wiki/a.md": "[[b]]",
            ".atl/wiki/b.md": "# Quince\n\n![](q.png)",
            ".atl/wiki/q.png": b"png",
        }
    )
    with repo.configure().serve() as live:
        image = re.search(r"assets/learnsite/images/[^\"]*", live.get("wiki/b/"))[0]
        assert live.fetch(image) == b"png"
        assert "Quince" in live.get("wiki/a/")
        repo.write({".atl/wiki/b.md": "---\nprivate: true\n---\n# Quince\n\n![](q.png)"})
        eventually(lambda: "Quince" not in live.get("wiki/a/"))
        assert [live.fetch(path) for path in ("wiki/b/", "wiki/b", "wiki/b/index.md", image)] == [
            None
        ] * 4
        for path in ("", "wiki/", "catalog.json", "llms.txt", "llms-full.txt"):
            assert b"Quince" not in live.fetch(path)
        eventually(lambda: "isStale" not in live.get("pagefind/learnsite.json"))
        index = json.loads(live.get("pagefind/pagefind-entry.json"))
        assert index["languages"]["en"]["page_count"] == 1


def test_another_plugin_sees_every_page_at_every_edit(repo):
    hook = """
        seen = []
        def on_pre_build(config): seen.clear()
        def on_page_content(html, page, **_): seen.append(html)
        def on_post_build(config): open(f"{config.site_dir}/all.txt", "w", encoding="utf-8").write("".join(seen))
    """
    repo.write(
        {
            "hook.py": hook,
            ".atl/wiki/a.md": "# A\n\nOne.\n\nFirst.",
            ".atl/wiki/b.md": "# B\n\nTwo.\n\nOther.",
        }
    )
    with repo.configure(site={"hooks": ["hook.py"]}).serve() as live:
        repo.write({".atl/wiki/a.md": "# A\n\nOne.\n\nSecond."})
        eventually(lambda: "Second." in live.get("all.txt"))
        assert "Other." in live.get("all.txt")


def test_serve_follows_templates_and_options_and_outlives_a_broken_one(repo):
    repo.write({".atl/wiki/a.md": "First.", "theme/learnsite/note-footer.html": "Foot"})
    with repo.configure(
        site={"theme": {"name": "material", "custom_dir": "theme"}}
    ).serve() as live:
        repo.write({"theme/learnsite/note-footer.html": "{{ missing.name }}"})
        eventually(lambda: "'missing' is undefined" in live.log or not live.get("wiki/a/"))
        repo.write({"theme/learnsite/note-footer.html": "Mended", ".atl/wiki/a.md": "Second."})
        eventually(lambda: all(word in live.get("wiki/a/") for word in ("Mended", "Second.")))
        repo.configure(exclude=["a.md"])
        eventually(
            lambda: "Nothing here yet" in live.get("") or "none is published" in live.get("")
        )


def test_the_browser_reloads_and_finds_a_new_word(repo, chromium):
    with (
        repo.write({".atl/wiki/a.md": "First."}).configure().serve() as live,
        chromium.new_context() as context,
    ):
        page = context.new_page()
        page.goto(f"{live.url}wiki/a/")
        assert search(page, "first").count() == 1
        repo.write({".atl/wiki/a.md": "Quince."})
        page.locator("[data-source]", has_text="Quince.").wait_for()
        page.wait_for_selector(".ls-search")
        expect(search(page, "quince")).to_have_count(1)
        assert search(page, "first").count() == 0


# This stands in for Pagefind, and starts it only while no file says to wait.
HELD_PAGEFIND = """
import os, subprocess, sys, time
while os.path.exists({hold!r}):
    time.sleep(0.05)
sys.exit(subprocess.call([{pagefind!r}, *sys.argv[1:]]))
"""


@pytest.mark.parametrize("plugins", [["learnsite"], ["tags", "learnsite"]])
def test_the_last_index_answers_less_what_is_gone_until_the_new_one_is_made(
    repo, chromium, tmp_path, monkeypatch, plugins
):
    hold = tmp_path / "hold"
    source = HELD_PAGEFIND.format(hold=str(hold), pagefind=str(get_executable()))
    program = python_program(tmp_path, source)
    monkeypatch.setenv("PAGEFIND_BINARY_PATH", str(program))
    repo.write(
        {
            "docs/guide.md": "# Guide\n\nHarvest in autumn.",
            ".rota/KNOWLEDGE.md": "## Größe\n- **100% ripe?** — Harvest then.\n",
            ".atl/wiki/a b.md": "# Pears\n\nHarvest early.\n\n![[secret]]",
            ".atl/wiki/secret.md": "# Canary\n\nHarvest the medlars.",
        }
    ).configure(site={"theme": "material", "plugins": plugins})
    with repo.serve() as live, chromium.new_context() as context:
        assert live.fetch("pagefind/learnsite.json")
        hold.touch()
        repo.write(
            {".atl/wiki/secret.md": "---\nprivate: true\n---\n# Canary\n\nHarvest the medlars."}
        )
        repo.write({".atl/wiki/new.md": "# Quince\n\nHarvest late."})
        eventually(lambda: "Harvest late." in live.get("wiki/new/"))
        page = context.new_page()
        page.goto(live.url)
        for gone in ("canary", "medlars", "medlras"):
            assert search(page, gone).count() == 0
            expect(page.locator(".ls-search__panel")).not_to_contain_text("medlars")
        titles = search(page, "harvest").locator("strong")
        assert sorted(titles.all_text_contents()) == ["100% ripe?", "Guide", "Pears"]
        expect(page.locator(".ls-search output")).to_have_text("3 results · updating the index…")
        expect(page.locator(".ls-search__panel")).not_to_contain_text(re.compile("Canary|medlars"))

        hold.unlink()
        expect(page.locator(".ls-search output")).to_have_text("4 results", timeout=30_000)
        assert "Quince" in titles.all_text_contents()


def test_without_live_reload_the_first_build_is_whole(repo):
    repo.write({".atl/wiki/a.md": "Quince."}).configure()
    with repo.serve("mkdocs", "--no-livereload") as live:
        assert "Quince." in live.get("wiki/a/")
        assert live.fetch("pagefind/learnsite.json")


# With this hook, a server tells how many catalogs it has made since its build and still holds.
COUNTING_CATALOGS = """
    import weakref
    from learnsite.model.catalog import Catalog

    held = weakref.WeakSet()

    def on_serve(server, **_):
        Catalog.__new__ = lambda cls, **_: held.add(new := object.__new__(cls)) or new
        answer = server.get_app()
        def counting(environ, start_response):
            if environ["PATH_INFO"] != "/catalogs":
                return answer(environ, start_response)
            start_response("200 OK", [])
            return [b"%d" % len(held)]
        server.set_app(counting)
"""


def test_a_server_lets_go_of_the_catalogs_that_changes_replace(repo):
    repo.write({"hook.py": COUNTING_CATALOGS, ".atl/wiki/a.md": "First."})
    with repo.configure(site={"hooks": ["hook.py"]}).serve() as live:
        for number, page in enumerate(["", "wiki/", "wiki/a/", "wiki/a/", "wiki/a/"]):
            repo.write({".atl/wiki/a.md": f"Edit {number}."})
            eventually(lambda number=number: f"Edit {number}." in live.get("wiki/a/"))
            assert live.fetch(page)
            assert int(live.get("catalogs")) <= 2  # the last one goes a moment later
        eventually(lambda: live.get("catalogs") == "1")


def test_an_edit_that_sends_no_event_is_found_too(repo):
    repo.write({".atl/wiki/a.md": "First."}).configure()
    elsewhere = repo.root.with_name("hard-link.md")
    elsewhere.hardlink_to(repo.root / ".atl/wiki/a.md")
    with repo.serve() as live:
        elsewhere.write_text("Second.", "utf-8")
        eventually(lambda: "Second." in live.get("wiki/a/"))


def test_a_strict_server_recovers_once_the_warning_is_mended(repo):
    repo.write({"docs/index.md": "# Home", ".atl/wiki/a.md": "Fine."}).configure(
        site={"strict": True}
    )
    with repo.serve() as live:
        repo.write({".atl/wiki/b.md": "[[nowhere]]"})
        eventually(lambda: "in strict mode" in live.log)
        repo.write({".atl/wiki/b.md": "Mended."})
        assert "Mended." in live.get("wiki/b/")


LIST = "{% for file in pages %}{{ file.page.content }}{% endfor %}"


@pytest.mark.parametrize(
    ("site", "files", "url"),
    [
        ({"extra_templates": ["all.txt"]}, {"docs/all.txt": LIST}, "all.txt"),
        (
            {"theme": {"name": "material", "custom_dir": "theme"}},
            {"theme/main.html": LIST},
            "wiki/",
        ),
        (
            {"markdown_extensions": ["pymdownx.snippets"]},
            {"docs/index.md": '--8<-- ".atl/wiki/a.md"'},
            "",
        ),
    ],
)
def test_what_else_shows_a_note_follows_its_edits(repo, site, files, url):
    with (
        repo.write(files | {".atl/wiki/a.md": "Summary.\n\nFirst."})
        .configure(site=site)
        .serve() as live
    ):
        assert "First." in live.get(url)
        repo.write({".atl/wiki/a.md": "Summary.\n\nSecond."})
        eventually(lambda: "Second." in live.get(url))


def test_events_come_from_few_folders_and_none_that_holds_no_source():
    files = ["CLAUDE.md", ".git/HEAD", "src/.gitignore", ".claude/agents/a/agent.md"]
    tickets = [f".tickets/t-{number}/ticket.md" for number in range(100)]
    shallow = dict.fromkeys(["", ".claude", ".claude/agents", ".claude/agents/a"], False)
    assert watch.folders_to_watch(files + tickets) == shallow | {".tickets": True}


def test_a_checkout_alone_writes_nothing_so_git_can_switch_back(repo):
    repo.write({"CLAUDE.md": "# P\n", ".atl/wiki/a.md": "First."}).configure().run("sync")
    repo.commit().git("switch", "-qc", "stale")
    repo.write(
        {"CLAUDE.md": repo.read("CLAUDE.md") + "More.\n", ".atl/wiki/a.md": "Second."}
    ).commit()
    repo.git("switch", "-q", "main")
    with repo.serve() as live:
        repo.git("switch", "-q", "stale")
        eventually(lambda: "Second." in live.get("wiki/a/") and "left as git put them" in live.log)
        assert repo.git("status", "--porcelain") == ""
        repo.git("switch", "-q", "main")
        eventually(lambda: "First." in live.get("wiki/a/"))
        repo.write({".atl/wiki/a.md": "Edited."})
        eventually(lambda: "— Edited." in repo.read("CLAUDE.md"))


def test_the_page_of_a_note_that_is_renamed_and_renamed_back_returns(repo, chromium):
    repo.write({".atl/wiki/a.md": "Quince.", ".atl/wiki/b.md": "Other."}).configure()
    note = repo.root / ".atl/wiki/a.md"
    with repo.serve() as live, chromium.new_context() as context:
        page = context.new_page()
        page.goto(f"{live.url}wiki/a/")
        renamed = note.rename(note.with_name("c.md"))
        page.get_by_role("heading", name="404").wait_for()
        renamed.rename(note)
        expect(page.locator("[data-source]")).to_have_text("Quince.", timeout=30_000)


def test_the_users_own_link_and_navigation_follow_the_notes_that_they_name(repo):
    repo.write({"docs/index.md": "[Pool](wiki/our%20pool.md)", ".atl/wiki/pump.md": "# Pump"})
    with repo.configure(site={"nav": ["index.md", "wiki/pump.md"]}).serve() as live:
        assert 'href="wiki/our%20pool/"' not in live.get("")
        repo.write({".atl/wiki/our pool.md": "Text."})
        eventually(lambda: 'href="wiki/our%20pool/"' in live.get(""))
        repo.write({".atl/wiki/pump.md": "# Quince"})
        eventually(lambda: "Quince" in live.get(""))
