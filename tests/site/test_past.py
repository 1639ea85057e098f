"""What a site tells of earlier commits: the timeline, the pages of versions, and `--at`."""

import json
import os
from functools import partial
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.harness import Repo, Site, child, eventually
from tests.platforms import cache_at

WIKI = ".atl/wiki"
KNOWLEDGE = ".rota/KNOWLEDGE.md"
PRIVATE = "---\nprivate: true\n---\n"
TOKEN = "ghp_" + "r4Zt9q" * 6
PUMP = "# Pump\n\nIt lifts water.\n\n## Care\n\nOil it **every** month, and\nkeep it dry.\n"
LESSONS = "## Pumps\n- **Prime** — Fill the housing first.\n- **Belt** — It slips.\n- **Hat** — Wear one.\n"


def words(node):
    return " ".join(node.get_text(" ").split())


def news(site):
    """Return what the timeline says of each commit, the oldest first."""
    rows = reversed(site.content("timeline/").select(".ls-row--news"))
    return [
        [words(line).replace(" difference", "") for line in row.select(".ls-news")] for row in rows
    ]


def changes(site, url):
    """Return the removed and the inserted words of each version, the newest first."""
    return [
        [f"{tag.name}:{tag.get_text()}" for tag in version.select("del, ins")]
        for version in site.content(url).select(".ls-version")
    ]


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("past") / "repo")
    days = (f"2026-03-{day:02}" for day in range(1, 29))

    def commit(subject, files=()):
        repo.write(dict(files)).commit(subject, next(days))

    start = {f"{WIKI}/pump.md": PUMP, f"{WIKI}/well.md": "# Well\n\nDeep.", KNOWLEDGE: LESSONS}
    commit("Start", start | {"CLAUDE.md": "# Rules\n", "agents/a/agent.md": "# Agent\n"})
    repo.run("sync")
    commit("Sync")
    repo.git("checkout", "-qb", "side")
    commit("Oil more", {f"{WIKI}/pump.md": PUMP.replace("month", "week")})
    repo.git("checkout", "-q", "main")
    repo.write({"agents/a/children/x.md": child("X.", "# Trick")}).run("sync")
    commit("Learn a trick")
    repo.git("merge", "-q", "--no-ff", "--no-commit", "side")
    commit("Merge")
    repo.git("mv", f"{WIKI}/pump.md", f"{WIKI}/lift.md")
    commit("Move")
    lessons = LESSONS.replace(
        "**Prime** — Fill the housing", "**Prime it** — Fill the whole housing"
    )
    commit("Sharpen", {KNOWLEDGE: lessons.replace("- **Hat** — Wear one.\n", "")})
    tiers = {"entries": {"Pumps::Belt": {"tier": "deprecated"}}}
    lift = f"---\nstatus: deprecated\n---\n{repo.read(f'{WIKI}/lift.md')}"
    commit("Retire", {".rota/knowledge-tier.json": tiers, f"{WIKI}/lift.md": lift})
    repo.git("rm", "-q", f"{WIKI}/well.md")
    commit("Fill the well in")
    return repo


def built(repo, name, *flags, **options):
    repo.configure(site={"theme": "material"}, sync="never", layouts="auto", **options)
    folder = repo.root.with_name(name)
    return Site(folder, repo.run("build", "-d", folder, *flags).stderr)


@pytest.fixture(scope="module")
def with_diffs(history):
    return built(history, "diffs", commits="diffs")


def test_the_timeline_tells_what_each_commit_did_and_blocks_and_moves_are_no_news(with_diffs):
    assert news(with_diffs) == [
        ["Added Pump · Agent · Prime it · Belt · Rules"],
        ["Added Trick"],
        ["Changed Pump"],
        ["Changed Prime it", "Removed Hat"],
        ["Retired Pump · Belt"],
        ["Removed Well"],
    ]
    assert with_diffs.dead_links() == []


def test_unasked_no_earlier_text_is_published(history):
    site = built(history, "subjects")
    assert news(site)[3:] == [
        ["Changed Prime it", "Removed 1 lesson"],
        ["Retired Pump · Belt"],
        ["Removed 1 wiki page"],
    ]
    for earlier in ("every month", "Wear one", "Deep.", "Fill the well", "versions/"):
        assert site.holding(earlier) == []
    assert words(site.content("timeline/").select_one(".ls-row")).startswith("Subject withheld")
    atom = {"": "http://www.w3.org/2005/Atom"}
    titles = ElementTree.fromstring(site.text("feed.xml")).findall("entry/title", atom)
    assert [title.text for title in titles[:2]] == ["Removed: 1 wiki page", "Retired: Pump, Belt"]


