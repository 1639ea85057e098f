"""Hidden text stays out of every block and every output, and what looks private off the site."""

import base64
import json
import os
import re
from random import Random

import pytest

from tests.harness import Repo, Site, child
from tests.recording import close, give, signal
from tests.samples import MARK, PRIVATE, candidate, learnings, row

PASSWORD = "Canary4pool-x9"
SNIPPETS = {"markdown_extensions": ["admonition", "pymdownx.snippets"]}


def written_with(repo, before, text):
    """Return the files that have changed since a snapshot, and hold this text."""
    now = repo.snapshot()
    return [name for name in repo.changed_since(before) if text in now[name].decode().lower()]


def opening_with(text):
    """Return a source for each kind of block, whose summary would be this text."""
    return {
        "notes/a.md": f"# A\n\n{text}",
        ".atl/wiki/a.md": f"# A\n\n{text}",
        "agents/a/children/a.md": child(text.partition("\n")[0], text),
    } | candidate("t-0001", evaluator=text)


HOMES = {"CLAUDE.md": "# P\n", "agents/a/agent.md": "# A\n"}
OPENINGS = [
    f"The canary earns 90k. {MARK}\n\nShown here.",
    f"Shown here with {PASSWORD}.\n\n```\nDB_PASSWORD={PASSWORD}\n```",
    "Shown here. <!-- a canary remark -->",
]


@pytest.mark.parametrize("text", OPENINGS, ids=["a mark", "a password", "a comment"])
def test_a_summary_is_made_from_the_screened_note(repo, text):
    before = repo.write(HOMES | opening_with(text)).configure(layouts="auto").commit().snapshot()
    repo.run("sync", "--add-index", "notes")
    repo.run("review", "promote", "t-0001", "--to", "PROMOTED.md")
    assert repo.read("CLAUDE.md").count("— Shown here") == 2
    assert "Shown here" in repo.read("PROMOTED.md")
    assert written_with(repo, before, "canary") == []
    assert repo.build().holding("canary") == []


@pytest.mark.parametrize(
    "hide",
    [f"{{}} {MARK}\n\nShown here.", "Shown here. <!-- {} -->"],
    ids=["a mark", "a comment"],
)
def test_text_that_is_hidden_after_it_was_copied_leaves_the_site_and_the_blocks(repo, hide):
    secret = "The canary earns 90k."
    repo.write(HOMES | opening_with(secret)).run("sync", "--add-index", "notes")
    give(repo, {"topic": "a", "kind": "decision", "body": secret})
    repo.write({"CLAUDE.md": repo.read("CLAUDE.md").replace("**Wiki", "### Curated\n**Wiki")})
    repo.configure(layouts="auto", sync="never").commit().write(opening_with(hide.format(secret)))
    site = repo.build()
    assert site.holding("canary") == []
    assert "copied from text that its note now hides" in site.log
    repo.run("sync")
    assert not [name for name in (*HOMES, "LEARNINGS.md") if "canary" in repo.read(name)]


def test_a_short_finding_that_is_marked_after_the_sweep_leaves_its_row(repo):
    repo.write(candidate("t-0001", lesson="Canary earns.")).run("sweep", "--full")
    repo.commit().write(candidate("t-0001", lesson=f"Canary earns. {MARK}")).run("sync")
    assert "| From the source. |" in repo.read("LEARNINGS.md")


def test_a_password_that_follows_a_flag_leaves_its_row(repo):
    lesson = f"Use `mysql -p{PASSWORD}` here."
    repo.write(candidate("t-0001", lesson=lesson))
    repo.write({"LEARNINGS.md": learnings(row("t-0001", lesson))}).run("sync")
    assert "`mysql -pREDACTED`" in repo.read("LEARNINGS.md")


def test_a_note_that_is_marked_as_a_whole_takes_its_documents_along(repo):
    repo.write({".tickets/t-0001/ticket.md": f"# Pay {MARK}", ".tickets/t-0001/plan.md": "canary"})
    assert repo.build().holding("canary") == []


