"""Where a failed claim shows: to agents, in a pull request, and on the site."""

import json

import pytest

from tests import stores
from tests.catalog.claims.cases import BEFORE, change, outdated
from tests.harness import eventually

NOTE = ".atl/wiki/glaze.md"
TEXT = """
# Glaze

Dipping is in `src/glaze.py`. Call `mix_glaze` <b>first</b> & wait. `mix_glaze` was slower once.

We use React 18, and [the wheel](../../src/wheel.py).

```sh
./scripts/fire.sh --cone 6
```
"""
STALE = [
    (3, "name-gone", "mix_glaze"),
    (5, "wrong-version", "React 18"),
    (5, "code-gone", "../../src/wheel.py"),
    (8, "dead-command", "./scripts/fire.sh"),
]


def stale_of(result):
    return [(one["line"], one["code"], one["target"]) for one in result["stale"]]


def told(repo, session="one"):
    event = {
        "session_id": session,
        "tool_name": "Edit",
        "tool_input": {"file_path": str(repo.root / "src/glaze.py")},
    }
    return repo.run("hook", "run", input=json.dumps(event)).stdout


def test_list_search_recall_and_the_hook_warn(repo):
    outdated(repo, {NOTE: TEXT})
    assert stale_of(repo.json("list")["entries"][0]) == STALE
    assert stale_of(repo.json("search", "dipping")["results"][0]) == STALE
    assert stale_of(repo.json("recall", "src/glaze.py")["results"][0]) == STALE
    assert "stale: 4 failed claims" in repo.run("list").stdout
    warning = "stale, line 3, mix_glaze: `mix_glaze` of `src/glaze.py` was renamed to `blend_glaze`"
    assert warning in repo.run("search", "dipping").stdout
    assert warning in repo.run("recall", "src/glaze.py").stdout
    assert warning in told(repo)


def test_a_warm_answer_follows_an_edit_to_the_code_only_if_a_claim_rests_on_it(repo):
    repo.write(BEFORE | {NOTE: "# Glaze\n\nCall `mix_glaze` in `src/glaze.py`."}).commit()
    assert "stale" not in told(repo)
    before = stores.checksums()
    repo.write({"src/glaze.py": repo.read("src/glaze.py") + "more = 1\n"})
    assert (told(repo), stores.checksums()) == ("", before)

    repo.write({"src/glaze.py": "other = 1\n"})
    assert "stale, line 3, mix_glaze" in told(repo)
    repo.git("checkout", "src/glaze.py")
    assert repo.json("recall", "src/glaze.py")["results"][0]["stale"] == []


@pytest.fixture
def branch(repo):
    citing = {
        f"docs/solutions/{number}.md": f"# {number}\n\nMind\n`src/store.py`." for number in range(8)
    }
    old = {
        "docs/solutions/old.md": "Run `npm run polish`.",
        "docs/solutions/z.md": "# Z\n\nMind `src/steps.py`.",
    }
    repo.write(BEFORE | citing | old | {NOTE: TEXT}).commit().git("checkout", "-qb", "work")
    return repo.write({"src/store.py": "open('state.json') \n"}).commit()


def test_diff_lists_the_sentences_made_false_and_then_a_few_that_cite_the_change(branch):
    assert "Made false" not in branch.run("diff", "main").stdout
    branch.run("check", "--since", "main")

    lines = change(branch).commit().run("diff", "main").stdout.splitlines()
    assert lines[2:4] == ["Made false (4)", f"  {NOTE}:3: “Call mix_glaze first & wait.”"]
    rest = lines[lines.index("Their code changed, and they did not (9)") + 1 :]
    assert rest[0].startswith("  docs/solutions/z.md:3: Z")
    assert rest[5:] == ["  and 4 more"]
    first, second, *_ = branch.json("diff", "main")["affected"]
    assert (first["sentences"][0]["line"], first["sentences"][0]["text"]) == (
        3,
        "Call mix_glaze first & wait.",
    )
    assert second["sentences"] == []
    new = branch.json("check", "--since", "main", status=1)["problems"]
    assert {one["path"] for one in new if one["severity"] == "warning"} == {NOTE}


