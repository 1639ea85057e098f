import sys

import pytest
from playwright.sync_api import expect

from tests.harness import Repo, Site, eventually, example_copy, search


def notes(site):
    """Return the words of each note, by its URL."""
    urls = [entry["url"] for entry in site.catalog.values()]
    return {url: site.note(url).get_text().split() for url in urls}


def test_the_plugin_runs_on_properdocs(example, program, tmp_path):
    repo = example_copy(tmp_path)
    site = Site(tmp_path / "site")
    repo.call(program("properdocs"), "build", "--strict", "-f", "mkdocs.yml", "-d", site.folder)
    assert notes(site) == notes(example)
    assert site.dead_links() == []


@pytest.fixture
def on_materialx(materialx, program, tmp_path):
    """Return a copy of the example whose theme is MaterialX, and which lists its search plugin."""
    program("properdocs")
    site = {"theme": "materialx", "plugins": ["search", "learnsite"]}
    return example_copy(tmp_path).configure(site=site)


def test_the_site_works_on_properdocs_with_materialx(example, on_materialx, browse, tmp_path):
    site = Site(tmp_path / "site")
    command = ["-m", "properdocs", "build", "--strict", "-f", "mkdocs.yml", "-d", site.folder]
    on_materialx.call(sys.executable, *command)
    assert "materialx" in site.page("").find("meta", {"name": "generator"})["content"]
    assert notes(site) == notes(example)
    assert site.dead_links() == []

    # `browse` fails on a console error, and on a request to another host, such as for a font.
    page = browse(site, "wiki/seat-holds/")
    expect(page.locator("article h1")).to_have_text(site.catalog["wiki:seat-holds"]["title"])
    expect(page.locator(".md-sidebar--primary .ls-tree a[aria-current]")).to_be_visible()
    expect(page.locator(".md-header .ls-search")).to_be_visible()
    expect(page.locator(".md-search")).to_have_count(0)
    assert "wiki/seat-holds/" in search(page, "seat holds").first.get_attribute("href")


def test_properdocs_serves_an_edit_with_materialx(on_materialx):
    with on_materialx.serve("properdocs", "-f", "mkdocs.yml") as live:
        assert "mkdocs-materialx" in live.get("wiki/seat-holds/")
        on_materialx.write({".atl/wiki/new.md": "Quince."})
        eventually(lambda: "Quince." in live.get("wiki/new/"))


@pytest.mark.parametrize("engine", ["mkdocs", "zensical"])
def test_an_export_builds_with_the_same_notes(example, program, tmp_path, engine):
    repo = example_copy(tmp_path).write({"docs/guide.md": "# Guide\n\n[Holds](wiki/seat-holds.md)"})
    repo.write({f".atl/docs/many/{number}.md": "Text." for number in range(101)})
    repo.run("export", "-d", tmp_path / "export")
    export = Repo(tmp_path / "export")
    assert "plugins" not in export.read("mkdocs.yml")
    command = [sys.executable, "-m", engine] if engine == "mkdocs" else [program(engine)]
    export.call(*command, "build", "--strict")
    site = Site(export.root / "site")
    assert notes(example).items() <= notes(site).items()
    assert site.content("guide/").select("a")[-1]["href"].endswith("wiki/seat-holds/")
    assert site.dead_links() == []


def test_export_replaces_only_its_own_output(repo):
    repo.write({".atl/wiki/a.md": "", "../theirs/.keep-me": "", "../theirs/docs/index.md": ""})
    assert "did not build" in repo.run("export", "-d", "../theirs", status=3).stderr
    repo.run("export", "-d", "../out")
    (repo.root / ".atl/wiki/a.md").rename(repo.root / ".atl/wiki/b.md")
    repo.run("export", "-d", "../out")
    assert [path.name for path in (repo.root.parent / "out/docs/wiki").glob("*/")] == ["b"]
    for command, folder in (
        ("build", "../out"),
        ("build", "../out/docs"),
        ("build", "."),
        ("export", "."),
    ):
        repo.run(command, "-d", folder, status=3)


def test_an_export_of_a_teams_site_builds_and_names_what_it_left_behind(repo):
    config = """
        site_name: Team
        theme: {name: material, custom_dir: overrides, icon: {logo: team/logo, repo: material/git}}
        plugins: [blog, learnsite]
        markdown_extensions:
          - pymdownx.snippets: {check_paths: true}
          - pymdownx.emoji:
              emoji_index: !!python/name:material.extensions.emoji.twemoji
          - toc:
              permalink: true
              slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
    """
    repo.write(
        {
            "mkdocs.yml": config,
            "overrides/.icons/team/logo.svg": "<svg/>",
            "NOTICE.md": "From a snippet.",
            "docs/index.md": '# Home\n\n--8<-- "NOTICE.md"',
            "docs/blog/posts/one.md": "---\ndate: 2026-01-01\n---\n# One",
            ".atl/wiki/a.md": "Text.",
        }
    )
    export = repo.export()
    notices = [line for line in export.log.splitlines() if line.startswith("Not carried over")]
    for thing in ("`blog`", "snippets", "team/logo", "custom_dir", "emoji_index", "slugify"):
        assert any(thing in line for line in notices), thing
    Repo(export.folder).call(sys.executable, "-m", "mkdocs", "build", "--strict")
    site = Site(export.folder / "site")
    assert "From a snippet." in site.content("").get_text()
    assert site.has("wiki/a/")
