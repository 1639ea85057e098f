"""Real repositories' files. See the manual's development page for where they come from."""

import re
from collections import Counter

import comrak
import lxml.html
import pytest

from learnsite import cache
from learnsite.catalog.links.link_graph import references
from learnsite.catalog.load import load
from learnsite.source.config.project import open_project
from learnsite.source.worktree import WorkTree
from tests.harness import Repo, Site, child
from tests.samples import candidate

COUNTS = {
    "atl-team": {"agent": 13, "child": 169, "skill": 3},
    "atl-v2": {"agent": 11, "child": 69, "skill": 30, "note": 1},
    "canon": {"ticket": 8, "ticket-doc": 14, "learning": 7},
    "canon-extra/excerpts": {"learning": 13},
    "canon-extra/generated": {"ticket": 2, "ticket-doc": 3, "learning": 2},
    "canon-extra/reconstructed": {"ticket": 1, "learning": 1},
    "rota": {"knowledge": 23, "term": 3, "decision": 1, "ticket": 6, "ticket-doc": 1},
    "rota-early": {"knowledge": 4},
    "rota-synthetic": {"knowledge": 4, "term": 1, "decision": 3},
    "21ideas-wiki": {"wiki": 164},
}
BLOCKS = [
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "p",
    "ul",
    "ol",
    "li",
    "pre",
    "blockquote",
    "table",
    "tr",
    "th",
    "td",
    "hr",
]


def structure(element):
    """Return the name and the depth of each block element below this one."""
    blocks = element.iterdescendants(*BLOCKS)
    return [(block.tag, len(list(block.iterancestors(*BLOCKS)))) for block in blocks]


@pytest.mark.parametrize("name", COUNTS)
def test_each_corpus_builds_whole(corpus, name):
    repo = corpus(name)
    site = repo.build()
    assert Counter(entry["kind"] for entry in site.catalog.values()) == COUNTS[name]
    assert "ERROR" not in site.log
    assert "[secret]" not in site.log
    assert site.dead_links() == []
    if name == "atl-team":
        children = [entry for entry in site.catalog.values() if entry["kind"] == "child"]
        for entry in children:
            (note,) = lxml.html.fromstring(site.text(entry["url"])).xpath("//*[@data-source]")
            ours = structure(note)
            assert ours == structure_by_comrak(repo.read(entry["source"])), entry["source"]


def tickets(entries, *statuses):
    return [entry for entry in entries if entry["kind"] == "ticket" and entry["status"] in statuses]


def relations(entries, *types):
    return [one for entry in entries for one in entry["relations"] if one["type"] in types]


def tasks(site):
    """Return the ticked boxes of all features, and all their boxes."""
    bars = site.content("tickets/").select("progress")
    return sum(int(bar["value"]) for bar in bars), sum(int(bar["max"]) for bar in bars)


@pytest.fixture
def unconfigured(corpus, tmp_path):
    """Return a function that builds a corpus as it is, and gives its site and its entries."""

    def build(name):
        log = corpus(name).run("build", "-d", tmp_path / "site").stderr
        site = Site(tmp_path / "site")
        assert "[secret]" not in log
        assert site.dead_links() == []
        return site, list(site.catalog.values())

    return build


def test_compound(unconfigured):
    _, entries = unconfigured("compound")
    folders = Counter(
        (entry["kind"], entry["source"].split("/")[1])
        for entry in entries
        if "/" in entry["source"]
    )
    assert folders["solution", "solutions"] == 80
    assert folders["plan", "plans"] == 111
    assert folders["plan", "brainstorms"] == 29
    with_origin = [entry for entry in entries if "origin" in entry["properties"]]
    assert Counter(bool(entry["relations"]) for entry in with_origin) == {True: 26, False: 8}


def test_backlog(unconfigured, tmp_path):
    _, entries = unconfigured("backlog")
    live = tickets(entries, "done", "to do")
    assert len(live) == 613
    counts = [len(tickets(entries, status)) for status in ("done", "archived", "draft")]
    assert counts == [576, 45, 0]
    assert len(tickets(Repo(tmp_path / "backlog").json("list")["entries"], "draft")) == 16
    assert len(relations(live, "depends-on")) == 88
    assert len(relations(live, "parent")) == 117


def test_openspec(unconfigured):
    _, entries = unconfigured("openspec")
    assert Counter(entry["kind"] for entry in entries)["spec"] == 36
    assert len(tickets(entries, "active")) == 22
    assert len(tickets(entries, "archived")) == 83
    assert len(relations(entries, "changes")) == 149


def test_beads(unconfigured):
    _, entries = unconfigured("beads")
    assert len(tickets(entries, "closed")) == 208
    assert len(tickets(entries, "open", "in_progress")) == 16
    assert len(relations(entries, "depends-on", "parent", "related")) == 183


@pytest.mark.parametrize(
    ("name", "counts", "boxes"),
    [
        ("kiro", {("kiro", "ticket"): 13, ("rules", "instruction"): 4}, (299, 330)),
        (
            "speckit",
            {("spec-kit", "ticket"): 4, ("adr", "decision"): 6, ("memories", "note"): 20},
            (379, 389),
        ),
        ("memory-bank", {("memories", "note"): 6, ("rules", "instruction"): 3}, None),
        ("madr", {("adr", "decision"): 19}, None),
    ],
)
def test_the_other_layouts(unconfigured, name, counts, boxes):
    site, entries = unconfigured(name)
    found = Counter((entry["system"], entry["kind"]) for entry in entries)
    assert {key: found[key] for key in counts} == counts
    assert not [
        entry for entry in entries if re.search(r"template|\.kiro/settings", entry["source"])
    ]
    assert (tasks(site) if boxes else None) == boxes