def test_the_markdown_report_quotes_no_private_sentence(repo):
    notes = {
        NOTE: "# Glaze\n\nCall `mix_glaze` @kim.",
        ".atl/wiki/closed.md": "---\nprivate: true\n---\nCall `mix_glaze` for CANARY.",
        ".atl/wiki/part.md": "# Part\n\nOpen.\n\nCall `mix_glaze` for CANARY. <!-- learnsite:private -->\n",
    }
    markdown = outdated(repo, notes).run("diff", "HEAD~1", "--markdown").stdout
    assert "Call mix\\_glaze" in markdown
    assert "CANARY" not in markdown
    assert "@kim" not in markdown


def test_the_page_marks_the_words_and_quotes_nothing_from_the_code(repo):
    site = outdated(repo, {NOTE: TEXT, ".atl/wiki/sound.md": "`src/steps.py`"}).build("--strict")
    page = site.page("wiki/glaze/")
    assert (
        page.select_one(".ls-claims summary").get_text()
        == "6 claims checked against the code: 4 fail"
    )
    assert (
        "".join(one.get_text() for one in page.select("mark.ls-stale"))
        == "mix_glazeReact 18the wheel./scripts/fire.sh"
    )
    assert page.select_one("mark.ls-stale").parent.next_sibling.name == "button"
    assert page.select_one(".ls-note pre").get_text() == "./scripts/fire.sh --cone 6\n"
    for button in page.select("button.ls-why"):
        assert repo.head[:7] in page.find(id=button["popovertarget"]).get_text()
    assert (
        site.page("wiki/sound/").select_one(".ls-claims").get_text()
        == "1 claim checked against the code: none fails"
    )
    assert len(site.content("review/").select(".ls-row[data-row*=claim]")) == 4
    assert "Stale: “Call mix_glaze first" in (site.folder / "wiki/glaze/index.md").read_text(
        "utf-8"
    )
    files = (
        path for path in site.folder.rglob("*") if path.suffix in (".html", ".md", ".json", ".txt")
    )
    everything = "".join(path.read_text("utf-8") for path in files)
    assert "blend_glaze" not in everything
    assert "19.1.0" not in everything


def test_the_evidence_is_a_click_away(repo, browse, axe):
    page = browse(outdated(repo, {NOTE: TEXT}).build(), "wiki/glaze/")
    evidence = page.locator(".ls-evidence", has_text="src/lathe.py")
    assert not evidence.is_visible()
    page.get_by_label("Why ../../src/wheel.py does not hold").click()
    assert evidence.is_visible()
    assert "Rebuild" in evidence.inner_text()
    assert axe(page) == []


def test_serve_follows_the_code_and_gives_the_new_name(repo):
    repo.write(BEFORE | {NOTE: "# Glaze\n\nCall `mix_glaze`."}).configure().commit()
    with repo.serve() as live:
        assert "none fails" in live.get("wiki/glaze/")
        repo.write({"src/glaze.py": repo.read("src/glaze.py").replace("mix_glaze", "blend_glaze")})
        eventually(lambda: "blend_glaze" in live.get("wiki/glaze/"))


RULES = "".join(
    f"- Rule {number}: let pot {number} dry for a week before it is fired.\n"
    for number in range(40)
)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"CLAUDE.md": f"@AGENTS.md\n\n{RULES}", "AGENTS.md": f"# Kiln\n\n{RULES}"},
            [("AGENTS.md", 3, "CLAUDE.md")],
        ),
        (
            {"CLAUDE.md": RULES, ".claude/rules/a.md": RULES.replace(": ", ":\n  ")},
            [(".claude/rules/a.md", 1, "CLAUDE.md")],
        ),
        ({"CLAUDE.md": RULES, "AGENTS.md": RULES}, []),  # no agent of this repository loads both
        ({"CLAUDE.md": RULES, ".claude/rules/a.md": f"---\npaths: [src/**]\n---\n{RULES}"}, []),
        ({"CLAUDE.md": RULES, ".claude/rules/a.md": "Glaze it. " * 200 + RULES[:120]}, []),
    ],
)
def test_text_that_an_agent_always_loads_from_two_files(repo, files, expected):
    found = repo.write(files).problems("loaded-twice")
    assert [(one.path, one.line, one.target) for one in found] == expected
