"""The topic lists that rota keeps in AGENTS.md or CLAUDE.md."""

import pytest

FILES = {
    "KNOWLEDGE.md": "# Knowledge\n\n## Caching: Edge\n- a\n## Empty\n\n## Glossary\n",
    "DECISIONS.md": "## Old\n\n### Gone\n\n*Status.* Retired 2026-01-01.\n",
}


def knowledge_block(tool, topics="- Caching: Edge\n- Empty\n- Glossary\n"):
    return (
        f"<!-- {tool}-knowledge-start -->\n"
        "## Project Knowledge\n\n"
        f"Durable learnings live in `.{tool}/KNOWLEDGE.md`. "
        "Consult it when work touches these topics:\n\n"
        f"{topics}\n"
        f"<!-- {tool}-knowledge-end -->\n"
    )


def empty_decisions_block(tool):
    return (
        f"<!-- {tool}-decisions-start -->\n"
        "## Project Decisions\n\n"
        f"Hard boundaries live in `.{tool}/DECISIONS.md`. "
        "Consult them before acting on work that touches these topics:\n\n"
        f"- _(no decisions yet — run `/{tool}-decide` to capture a hard boundary)_\n\n"
        f"<!-- {tool}-decisions-end -->\n"
    )


@pytest.mark.parametrize("tool", ["rota", "hv"])
def test_the_exact_text(repo, tool):
    repo.write({f".{tool}/{name}": text for name, text in FILES.items()})
    repo.write({"AGENTS.md": "# A", "CLAUDE.md": "# C\n"})
    repo.run("sync")
    assert repo.read("CLAUDE.md") == "# C\n"
    assert (
        repo.read("AGENTS.md") == f"# A\n\n{knowledge_block(tool)}\n{empty_decisions_block(tool)}"
    )


def test_rota_takes_over_hvs_block_in_place_and_leaves_its_siblings(repo):
    sibling = "\nProse.\n\n<!-- hv-vision-start -->\nOurs.\n<!-- hv-vision-end -->\n"
    repo.write({".rota/KNOWLEDGE.md": FILES["KNOWLEDGE.md"]})
    repo.write({"CLAUDE.md": knowledge_block("hv", "- Old\n") + sibling})
    repo.run("sync")
    assert repo.read("CLAUDE.md") == knowledge_block("rota") + sibling


def test_a_repository_under_an_umbrella_lists_both_scopes(repo):
    repos = {"repos": [{"name": "web", "path": "./web"}, {"name": "far", "path": "../far"}]}
    repo.write(
        {
            ".rota/KNOWLEDGE.md": "## Shared\n",
            ".rota/knowledge/web/KNOWLEDGE.md": "## Own\n## Shared\n",
            ".rota/repos.json": repos,
        }
    )
    repo.write({"web/CLAUDE.md": "", "../far/CLAUDE.md": ""}).run("sync")
    assert repo.read("web/CLAUDE.md") == knowledge_block("rota", "- Shared\n- Own\n")
    assert repo.read("../far/CLAUDE.md") == ""


def test_the_block_that_rota_writes_for_a_topic_like_an_import_is_current(repo):
    repo.write(
        {".rota/KNOWLEDGE.md": "## @types\n", "AGENTS.md": knowledge_block("rota", "- @types\n")}
    )
    assert repo.json("sync", "--check")["changes"] == []


def test_the_blank_lines_that_prettier_adds_leave_a_block_current(repo):
    formatted = knowledge_block("rota").replace("-->\n", "-->\n\n", 1)
    repo.write({".rota/KNOWLEDGE.md": FILES["KNOWLEDGE.md"], "AGENTS.md": formatted})
    assert repo.json("sync", "--check")["changes"] == []
