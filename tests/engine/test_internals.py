"""The server's side of `engine/internals.py` is tested through `mkdocs serve`, in test_serve.py."""

import pytest

from tests.harness import Repo, example_copy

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
}


@pytest.mark.parametrize(
    ("theme", "site", "files"),
    [
        ({}, {}, {}),
        (
            {"features": FEATURES, "language": "de"},
            {"site_url": "https://example.invalid/a/", "use_directory_urls": False},
            {},
        ),
        (
            {},
            {},
            {
                "theme/main.html": "{% extends 'base.html' %}{% block announce %}{{ page.url }}{% endblock %}"
            },
        ),
    ],
)
def test_a_page_made_from_kept_parts_is_what_material_would_render(tmp_path, theme, site, files):
    repo = example_copy(tmp_path).write(AWKWARD | files | {"theme/extra.css": ""})
    repo.configure(site={"theme": {"name": "material", "custom_dir": "theme"} | theme} | site)
    quick = Repo(repo.build().folder).snapshot()
    # With a partial overridden and a hook that takes part, MkDocs and Material do all their own work.
    repo.write({"theme/partials/unused.html": "", "hook.py": "def on_files(files, config): pass"})
    repo.configure(
        site={"theme": {"name": "material", "custom_dir": "theme"} | theme, "hooks": ["hook.py"]}
        | site
    )
    assert [
        name
        for name in Repo(repo.build().folder).changed_since(quick)
        if not name.startswith("pagefind/")
    ] == []
