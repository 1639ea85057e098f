import pytest

FILES = {
    "KNOWLEDGE.md": "# Knowledge\n\n## Caching: Edge\n- a\n## Empty\n\n## Glossary\n",
    "DECISIONS.md": "## Old\n\n### Gone\n\n*Status.* Retired 2026-01-01.\n",
}


def knowledge_block(word, topics="- Caching: Edge\n- Empty\n- Glossary\n"):
    return (
        f"<!-- {word}-knowledge-start -->\n## Project Knowledge\n\n"
        f"Durable learnings live in `.{word}/KNOWLEDGE.md`. Consult it when work touches these topics:\n\n"
        f"{topics}\n<!-- {word}-knowledge-end -->\n"
    )


@pytest.mark.parametrize("word", ["rota", "hv"])
def test_the_exact_text(repo, word):
    repo.write(
        {f".{word}/{name}": text for name, text in FILES.items()}
        | {"AGENTS.md": "# A", "CLAUDE.md": "# C\n"}
    ).run("sync")
    assert repo.read("CLAUDE.md") == "# C\n"
    assert repo.read("AGENTS.md") == (
        f"# A\n\n{knowledge_block(word)}\n<!-- {word}-decisions-start -->\n## Project Decisions\n\n"
        f"Hard boundaries live in `.{word}/DECISIONS.md`. Consult them before acting on work that touches these topics:\n\n"
        f"- _(no decisions yet — run `/{word}-decide` to capture a hard boundary)_\n\n<!-- {word}-decisions-end -->\n"
    )


def test_rota_takes_over_hvs_block_in_place_and_leaves_its_siblings(repo):
    sibling = "\nProse.\n\n<!-- hv-vision-start -->\nOurs.\n<!-- hv-vision-end -->\n"
    repo.write(
        {
            ".rota/KNOWLEDGE.md": FILES["KNOWLEDGE.md"],
            "CLAUDE.md": knowledge_block("hv", "- Old\n") + sibling,
        }
    ).run("sync")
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
