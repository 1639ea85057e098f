from tests.harness import child
from tests.platforms import allowed


def test_a_clash_gets_a_suffix_and_children_follow_their_agent(repo):
    for team in ("blue", "red"):
        repo.write(
            {
                f"teams/{team}/agents/dev/agent.md": "# Dev\n",
                f"teams/{team}/agents/dev/children/x.md": child("X"),
            }
        )
    first, first_child, second, second_child = (entry.url for entry in repo.entries().values())
    assert first == "agents/dev/"
    assert first_child == "agents/dev/x/"
    assert second.startswith("agents/dev-")
    assert second_child == f"{second}x/"


def test_awkward_names_get_pages_that_work(repo):
    names = [
        "index",
        "README",
        "a b",
        "A B",
        "50%",
        "what?",
        "c#",
        "说明",
        "x.y",
        "page-2.html",
        "sub/index",
        "sub",
    ]
    repo.write({allowed(f"notes/{name}.md"): f"# Note {n}\n" for n, name in enumerate(names)})
    notes = len(repo.snapshot())  # one fewer where letter case does not count
    repo.write(
        {
            ".tickets/t/ticket.md": "---\nid: ../../.up\n---\n",
            ".rota/KNOWLEDGE.md": "## ..\n- **?** — a\n- **?** — b\n",
        }
    )
    site = repo.configure(folders=[{"path": "notes"}]).build("--strict")
    urls = [entry["url"] for entry in site.catalog.values()]
    assert len({url.lower() for url in urls}) == notes + 3
    assert not any(segment.startswith(".") for url in urls for segment in url.split("/"))
    for entry in site.catalog.values():
        assert site.note(entry["url"])["data-source"] == entry["source"]
    assert site.dead_links() == []


def test_topics_with_the_same_slug_stay_apart(repo):
    repo.write({".rota/KNOWLEDGE.md": "## C++\n- **A** — a\n## C#\n- **B** — b\n- **C** — c\n"})
    first, second, third = (entry.url.partition("#")[0] for entry in repo.entries().values())
    assert first != second
    assert second == third
