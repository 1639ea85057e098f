"""`capture` in a repository whose wiki is not atl's."""

import json

INDEX = "# Wiki\n\n- [[frost]] — When it comes.\n\n## People\n\nNone yet.\n"


def capture(repo, *topics):
    learnings = [{"topic": topic, "kind": "decision", "body": f"On {topic}."} for topic in topics]
    return repo.json("capture", "--from", "-", input=json.dumps(learnings))


def test_it_updates_that_wiki_and_starts_no_twin(repo):
    repo.write({"docs/wiki/index.md": INDEX, "docs/wiki/concepts/Frost.md": "# Frost\n\nCold.\n"})
    capture(repo, "frost", "hail")
    assert not (repo.root / ".atl/wiki").exists()
    assert "- On frost." in repo.read("docs/wiki/concepts/Frost.md")
    assert "- On hail." in repo.read("docs/wiki/concepts/hail.md")
    assert repo.read("docs/wiki/index.md") == INDEX.replace(
        "comes.\n", "comes.\n- [[hail]] — On hail.\n"
    )
    assert repo.problems("dead-link") == []
    assert capture(repo, "frost", "hail")["changes"] == []


def test_atls_own_wiki_goes_first(repo):
    repo.write({"wiki/index.md": INDEX, "wiki/frost.md": "", ".atl/wiki/nets.md": ""})
    capture(repo, "frost")
    assert repo.read("wiki/frost.md") == ""


def test_the_journal_does_not_tell_of_a_page_that_becomes_private(repo):
    capture(repo.write({"wiki/index.md": INDEX, "wiki/frost.md": ""}), "canary")
    repo.write({"wiki/canary.md": "---\nprivate: true\n---\n"})
    assert repo.configure(layouts=["wiki"]).build().holding("canary") == []


def test_it_writes_only_to_pages_on_topics(repo):
    workings = {"wiki/log.md": "Log.", "wiki/AGENTS.md": "Rules.", "wiki/raw/hail.md": "Source."}
    capture(
        repo.write({"wiki/index.md": INDEX, "wiki/frost.md": ""} | workings),
        "log",
        "agents",
        "hail",
    )
    assert {path: repo.read(path) for path in workings} == workings
    assert "[[log-notes]]" in repo.read("wiki/index.md")


def test_the_sites_own_manual_is_no_such_wiki(repo):
    capture(
        repo.write({"docs/wiki/index.md": INDEX, "docs/wiki/frost.md": ""}).configure(), "frost"
    )
    assert repo.read("docs/wiki/frost.md") == ""


def test_a_replaced_fact_leaves_the_index_too(repo):
    repo.write(
        {"wiki/index.md": "* [[frost]]: Comes in May.\n", "wiki/frost.md": "Comes in May.\n"}
    )
    learning = {"topic": "frost", "body": "Comes in June.", "replaces": "Comes in May."}
    repo.run("capture", "--from", "-", input=json.dumps([learning]))
    assert repo.entries()["wiki:frost"].summary == "Comes in June."
