"""Reading rota's knowledge, decisions and backlog."""

import json

import pytest

from learnsite import cache
from learnsite.source.config.options import Options
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems import rota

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


SIDECAR = "knowledge-tier.json"
BUFFER = "knowledge-hits.jsonl"
FOLDING = "knowledge-hits.jsonl.ab.folding"
QUEUE = "knowledge-contradictions.json"
ENCODED_KEY = "Q2FjaGluZzogRWRnZQ.UHVyZ2U"


def hits(number):
    """Return a buffer with so many hits of the bullet "Purge"."""
    hit = {"topic": "Caching: Edge", "title": "Purge", "date": "2026-03-09"}
    return f"{json.dumps(hit)}\n" * number


def sidecar(**record):
    """Return a tier file with this record for "Purge", and one for a namesake elsewhere."""
    return {
        "version": 1,
        "entries": {"Caching: Edge::Purge": record, "Other::Purge": {"tier": "deprecated"}},
    }


@pytest.mark.parametrize("folder", [".rota", ".hv"])
def test_bullets_and_terms_as_they_are_really_typed(repo, folder):
    entries = repo.write({f"{folder}/KNOWLEDGE.md": KNOWLEDGE}).entries().values()
    rows = [(entry.kind, entry.title, entry.status, entry.date, entry.line) for entry in entries]
    assert rows == [
        ("knowledge", "Keys — `a**b` and *.toml", "provisional", "2026-03-04", 4),
        ("knowledge", "Purge", "provisional", "2026-02-11", 5),
        ("knowledge", "An untitled `one`", None, None, 8),
        ("term", "shard", None, "2026-03-05", 12),
    ]


def test_no_text_is_lost(repo):
    repo.write({".rota/KNOWLEDGE.md": KNOWLEDGE.replace("Edge\n", "Edge\nA topic's intro.\n")})
    site = repo.build("--strict")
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


TIER_CASES = {
    "below the threshold": (
        {SIDECAR: sidecar(tier="provisional", hits=1), BUFFER: hits(1)},
        "provisional",
    ),
    "at the threshold, with a torn line": (
        {SIDECAR: sidecar(tier="provisional", hits=1), BUFFER: hits(2) + '{"to'},
        "confirmed",
    ),
    "hits revive nothing": (
        {SIDECAR: sidecar(tier="deprecated", hits=1), BUFFER: hits(5)},
        "deprecated",
    ),
    "version 2": (
        {SIDECAR: {"version": 2, "entries": {ENCODED_KEY: {"tier": "confirmed"}}}},
        "confirmed",
    ),
    "a buffer that is being folded": ({FOLDING: hits(2), BUFFER: hits(1)}, "confirmed"),
    "a buffer that has been folded": (
        {
            SIDECAR: sidecar(tier="provisional", hits=2) | {"foldedBuffer": FOLDING},
            FOLDING: hits(2),
        },
        "provisional",
    ),
    "a contradiction": (
        {BUFFER: hits(3), QUEUE: {"pending": [{"topic": "Caching: Edge", "title": " purge "}]}},
        "provisional",
    ),
    "a lower threshold": (
        {BUFFER: hits(1), "config.json": {"learn": {"promoteThreshold": 1}}},
        "confirmed",
    ),
    "an invalid threshold": (
        {BUFFER: hits(1), "config.json": {"learn": {"promoteThreshold": 0}}},
        "provisional",
    ),
}


@pytest.mark.parametrize(("files", "tier"), TIER_CASES.values(), ids=TIER_CASES)
def test_the_effective_tier(repo, files, tier):
    repo.write({".rota/KNOWLEDGE.md": KNOWLEDGE})
    repo.write({f".rota/{name}": content for name, content in files.items()})
    entry = repo.entries()["knowledge:caching-edge#purge"]
    assert entry.status == tier
    assert entry.layer == ("history" if tier == "deprecated" else "current")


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
    text = """
        ## Data

        ### New

        Rule.

        ```
        ### No
        ```

        ### Old

        Rule.

        *Status.* Superseded 2026-05-02 by "new".

        <!-- 2026-03-04 -->
    """
    entries = repo.write({".rota/DECISIONS.md": text}).entries().values()
    rows = [(entry.id, entry.status, entry.layer, entry.date, entry.links) for entry in entries]
    assert rows == [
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
    entries = repo.entries().values()
    rows = [(entry.id, entry.title, entry.type, entry.status, entry.date) for entry in entries]
    assert rows == [
        ("ticket:B07", "Cart loses `a**b`", "bug", "open", None),
        ("ticket:F02", "Wish list", "feature", "dropped", "2026-03-09"),
        ("ticket:T11", "Never closed", "task", "done", None),
        ("ticket-doc:B07/detail", "B07: Cart", "detail", None, None),
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [("```\n", "```\n"), ("~~~\n", "~~~\n"), ("<!--\n", "-->\n"), ("---\nitems:\n", "---\n")],
)
def test_an_item_in_code_a_comment_or_front_matter_is_none(repo, before, after):
    repo.write({".rota/BACKLOG.md": f"{before}- **[B01] Hidden.**\n{after}- **[B02] Shown.**\n"})
    assert list(repo.entries()) == ["ticket:B02"]


PROJECT = {
    ".rota/KNOWLEDGE.md": KNOWLEDGE,
    f".rota/{BUFFER}": hits(1),
    ".rota/DECISIONS.md": "## Data\n### One\nA rule.\n### Two\nAnother.\n",
    ".rota/BACKLOG.md": "- **[B01] First.** Slow.\n- **[B02] Second.** Wrong.\n",
    ".rota/bugs/B01.md": "# First\nA trace.\n",
    ".rota/bugs/B02.md": "# Second\n",
}


def read_with(memory, repo):
    """Read the project as `serve` does at each change."""
    with cache.using(memory):
        entries = list(rota.read(Tree(WorkTree(repo.root), Options(repo.root))))
    memory.prune()
    return entries


@pytest.mark.parametrize(
    ("path", "old", "new", "remade"),
    [
        (".rota/KNOWLEDGE.md", "Quote", "Now quote", ["knowledge:caching-edge#purge"]),
        (".rota/KNOWLEDGE.md", "One slice", "A slice", ["term:shard"]),
        (f".rota/{BUFFER}", hits(1), hits(2), ["knowledge:caching-edge#purge"]),
        (".rota/DECISIONS.md", "A rule", "The rule", ["decision:data#one"]),
        (".rota/BACKLOG.md", "Slow", "Very slow", ["ticket:B01", "ticket-doc:B01/detail"]),
        (".rota/bugs/B01.md", "A trace", "Two traces", ["ticket-doc:B01/detail"]),
    ],
)
def test_an_edit_remakes_only_the_entries_that_it_changes(repo, path, old, new, remade):
    repo.write(PROJECT)
    memory = cache.Memory()
    first = read_with(memory, repo)
    assert read_with(memory, repo) == first  # entries are equal only if they are one object
    repo.write({path: repo.read(path).replace(old, new)})
    assert [entry.id for entry in read_with(memory, repo) if entry not in first] == remade
