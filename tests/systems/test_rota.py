import json

import pytest

KNOWLEDGE = """
# Knowledge

## Caching: Edge
- **Keys — `a**b` and *.toml** — Body. <!-- paths: ["web/**"] --> <!-- 2026-03-04 sha:9f31c0a --> After the stamp.
- **Purge** — Quote `<!-- 2020-01-01 -->` here.

Loose paragraph. <!-- 2026-02-11 -->
- An untitled `one`. More.
  - Nested, and no bullet of its own.
## Glossary

- **shard** — One slice.
  - **Aliases:** slice, segment
  - **Not:** replica
  <!-- 2026-03-05 -->
"""


def hits(number, title="Purge"):
    return (
        json.dumps({"topic": "Caching: Edge", "title": title, "date": "2026-03-09"}) + "\n"
    ) * number


def sidecar(**record):
    return {
        "version": 1,
        "entries": {"Caching: Edge::Purge": record, "Other::Purge": {"tier": "deprecated"}},
    }


@pytest.mark.parametrize("folder", [".rota", ".hv"])
def test_bullets_and_terms_as_they_are_really_typed(repo, folder):
    repo.write({f"{folder}/KNOWLEDGE.md": KNOWLEDGE})
    assert [
        (entry.kind, entry.title, entry.status, entry.date, entry.line)
        for entry in repo.entries().values()
    ] == [
        ("knowledge", "Keys — `a**b` and *.toml", "provisional", "2026-03-04", 4),
        ("knowledge", "Purge", "provisional", "2026-02-11", 5),
        ("knowledge", "An untitled `one`", None, None, 8),
        ("term", "shard", None, "2026-03-05", 12),
    ]


def test_no_text_is_lost(repo):
    site = repo.write(
        {".rota/KNOWLEDGE.md": KNOWLEDGE.replace("Edge\n", "Edge\nA topic's intro.\n")}
    ).build("--strict")
    text = site.content("knowledge/caching-edge/").get_text()
    expected = (
        "A topic's intro.",
        "After the stamp.",
        "Loose paragraph.",
        "<!-- 2020-01-01 -->",
        "Nested, and",
        "web/**",
    )
    assert [words for words in expected if words not in text] == []
    assert "slice, segment" in site.content("glossary/").get_text()


@pytest.mark.parametrize(
    ("files", "tier"),
    [
        (
            {
                "knowledge-tier.json": sidecar(tier="provisional", hits=1),
                "knowledge-hits.jsonl": hits(1),
            },
            "provisional",
        ),
        (
            {
                "knowledge-tier.json": sidecar(tier="provisional", hits=1),
                "knowledge-hits.jsonl": hits(2) + '{"to',
            },
            "confirmed",
        ),
        (
            {
                "knowledge-tier.json": sidecar(tier="deprecated", hits=1),
                "knowledge-hits.jsonl": hits(5),
            },
            "deprecated",
        ),
        (
            {
                "knowledge-tier.json": {
                    "version": 2,
                    "entries": {"Q2FjaGluZzogRWRnZQ.UHVyZ2U": {"tier": "confirmed"}},
                }
            },
            "confirmed",
        ),
        (
            {"knowledge-hits.jsonl.ab.folding": hits(2), "knowledge-hits.jsonl": hits(1)},
            "confirmed",
        ),
        (
            {
                "knowledge-tier.json": sidecar(tier="provisional", hits=2)
                | {"foldedBuffer": "knowledge-hits.jsonl.ab.folding"},
                "knowledge-hits.jsonl.ab.folding": hits(2),
            },
            "provisional",
        ),
        (
            {
                "knowledge-hits.jsonl": hits(3),
                "knowledge-contradictions.json": {
                    "pending": [{"topic": "Caching: Edge", "title": " purge "}]
                },
            },
            "provisional",
        ),
        (
            {"knowledge-hits.jsonl": hits(1), "config.json": {"learn": {"promoteThreshold": 1}}},
            "confirmed",
        ),
        (
            {"knowledge-hits.jsonl": hits(1), "config.json": {"learn": {"promoteThreshold": 0}}},
            "provisional",
        ),
    ],
)
def test_the_effective_tier(repo, files, tier):
    repo.write(
        {".rota/KNOWLEDGE.md": KNOWLEDGE}
        | {f".rota/{name}": content for name, content in files.items()}
    )
    entry = repo.entries()["knowledge:caching-edge#purge"]
    assert (entry.status, entry.layer) == (tier, "history" if tier == "deprecated" else "current")


@pytest.mark.parametrize(
    ("content", "code"), [("{", "invalid-json"), ('{"version": 3}', "unknown-version")]
)
def test_a_bad_sidecar_costs_only_the_tiers(repo, content, code):
    repo.write({".rota/KNOWLEDGE.md": KNOWLEDGE, ".rota/knowledge-tier.json": content})
    assert len(repo.entries("knowledge")) == 3
    assert [problem.path for problem in repo.problems(code)] == [".rota/knowledge-tier.json"]


def test_umbrella_scopes_are_found_without_the_registry(repo):
    repo.write(
        {
            ".rota/KNOWLEDGE.md": "## Ui\n- **Same** — a\n",
            ".rota/knowledge/web/KNOWLEDGE.md": "## Ui\n- **Same** — b\n",
        }
    )
    assert [entry.url for entry in repo.entries().values()] == [
        "knowledge/ui/#same",
        "knowledge/web/ui/#same",
    ]


def test_a_superseded_decision_is_history_and_leads_to_its_successor(repo):
    text = '## Data\n\n### New\n\nRule.\n\n```\n### No\n```\n\n### Old\n\nRule.\n\n*Status.* Superseded 2026-05-02 by "new".\n\n<!-- 2026-03-04 -->\n'
    entries = repo.write({".rota/DECISIONS.md": text}).entries()
    assert [(e.id, e.status, e.layer, e.date, e.links) for e in entries.values()] == [
        ("decision:data#new", "active", "current", None, []),
        ("decision:data#old", "superseded", "history", "2026-03-04", ["decision:data#new"]),
    ]


def test_backlog_items_are_tickets(repo):
    backlog = """
        ## Bugs
        - **[B07] [P1] Cart loses `a**b`.** Text. Detail: `.rota/bugs/B07.md` Related: [F02] Since: 9f31c0a
        ## Completed
        - ~~**[F02] Wish list.** Text.~~ Done 2026-03-09 [`9f31c0a`] (dropped: see #7 (F3))
        - ~~**[T11] Never closed.** Text.
    """
    repo.write({".rota/BACKLOG.md": backlog, ".rota/bugs/B07.md": "# B07: Cart\n"})
    assert [(e.id, e.title, e.type, e.status, e.date) for e in repo.entries().values()] == [
        ("ticket:B07", "Cart loses `a**b`", "bug", "open", None),
        ("ticket:F02", "Wish list", "feature", "dropped", "2026-03-09"),
        ("ticket:T11", "Never closed", "task", "done", None),
        ("ticket-doc:B07/detail", "B07: Cart", "detail", None, None),
    ]
