"""The patches to MkDocs and Material change no output, and do take effect."""

import pytest

from tests.harness import Repo, eventually, example_copy

FEATURES = [
    "navigation.path",
    "navigation.footer",
    "navigation.sections",
    "navigation.instant",
    "header.autohide",
]
AWKWARD = {
    ".atl/wiki/deep/er/odd.md": '---\nsummary: Say "a" & <b>\n---\n# A <T> & "b" lsBlank\n\n## 見出し\n\n### Below',
    ".atl/wiki/empty.md": "",
    "docs/wiki/mine.md": "# Mine",
    "theme/extra.css": "",
}
OWN_MAIN = "{% extends 'base.html' %}{% block announce %}{{ page.url }}{% endblock %}"
# Material prints the copyright whenever it renders a page. This hook takes no part in the pages.
COUNTING_HOOK = """
    class Counted:
        def __str__(self):
            with open("renderings.txt", "a") as file:
                file.write("x")
            return "Copyright"

    def on_config(config):
        config.copyright = Counted()
"""


@pytest.mark.parametrize(
    ("theme", "site", "files"),
    [
        ({}, {}, {}),
        (
            {"features": FEATURES, "language": "de"},
            {"site_url": "https://example.invalid/a/", "use_directory_urls": False},
            {},
        ),
        ({}, {}, {"theme/main.html": OWN_MAIN}),
    ],
)
def test_a_page_in_a_kept_frame_is_what_material_would_render(tmp_path, theme, site, files):
    settings = {"theme": {"name": "material", "custom_dir": "theme"} | theme} | site
    repo = example_copy(tmp_path).write(AWKWARD | files).configure(site=settings)
    quick = Repo(repo.build().folder).snapshot()
    # With a hook that takes part, MkDocs and Material do all their own work.
    repo.write({"hook.py": "def on_files(files, config): pass"})
    repo.configure(site=settings | {"hooks": ["hook.py"]})
    different = Repo(repo.build().folder).changed_since(quick)
    assert [name for name in different if not name.startswith("pagefind/")] == []


@pytest.fixture
def counted(repo):
    """A site of forty notes that counts how often Material renders a page."""
    repo.write({f".atl/wiki/n{number}.md": f"Note {number}." for number in range(40)})
    return repo.write({"hook.py": COUNTING_HOOK}).configure(site={"hooks": ["hook.py"]})


def test_material_renders_one_frame_for_many_notes(counted):
    site = counted.build()
    assert "Copyright" in site.text("wiki/n7/")
    assert len(counted.read("renderings.txt")) < 10


@pytest.mark.parametrize("tool", ["mkdocs", "learnsite"])
def test_a_server_starts_before_it_has_rendered_any_note(counted, tool):
    with counted.serve(tool) as live:
        before = counted.read("renderings.txt")
        assert "Note 7." in live.get("wiki/n7/")
        assert counted.read("renderings.txt") == f"{before}x"


def test_after_an_edit_the_server_makes_only_the_file_that_is_asked_for(counted):
    counted.write({"docs/index.md": "# Home\n\nSee [a note](wiki/n7.md)."})
    with counted.serve() as live:
        assert live.fetch("wiki/n1/")
        renderings = counted.read("renderings.txt")
        counted.write({".atl/wiki/new.md": "Quince."})
        eventually(lambda: "Quince." in live.get("wiki/new/"))
        assert counted.read("renderings.txt") == renderings
        assert live.log.count("Building documentation") == 1
        assert "Note 7." in live.get("wiki/n7/")