def test_a_note_and_a_bullet_each_have_their_versions_word_by_word(with_diffs):
    assert changes(with_diffs, "versions/wiki/lift/") == [
        ["ins:deprecated"],
        ["del:month", "ins:week"],
        [],
    ]
    reworded = with_diffs.content("versions/wiki/lift/").select(".ls-version")[1]
    assert (
        words(reworded.select_one(".ls-diff")) == "Care Oil it every month week , and keep it dry."
    )
    assert changes(with_diffs, "versions/knowledge/pumps/prime-it/") == [
        ["del:Prime", "ins:Prime it", "ins:whole "],
        [],
    ]
    assert not with_diffs.has("versions/agents/a/")


def whole_texts(site, url):
    """Return the page of each version's whole text, the newest first."""
    links = site.content(url).find_all("a", string="The whole text as it stood")
    return [site.content(url + link["href"]) for link in links]


def test_a_bullet_that_a_status_file_retired_has_its_whole_text_in_each_version(with_diffs):
    pages = whole_texts(with_diffs, "versions/knowledge/pumps/belt/")
    assert [words(page.select_one(".ls-note")) for page in pages] == ["It slips."] * 2


def test_an_earlier_text_links_to_the_web_and_to_nothing_unpublished(repo):
    first = "[Out](https://example.invalid/a) [in](b.md) ![[b]] ![pic](b.png)"
    repo.write(
        {f"{WIKI}/a.md": first, f"{WIKI}/b.md": f"{PRIVATE}canary", f"{WIKI}/b.png": "canary"}
    )
    site = built(repo.commit().write({f"{WIKI}/a.md": "Plain."}).commit(), "site", commits="diffs")
    links = whole_texts(site, "versions/wiki/a/")[1].select(".ls-note :is(a, img)")
    assert [link["href"] for link in links] == ["https://example.invalid/a"]
    assert site.holding("canary") == []


def test_only_serve_names_the_author_of_a_version(repo):
    repo.write({f"{WIKI}/a.md": "It is red."}).commit().write({f"{WIKI}/a.md": "It is blue."})
    repo.git("commit", "-qam", "Paint", "--author", "Ada Quince <canary@example.invalid>")
    assert built(repo, "site", commits="diffs").holding("Quince") == []
    with repo.serve("learnsite") as live:
        for url in ("versions/wiki/a/", f"versions/wiki/a/{repo.head[:7]}/", "timeline/"):
            assert "by Ada Quince" in live.get(url)
            assert "canary" not in live.get(url)


def test_a_reader_gets_from_the_timeline_to_a_difference(with_diffs, browse, axe):
    page = browse(with_diffs, "timeline/", viewport={"width": 390, "height": 800})
    page.get_by_label("Event", exact=True).select_option("changed")
    assert axe(page) == []
    page.get_by_role("link", name="The difference in Pump").click()
    expect(page.locator("ins", has_text="week")).to_be_in_viewport()
    assert axe(page) == []
    page.get_by_role("link", name="The whole text as it stood").last.click()
    expect(page.locator(".ls-note")).to_contain_text("It lifts water. Care Oil it every month")
    assert axe(page) == []
    page.get_by_role("link", name="today's text").click()
    page.get_by_role("link", name="3 versions").click()
    expect(page.locator("h1")).to_have_text("Versions of Pump")


def test_a_restored_note_keeps_its_history_and_indenting_code_is_a_change(repo):
    code = "# A\n\n```python\nif a:\n    x()\n    y()\n```\n"
    repo.write({f"{WIKI}/a.md": code, f"{WIKI}/b.md": "# B"}).commit()
    repo.write({f"{WIKI}/a.md": code.replace("    y", "y")}).commit().git(
        "rm", "-q", f"{WIKI}/a.md"
    )
    repo.commit().git("revert", "--no-edit", "HEAD")
    assert news(built(repo, "site")) == [["Added A · B"], ["Changed A"]]


