"""`note confirm`, `note retire`, their stamps, and the walk of `learnsite review`."""

import os
import sys
from datetime import date

import pytest

from tests.platforms import not_on_windows

TODAY = date.today().isoformat()
LESSONS = "tasks/lessons.md"
TWO = "# Lessons\n\n- **Round once.** In `src/pay.py`.\n- **Log less.** In `src/pay.py`.\n"
# A note or a lesson in each form, and a name of it.
FORMS = {
    "a whole file": (
        "docs/adr/0001-cents.md",
        "# 1. Cents\n\nStatus: Accepted\n\nUse them.",
        "ADR-1",
    ),
    "no title": ("docs/a.md", "---\ntags: [x]\n---\nUse cents.\n", "docs/a.md"),
    "mdx": ("docs/a.mdx", "# Cents\n\nUse them.\n", "doc:docs/a"),
    "a day's section": (
        LESSONS,
        "## 2026-01-01\nUse cents.\n\n## 2026-01-02\nLog.\n",
        f"{LESSONS}:2",
    ),
    "an item": (LESSONS, "10. Use cents.\n    - Always.\n11. Log less.\n", "use cents"),
    "a paragraph": (
        LESSONS,
        "**Keep each amount in whole cents.** Do.\n\n**Log far less than you want to.** Do.\n",
        f"{LESSONS}:1",
    ),
    "a row": (
        LESSONS,
        "| Mistake | Rule |\n|-|-|\n| Floats | Use cents |\n| A | B |\n",
        f"{LESSONS}:3",
    ),
    "rota's decision": (
        ".rota/DECISIONS.md",
        "## D\n\n### Cents\n\nUse them.\n\n### B\n\nC.\n",
        "Cents",
    ),
    "canon's lesson": (
        "PROMOTED.md",
        "<!-- canon:promoted:BEGIN -->\n- Use cents. (t-1a2b)\n- B.\n<!-- canon:promoted:END -->\n",
        "PROMOTED.md:2",
    ),
}


def drifted(repo):
    problems = repo.json("check", status=None)["problems"]
    return [one["message"].split("'")[1] for one in problems if one["code"] == "code-changed"]


def with_moved_code(repo, text=TWO):
    repo.write({LESSONS: text, "src/pay.py": "one"}).commit()
    return repo.write({"src/pay.py": "two"}).commit("Pay twice")


def is_only_added_to(before, after):
    rest = iter(after)
    return all(character in rest for character in before)


@pytest.mark.parametrize("form", FORMS)
def test_a_stamp_changes_only_its_own_entry_and_only_adds_text(repo, form):
    path, text, name = FORMS[form]
    before = repo.write({path: text}).entries()
    own = repo.json("note", "confirm", name)["id"]
    assert {one.id for one in repo.entries().values() if one.checked == TODAY} == {own}
    repo.run("note", "retire", own, "--reason", "We use {decimals} | now")

    after = repo.entries()
    assert {one.id for one in after.values() if one.layer == "history"} == {own}
    for field in ("id", "title", "summary", "date"):
        assert [vars(one)[field] for one in after.values()] == [
            vars(one)[field] for one in before.values()
        ]
    assert is_only_added_to(text, repo.read(path))
    assert f"Retired {TODAY}" in repo.read(path)
    assert ("<!--" in repo.read(path)) == (form != "mdx")
    assert repo.json("note", "retire", own, "--reason", "Again")["changes"] == []


def test_lessons_of_one_title_keep_their_ids_and_one_of_only_code_is_a_lesson(repo):
    sections = (f"## Gotcha\n\n{text}\n\n" for text in ("A.", "B.", "```\nC\n```", "D."))
    names = list(repo.write({LESSONS: "# L\n\n" + "".join(sections)}).entries())
    repo.run("note", "confirm", names[0])
    assert list(repo.entries()) == names
    assert len(names) == 4


def test_confirming_or_adding_one_lesson_leaves_the_drift_of_the_others(repo):
    with_moved_code(repo).run("note", "confirm", "Round once")
    assert repo.json("note", "confirm", "Round once")["changes"] == []
    repo.run("note", "add", "--title", "Pin it", "--body", "In `src/pay.py`.")
    assert drifted(repo) == drifted(repo.commit()) == ["Log less"]


def test_a_check_that_is_committed_with_the_change_covers_it(repo):
    with_moved_code(repo).write({"src/pay.py": "three"}).run("note", "confirm", "Log less")
    assert drifted(repo.commit()) == ["Round once"]


def test_two_branches_merge_their_stamps(repo):
    with_moved_code(repo).git("branch", "other")
    repo.run("note", "confirm", "Round once")
    repo.commit().git("switch", "-q", "other")
    repo.run("note", "confirm", "Round once")
    repo.run("note", "retire", "Log less", "--reason", "Gone")
    repo.commit().git("merge", "-q", "main")
    assert drifted(repo) == []
    assert repo.read(LESSONS).count("learnsite:") == 2


