"""How history dates a claim, and what evidence it gives."""

import pytest

from tests.catalog.claims.cases import BEFORE, CLAIM_CODES, change, failed, outdated

NOTE = "docs/solutions/glaze.md"
TEXT = "# Glaze\n\nIt is wett. Always call `mix_glaze` *before* you dip a pot.\n"
GONE = [("name-gone", "mix_glaze")]


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        (TEXT.replace("wett", "wet"), GONE),
        ("# Glaze\n\nIt is wett.\nAlways call `mix_glaze`\n_before_ you dip\na pot.\n", GONE),
        ("# Glaze\n\n> 1. Always call **`mix_glaze`** before you dip a pot\n", GONE),
        (TEXT.replace("Always", "Elsewhere, they"), []),
    ],
)
def test_only_new_words_in_its_sentence_clear_a_claim(repo, later, expected):
    assert failed(outdated(repo, {NOTE: TEXT}).write({NOTE: later})) == expected
    assert failed(repo.commit()) == expected


def test_a_sentence_keeps_its_age_when_its_note_is_renamed_or_it_moves_to_another(repo):
    outdated(repo, {"CLAUDE.md": TEXT, NOTE: TEXT}).git("mv", NOTE, "docs/solutions/dip.md")
    repo.commit().write({"AGENTS.md": TEXT, "CLAUDE.md": "@AGENTS.md\n"}).commit()
    assert [one.path for one in repo.problems("name-gone")] == [
        "AGENTS.md",
        "docs/solutions/dip.md",
    ]


def test_a_name_that_went_before_the_sentence_was_written_is_named_on_purpose(repo):
    assert failed(outdated(repo, {}).write({NOTE: TEXT}).commit()) == []


def test_a_path_that_went_before_it_was_written_fails_only_in_a_list_or_a_command(repo):
    text = "We miss `src/pugmill.py`.\n\n- `src/wheel.py` spins.\n\nRun `./scripts/fire.sh`."
    found = failed(outdated(repo, {}).write({NOTE: text}).commit())
    assert found == [("dead-command", "./scripts/fire.sh"), ("code-gone", "src/wheel.py")]


def test_a_variable_that_only_a_template_set_is_another_tools(repo):
    repo.write({NOTE: "Set `QUEUE_SIZE`.", ".env.example": "QUEUE_SIZE=2\n", "a.py": "a"}).commit()
    assert failed(repo.write({".env.example": ""}).commit()) == []


@pytest.mark.parametrize("on_the_branch", ["note", "change"])
def test_a_change_and_a_note_that_cross_on_two_branches(repo, on_the_branch):
    steps = {"note": lambda: repo.write({NOTE: TEXT}), "change": lambda: change(repo)}
    repo.write(BEFORE).commit("Start", "2026-01-01").git("checkout", "-qb", "side")
    steps.pop(on_the_branch)().commit("First", "2026-02-01").git("checkout", "-q", "main")
    steps.popitem()[1]().commit("Second", "2026-03-01").git("merge", "-q", "--no-edit", "side")
    assert failed(repo) == GONE


def test_each_finding_quotes_its_sentence_and_gives_the_commit_and_the_new_name(repo):
    text = "Wet it. Call `mix_glaze` first.\n\nRun `npm run fire`.\n\nSee `src/wood/`.\n\nReact 18.\n\n`src/steps.py:7`"
    commit = f"in {outdated(repo, {NOTE: text}).head[:7]} (2026-02-01)."
    repo.write({"src/glaze.py": repo.read("src/glaze.py") + "later = 1\n"}).commit()
    assert [
        one.message for one in sorted(repo.problems(*CLAIM_CODES), key=lambda one: one.line)
    ] == [
        f"“Call mix_glaze first.” `mix_glaze` of `src/glaze.py` was renamed to `blend_glaze` {commit}",
        f"“Run npm run fire.” `fire` of `package.json` was renamed to `burn` {commit}",
        f"“See src/wood/.” `src/wood` was renamed to `src/anagama` {commit}",
        f"“React 18.” `package.json` asks for `react ^19.1.0`. It stopped agreeing {commit}",
        f"“src/steps.py:7” Line 7 of `src/steps.py` is now line 17. It first moved {commit}",
    ]


