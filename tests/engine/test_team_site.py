"""learnsite beside a team's own pages, plugins and theme features."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness import Site, search


def test_a_walk_through_a_site_with_instant_navigation(repo, browse):
    for number in range(101):
        ticket = f"---\ncreated: 2026-01-01\n---\n# Job {number}\n"
        repo.write({f".tickets/t-{number:04}/ticket.md": ticket})
    repo.write(
        {
            "docs/index.md": "# Home\n\nRead [the guide](guide.md).",
            "docs/guide.md": "# Guide\n\nPuffins need [a pool](wiki/pool.md).",
            ".atl/wiki/pool.md": "# Pool\n\nIt has a [[pump]] and a [[filter]].",
            ".atl/wiki/pump.md": "# Pump\n\nIt fills the [[pool]] for gannets.",
            ".atl/wiki/filter.md": "# Filter\n\nIt cleans the [[pool]].",
        }
    )

    def build_for(url):
        theme = {
            "name": "material",
            "features": ["navigation.instant", "navigation.tabs"],
            "font": False,
        }
        return repo.configure(site={"theme": theme, "site_url": url}).build("--strict")

    page = browse(Site(repo.root.with_name("repo-site")), before=build_for)
    page.wait_for_load_state("networkidle")  # Material has read the sitemap
    page.evaluate("window.neverReloaded = true")
    article = page.locator("article")

    def arrives(title, path):
        expect(article.locator("h1")).to_contain_text(title)
        expect(page).to_have_url(re.compile(f"/repo/{path}"))
        assert page.evaluate("window.neverReloaded")

    article.get_by_role("link", name="the guide").click()
    arrives("Guide", "guide/")
    article.get_by_role("link", name="a pool").click()
    arrives("Pool", "wiki/pool/")
    page.locator(".ls-graph").get_by_role("link", name="Pump").first.click()
    arrives("Pump", "wiki/pump/")

    page.locator(".md-tabs").get_by_role("link", name="History").click()
    arrives("Tickets", "tickets/")
    page.get_by_label("Filter by words").fill("job 100")
    expect(page.locator("[data-row]")).to_have_count(1)
    page.locator("[data-row] a").first.click()
    arrives("Job 100", "tickets/t-0100/")
    page.go_back()
    arrives("Tickets", "tickets/")
    expect(page.locator("[data-row]")).to_have_count(1)

    search(page, "puffins").filter(has_text="Guide").click()
    arrives("Guide", "guide/")
    expect(page.locator(".ls-search__results")).to_be_hidden()
    search(page, "gannets")
    page.keyboard.press("Enter")
    arrives("Pump", "wiki/pump/")
    page.go_back()
    arrives("Guide", "guide/")


def test_their_pages_leave_search_in_materials_ways_and_are_found_by_tag(repo, browse):
    text = (
        "# Guide\n\nPuffins.\n\nSkuas.\n{ data-search-exclude }\n\n"
        "## Old { data-search-exclude }\n\nTerns.\n\n"
        "## New\n\nAuks."
    )
    repo.write({"docs/guide.md": f"---\ntags: [seabirds]\n---\n{text}", "docs/tags.md": "# Tags"})
    repo.write({".atl/wiki/a.md": "---\ntags: [pool]\n---\nText."})
    settings = {
        "theme": "material",
        "markdown_extensions": ["attr_list"],
        "plugins": ["tags", "learnsite"],
    }
    page = browse(repo.configure(site=settings).build("--strict"))
    counts = {
        word: search(page, word).count()
        for word in ("puffins", "auks", "seabirds", "skuas", "terns")
    }
    assert counts == {"puffins": 1, "auks": 1, "seabirds": 1, "skuas": 0, "terns": 0}
    tabs = [name.strip() for name in page.locator(".md-tabs__link").all_text_contents()]
    assert {"Tags", "Knowledge tags"} <= set(tabs)
    assert len(set(tabs)) == len(tabs)


def test_an_offline_site_keeps_materials_search_which_needs_no_server(repo):
    repo.write({"docs/index.md": "# Home\n\nPuffins.", ".atl/wiki/a.md": "Gannets."})
    settings = {"theme": "material", "plugins": ["search", "offline", "learnsite"]}
    site = repo.configure(site=settings).build("--strict")
    assert "Puffins." in site.text("search/search_index.js")
    assert "Gannets." in site.text("search/search_index.js")
    assert site.page("index.html").select(".md-search")
    assert not (site.folder / "pagefind").exists()


def test_a_rebuild_says_that_it_removed_a_cname_and_where_that_belongs(repo):
    site = repo.write({".atl/wiki/a.md": "Text."}).build()
    (site.folder / "CNAME").write_text("docs.example.invalid", "utf-8")
    assert re.search("Removed .* CNAME.* belongs in docs_dir", repo.build().log)
    (site.folder / "CNAME").write_text("docs.example.invalid", "utf-8")
    site = repo.write({"docs/CNAME": "docs.example.invalid"}).build()
    assert site.has("CNAME")
    assert "Removed" not in site.log


@pytest.mark.parametrize("plugins", [["blog", "learnsite"], ["learnsite", "blog"]])
def test_a_note_links_to_the_real_address_of_a_blog_post(repo, plugins):
    repo.write(
        {
            "docs/blog/posts/one.md": "---\ndate: 2026-01-02\n---\n# First firing\n\n![Kiln](kiln.png)\n\n## Cones",
            "docs/blog/posts/kiln.png": b"",
            "docs/blog/posts/two.md": "---\ndate: 2026-01-03\ndraft: true\n---\n# Two",
            ".atl/wiki/a.md": "See [the post](../../docs/blog/posts/one.md#cones), [next](../../docs/blog/posts/two.md).",
        }
    )
    site = repo.configure(site={"theme": "material", "plugins": plugins}).build("--strict")
    links = [link["href"] for link in site.note("wiki/a/").select("a")]
    assert links == ["../../blog/2026/01/02/first-firing/#cones"]
    assert site.has("blog/kiln.png")


def test_the_commands_need_no_docs_folder(repo):
    repo.write({"mkdocs.yml": "site_name: Kiln\nplugins: [learnsite]\n", ".atl/wiki/a.md": "Fire."})
    repo.run("build", "--strict", "-d", "../site")
    assert (repo.root.parent / "site/wiki/a/index.html").is_file()
    assert repo.export().has("docs/wiki/a/index.md")
    with repo.serve("learnsite") as live:
        assert "Fire." in live.get("wiki/a/")
    assert not (repo.root / "docs").exists()

    repo.write({"mkdocs.yml": "site_name: Kiln\ndocs_dir: dosc\nplugins: [learnsite]\n"})
    assert "dosc" in repo.run("build", "-d", "../site", status=2).stderr
