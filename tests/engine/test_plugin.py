import pytest

WIKI = {".atl/wiki/a.md": "# A\n\nAbout a.\n\n## Part\n"}


def test_the_users_pages_and_nav_keep_working(repo):
    home = "# Home\n\n!!! note\n    Python-Markdown\n\n[ours](wiki/a.md#part)"
    repo.write(WIKI | {"docs/index.md": home, "docs/guide.md": "# Guide"})
    settings = {
        "nav": ["index.md", {"Handbook": "guide.md"}],
        "markdown_extensions": ["admonition"],
        "validation": {"anchors": "warn"},
    }
    site = repo.configure(site=settings).build("--strict")
    assert site.content("").select_one(".admonition")
    assert "What this project holds true" in site.content("overview/").get_text()
    tabs = [tab.get_text(strip=True) for tab in site.page("").select(".md-tabs__link")]
    assert tabs[:4] == ["Home", "Handbook", "Overview", "Current truth"]
    assert site.dead_links() == []


def test_on_a_clash_the_users_page_wins(repo):
    repo.write(WIKI)
    repo.write({f"docs/{name}.md": "# Mine" for name in ("wiki/a", "wiki/index", "overview")})
    site = repo.build("--strict")
    for url in ("wiki/a/", "wiki/", "overview/"):
        assert site.content(url).h1.get_text() == "Mine", url
    assert site.note(site.catalog["wiki:a"]["url"])["data-source"] == ".atl/wiki/a.md"
    assert site.dead_links() == []


def test_a_source_inside_docs_dir_is_ours_and_rendered_once(repo):
    repo.write(
        {
            "docs/index.md": "[first](adr/1.md)",
            "docs/adr/1.md": "# One\n\nsuperseded by [7](007-gone.md)",
            "docs/adr/2.md": "---\nprivate: true\n---\ncanary",
        }
    )
    folders = [{"path": "docs/adr", "kind": "decision"}]
    site = repo.configure(site={"nav": ["index.md", "adr/1.md"]}, folders=folders).build()
    assert not site.has("adr/1/")
    assert site.content("").a["href"] == "decisions/adr/1/"
    assert site.log.count("WARNING") == 1
    assert "docs/adr/1.md:3: The link '007-gone.md' leads nowhere" in site.log
    assert site.holding("canary") == []
    assert site.dead_links() == []


@pytest.mark.parametrize(
    "settings",
    [
        {"use_directory_urls": False},
        {"theme": "mkdocs"},
        {
            "theme": {
                "name": "material",
                "features": ["navigation.indexes", "navigation.path", "navigation.footer"],
            }
        },
    ],
)
def test_other_site_settings(repo, settings):
    site = repo.write(WIKI).configure(site=settings).build("--strict")
    assert "About a." in site.note("wiki/a/").get_text()
    assert [(page, link) for page, link in site.dead_links() if link != "#"] == []


def test_a_bad_file_stops_only_a_strict_build(repo):
    repo.write(WIKI | {".atl/wiki/bad.md": b"\xff"})
    site = repo.build()
    assert site.has("wiki/a/")
    assert "Found in atl: 1 wiki" in site.log
    assert ".atl/wiki/bad.md:1: The file is not UTF-8" in site.log
    repo.build("--strict", status=1)


def test_blocks_are_written_before_the_site_is_rendered(repo):
    site = repo.write(WIKI | {"CLAUDE.md": "# Project\n"}).build("--strict")
    assert "— About a." in repo.read("CLAUDE.md")
    assert "Updated CLAUDE.md (knowledge-map)" in site.log


def test_a_template_can_be_overridden(repo):
    repo.write(WIKI | {"theme/learnsite/note-footer.html": "<aside>{{ entry.id }}</aside>"})
    repo.configure(site={"theme": {"name": "material", "custom_dir": "theme"}})
    site = repo.build("--strict")
    assert site.content("wiki/a/").select("aside")[-1].get_text() == "wiki:a"