def test_only_the_last_ten_versions_show(repo):
    for number in range(13):
        repo.write({f"{WIKI}/a.md": f"The count is now at n{number}."}).commit()
    site = built(repo, "site", commits="diffs")
    shown = changes(site, "versions/wiki/a/")
    assert shown[0] == ["del:n11", "ins:n12"]
    assert shown[-1] == ["del:n2", "ins:n3"]
    earlier = words(site.content("versions/wiki/a/").select_one("details"))
    assert earlier.startswith("And 3 earlier versions.")
    assert f"serve --at {repo.git('rev-parse', 'HEAD~10')[:7]}" in earlier


@pytest.fixture(scope="module")
def secrets(tmp_path_factory):
    """Return a history in which each `canary` was unpublished then, or is now."""
    repo = Repo(tmp_path_factory.mktemp("secrets") / "repo")
    filler = "It runs all night, and it needs no care at all in summer.\n"
    lessons = "## T\n- **Open** — A lesson.\n- **Canary7** — canary7.\n- **Part** — Shown.\n  - canary8\n- **Canary20 owes** — Since May.\n"
    first = {
        f"{WIKI}/later.md": "# Canary1\n\ncanary1",
        f"{WIKI}/earlier.md": f"{PRIVATE}# Earlier\n\ncanary2",
        f"{WIKI}/key.md": f"---\nowner: canary3\n---\n# Key\n\nUse {TOKEN} here.\n\n<!-- canary4 -->",
        f"{WIKI}/part.md": "# Part\n\nShown.\n\ncanary5 is the name.",
        f"{WIKI}/gone.md": f"{PRIVATE}# Canary6",
        f"{WIKI}/renamed.md": f"# Canary9\n\n{filler * 3}",
        f"{WIKI}/ignored.md": "# Canary10",
        f"{WIKI}/mine.md": "# Canary11\n\nOnly mine.",
        f"{WIKI}/plan.md": "# Canary17\n\nThe office closes in May.",
        f"{WIKI}/cleaned.md": "# Cleaned\n\ncanary18",
        f"{WIKI}/struck.md": "# Struck\n\nShown.\n\ncanary19",
        "drafts/idea.md": f"# Idea\n\n{filler * 5}\ncanary12",
        "drafts/dropped.md": "# Canary13",
        "agents/a/agent.md": "# Canary14",
        "agents/a/children/x.md": child("canary14", "# Canary14 too"),
        "agents/b/agent.md": f"{PRIVATE}# B",
        "agents/b/children/y.md": child("Y.", "# Y\n\ncanary15"),
        "docs/guide.md": "# Guide",
        KNOWLEDGE: lessons,
        "CLAUDE.md": "# Rules\n",
    }
    repo.write(first).run("sync")
    repo.commit("First", "2026-01-01")
    for name in ("later", "part", "renamed"):
        repo.write({f"{WIKI}/{name}.md": f"{first[f'{WIKI}/{name}.md']} Edited."})
    repo.write({"agents/b/children/y.md": child("Y.", "# Y\n\nClean.")}).commit(
        "Edit", "2026-01-02"
    )
    repo.git("tag", "then")

    repo.git("mv", f"{WIKI}/renamed.md", f"{WIKI}/elsewhere.md")
    repo.git("mv", "drafts/idea.md", f"{WIKI}/idea.md")
    repo.git("rm", "-q", f"{WIKI}/gone.md", "drafts/dropped.md", "agents/a/children/x.md")
    repo.git("rm", "-q", "--cached", f"{WIKI}/ignored.md")
    repo.git("rm", "-q", f"{WIKI}/plan.md")
    (repo.root / WIKI / "mine.md").rename(repo.root / WIKI / "mine.local.md")
    mark = " <!-- learnsite:private -->"
    repo.write(
        {
            ".gitignore": "ignored.md\n*.local.md\n",
            f"{WIKI}/later.md": f"{PRIVATE}# Canary1\n\ncanary1",
            f"{WIKI}/earlier.md": "# Earlier\n\nClean.",
            f"{WIKI}/key.md": "# Key\n\nUse the vault here.",
            f"{WIKI}/part.md": f"# Part\n\nShown.\n\nThe name is canary5.{mark}",
            f"{WIKI}/elsewhere.md": PRIVATE + repo.read(f"{WIKI}/elsewhere.md"),
            f"{WIKI}/idea.md": f"# Idea\n\n{filler * 5}",
            "agents/a/agent.md": f"{PRIVATE}# Canary14",
            "agents/b/agent.md": "# B",
            KNOWLEDGE: lessons.replace("canary7.", f"canary7.{mark}").replace("8", f"8{mark}"),
            f"{WIKI}/far/layoffs.md": f"{PRIVATE}# Canary17\n\nThe office closes in May. {filler * 9}",
            f"{WIKI}/cleaned.md": f"{PRIVATE}# Cleaned\n\ncanary18",
            f"{WIKI}/struck.md": f"# Struck\n\nShown.\n\ncanary19{mark}",
        }
    ).commit("Hide", "2026-01-03")
    repo.write(
        {f"{WIKI}/earlier.md": "# Earlier\n\nClean, and tidy.", "CLAUDE.md": "# Rules\n\nBe."}
    )
    repo.write({f"{WIKI}/cleaned.md": "# Cleaned", f"{WIKI}/struck.md": "# Struck\n\nShown."})
    repo.commit("Tidy", "2026-01-04")
    owed = f"- **Unpaid** — It is being sued.{mark}"
    lessons = repo.read(KNOWLEDGE).replace("- **Canary20 owes** — Since May.", owed)
    return repo.write({KNOWLEDGE: lessons.replace("A lesson", "One")}).commit("Sue canary21")