@pytest.mark.parametrize("hide", [f"{{}} {MARK}", "<!-- {} -->"], ids=["a mark", "a comment"])
def test_no_earlier_version_shows_what_is_hidden_today(repo, hide):
    secret = "The canary earns 90k."
    repo.write({"CLAUDE.md": "# P\n", ".atl/wiki/a.md": f"# A\n\n{secret}"}).run("sync")
    repo.write({".rota/KNOWLEDGE.md": f"## T\n- **Pay** — Monthly. {secret}"})
    repo.configure(layouts="auto", commits="diffs", sync="never").commit()
    repo.write({".atl/wiki/a.md": f"# A\n\n{hide.format(secret)}"})
    repo.write({".rota/KNOWLEDGE.md": f"## T\n- **Pay** — Monthly. {hide.format(secret)}"}).commit()
    for flags in ((), ("--at", "HEAD~1")):
        repo.run("build", "-d", repo.root.with_name("site"), *flags)
        assert Site(repo.root.with_name("site")).holding("canary") == []


def test_a_block_that_holds_a_leak_is_mended_without_any_history(repo):
    leak = "Shown here. &lt;!-- a canary remark --&gt;"
    block = f"<!-- wiki:index:start -->\n- [a](.atl/wiki/a.md) — {leak}\n<!-- wiki:index:end -->\n"
    table = learnings(row("t-0001", f"Shown here with {PASSWORD}."))
    repo.write({"CLAUDE.md": block, ".atl/wiki/a.md": OPENINGS[2], "LEARNINGS.md": table})
    repo.write(candidate("t-0001", evaluator=OPENINGS[1])).run("sync")
    assert repo.read("CLAUDE.md") == block.replace(leak, "Shown here.")
    assert repo.read("LEARNINGS.md") == table.replace(PASSWORD, "REDACTED")


def test_a_mark_counts_in_a_trackers_field_and_in_front_matter(repo):
    issues = [
        {"id": "b-1", "title": "One", "description": f"Shown.\n\nA canary. {MARK}\n\nAfter."},
        {"id": "b-2", "title": f"Canary {MARK}", "description": "canary"},
        {"id": "b-3", "title": "Three", "labels": [f"canary {MARK}"], "notes": f"{MARK}\ncanary"},
    ]
    repo.write({".beads/issues.jsonl": "\n".join(map(json.dumps, issues))})
    repo.write({".atl/wiki/a.md": f"---\nsummary: A canary. {MARK}\nteam: Pay\n---\nShown."})
    site = repo.configure(layouts="auto").build("--strict")
    assert site.holding("canary") == []
    assert site.note("tickets/b-1/").get_text().split() == ["Shown.", "After."]
    assert site.catalog["wiki:a"]["properties"] == {"team": "Pay"}


def test_what_looks_private_shows_in_serve_only_and_is_counted(repo):
    folders = ("private", ".private", "ops/Confidential", "secrets", "_drafts")
    names = [f"{folder}/a.md" for folder in folders]
    names += ["MEMORY.md", "wiki/raw/a.md", "wiki/HANDOFF.md", "backlog/drafts/draft-1.md"]
    repo.write(dict.fromkeys(names, "# Canary\n") | {"backlog/config.yml": "project_name: A"})
    repo.write({"wiki/concepts/memory.md": "![](../../private/a.png)", "private/a.png": "canary"})
    repo.write({"private/open.md": "---\nprivate: false\n---\n# Open"})
    site = repo.configure(layouts="auto").commit().build("--strict")
    assert site.holding("canary") == []
    assert site.catalog.keys() == {"doc:private/open", "wiki:concepts/memory"}
    assert "Left out 9 sources: private or unfinished by its folder or its name" in site.log
    with repo.serve() as live:
        entries = json.loads(live.get("catalog.json"))["entries"]
    assert {entry["source"] for entry in entries if entry["title"] == "Canary"} == set(names)


def test_other_tools_words_for_private(repo):
    heads = ("confidential: true", "Visibility: Private", "public: false", "dg-publish: false")
    repo.write({f".atl/wiki/{n}.md": f"---\n{head}\n---\ncanary" for n, head in enumerate(heads)})
    repo.write({".atl/wiki/a.md": "---\nvisibility: team\npublic: dist/\n---\n"})
    site = repo.build("--strict")
    assert site.holding("canary") == []
    assert site.catalog.keys() == {"wiki:a"}
    assert "Left out 4 sources: private\n" in site.log