@pytest.mark.parametrize(
    ("before", "after", "is_renamed"),
    [
        (
            "def mix_glaze(self):\n    stir(self.pot)\n",
            "def whisk(self):\n    stir(self.pot)\n",
            True,
        ),
        ("def mix_glaze(self):\n    stir(self.pot)\n", "def whisk(self):\n    draw()\n", False),
        ("def mix_glaze():\n    pass\n", "def whisk():\n    pass\n", False),
    ],
)
def test_a_new_name_needs_more_than_a_definition_in_the_same_place(repo, before, after, is_renamed):
    repo.write({NOTE: TEXT, "a.py": before}).commit().write({"a.py": after}).commit()
    (finding,) = repo.problems("name-gone")
    assert ("renamed to `whisk`" in finding.message) == is_renamed


def test_a_note_may_say_once_where_its_paths_start(repo):
    notes = {
        NOTE: "Paths start in `apps/kiln`.\n\nSee `src/a.py`.",
        "docs/solutions/b.md": "See `src/a.py`.",
    }
    repo.write(notes | {"src/a.py": "a", "apps/kiln/b.py": "b"}).commit().git(
        "mv", "src", "apps/kiln"
    )
    assert [one.path for one in repo.commit().problems("code-gone")] == ["docs/solutions/b.md"]


def test_a_name_that_moved_before_it_went_is_traced_to_its_last_file(repo):
    repo.write({NOTE: TEXT, "a.py": "def mix_glaze(): pass\n", "b.py": "x = 1\n"}).commit()
    repo.write({"a.py": "y = 2\n", "b.py": "def mix_glaze(): pass\n"}).commit()
    assert failed(repo) == []
    (finding,) = repo.write({"b.py": "x = 1\n"}).commit().problems("name-gone")
    assert f"removed from `b.py` in {repo.head[:7]}" in finding.message


def test_uncommitted_changes_count_and_so_does_a_new_file(repo):
    change(repo.write(BEFORE | {NOTE: TEXT + "\nSee `src/wheel.py`.\n"}).commit())
    path, name = repo.problems(*CLAIM_CODES)
    assert "renamed to `src/lathe.py` in changes that are not committed." in path.message
    assert "renamed to `blend_glaze` in changes that are not committed." in name.message
    repo.write({"src/mixing.py": "def mix_glaze(): pass\n"})
    assert failed(repo) == [("code-gone", "src/wheel.py")]


@pytest.mark.parametrize("state", ["shallow", "no git"])
def test_without_history_what_needs_none_is_checked_and_that_is_said_once(repo, state):
    text = (
        "Call `mix_glaze`.\n\nRun `npm run fire`.\n\nMixing is in `src/pugmill.py`.\n\nReact 18.\n"
    )
    repo = outdated(repo, {"AGENTS.md": text}).clone("--depth", "1")
    if state == "no git":
        (repo.root / ".git").rename(repo.root.with_name("put away"))
    assert [code for code, _ in failed(repo)] == ["dead-path", "dead-command", "wrong-version"]
    assert repo.run("check", status=1).stdout.count("[no-history]") == 1


def test_a_partial_clone_invents_no_failure(repo):
    outdated(repo, {NOTE: "Call `still_here`, at `src/steps.py:2`."}).git(
        "config", "uploadpack.allowFilter", "true"
    )
    assert failed(repo.clone("--filter=blob:none")) == []


def test_a_command_is_looked_up_in_its_own_package_and_above(repo):
    notes = {"api/AGENTS.md": "Run `npm run dev`, `npm run build` and `npm run serve`."}
    outdated(repo, notes | {"api/package.json": {"scripts": {"serve": "x"}}})
    assert failed(repo) == [("dead-command", "npm run dev")]


