"""A server finds single files, and watches the outline, by the table of pages."""

import pytest

from learnsite.catalog.load import load
from learnsite.site import assemble
from learnsite.site.assemble import Assembly
from learnsite.site.page import Page, Settings, index_file
from learnsite.site.pages.table import PAGE_TYPES, PageType
from learnsite.source.config.options import Options
from learnsite.source.worktree import WorkTree
from tests.harness import example_copy


def assembly_of(repo, *, exporting=False):
    options = Options(repo.root)
    source = WorkTree(repo.root)
    return Assembly(load(source, options), options, Settings("Test", exporting=exporting), source)


@pytest.mark.parametrize("exporting", [False, True])
def test_every_file_of_the_site_can_be_found_alone(tmp_path, exporting):
    repo = example_copy(tmp_path)
    repo.write({f".atl/wiki/{number}.md": "[a](seat-holds.md)" for number in range(101)})
    assembly = assembly_of(repo, exporting=exporting)
    outputs = assembly.whole().outputs
    assert any(output.file.startswith("related/") for output in outputs)
    for output in outputs:
        assert assembly.find(output.file).file == output.file
    assert assembly.find("wiki/absent/index.html") is None


@pytest.mark.parametrize(
    ("files", "changes_outline"),
    [
        ({".atl/wiki/a.md": "# Another title"}, False),
        ({".atl/wiki/0.md": "# A new first note"}, False),
        ({".atl/wiki/a.md": "---\ntags: [first]\n---\n"}, True),
        ({".rota/KNOWLEDGE.md": "## T\n- **A** — A new section."}, True),
        ({".tickets/t-0001/ticket.md": "---\ncreated: 2026-01-01\n---\n# Now a feed"}, True),
    ],
)
def test_the_outline_changes_only_with_what_the_theme_shows(repo, files, changes_outline):
    repo.write({".atl/wiki/a.md": "# A", ".tickets/t-0001/ticket.md": "# Undated"})
    before = assembly_of(repo).outline()
    after = assembly_of(repo.write(files)).outline()
    assert (after != before) == changes_outline


def test_a_new_page_needs_only_a_row(repo, monkeypatch):
    def outputs(site):
        if site.catalog.entries:
            yield Page(index_file(site.free_folder("extra")), "Extra", lambda: "Hello", "overview")

    repo.write({".atl/wiki/a.md": "# A"})
    before = assembly_of(repo).outline()
    monkeypatch.setattr(assemble, "PAGE_TYPES", (*PAGE_TYPES, PageType(outputs)))
    assembly = assembly_of(repo)
    assert assembly.outline() != before
    assert assembly.find("extra/index.html").render() == "Hello"
    assert "Extra" in [page.title for page in assembly.whole().pages]