def built_privately(repo, name, *flags):
    options = {"commits": "diffs", "hide_properties": ["owner"], "layouts": ["instructions"]}
    repo.configure(site={"theme": "material"}, sync="never", **options)
    folder = repo.root.with_name(name)
    repo.run("build", "-d", folder, *flags)
    return Site(folder)


def test_nothing_shows_of_what_is_unpublished_now_or_was_then(secrets):
    site = built_privately(secrets, "site")
    assert site.holding("canary") == []
    assert site.holding(TOKEN) == []
    assert changes(site, "versions/wiki/key/")[0] == ["del:REDACTED", "ins:the vault"]
    assert changes(site, "versions/wiki/earlier/") == [["ins:, and tidy"], []]
    assert site.dead_links() == []


def test_todays_privacy_holds_for_an_earlier_commit(secrets):
    site = built_privately(secrets, "then", "--at", "then")
    assert {"wiki:key", "wiki:part", "wiki:struck"} <= set(site.catalog)
    assert site.holding("canary") == []
    assert site.holding(TOKEN) == []


def test_at_gives_the_knowledge_as_it_stood_under_a_banner_and_writes_nothing(history, browse, axe):
    history.configure(site={"theme": "material"}).write({"docs/guide.md": "# Guide"})
    before = history.snapshot()
    folder = history.root.with_name("earlier")
    history.run("build", "-d", folder, "--at", "2026-03-04")
    site = Site(folder)
    assert "month" in words(site.note("wiki/pump/"))  # the branch was merged a day later
    assert site.has("wiki/well/")
    assert "This page is today's" in words(site.page("guide/").select_one(".ls-banner"))
    page = browse(site, "wiki/pump/")
    expect(page.locator(".ls-banner")).to_be_in_viewport()
    expect(page.locator(".ls-banner")).to_contain_text("as it stood on 2026-03-04")

    listed = history.json("list", "--at", "HEAD~1")
    assert listed["at"]["date"] == "2026-03-08"
    assert "wiki:well" in [entry["id"] for entry in listed["entries"]]
    printed = history.run("search", "--at", "2 March 2026", "wear").stdout
    assert printed.startswith("As of commit ")
    assert "Wear one." in printed
    assert history.json("search", "wear")["results"] == []
    assert history.changed_since(before) == []
    (history.root / "docs/guide.md").unlink()


