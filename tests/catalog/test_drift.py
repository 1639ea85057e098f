import pytest
import yaml

from tests.harness import child
from tests.platforms import cache_at

NOTE = ".atl/wiki/cache.md"


def drift(repo):
    problems = repo.problems("code-changed", "code-gone")
    return [(problem.code, problem.severity, problem.path) for problem in problems]


@pytest.fixture
def coded(repo):
    repo.write({"src/cache.py": "def get(): pass\n" * 9, "src/other.py": "other\n"})
    return repo.commit("Start", "2026-01-01")


@pytest.mark.parametrize(
    "citation",
    [
        "`src/cache.py`",
        "`src/cache.py:3`",
        "`cache.py:3`",
        "[code](../../src/cache.py)",
        "`src/cache.py::get`",
        "See src/cache.py.",
    ],
)
def test_code_that_changes_after_the_note_until_its_sentence_changes(coded, citation):
    coded.write({NOTE: citation, "src/cache.py": "same commit\n"}).commit()
    coded.write({"src/other.py": "unrelated\n"}).commit()
    assert drift(coded) == []

    coded.write({"src/cache.py": "later\n"}).commit()
    (problem,) = coded.problems("code-changed")
    assert problem.severity == "info"
    assert problem.path == NOTE
    assert coded.head[:7] in problem.message

    coded.write({NOTE: f"{citation}\n\nAnother sentence."}).commit()
    assert drift(coded) == [("code-changed", "info", NOTE)]
    coded.write({NOTE: f"Checked: {citation}"})
    assert drift(coded) == []
    coded.commit()
    assert drift(coded) == []


def test_examples_history_and_other_notes_are_not_drift(coded):
    coded.write(
        {
            NOTE: "`src/example.py` `.atl/wiki/b.md` `src/`",
            ".atl/wiki/b.md": "a",
            ".atl/journal/2026-01-02.md": "`src/cache.py`",
        }
    ).commit()
    coded.write({"src/cache.py": "later\n", ".atl/wiki/b.md": "b"}).commit()
    assert drift(coded) == []


def test_renamed_code_is_gone_and_says_where_and_fails_check_but_not_a_build(coded):
    coded.write({NOTE: "[a](../../src/cache.py)\n\n`src/other.py`"}).commit()
    coded.git("mv", "src/cache.py", "src/middle.py")
    coded.commit()
    coded.git("mv", "src/middle.py", "src/store.py")
    coded.git("rm", "-q", "src/other.py")
    coded.commit("Tidy up")

    renamed, removed = coded.problems("code-gone", "dead-link")
    assert (renamed.severity, renamed.line, removed.line) == ("warning", 1, 3)
    assert "`src/cache.py` was renamed to `src/store.py`" in renamed.message
    assert "`src/other.py` was removed in" in removed.message

    coded.run("check", status=1)
    page = coded.build("--strict").page("wiki/cache/")
    assert "Tidy up" in page.select(".ls-evidence")[1].get_text()


def test_renaming_a_note_keeps_its_commits_and_its_drift(coded):
    coded.write({NOTE: "About `src/cache.py`."}).commit("Write it", "2026-02-01")
    coded.write({"src/cache.py": "later\n"}).commit()
    coded.git("mv", NOTE, ".atl/wiki/moved.md")
    coded.commit("Move it")
    assert drift(coded) == [("code-changed", "info", ".atl/wiki/moved.md")]
    assert coded.entries()["wiki:moved"].date == "2026-02-01"


def test_a_bullet_goes_by_its_own_stamp(coded):
    start = coded.head[:7]
    coded.write({"src/cache.py": "later\n"}).commit("Change", "2026-03-01")
    bullets = [
        '- **Old** — a <!-- paths: ["src/**"] --> <!-- 2026-02-01 -->',
        '- **New** — b <!-- paths: ["src/**"] --> <!-- 2026-03-01 -->',
        f"- **By hash** — `src/cache.py` <!-- 2026-03-01 sha:{start} -->",
        '- **Root only** — c <!-- paths: ["*.py","src","src/[!c]ther.py"] --> <!-- 2026-02-01 -->',
    ]
    coded.write({".rota/KNOWLEDGE.md": "\n".join(["## Cache", *bullets])})
    coded.commit("Learn", "2026-04-01")
    assert [problem.line for problem in coded.problems("code-changed", "code-gone")] == [2, 4]