def structure_by_comrak(text):
    """Return the structure that comrak gives this text, which is how GitHub reads it."""
    extensions = comrak.ExtensionOptions()
    extensions.table = True
    extensions.tasklist = True
    extensions.strikethrough = True
    extensions.autolink = True
    extensions.front_matter_delimiter = "---"
    html = comrak.render_markdown(text, extension_options=extensions)
    return structure(lxml.html.fragment_fromstring(html, create_parent="div"))


@pytest.mark.parametrize(
    ("name", "code", "number"),
    [("atl-team", "dead-link", 2), ("atl-v2", "invalid-yaml", 5), ("21ideas-wiki", "dead-link", 1)],
)
def test_known_faults(corpus, name, code, number):
    assert sum(len(finding.places) for finding in corpus(name).problems(code)) == number


@pytest.mark.parametrize(
    ("name", "changed"),
    [("atl-team", []), ("canon", []), ("atl-v2", ["teams/dotnet-team/agents/dotnet-api/agent.md"])],
)
def test_what_sync_changes(corpus, name, changed):
    repo = corpus(name)
    before = repo.snapshot()
    repo.run("sync")
    assert repo.changed_since(before) == changed


def test_one_child_changes_one_entry(corpus):
    repo = corpus("atl-team")
    owner = "agents/api-agent/agent.md"
    path = "agents/api-agent/children/zebra.md"
    before = repo.snapshot()
    for summary in ("Added.", "Changed."):
        repo.write({path: child(summary)}).run("sync")
        assert repo.changed_since(before) == [owner, path]
        added = f"\n---\n\n### Zebra\n{summary}\n-> [Details](children/zebra.md)\n"
        assert repo.read(owner) == before[owner].decode() + added
    (repo.root / path).unlink()
    repo.run("sync")
    assert repo.changed_since(before) == []


def test_the_wikilinks_of_21ideas_resolve_with_their_fragments(corpus):
    repo = corpus("21ideas-wiki")
    with cache.using(cache.Memory()):
        catalog = load(WorkTree(repo.root), open_project(repo.root).options)
        links = [(entry, link) for entry in catalog.entries for link, *_ in references(entry)]
    wikilinks = [(entry, link) for entry, link in links if link.form == "wikilink"]
    resolved = []
    for entry, link in wikilinks:
        target = catalog.target(entry, link.form, link.target)
        if target.entry and not target.fault:
            resolved.append(link)
    assert len(wikilinks) == 2932
    assert len(resolved) == 2931
    assert len([link for link in resolved if "#" in link.target]) >= 350
    (dead,) = repo.problems("dead-link")
    assert "lightning network" in repo.read(dead.path).split("\n")[dead.line - 1]


def test_effective_tiers(corpus):
    bullets = corpus("rota-synthetic").entries("knowledge").values()
    tiers = {entry.title: entry.status for entry in bullets}
    assert tiers["Purge is slow"] == "confirmed"
    assert tiers["Keys carry the locale"] == "provisional"


def test_no_word_of_an_awkward_bullet_is_lost(corpus):
    repo = corpus("rota-early")
    site = repo.build()
    shown = " ".join(site.content(entry["url"]).get_text() for entry in site.catalog.values())
    typed = re.sub(r"<!-- \d{4}.*?-->", "", repo.read(".rota/KNOWLEDGE.md").partition("\n## ")[2])
    assert set(re.findall(r"[a-z]+", typed)) - set(re.findall(r"[a-z]+", shown)) == set()


@pytest.mark.parametrize(
    "name",
    [
        "excerpts",
        "real/2026-09-11",
        "real/2026-09-12",
        "real/2026-10-22-0225",
        "real/2026-10-22-0507",
    ],
)
def test_every_real_row_survives_a_sweep_of_another_ticket(corpus, name):
    repo = corpus(f"canon-extra/{name}")

    def rows():
        lines = []
        for file, data in repo.snapshot().items():
            if file.startswith("LEARNINGS"):
                lines += data.decode().split("\n")
        return Counter(line for line in lines if line.startswith("| 20"))

    before = rows()
    repo.write(candidate("t-zzzz")).run("sweep", "t-zzzz")
    after = rows()
    assert before - after == Counter()
    assert (after - before).total() == 1


def test_sync_shortens_rotas_topic_lists_and_nothing_else(corpus):
    repo = corpus("rota")
    (change,) = repo.json("sync")["changes"]
    below_header = change["diff"].split("\n")[2:]
    changed_lines = [line for line in below_header if line[0] in "+-"]
    removed_bullet = "-- "
    assert [line[:3] for line in changed_lines] == [removed_bullet] * 10


def test_an_umbrellas_repository_gets_its_own_list(corpus):
    repo = corpus("rota-synthetic").write({"AGENTS.md": "# Umbrella\n"})
    repo.run("sync")
    assert repo.read("AGENTS.md").endswith("topics:\n\n- Storage\n\n<!-- rota-decisions-end -->\n")
    assert repo.read("web/CLAUDE.md").count("<!-- rota-knowledge") == 2
    assert "hv:" not in repo.read("web/CLAUDE.md")