@pytest.mark.parametrize(
    ("host", "view"),
    [("https://github.com/t/s", "blob"), ("https://codeberg.org/t/s", "src/commit")],
)
def test_at_names_its_commit_in_source_links_and_in_the_files_for_agents(repo, host, view):
    repo.write({f"{WIKI}/a.md": "See [it](../../a.py).", "a.py": "", KNOWLEDGE: LESSONS})
    then = repo.configure(site={"repo_url": host}).commit().head
    (repo.root / "a.py").unlink()
    folder = repo.root.with_name("site")
    repo.commit().run("build", "-d", folder, "--at", "HEAD~1")
    site = Site(folder)
    links = {link["href"] for link in site.content("wiki/a/").select(f"a[href^='{host}/{view}']")}
    assert links == {f"{host}/{view}/{then}/{path}" for path in ("a.py", f"{WIKI}/a.md")}
    for file in ("llms.txt", "llms-full.txt", "wiki/a/index.md", "knowledge/pumps/index.md"):
        assert f"(commit {then})" in site.text(file)
    assert json.loads(site.text("catalog.json"))["at"]["commit"] == then


def test_a_later_note_inside_docs_dir_is_not_left_to_mkdocs(repo):
    repo.configure(folders=["docs/notes"]).write({"docs/notes/a.md": "First."}).commit()
    repo.write({"docs/notes/b.md": "---\ndraft: true\n---\ncanary", "docs/notes/c.md": "canary"})
    repo.run("build", "-d", repo.root.with_name("site"), "--at", "HEAD")
    assert Site(repo.root.with_name("site")).holding("canary") == []


@pytest.mark.parametrize(
    ("moment", "said"),
    [
        ("2025-12-31", "The first commit is of 2026-03-01"),
        ("03/04/2026", "could be 2026-03-04 or 2026-04-03"),
        ("--output=x", "Give a branch, a tag, a hash, or a day"),
    ],
)
def test_a_moment_that_cannot_be_found_gets_the_remedy(history, moment, said):
    assert said in history.run("list", f"--at={moment}", status=2).stderr


def test_serve_shows_differences_unasked_and_at_follows_todays_privacy(repo):
    repo.write({f"{WIKI}/a.md": "It is red."}).commit().write({f"{WIKI}/a.md": "It is blue."})
    repo.commit().write({f"{WIKI}/a.md": "It is green."}).commit()
    with repo.serve("learnsite", "--at", "HEAD~1") as live:
        assert "It is blue." in live.get("wiki/a/")
        repo.write({f"{WIKI}/b.md": "New."}).commit()
        eventually(lambda: "Detected file changes" in live.log)
        assert "<del>red</del><ins>blue</ins>" in live.get("versions/wiki/a/")
        assert "ls-banner" in live.get("wiki/a/")
        assert not live.get("wiki/b/")
        repo.write({f"{WIKI}/a.md": f"{PRIVATE}It is green."})
        eventually(lambda: not live.get("wiki/a/") and not live.get("versions/wiki/a/"))


def test_the_number_of_git_processes_does_not_grow_with_the_history(repo, tmp_path):
    # The store spares processes, and how many depends on the commits' hashes. A date fixes those.
    commit = partial(repo.commit, date="2026-01-01")

    def processes(rounds):
        for number in range(rounds):
            name = f"{rounds}-{number}"
            lesson = f"## T\n- **A** — {name}"
            repo.write({f"{WIKI}/a.md": name, f"{WIKI}/{name}.md": name, KNOWLEDGE: lesson})
            commit()
            repo.git("rm", "-q", f"{WIKI}/{name}.md")
            commit()
        trace = tmp_path / f"trace-{rounds}"
        for name, flags in {"now": (), "past": ("--at", "HEAD~1")}.items():
            empty_cache = cache_at(tmp_path / f"cache-{name}-{rounds}")
            environment = os.environ | empty_cache | {"GIT_TRACE": str(trace)}
            repo.run("build", "-d", tmp_path / f"site-{rounds}", *flags, env=environment)
        return trace.read_text("utf-8").count("built-in: git")

    repo.configure(commits="diffs")
    assert processes(2) == processes(8)


def test_a_password_is_masked_in_every_chapter_of_an_earlier_version(repo):
    password = "Tide4pool-shared"
    note = f"# Key\n\nJWT_SECRET={password}\n\n## Use\n\nType {password} there.\n"
    repo.write({f"{WIKI}/key.md": note}).commit()
    repo.write({f"{WIKI}/key.md": note.replace(password, "${KEY}")}).commit()
    site = built_privately(repo, "site")
    assert changes(site, "versions/wiki/key/")[0].count("del:REDACTED") == 2
    assert site.holding(password) == []