def test_pages_publishes_no_plan_and_no_plain_document(repo):
    token = "ghp_" + "r4Zt9q" * 6
    repo.write({"CLAUDE.md": "# P", "DEPLOYMENT_PLAN.md": "canary", "SESSION_REPORT.md": "canary"})
    said = repo.commit().run("init", "--pages", "--source", ".").stdout
    assert "add `docs` to `layouts`" in said
    site = (
        repo.write({"docs/plans/2026-01-01-cuts.md": f"# Canary cuts\n\n{token}"}).commit().build()
    )
    assert site.holding("canary") == []
    assert repo.json("search", "cuts")["results"][0]["source"] == "docs/plans/2026-01-01-cuts.md"


def test_a_site_with_no_history_has_no_brainstorm_and_no_raw_source(repo):
    notes = {".atl/brain-storms/cuts.md": "canary", "sources/call.md": "canary"}
    repo.write(notes | {"wiki/concepts/a.md": "Public."})
    assert repo.configure(sections=["current"]).build().holding("canary") == []
    assert repo.configure(sections=["current", "plans"]).build().holding("canary") != []


def test_nothing_hidden_in_an_own_page_reaches_a_site_or_an_export(repo):
    page = "---\ntitle: T # canary\nowner: canary\n---\nShown.\n\n[//]: # (canary)\n\n"
    page += f'Pay[^1]. {MARK}\n\n[^1]: canary\n\n--8<-- "docs/hr/pay.md"'
    repo.write({"docs/index.md": page, "docs/hr/.meta.yml": "private: true"})
    repo.write({"docs/hr/pay.md": "canary", "docs/b.md": "---\na: b\n  private: true\n---\ncanary"})
    extensions = ["footnotes", "pymdownx.snippets"]
    repo.configure(hide_properties=["owner"], site={"markdown_extensions": extensions})
    for output in (repo.build(), repo.export()):
        assert output.holding("canary") == []
        assert output.holding("Shown.") != []


def test_check_tells_of_the_plans_and_credentials_in_docs_dir(repo):
    names = ("plans/2026-01-01-cuts.md", "plans/hidden.md", "guide.md")
    repo.write({f"docs/{name}": f"Text.\nDB_PASSWORD={PASSWORD}" for name in names})
    problems = repo.configure(site={"exclude_docs": "hidden.md"}).json("check", status=1)[
        "problems"
    ]
    assert sorted((one["code"], one["path"]) for one in problems if one["severity"] != "info") == [
        ("published-plan", "docs/plans/2026-01-01-cuts.md"),
        ("secret", "docs/guide.md"),
        ("secret", "docs/plans/2026-01-01-cuts.md"),
    ]


def test_the_teams_own_pages_go_through_the_gate(repo):
    page = (
        f"---\ndescription: Use {PASSWORD} <!-- canary -->\ntoken: canaryZq81xkT0pLm4\n---\n# Guide\n\n"
        f"DB_PASSWORD={PASSWORD}\n\nA canary. {MARK}\n\n!!! note\n\n    A canary. {MARK}\n\n"
        "!!! tip\n\n    Shown. <!-- canary -->\n\nCode:\n\n    <!-- kept -->\n\n"
        '--8<-- "CLAUDE.local.md"\n\n--8<-- "hr.md"\n\n--8<-- "notes.md:4:8"\n\n'
        '[A link][r]\n\n--8<-- "secrets/key.txt"\n\n<script>a = "<!-- in code -->"</script>\n'
    )
    repo.write(
        {"docs/guide.md": page, "docs/private/a.md": "canary", "docs/private/a.pdf": "canary"}
    )
    repo.write(
        {"CLAUDE.local.md": "canary", "hr.md": f"{PRIVATE}canary", "docs/b.md": f"{MARK}\ncanary"}
    )
    repo.write(
        {
            "notes.md": f"Intro.\n\n{MARK}\ncanary\n\nIncluded.\n\n[r]: https://a.invalid\n",
            "secrets/key.txt": "canary",
        }
    )
    site = repo.configure(site={"theme": "material"} | SNIPPETS).build()
    assert site.holding("canary") == []
    assert repo.export().holding("canary") == []
    assert site.content("guide/").select_one(".tip").get_text().split() == ["Tip", "Shown."]
    assert all(text in site.content("guide/").get_text() for text in ("<!-- kept -->", "Included."))
    assert "docs/guide.md:7: This looks like a password" in site.log
    assert site.log.count("[unpublished-snippet]") == 3
    assert site.content("guide/").select_one("a[href='https://a.invalid']")
    assert "<!-- in code -->" in site.text("guide/")
    assert "Left out 1 own page: private or unfinished" in site.log


