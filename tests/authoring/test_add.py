"""`note add`: where a lesson goes, and in what form."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from textwrap import dedent

import pytest

TODAY = date.today().isoformat()
TITLE = "Stream large uploads"
BODY = "Send chunks."
LESSONS = "tasks/lessons.md"
SOLUTION = "---\nproblem_type: logic_error\n---\n# Round once\n"
# A file before, with NEW where the lesson belongs; and the lines that it gets.
FORMS = {
    "sections": (
        "# Lessons\n\n## Round each total only once\n\nAt the end.\nNEW",
        f"\n## {TITLE}\n\n{BODY}\n",
    ),
    "dated, ruled and labelled": (
        "# L\n\n---\n\n## 2026-01-01 - Round once\n**Rule**: Do.\nNEW\n---\n",
        f"\n---\n\n## {TODAY} - {TITLE}\n**Rule**: {BODY}\n",
    ),
    "newest first": (
        "# L\n\nNEW## 2026-02-01: Round once\n\nDo.\n\n## 2026-01-01: Log less\n\nDo.\n",
        f"## {TODAY}: {TITLE}\n\n{BODY}\n\n",
    ),
    "numbered under a day": (
        "# L\n\n## Session 2026-01-01\n\n### Lesson 09: Round once\n\nDo.\nNEW",
        f"\n## Session {TODAY}\n\n### Lesson 10: {TITLE}\n\n{BODY}\n",
    ),
    "items under the nearest topic": (
        "# L\n\n## Uploads\n\n* **Limit large uploads** — Do.\nNEW\n## Money\n\n* Round once.\n",
        f"* **{TITLE}** — {BODY}\n",
    ),
    "numbered items": ("# L\n\n1. Round once.\n2. Log less.\nNEW", f"3. **{TITLE}.** {BODY}\n"),
    "labelled items": (
        "# L\n\n- Mistake: Rounded twice.\n- Rule: Once.\n- Mistake: Logged.\n- Rule: Less.\nNEW",
        f"- Mistake: {TITLE}\n  **Rule:** {BODY}\n",
    ),
    "rows": (
        "# L\n\n| Date | Mistake | Rule |\n|---|---|---|\n| 2026-01-01 | Rounded twice | Once |\nNEW",
        f"| {TODAY} | {TITLE} | {BODY} |\n",
    ),
    "a table with no row yet": (
        "# L\n\n| Date | Mistake | Rule |\n|---|---|---|\nNEW",
        f"| {TODAY} | {TITLE} | {BODY} |\n",
    ),
    "above the archive": (
        "# L\n\n## Money\n\n- Round once.\nNEW\n## Archive\n\n- Log less.\n",
        f"- **{TITLE}.** {BODY}\n",
    ),
    "a stub": ("# Lessons\n\nNone yet.\nNEW", f"\n## {TODAY}: {TITLE}\n\n{BODY}\n"),
}


def add(repo, *flags, title=TITLE, body=BODY, **options):
    return repo.json("note", "add", "--title", title, "--body", body, *flags, **options)


@pytest.mark.parametrize("form", FORMS)
def test_a_lesson_takes_the_form_of_its_neighbours(repo, form):
    text, new = FORMS[form]
    repo.write({LESSONS: text.replace("NEW", "")})
    before = {entry.title for entry in repo.entries("knowledge").values()}
    added = add(repo)
    assert repo.read(LESSONS) == text.replace("NEW", new)
    after = repo.entries("knowledge")
    assert before == {entry.title for entry in after.values() if entry.id != added["id"]}


def test_line_ends_and_a_byte_order_mark_survive_all_three_commands(repo):
    original = b"\xef\xbb\xbf# Lessons\r\n\r\n- Round once.  \r\n- Log less.\r\n"
    repo.write({LESSONS: original})
    name = add(repo, "--path", "web/**")["id"]
    repo.run("note", "confirm", name)
    repo.run("note", "retire", name, "--reason", "Gone")
    written = (repo.root / LESSONS).read_bytes()
    assert written.startswith(original)
    assert written.count(b"\n") == written.count(b"\r\n") == 8


def test_a_solution_gets_the_folder_name_and_keys_of_its_neighbours(repo):
    head = "---\ntitle: Limit large uploads\ncreated: 2026-01-01\nproblem_type: runtime_error\n"
    repo.write(
        {
            "docs/solutions/web/2026-01-01-limit.md": head + "severity: high\n---\n\nSend less.\n",
            "docs/solutions/money/round.md": SOLUTION,
            "CLAUDE.md": "# Shop\n",
        }
    ).run("sync", "--add-index", "docs/solutions")
    path = add(repo, "--path", "*.{py,ts}")["source"]
    assert path == f"docs/solutions/web/{TODAY}-stream-large-uploads.md"
    assert repo.read(path) == dedent(f"""\
        ---
        title: "{TITLE}"
        created: {TODAY}
        problem_type: runtime_error
        paths: ["**/*.py", "**/*.ts"]
        ---

        {BODY}
        """)
    assert f"({path})" in repo.read("CLAUDE.md")


def test_the_busiest_place_wins_unless_a_package_or_the_user_says_otherwise(repo):
    lessons = "# Lessons\n\n- Round once.\n- Log less.\n"
    repo.write(
        {
            LESSONS: lessons,
            "docs/solutions/round.md": SOLUTION,
            "api/tasks/lessons.md": lessons + "- Pin it.\n",
            "api/main.py": "",
        }
    )
    assert add(repo, "--dry-run")["source"] == LESSONS
    assert add(repo, "--dry-run", "--path", "main.py")["source"] == "api/tasks/lessons.md"
    assert add(repo, "--dry-run", "--to", "docs/solutions")["source"].startswith("docs/solutions/")
    assert repo.read(LESSONS) == lessons


def test_a_sites_own_pages_take_no_lesson(repo):
    assert add(repo.configure())["source"] == "solutions/stream-large-uploads.md"


def test_a_file_in_conflict_is_refused_and_no_second_system_starts(repo):
    before = repo.write({LESSONS: "# L\n\n<<<<<<< a\n- A.\n=======\n- B.\n>>>>>>> b\n"}).snapshot()
    done = repo.run("note", "add", "--title", TITLE, "--body", BODY, status=3)
    assert done.stderr.startswith(f"Error: {LESSONS}:3: The file has a merge conflict.")
    assert repo.changed_since(before) == []


def test_a_twin_is_shown_unless_it_is_about_another_thing_or_is_forced(repo):
    first = add(
        repo, body="Never buffer the whole body in `web/upload.py`, as the proxy times out."
    )
    twin = "The proxy times out, so never buffer a whole body in `web/upload.py`."
    shown = repo.run("note", "add", "--title", "No buffering", "--body", twin).stdout
    assert f"says nearly the same:\n{first['source']}:1: {TITLE}" in shown
    assert add(repo, title=TITLE.upper(), body="Quite another text.")["twin"]
    assert not add(repo, title="No buffering", body=twin.replace("upload", "export"))["twin"]
    assert add(repo, "--force")["source"] == "docs/solutions/stream-large-uploads-2.md"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Always retry a failed request to the bank.", "Never retry a failed request to the bank."),
        ("Indent each line with tabs, not spaces.", "Indent each line with spaces, not tabs."),
        ("Check the queue before a deploy.", "Purge the queue before a deploy."),
        ("Run the migration before you deploy.", "Run the migration after you deploy."),
    ],
)
def test_opposite_advice_in_the_same_words_is_no_twin(repo, old, new):
    assert not add(repo.write({LESSONS: f"# L\n\n- {old}\n- Log less.\n"}), body=new)["twin"]


def test_a_title_with_a_part_exchanged_is_added_and_its_like_is_named(repo):
    body = "Install the dependencies with {}, because {} breaks the lockfile in our workspace."
    add(repo, title="Use pnpm instead of npm", body=body.format("pnpm", "npm"))
    assert add(repo, title="Use pnpm in place of npm", body=body.format("pnpm", "npm"))["twin"]
    opposite = ("--title", "Use npm instead of pnpm", "--body", body.format("npm", "pnpm"))
    printed = repo.run("note", "add", *opposite).stdout
    assert "Created" in printed
    assert "check that they agree: docs/solutions/use-pnpm-instead-of-npm.md" in printed


@pytest.mark.parametrize(
    "title", ["Use **kwargs", "Keep __init__.py empty", "Keep `**/*.snap` out"]
)
def test_a_title_is_not_taken_for_markup(repo, title):
    name = add(repo.write({LESSONS: "# L\n\n- A.\n- B.\n"}), title=title)["id"]
    assert repo.entries()[name].title == title


def test_a_file_with_only_its_template_takes_the_first_lesson_and_keeps_its_code(repo):
    repo.write({LESSONS: "# Lessons\n\nFormat:\n\n```\n## title\n- Mistake:\n- Rule:\n```\n"})
    add(repo, body="    make clean\n    make all\n\nThen retry.")
    assert repo.read(LESSONS).endswith("```\nmake clean\nmake all\n```\n\nThen retry.\n")


def test_a_lesson_stays_text_and_keeps_no_credential(repo):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "a1B2c3"
    repo.write(
        {LESSONS: "# L\n\n## Round each total only once\n\nDo.\n", "CLAUDE.md": "@" + LESSONS}
    )
    body = f"Use {token} in {repo.root}/web, see @.env\n\n# Cause\n\n<!-- learnsite:retired v1 -->"
    name = add(repo, title="A <b> --> title", body=body)["id"]
    text = repo.read(LESSONS)
    assert token not in text
    assert "in web, see `@.env`\n\n**Cause**\n" in text
    assert [entry.layer for entry in repo.entries("knowledge").values()] == ["current"] * 2
    assert repo.entries()[name].title == "A <b> --> title"


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("title", " "),
        ("title", "Two\nlines"),
        ("body", ""),
        ("body", "```\nopen"),
        ("body", "Hidden <!-- learnsite:private -->"),
        ("path", "../other/**"),
        ("path", "/etc/hosts"),
        ("path", "src/[a"),
        ("path", "util.py"),
        ("to", "../elsewhere"),
        ("to", "a/util.py"),
    ],
)
def test_bad_input_names_its_field_and_writes_nothing(repo, field, value):
    before = repo.write({"a/util.py": "", "b/util.py": ""}).snapshot()
    fields = {"title": TITLE, "body": BODY, field: value}
    done = repo.run("note", "add", *(f"--{name}={one}" for name, one in fields.items()), status=2)
    assert done.stderr.startswith(f"Error: --{field}: ")
    assert repo.changed_since(before) == []


@pytest.mark.parametrize("place", [LESSONS, ".rota/KNOWLEDGE.md"])
def test_eight_writers_lose_nothing_and_add_no_twin(repo, place):
    repo.write({place: "## Money\n\n- **Round once** — Do.\n- **Log less** — Do.\n"}).commit()
    birds = ["Puffins nest", "Gulls steal", "Terns dive", "Auks swim", "Skuas chase", "Skuas chase"]
    commands = [["add", "--title", bird, "--body", f"{bird}."] for bird in birds]
    commands += [["confirm", "Round once"], ["retire", "Log less", "--reason", "Gone"]]

    def run(command):
        return subprocess.run([sys.executable, "-m", "learnsite", "note", *command], cwd=repo.root)

    with ThreadPoolExecutor(8) as pool:
        assert [done.returncode for done in pool.map(run, commands)] == [0] * 8
    found = list(repo.entries("knowledge").values())
    assert sorted(entry.title for entry in found) == sorted({*birds, "Round once", "Log less"})
    assert [entry.title for entry in found if entry.checked] == ["Round once"]
    assert [entry.title for entry in found if entry.layer == "history"] == ["Log less"]