def test_a_root_below_the_top_of_the_work_tree(coded):
    coded.write({f"app/{NOTE}": "`a/b.py`", "app/a/b.py": "1"}).commit()
    coded.write({"app/a/b.py": "2"}).commit()
    coded.configure(root="app")
    assert drift(coded) == [("code-changed", "info", NOTE)]


@pytest.mark.parametrize(
    ("state", "cause"),
    [("shallow", "shallow clone"), ("none", "not a git repository"), ("unborn", "no commits")],
)
def test_without_history_no_date_is_invented_and_one_message_says_why(repo, state, cause):
    repo.write(
        {NOTE: "`a/b.py`", ".atl/wiki/dated.md": "---\ndate: 2026-01-05\n---\n", "a/b.py": "1"}
    )
    if state == "shallow":
        repo.commit()
        repo.write({"a/b.py": "2"}).commit()
        repo = repo.clone("--depth", "1")
    elif state == "unborn":
        repo.git("init", "-q")
    site = repo.build("--strict")
    assert [entry["date"] for entry in site.catalog.values()] == [None, "2026-01-05"]
    assert site.log.count(cause) == 1
    assert drift(repo) == []


def test_the_number_of_git_processes_does_not_grow_with_the_notes(coded, monkeypatch, tmp_path):
    def processes(notes):
        text = "`src/cache.py` [x](gone.md)"
        coded.write({f".atl/wiki/{number}.md": text for number in range(notes)})
        # The store spares processes, so what it holds must depend on no clock and no other test.
        coded.commit(date="2026-02-01")
        empty_cache = cache_at(tmp_path / f"cache-{notes}")
        trace = tmp_path / f"trace-{notes}"
        with monkeypatch.context() as patch:
            for name, value in (empty_cache | {"GIT_TRACE": str(trace)}).items():
                patch.setenv(name, value)
            coded.problems()
        return trace.read_text("utf-8").count("built-in: git")

    assert processes(2) == processes(30)


def test_an_older_change_that_is_merged_after_the_note(coded):
    coded.git("checkout", "-qb", "side")
    coded.write({"src/cache.py": "side\n"}).commit("On a branch", "2026-02-01")
    coded.git("checkout", "-q", "main")
    coded.write({NOTE: "`src/cache.py`"}).commit("Write it", "2026-03-01")
    coded.git("merge", "-q", "--no-edit", "side")
    assert drift(coded) == [("code-changed", "info", NOTE)]


@pytest.mark.parametrize("citation", ["`src/cache.py`", "[code](../../src/cache.py)", "`src/`"])
def test_to_reword_its_sentence_clears_a_path_that_is_gone(coded, citation):
    coded.write({NOTE: f"See {citation}.", "CLAUDE.md": "# Project\n"}).run("sync")
    coded.commit().git("rm", "-qr", "src")
    coded.commit()
    assert drift(coded) == [("code-gone", "warning", NOTE)]
    coded.write({NOTE: f"We miss {citation}."}).run("sync")
    assert drift(coded) == []
    coded.commit().run("check")
    assert drift(coded) == []


@pytest.mark.parametrize(
    "note",
    [
        {NOTE: "`src/cache.py`"},
        {".claude/rules/cache.md": "---\npaths: [src/cache.py]\n---\nMind it.\n"},
        {".claude/rules/cache.md": '---\npaths: ["src/**"]\n---\nMind it.\n'},
    ],
)
def test_code_that_git_now_ignores_is_no_drift_here_or_in_a_clone(coded, note):
    coded.write(note).commit()
    coded.write({"src/cache.py": "later\n", ".gitignore": "src/\n"}).commit()
    assert [code for code, _, _ in drift(coded)] == ["code-changed"]  # it is still tracked

    coded.git("rm", "-rq", "--cached", "src")
    coded.commit()
    assert drift(coded.clone()) == []
    assert drift(coded) == []