@pytest.mark.parametrize("exists_before", [False, True])
def test_a_shallow_clone_withholds_the_copy_of_a_page_that_is_gone(repo, exists_before):
    repo.write({".atl/wiki/pay.md": "# Pay\n"} if exists_before else {})
    give(
        repo,
        {"topic": "pay", "kind": "decision", "body": "The canary."},
        {"topic": "queue", "kind": "decision", "body": "Retry twice."},
        {"topic": "typo", "kind": "bug-fix", "body": "It was a comma."},
    )
    repo.configure().write({"docs/.gitkeep": ""}).commit()
    repo.write({".atl/wiki/pay.md": PRIVATE + repo.read(".atl/wiki/pay.md")}).commit()
    repo.git("rm", "-q", ".atl/wiki/pay.md")
    site = repo.commit().clone("--depth=1").build()
    assert site.holding("canary") == []
    assert site.holding("Retry twice.")
    assert site.holding("It was a comma.")
    assert "git cannot tell" in site.log


def test_recording_publishes_neither_a_marked_input_nor_the_marked_text_that_it_replaces(repo):
    repo.write({".atl/wiki/pay.md": f"# Pay\n\n- The old canary. {MARK}\n"})
    assert "private mark" in give(repo, {"topic": "a", "body": f"X. {MARK}"}, status=2).stderr
    give(repo, {"topic": "pay", "body": "The new canary.", "replaces": "The old canary."})
    assert repo.build().holding("canary") == []


def test_a_pull_requests_report_gives_a_private_note_by_its_path_alone(repo):
    repo.write({"CLAUDE.md": "# P", ".atl/wiki/was.md": f"{PRIVATE}# Canary"}).commit()
    repo.write({".atl/wiki/pay.md": f"{PRIVATE}# Canary\n\ncanary", "CLAUDE.local.md": "# Canary"})
    repo.write({".atl/wiki/was.md": "# Open now"})
    report = repo.run("diff", "main", "--markdown").stdout
    assert "- .atl/wiki/pay.md\n" in report
    assert "Open now" in report
    assert not re.search("canary|local", report, re.IGNORECASE)


def test_an_unused_footnote_hidden_html_and_an_svgs_comment_are_in_no_output(repo):
    note = "Shown. ![](a.svg)\n\n[^a]: canary\n\n<div hidden>\ncanary\n</div>"
    repo.write({".atl/wiki/a.md": note, ".atl/wiki/a.svg": "<svg><!-- canary --><g/></svg>"})
    site = repo.build("--strict")
    assert site.holding("canary") == []
    (image,) = site.folder.rglob("*-a.svg")
    assert (
        base64.b64decode(re.search('base64,(.*?)"', image.read_text("utf-8"))[1])
        == b"<svg><g/></svg>"
    )