@pytest.mark.parametrize(
    "files",
    [
        {"package.json": "{ damaged"},
        {"Makefile": "include more\n", "package.json": {"scripts": {"polish": ""}}},
        {"package.json": b'\xef\xbb\xbf{"scripts":\r\n{"polish": ""}}'},
    ],
)
def test_a_manifest_that_cannot_be_read_whole_refutes_nothing(repo, files):
    repo.write(files | {"AGENTS.md": "Run `npm run polish` and `make shine`."}).commit()
    assert failed(repo) == []


def test_a_gitignore_with_windows_line_ends_ignores_only_what_it_names(repo):
    notes = {"AGENTS.md": "Mind `src/pugmill.py`.\n\nMind `src/salt/`."}
    outdated(repo, notes).write({".gitignore": b"salt/\r\n\r\nlogs/\r\n"})
    assert failed(repo) == [("dead-path", "src/pugmill.py")]


def test_a_damaged_manifest_is_named_and_silences_only_its_own_claims(repo):
    outdated(repo, {NOTE: "With React 18, run `npm run fire` and `make wedge`."}).write(
        {"package.json": "{,}"}
    )
    assert failed(repo) == [("dead-command", "make wedge")]
    assert [(one.severity, one.path) for one in repo.problems("unreadable")] == [
        ("info", "package.json")
    ]


def test_a_document_that_may_be_of_its_day_fails_check_only_on_the_branch_that_outdates_it(repo):
    many = "Mind `KilnTimer`, `MAX_CONE`, `anneal`, `mix_glaze`, `salt/throw.py`, `wheel.py`, `stoke.py`, `src/wood/` and `src/salt/`."
    decision = "# 1. Steps\n\n## Status\n\nAccepted\n\nSee `src/steps.py:7`."
    outdated(
        repo,
        {"doc/adr/0001-steps.md": decision, "ROADMAP.md": TEXT, "kiln.md": many, "README.md": many},
    )
    found = {(one.path, one.severity) for one in repo.problems(*CLAIM_CODES)}
    assert found == {("ROADMAP.md", "info"), ("kiln.md", "info"), ("README.md", "warning")}
    new = repo.json("check", "--since", "HEAD~1", status=1)["problems"]
    assert {one["severity"] for one in new if one["code"] in CLAIM_CODES} == {"warning"}


def test_a_skill_may_name_fields_of_its_own(repo):
    outdated(
        repo, {".claude/skills/a/SKILL.md": "# A\n\nGive `soak_minutes`, and call `mix_glaze`."}
    )
    assert failed(repo) == GONE


def test_history_managed_blocks_and_installed_skills_make_no_claims(repo):
    notes = {
        "docs/plans/glaze.md": TEXT,
        "CLAUDE.md": "# Kiln\n",
        ".atl/wiki/glaze.md": "# Glaze\n\nCall `mix_glaze` first.\n",
        ".agents/skills/theirs/SKILL.md": TEXT,
        "skills-lock.json": {"skills": {"theirs": {"sourceType": "github"}}},
    }
    repo.write(notes).run("sync")
    assert "mix_glaze" in outdated(repo, {}).read("CLAUDE.md")
    assert [one.path for one in repo.problems(*CLAIM_CODES)] == [".atl/wiki/glaze.md"]


def test_a_scope_that_matches_nothing_any_more_fails_at_its_line(repo):
    rule = '---\npaths:\n  - "src/salt/**"\n  - src/wheel.py\n  - "src/*.py"\n---\nMind it.\n'
    found = outdated(repo, {".claude/rules/a.md": rule}).problems("code-gone")
    assert [(one.line, one.target) for one in found] == [(3, "src/salt/**"), (4, "src/wheel.py")]


def test_a_root_below_the_top_of_the_work_tree(repo):
    repo.write({f"app/{NOTE}": TEXT + "`a.py:1`", "app/a.py": "def mix_glaze(): pass\n"}).commit()
    repo.write({"app/a.py": "other\n", "b.py": "mix_glaze()"}).configure(root="app")
    assert failed(repo) == [*GONE, ("line-moved", "a.py:1")]