def test_the_ignore_lines_silence_a_link_to_removed_code_and_all_of_a_notes_drift(coded):
    coded.write({NOTE: "[a](../../src/cache.py) `src/other.py` `src/third.py`", "src/third.py": ""})
    coded.commit().git("rm", "src/cache.py")
    coded.write({"src/other.py": "2", "src/third.py": "3"}).commit()
    findings = coded.problems("code-gone", "code-changed")
    coded.configure(ignore=[yaml.safe_load(one.ignore)["ignore"][0] for one in findings])
    assert len(findings) == 2
    assert coded.problems("code-gone", "code-changed", "dead-link") == []


def test_check_prints_changed_code_only_with_all(coded):
    coded.write({NOTE: "`src/cache.py`"}).commit().write({"src/cache.py": "later\n"}).commit()
    assert "code-changed" not in coded.run("check").stdout
    assert "code-changed" in coded.run("check", "--all").stdout


def test_to_reword_a_bullet_checks_it_and_no_other(coded):
    bullets = [f"- **{title}** — Mind `src/cache.py`. <!-- 2026-02-01 -->" for title in "AB"]
    coded.write({".rota/KNOWLEDGE.md": "\n".join(["## Cache", *bullets])}).commit(date="2026-02-01")
    coded.git("rm", "-q", "src/cache.py")
    coded.commit(date="2026-03-01")
    assert [place.line for place in coded.problems("code-gone")[0].places] == [2, 3]
    text = coded.read(".rota/KNOWLEDGE.md").replace("Mind", "We dropped", 1)
    coded.write({".rota/KNOWLEDGE.md": text}).commit(date="2026-04-01")
    assert [place.line for place in coded.problems("code-gone")[0].places] == [3]


def test_a_commit_that_only_updates_a_managed_block_checks_nothing(coded):
    agent = "agents/a/agent.md"
    coded.write({agent: "# A\n\nMind `src/cache.py`.\n"}).commit()
    coded.write({"src/cache.py": "later\n"}).commit()
    for name in ("first", "second"):  # the one adds the section, and the other adds to it
        coded.write({f"agents/a/children/{name}.md": child("Short.")}).run("sync")
        assert name in coded.read(agent)
        assert drift(coded) == [("code-changed", "info", agent)]
        assert drift(coded.commit()) == [("code-changed", "info", agent)]
    coded.write({agent: coded.read(agent).replace("Mind", "Still mind")})
    assert drift(coded.commit()) == []


def test_a_note_has_one_finding_and_the_one_whose_code_moved_most_is_first(coded):
    coded.write({".atl/wiki/a.md": "`src/other.py`", NOTE: "`src/cache.py`\n\n`src/other.py`"})
    coded.commit().write({"src/other.py": "1"}).commit().write({"src/cache.py": "2"}).commit()
    assert [path for _, _, path in drift(coded)] == [NOTE, ".atl/wiki/a.md"]


def test_a_package_that_moved_as_a_whole_still_holds_the_code_that_it_cites(coded):
    coded.write({"skills/a/SKILL.md": "# A\n\nMind `src/cache.py`.\n", "shop/x": ""}).commit()
    coded.git("mv", "skills", "src", "shop")
    coded.commit().configure(layouts="auto")
    assert drift(coded) == []
    coded.write({"shop/src/cache.py": "later\n"}).commit()
    assert drift(coded) == [("code-changed", "info", "shop/skills/a/SKILL.md")]


@pytest.mark.parametrize(
    ("front", "fate"), [("", "was renamed to .atl/wiki/new.md"), ("private: true", "was removed")]
)
def test_a_renamed_note_is_named_only_if_it_is_published(coded, front, fate):
    coded.write({".atl/wiki/old.md": f"---\n{front}\n---\n# Old\n", NOTE: "`.atl/wiki/old.md`"})
    coded.commit().git("mv", ".atl/wiki/old.md", ".atl/wiki/new.md")
    page = coded.commit().build().page("wiki/cache/")
    assert fate in page.select_one(".ls-claims").get_text()
