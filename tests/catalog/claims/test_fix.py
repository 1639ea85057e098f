"""`check --fix` mends what has one right answer, and changes no other byte."""

from tests.catalog.claims.cases import failed, outdated

NOTE = ".atl/wiki/glaze.md"
MENDED = {
    "Spin  with `src/wheel.py` ,  or `wheel.py`.  ": "Spin  with `src/lathe.py` ,  or `lathe.py`.  ",
    "See [the wheel](../../src/wheel.py#L2), or [it](mdc:src/wheel.py).": "See [the wheel](../../src/lathe.py#L2), or [it](mdc:src/lathe.py).",
    "Stoke in `src/wood/`, `src/wood/**` and `src\\wood\\stoke.py`.": "Stoke in `src/anagama/`, `src/anagama/**` and `src\\anagama\\stoke.py`.",
    "Steps `steps.py:7`, `steps.py:17` and `steps.py:6-8`.": "Steps `steps.py:17`, `steps.py:27` and `steps.py:16-18`.",
    "- `src/steps.py:8`\n- `src/steps.py:18`": "- `src/steps.py:18`\n- `src/steps.py:28`",
    "We use React 18, **Vite**: 5.1.0 and Python 3.9+.": "We use React 19, **Vite**: 6.0.2 and Python 3.11+.",
    "See [src/wheel.py](../../src/wheel.py) and [`steps.py:9`](../../src/steps.py#L9).": "See [src/lathe.py](../../src/lathe.py) and [`steps.py:19`](../../src/steps.py#L19).",
    "| React | ^18.2.0 |": "| React | ^19.1.0 |",
    "```\nsrc/\n├── glaze.py\n└── wheel.py   # spins\n```": "```\nsrc/\n├── glaze.py\n└── lathe.py   # spins\n```",
}
LEFT = {
    "Mind `src/pugmill.py`.": ("code-gone", "src/pugmill.py"),
    "Run `npm run fire`.": ("dead-command", "npm run fire"),
    "Call `mix_glaze`.": ("name-gone", "mix_glaze"),
    "We use React 18.2.0.": ("wrong-version", "React 18.2.0"),  # any 19.x would be as right
    "Pair `steps.py:11,12`.": ("line-moved", "steps.py:11"),
    "The shop runs Vite 3.": ("wrong-version", "Vite 3"),  # it never agreed
    "Step `steps.py:20`.": ("line-moved", "steps.py:20"),
}


def saved(paragraphs):
    """Return a note as Notepad may save it."""
    return ("\ufeff" + "\n\n".join(paragraphs)).replace("\n", "\r\n").encode()


def test_fix_mends_each_claim_that_has_one_answer(repo):
    before = outdated(repo, {NOTE: saved([*MENDED, *LEFT])}).snapshot()
    planned = repo.json("check", "--fix", "--dry-run", status=1)
    assert (planned["written"], repo.changed_since(before)) == (False, [])
    assert "+Steps `steps.py:17`" in repo.run("check", "--fix", "--dry-run", status=1).stdout

    done = repo.json("check", "--fix", status=1)
    assert (done["written"], done["changes"]) == (True, planned["changes"])
    assert repo.changed_since(before) == [NOTE]
    assert repo.snapshot()[NOTE] == saved([*MENDED.values(), *LEFT])
    assert sorted(failed(repo)) == sorted(LEFT.values())
    assert sorted(failed(repo.commit())) == sorted(LEFT.values())
    assert repo.json("check", "--fix", status=1)["changes"] == []


def test_mending_one_claim_clears_no_other_in_its_sentence(repo):
    outdated(repo, {NOTE: "Call `mix_glaze` of `src/wheel.py`, at `steps.py:7`."})
    repo.run("check", "--fix", status=1)
    assert failed(repo.commit()) == [("name-gone", "mix_glaze")]


def test_a_line_in_a_renamed_file_gets_its_new_number_too(repo):
    lines = "".join(f"line {number}\n" for number in range(20))
    repo.write({NOTE: "See `a.py:3`.", "a.py": lines}).commit().git("rm", "-q", "a.py")
    repo.write({"b.py": f"first\n{lines}"}).commit().run("check", "--fix")
    assert repo.read(NOTE) == "See `b.py:4`."


def test_a_link_that_missed_its_function_is_not_moved_to_another_wrong_line(repo):
    code = "import a\nimport b\ndef mix():\n    pass\ndef dip():\n    pass\n"
    note = "See [`mix()`](/a.py#L%d).\n\nSee [`dip()`](/a.py#L2)."
    repo.write({NOTE: note % 3, "a.py": code}).commit()
    repo.write({"a.py": f"import z\n{code}"}).commit().run("check", "--fix", status=1)
    assert repo.read(NOTE) == note % 4


def test_a_silenced_claim_and_one_from_before_the_base_are_left(repo):
    outdated(repo, {NOTE: "See `src/wheel.py`.\n\nSee `src/store.py`."}).git(
        "mv", "src/store.py", "src/shed.py"
    )
    repo.configure(ignore=[{"target": "src/store.py"}])
    assert repo.json("check", "--fix", "--since", "HEAD")["changes"] == []
    repo.configure().run("check", "--fix", "--since", "HEAD")
    assert repo.read(NOTE) == "See `src/wheel.py`.\n\nSee `src/shed.py`."