def test_a_retired_note_leads_to_its_successor_and_leaves_the_index(repo):
    old = "docs/solutions/old one.md"
    repo.write({old: "# Buffer uploads\n\nBuffer.\n", LESSONS: TWO, "CLAUDE.md": "# Shop\n"})
    repo.commit().run("sync", "--add-index", "docs/solutions")
    repo.commit().run("note", "retire", old, "--reason", "Too slow", "--by", "Log less")
    assert "Too slow. Replaced by [Log less](../../tasks/lessons.md#log-less)." in repo.read(old)
    assert "Buffer" not in repo.read("CLAUDE.md")
    (retired,) = repo.json("diff", "HEAD")["retired"]
    successor = repo.entries()["knowledge:tasks/lessons#log-less"]
    assert successor.relations == [{"type": "supersedes", "id": retired["id"]}]

    page = repo.commit().configure({"docs_dir": "own"}, layouts="auto").write({"own/.keep": ""})
    notice = page.build().page(retired["url"]).select_one(".ls-notice")
    assert f"Retired {TODAY}: Too slow." in notice.text
    assert notice.a["href"].endswith("#log-less")


def test_a_private_lesson_takes_its_stamps_with_it(repo):
    repo.write({LESSONS: TWO}).run("note", "retire", "Log less", "--reason", "canary")
    repo.write(
        {LESSONS: repo.read(LESSONS).replace("less.**", "less.** <!-- learnsite:private -->")}
    )
    assert [(one.title, one.layer) for one in repo.entries().values()] == [
        ("Round once", "current")
    ]


def test_stamps_of_version_1_are_read_and_others_are_reported(repo):
    text = """
        # Lessons

        - **Round once.** Not `<!-- learnsite:retired v1 -->`.
          <!-- learnsite:checked v1 2026-03-09 7c1e -->
          <!-- learnsite:paths v1 ["src/**"] -->
        - **Log less.** Do.
          **Retired 2026-03-09:** A formatter has
          wrapped this. <!-- learnsite:retired v1 -->
        - **Pin it.** Do.
          <!-- learnsite:checked v2 2026-03-09 -->
          <!-- learnsite:paths v1 src -->
    """
    entries = repo.write({LESSONS: text}).entries().values()
    assert [(one.status, one.checked) for one in entries] == [
        (None, "2026-03-09"),
        ("retired", None),
        (None, None),
    ]
    assert [hit["title"] for hit in repo.json("recall", "src/a.py")["results"]] == ["Round once"]
    assert {place.line for one in repo.problems("invalid-stamp") for place in one.places} == {
        10,
        11,
    }


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["confirm", "nothing"], "id: no note"),
        (["confirm", LESSONS], "id: 'tasks/lessons.md' names 2"),
        (["confirm", f"{LESSONS}:99"], "id: no note"),
        (["confirm", "docs/plans/a.md"], "id: plan:a is history"),
        (["retire", "Log less", "--reason", " "], "--reason: "),
        (["retire", "Log less", "--reason", "X", "--by", "nothing"], "--by: no note"),
        (["retire", "Log less", "--reason", "X", "--by", "Log less"], "--by: a note cannot"),
    ],
)
def test_bad_input_names_its_field_and_writes_nothing(repo, arguments, said):
    before = repo.write({LESSONS: TWO, "docs/plans/a.md": "# A"}).snapshot()
    assert repo.run("note", *arguments, status=2).stderr.startswith(f"Error: {said}")
    assert repo.changed_since(before) == []


def test_review_walks_through_failed_claims_and_moved_code(repo):
    more = "- **Pin it.** In `src/pay.py`.\n- **Test it.** In `src/old.py`.\n"
    repo.write({"src/old.py": "some words\n" * 9})
    with_moved_code(repo, TWO + more).git("mv", "src/old.py", "src/new.py")
    repo.commit()
    answers = ["f", "what", "confirm", "retire", "Too quiet", "nothing", "r", "Too quiet", "", ""]
    shown = repo.run("review", "-i", input="\n".join(answers) + "\n").stdout
    assert shown.index("[1 of 4] tasks/lessons.md:6: Test it") < shown.index("changed since")
    assert "In `src/new.py`." in repo.read(LESSONS)
    states = {one.title: (one.checked, one.status) for one in repo.entries().values()}
    assert states["Round once"] == (TODAY, None)
    assert states["Log less"] == (None, "retired")
    (left,) = repo.json("review")["waiting"]
    assert left["commands"][0] == "learnsite note confirm 'knowledge:tasks/lessons#pin-it'"


@not_on_windows("the editor's command has POSIX quotes")
def test_a_fix_with_no_sure_answer_opens_the_editor(repo):
    editor = f"{sys.executable} -c \"import sys; open(sys.argv[1], 'a').write('Edited')\""
    environment = os.environ | {"VISUAL": editor}
    with_moved_code(repo).run("review", "-i", input="fix\nquit\n", env=environment)
    assert repo.read(LESSONS) == TWO + "Edited"
