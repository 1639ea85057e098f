import pytest


@pytest.fixture
def wiki(repo):
    repo.configure(folders=[{"path": "wiki"}])
    note = "---\naliases: [backoff]\n---\n## The Cap\n\nText ^cap\n"
    return repo.write({"wiki/net/retry.md": note})


@pytest.mark.parametrize(
    "link",
    [
        "[[retry]]",
        "[[Retry|a label]]",
        "[[net/retry.md]]",
        "[[wiki/net/retry]]",
        "[[backoff]]",
        "![[retry]]",
        "[[retry#The Cap]]",
        "[[retry#^cap]]",
        "[x](net/retry.md#the-cap)",
        "[x](/wiki/net/retry.md)",
        "[x](net/retry)",
        "[x](wiki/net/retry.md)",
        "[x](net\\\\Retry.md)",
        '<a href="net/retry.md">x</a>',
    ],
)
def test_ways_to_name_a_note(wiki, link):
    wiki.write({"wiki/a.md": link})
    assert wiki.entries()["wiki:wiki/a"].links == ["wiki:wiki/net/retry"]
    assert wiki.problems("dead-link") == []


def test_of_two_notes_the_nearer_wins_and_a_tie_is_a_warning(wiki):
    wiki.write(
        {"wiki/db/retry.md": "", "wiki/db/pool.md": "[[retry]]", "wiki/top.md": "\n\n[[retry]]"}
    )
    assert wiki.entries()["wiki:wiki/db/pool"].links == ["wiki:wiki/db/retry"]
    (problem,) = wiki.problems("ambiguous-link")
    assert problem.severity == "warning"
    assert problem.path == "wiki/top.md"
    assert problem.line == 2
    assert "wiki/db/retry.md or wiki/net/retry.md" in problem.message


@pytest.mark.parametrize(
    ("path", "text", "severity"),
    [
        (".atl/wiki/a.md", "[x](gone.md)", "warning"),
        (".atl/wiki/a.md", "[x](#no-such-heading)", "warning"),
        (".atl/wiki/a.md", "![x](gone.png)", "warning"),
        (".atl/wiki/a.md", "[x](../../../outside.md)", "warning"),
        (".atl/journal/2026-01-01.md", "[x](gone.md)", "info"),
        (".atl/wiki/a.md", "[x](../../build/report.md)", "info"),
        (".atl/wiki/a.md", "---\nstatus: superseded by [7](007-gone.md)\n---\n", "warning"),
    ],
)
def test_how_much_a_dead_link_matters(repo, path, text, severity):
    repo.write({path: text, ".gitignore": "build/\n"}).commit()
    (problem,) = repo.problems("dead-link", "unpublished-link")
    assert problem.severity == severity


def test_placeholders_and_other_schemes_are_not_dead(repo):
    links = "[a](children/{topic}.md) [b](.../x.md) [c](vscode://x) [d](https://example.invalid)"
    repo.write({".atl/wiki/a.md": links})
    assert repo.problems("dead-link") == []