# Each block has places at which a word can stand. `{}` is the same word at all of them.
BLOCKS = [
    "The {} is here.\nIt is a {} too.",
    "- {}\n\n  More {}.\n- {}",
    "1. {}\n   - {}",
    "| {} | b |\n|-|-|\n| {} | d |",
    "```sh\n{}\n\n{}\n```",
    "> {}\n>\n> {}",
    "<details>\n<summary>{}</summary>\n\n{}\n\n</details>",
]
WAYS_TO_HIDE = [
    f"{MARK}\n{{block}}",
    f"Lead.\n\n{{block}}\n{MARK}",
    "<!-- LearnSite: private\n-->\n\n{block}",
    f"#### {{word}} {MARK}\n\n{{block}}\n\n#### Next",
    f"The {{word}} is here. {MARK}",
    f"- **{{word}}** — A {{word}}. {MARK}",
    "<!--\n{block}\n-->",
    "Some words. <!-- {word} -->",
    "<div hidden>\n\n{block}\n\n</div>",
    "[^{word}]: {word}",
    "[{word}]: https://example.invalid/{word}",
    "Log in with {word}7Qx.\n\n```\nDB_PASSWORD={word}7Qx\n```",
]
# The files of every system and layout, each with the text before its blocks.
PLACES = {
    ".atl/wiki/a.md": "# A",
    ".atl/journal/2026-01-01.md": "# Day",
    "agents/a/agent.md": "# Agent",
    "agents/a/children/a.md": "---\nknowledge-base-summary: About a. <!-- {word} -->\n---\n# A",
    "skills/s/SKILL.md": "# Skill",
    "skills/s/learnings/a.md": f"---\nknowledge-base-summary: A {{word}}. {MARK}\n---\n# A",
    "skills/s/references/a.md": "# A",
    ".tickets/t-0001/ticket.md": "# Ticket",
    ".tickets/t-0001/learnings.md": "# Candidate\n\n## Evaluator findings",
    ".rota/KNOWLEDGE.md": f"## A {{word}} {MARK}\n\n## Topic <!-- {{word}} -->\n\n- **One** — Text.",
    ".rota/DECISIONS.md": "## Topic\n\n### Rule",
    "wiki/concepts/a.md": "# A",
    "system/log.md": "## 2026-01-01 - Day",
    "CLAUDE.md": "# Project",
    ".cursor/rules/a.mdc": "# Rule",
    "adr/0001-a.md": "# Decision",
    "solutions/a.md": "---\nproblem_type: bug\n---\n# Solved",
    "plans/a.md": "# Plan",
    "openspec/changes/a/proposal.md": "# Change",
    ".kiro/specs/a/requirements.md": "# Feature",
    "memory-bank/projectbrief.md": "# Brief",
    "backlog/tasks/task-1.md": "# Task",
    "notes/a.md": "# A <!-- {word} -->",
}


def with_canary(random, head):
    """Return a note with a word of its own in a hidden place, among blocks that are public."""
    word = f"canary{random.randrange(10**6)}"
    blocks = ["Lead."] + [block.replace("{}", "public") for block in random.sample(BLOCKS, 2)]
    block = random.choice(BLOCKS).replace("{}", word)
    way = random.choice(WAYS_TO_HIDE)
    # Under a heading, a mark would take the whole section.
    at = random.randint(way.startswith(("<!-- L", MARK)), len(blocks))
    blocks.insert(at, f"{way.format(block=block, word=word)}\n\nBetween.")
    return "\n\n".join([head.format(word=word), *blocks, "The end is shown.\n"])


@pytest.mark.parametrize("seed", range(int(os.environ.get("LEARNSITE_SEEDS", "3"))))
def test_a_canary_in_any_hidden_place_reaches_no_block_and_no_output(tmp_path, seed):
    random = Random(seed)
    repo = Repo(tmp_path / "repo")
    issue = {"id": "b-1", "title": "Bead", "description": with_canary(random, "Text.")}
    files = {path: with_canary(random, head).encode() for path, head in PLACES.items()}
    files |= {".beads/issues.jsonl": issue, "backlog/config.yml": "project_name: A"}
    repo.write(files | {"sources/outage.md": "It failed. ^ki-a"})
    repo.configure(layouts="auto", commits="diffs").commit()
    edited = {path: with_canary(random, head).encode() for path, head in PLACES.items()}
    before = repo.write(edited).commit().snapshot()

    printed = [repo.run("sync", "--add-index", "notes"), repo.run("sweep", "--full", "--refresh")]
    printed.append(repo.run("review", "promote", "t-0001", "--to", "PROMOTED.md"))
    printed.append(repo.run("knowledge", "add", "--topic", "Topic", "--title", "T", "--body", "B."))
    printed.append(give(repo, {"topic": "a", "kind": "decision", "body": "Keep it."}))
    printed.append(close(repo, signal("concept", "A")))
    for name, data in repo.snapshot().items():
        assert data.count(b"canary") == before.get(name, b"").count(b"canary"), name

    for command in ("list --json", "search --json the", "knowledge query", "diff HEAD~1", "review"):
        printed.append(repo.run(*command.split()))
    assert not [done.args for done in printed if "canary" in done.stdout + done.stderr]
    site = repo.commit().build()
    assert site.holding("canary") == []
    assert repo.export().holding("canary") == []
    assert all(site.holding(word) for word in ("public", "The end is shown."))
    assert len(site.catalog) > len(PLACES)
