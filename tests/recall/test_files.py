"""How `recall` knows a file, what it gives of a note, and in what order."""

import pytest

from tests.harness import Repo

FILLER = "\n\n".join(f"Paragraph {number} tells a long story of no use." for number in range(60))
CODE = {
    "src/shop/refunds.py": "class RefundQueue:\n    def pay_back(self): ...\n\ndef run_all(): ...\n",
    "src/shop/util.py": "def run_all(): ...\nclass GitHub: ...\n",
    "tools/util.py": "",
    "app/[id]/page.tsx": "",
    "app/page.tsx": "",
}
REFUNDS, UTIL = "src/shop/refunds.py", "src/shop/util.py"
# What a note says, and the files that this means.
MEANINGS = [
    ("Mind refunds.py.", [REFUNDS]),
    ("Mind `shop/refunds.py:12`.", [REFUNDS]),
    ("```sh\npython ./shop/refunds.py\n```", [REFUNDS]),
    ("Mind src\\shop\\refunds.py, on Windows.", [REFUNDS]),
    ("Mind my-repo/src/shop/refunds.py.", [REFUNDS]),
    ("refunds.pyを直す", [REFUNDS]),
    ("---\ncomponent: refunds.py\n---\nMind it.", [REFUNDS]),
    ("Flush the RefundQueue.", [REFUNDS]),
    ("Call queue.pay_back() once.", [REFUNDS]),
    ("Mind shop/util.py.", [UTIL]),
    ("Mind `tools/util.py`.\n\nNever import util.py.", ["tools/util.py"]),
    ("```\nshop/\n├── util.py\n```", [UTIL]),
    ("| Folder | File |\n|-|-|\n| `src/shop` | `util.py` |", [UTIL]),
    ("```\nsrc/\n  shop/  ← util.py\n```", [UTIL]),
    ("```sh\ncd tools\nexport A=1\npython util.py\n```", ["tools/util.py"]),
    ("It is for `**/*refunds.py`.", []),
    ("Mind app/[id]/page.tsx.", ["app/[id]/page.tsx"]),
    ('---\npaths: ["app/[id]/page.tsx"]\n---\nMind it.', ["app/[id]/page.tsx"]),
    ("---\nPaths: src/shop\n---\nMind them.", [REFUNDS, UTIL]),
    ("Mind util.py and `run_all`, on GitHub.", []),
    ("Mind old_refunds.py, refunds.py.bak and other/refunds.py.", []),
    ("See https://example.invalid/src/shop/refunds.py", []),
    ("---\npaths:\n  /src: {get: x}\n---\nAn API.", []),
    ("---\nstatus: deprecated\n---\nMind refunds.py.", []),
]


def recalled(repo, path):
    return repo.json("recall", path)["results"]


@pytest.fixture(scope="module")
def meant(tmp_path_factory):
    notes = {f"docs/{number}.md": text for number, (text, _) in enumerate(MEANINGS)}
    repo = Repo(tmp_path_factory.mktemp("meant") / "repo").write(CODE | notes).commit()
    return {path: [hit["source"] for hit in recalled(repo, path)] for path in CODE}


@pytest.mark.parametrize("number", range(len(MEANINGS)), ids=[text for text, _ in MEANINGS])
def test_a_note_is_about_the_files_that_it_means(meant, number):
    assert [path for path in CODE if f"docs/{number}.md" in meant[path]] == MEANINGS[number][1]


def test_the_file_may_be_given_by_any_tail_that_no_other_has(repo):
    repo.write(CODE | {"docs/a.md": "Mind src/shop/refunds.py."})
    assert recalled(repo, "refunds.py") == recalled(repo, "shop/refunds.py") != []
    assert "src/shop/util.py, tools/util.py" in repo.run("recall", "util.py", status=2).stderr


def test_a_new_file_gives_a_name_its_meaning_or_takes_it(repo):
    repo.write({"a/one.py": "", "docs/a.md": "Mind new.py."}).commit()
    assert recalled(repo, "a/new.py") == []
    assert recalled(repo.write({"a/new.py": ""}), "a/new.py") != []
    assert recalled(repo.write({"b/new.py": ""}), "a/new.py") == []


@pytest.mark.parametrize(
    "instruction",
    [
        "## Prevention\n\nSend a key each time.\n\n## Links",
        "## Fix attempt 1 (failed)\n\nWait.\n\n## What worked\n\nSend a key each time.\n\n## Links",
        "**Rule:** Send a key each time.\n\n**Seen:** twice",
        f"{'It took long to find. ' * 40}Always: Send a key each time.",
    ],
)
def test_of_a_long_lesson_it_gives_the_instruction(repo, instruction):
    text = f"# Paid twice\n\nIt began in refunds.py.\n\n{FILLER}\n\n{instruction}\n\n{FILLER}"
    repo.write(CODE | {"docs/solutions/a.md": f"---\nproblem_type: x\n---\n{text}"})
    printed = repo.run("recall", REFUNDS).stdout
    assert "Send a key each time." in printed
    assert len(printed) < 300


def test_the_most_specific_comes_first_and_what_is_over_the_budget_by_title(repo):
    scopes = {"everywhere": "**/*.py", "source": "src/**", "shop": "src/shop/**", "file": REFUNDS}
    notes = {
        f"notes/{name}.md": f'---\npaths: ["{glob}"]\n---\nMind.' for name, glob in scopes.items()
    }
    many = {f"docs/{number:02}.md": f"Never {'ever ' * 70}edit refunds.py." for number in range(20)}
    lesson = {"LESSONS.md": "# L\n\n- **Pay once.** In refunds.py. It retries.\n- Log less.\n"}
    repo.write(CODE | notes | many | lesson)
    titles = [hit["title"] for hit in recalled(repo, REFUNDS)]
    assert titles[:6] == ["File", "Pay once", "Shop", "Source", "Everywhere", "00"]
    in_full, by_title = repo.run("recall", REFUNDS).stdout.split("These bear on it too:\n")
    assert "In refunds.py. It retries." in in_full
    assert len(in_full) <= 4_000
    assert by_title.endswith("- docs/19.md:1: 19\n")
