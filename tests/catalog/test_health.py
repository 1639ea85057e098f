import os
from datetime import date

import pytest
import yaml

from tests.harness import child
from tests.platforms import allowed
from tests.samples import BEGIN, END, learnings, row

LESSON = "Always warm the connection pool before the first request reaches the service."


@pytest.mark.parametrize(
    ("code", "files", "places"),
    [
        (
            "orphan",
            {
                ".atl/wiki/a.md": "[b](b.md)",
                ".atl/wiki/b.md": "",
                ".atl/wiki/c.md": "",
                "CLAUDE.md": f"`.atl/wiki/c.md`\n{BEGIN}\n- [a](.atl/wiki/a.md)\n{END}",
            },
            [(".atl/wiki/a.md", 1)],
        ),
        (
            "no-summary",
            {"agents/a/children/x.md": "# X", "agents/a/children/y.md": child("Y.")},
            [("agents/a/children/x.md", 1)],
        ),
        (
            "near-duplicate",
            {
                ".atl/wiki/a.md": f"{LESSON}\n\n{'Other words go on here. ' * 3}",
                ".rota/KNOWLEDGE.md": (
                    f"## T\n- **A** — {LESSON.replace('Always w', 'W')}\n"
                    "- **B** — Something else that has more than eight words in it."
                ),
            },
            [(".rota/KNOWLEDGE.md", 2)],
        ),
        (
            "orphan-tier",
            {
                ".rota/KNOWLEDGE.md": "## T\n- **A** — a",
                ".rota/knowledge-tier.json": '{"entries": {\n"T::A": {},\n"Old::A": {}}}',
            },
            [(".rota/knowledge-tier.json", 3)],
        ),
        (
            "never-hit",
            {
                ".rota/KNOWLEDGE.md": (
                    "## T\n- **Old** — a <!-- 2020-01-01 -->\n"
                    f"- **Fresh** — b <!-- {date.today()} -->"
                )
            },
            [(".rota/KNOWLEDGE.md", 2)],
        ),
        (
            "stale-block",
            {
                ".atl/wiki/a.md": "A.",
                "CLAUDE.md": f"# P\n{BEGIN}\n- [a](.atl/wiki/a.md) — Old.\n{END}\n",
            },
            [("CLAUDE.md", 3)],
        ),
        (
            "dead-path",
            {
                "src/a.py": "",
                "AGENTS.md": "`src/a.py` `path/to/example.py` @someone\n\n[x](docs/gone.md)\n\n@gone.md\n\n`src/gone.py`",
            },
            [("AGENTS.md", 3), ("AGENTS.md", 5), ("AGENTS.md", 7)],
        ),
        (
            "review-due",
            {
                "wiki/concepts/named.md": "---\nnext_review: 2020-01-01\n---\n",
                "wiki/concepts/tiered.md": "---\nvalid_as_of: 2020-01-01\nfreshness_tier: slow\nnext_review: null\n---\n",
                "wiki/concepts/snapshot.md": "---\nvalid_as_of: 2020-01-01\nfreshness_tier: snapshot\n---\n",
                "wiki/concepts/fresh.md": f"---\nvalid_as_of: {date.today()}\n---\n",
            },
            [("wiki/concepts/named.md", 1), ("wiki/concepts/tiered.md", 1)],
        ),
    ],
)
def test_each_finding_has_its_file_line_and_remedy(repo, code, files, places):
    found = repo.write(files).problems(code)
    assert [(problem.path, problem.line) for problem in found] == places
    assert all(problem.remedy for problem in found)


def test_what_is_always_loaded_costs_block_by_block(repo):
    repo.write(
        {"CLAUDE.md": f"@rules.md\n{BEGIN}\n{END}\n", "rules.md": "x" * 399 + "\n@CLAUDE.md"}
    )
    costs = [
        (cost["path"], cost["block"], cost["lines"], cost["tokens"])
        for cost in repo.json("check")["always_loaded"]
    ]
    assert costs == [
        ("CLAUDE.md", None, 1, 3),
        ("CLAUDE.md", "wiki:index", 2, 0),
        ("rules.md", None, 2, 103),
    ]


def test_under_github_actions_check_prints_annotations(repo):
    repo.write({"app/.atl/wiki/a,b.md": "Text\n[x](100%25.md)"}).configure(root="app").commit()
    printed = repo.run("check", status=1, env=os.environ | {"GITHUB_ACTIONS": "true"}).stdout
    annotation = (
        "::warning file=app/.atl/wiki/a%2Cb.md,line=2,title=dead-link"
        "::The link '100%25.md' leads nowhere."
    )
    assert annotation in printed
    assert "::" not in repo.run("check", status=1).stdout


def test_review_lists_what_waits_oldest_first_and_its_commands_work(repo):
    heading = "## User-Approved Structural Changes\n"
    proposals = f"{heading}- New skill: deferred — surfaced next interactive session\n"
    repo.write(
        {
            "LEARNINGS.md": learnings(
                row("t-0001", date="2026-05-01"), row("t-0002", status="dismissed")
            ),
            ".rota/KNOWLEDGE.md": "## T\n- **A** — a",
            ".rota/knowledge-contradictions.json": {
                "pending": [{"topic": "T", "title": "A", "loggedAt": "2026-04-01T00:00:00Z"}]
            },
            ".atl/journal/2026-03-01_a.md": f"{proposals}- New rule: deferred\n",
            ".atl/journal/2026-03-02_a.md": f"{heading}- New rule: rejected\n",
            "wiki/concepts/a.md": "",
            "system/review-queue.md": "| Date | Gap | Status |\n|-|-|-|\n| 2026-02-01 | Why? | open |\n| 2026-02-02 | How? | Resolved |\n\n- [x] Done\n",
            ".learning-ledger/raw/2026-01-01.ndjson": '{"leakage_audit_result": "pass"}\n{"leakage_audit_result": "fail"}\n',
        }
    )
    waiting = repo.json("review")["waiting"]
    assert [(item["reason"], item["line"]) for item in waiting] == [
        ("Failed leakage audit", 2),
        ("Open gap", 3),
        ("Deferred proposal", 2),
        ("Contradiction", 2),
        ("Unpromoted learning", 8),
    ]
    page = repo.build().content("review/")
    badges = [badge.get_text() for badge in page.select(".ls-row .ls-badge")]
    assert badges == [item["reason"] for item in waiting]

    last_command = page.select(".ls-command code")[-1].get_text()
    arguments = last_command.split()[1:]
    repo.run(*arguments)
    assert len(repo.json("review")["waiting"]) == 4


def test_dead_links_are_one_finding_for_each_target(repo):
    repo.write(
        {
            ".atl/wiki/a.md": "[x](gone.md) [y](other.md)\n\n[z](/Users/kim/p/a.py)",
            ".atl/wiki/deep/b.md": "Text.\n\n[x](../gone.md#top) [z](/Users/kim/p/b.py)",
        }
    )
    found = repo.problems("dead-link")
    assert [(one.target, len(one.places)) for one in found] == [
        (".atl/wiki/gone.md", 2),
        ("/Users/kim/", 2),
        (".atl/wiki/other.md", 1),
    ]
    assert "Also at .atl/wiki/deep/b.md:3." in found[0].message


def test_invalid_front_matter_is_counted_in_one_line(repo):
    repo.write({f".atl/wiki/{name}.md": "---\nsummary: a: b\n---\n" for name in "abc"})
    (line,) = [line for line in repo.run("check").stdout.splitlines() if "[invalid-yaml]" in line]
    assert "3 notes have front matter that is not valid YAML" in line


@pytest.mark.parametrize("index", [".atl/wiki/index.md", "notes/README.md"])
def test_a_page_that_its_folders_index_links_to_is_no_orphan(repo, index):
    folder = index.rpartition("/")[0]
    pages = {f"{folder}/{name}.md": "Text." for name in ("a", "deep/b", "c")}
    repo.write(pages | {index: "- [A](a.md)\n- [[b]]\n"})
    repo.configure(folders=["notes"] if folder == "notes" else [])
    assert [problem.path for problem in repo.problems("orphan")] == [f"{folder}/c.md"]


@pytest.mark.parametrize(
    ("sentence", "severity"),
    [
        ("Handlers are in `src/old.py`.", "warning"),
        ("Name it after its job, e.g. `src/old.py`.", None),
        ("Use a short name, such as [this](src/never.py).", None),
        ("`src/old.py` was split in three.", None),
        ("The list was moved, so read `src/old.py`.", "warning"),
        ("Read `docs/never.md` before you start.", "warning"),
        ("Read `docs/never.md`, if it exists.", None),
        ("Refer to the details, previously in `docs/never.md`.", None),
        ("Fixtures are in `kept.py`.", None),
        ("Follow the pattern in routes/users.js.", None),
        ("Read `notes/ignored.md` first.", "warning"),
        ("Read `notes/absent.md` first.", "warning"),
        ("Read `untracked.md` first.", "warning"),
        ("Scratch work goes in `notes/ignored.md`.", None),
        ("Read `CLAUDE.local.md` and `src/kept.py`.", None),
    ],
)
def test_how_an_instruction_file_means_a_path_decides_whether_check_fails(repo, sentence, severity):
    repo.write(
        {"src/old.py": "", "src/kept.py": "1", ".gitignore": "notes/\n*.local.md\n"}
    ).commit()
    repo.write({"kept.py": "2"}).commit().git("rm", "-q", "src/old.py", "kept.py")
    repo.write({"AGENTS.md": sentence}).commit()
    repo.write({"notes/ignored.md": "", "untracked.md": "", "CLAUDE.local.md": "@AGENTS.md"})
    found = repo.json("check", status=1 if severity == "warning" else 0)["problems"]
    said = [one["severity"] for one in found if one["code"] == "dead-path"]
    assert said == ([severity] if severity else [])


def test_a_rule_is_checked_for_what_it_says_to_read_and_not_for_its_examples(repo):
    rule = "Read `docs/never.md` first.\n\nName it well, for example `src/old.py`."
    repo.write({".claude/rules/a.md": rule, "src/old.py": "", "src/kept.py": "1"}).commit()
    repo.git("rm", "-q", "src/old.py")
    found = repo.commit().problems("dead-path", "code-gone")
    assert [(one.code, one.severity) for one in found] == [("dead-path", "warning")]


def test_a_link_from_the_root_may_start_in_a_dot_folder(repo):
    rules = {".claude/rules/a.md": "See [b](.claude/rules/b.md).", ".claude/rules/b.md": "B."}
    assert repo.write(rules).problems("dead-link", "dead-path") == []


def test_an_installed_skills_dead_links_do_not_fail_check(repo):
    lock = {"skills": {"theirs": {"sourceType": "github"}}}
    skills = {f".agents/skills/{name}/SKILL.md": f"[x]({name}.md)" for name in ("ours", "theirs")}
    found = repo.write(skills | {"skills-lock.json": lock}).problems("dead-link")
    assert [(one.path.split("/")[2], one.severity) for one in found] == [
        ("ours", "warning"),
        ("theirs", "info"),
    ]


def test_the_worst_comes_first_and_each_findings_line_silences_it_alone(repo):
    repo.write(
        {
            allowed(".atl/wiki/a [1]*.md"): "[x](<it's: gone.md>)",
            ".atl/wiki/a 1.md": "---\nsummary: a: b\n---\n[[2024]]",
            ".atl/wiki/z.md": "café".encode("latin-1"),
            "AGENTS.md": "@gone.md",
        }
    ).configure(sync="never", blocks=[])
    printed = repo.run("check", status=1).stdout.splitlines()
    assert printed[0].endswith("[not-utf8]")
    assert printed[1].endswith("[dead-path]")
    hints = [line for line in printed if "ignore:" in line]
    assert hints == ["    ignore: [{code: not-utf8, path: /.atl/wiki/z.md}]"]

    findings = repo.problems()
    (hint,) = repo.build().content("health/").select(".ls-ignore")
    assert findings[0].ignore in hint.get_text()
    for finding in findings:
        repo.configure(sync="never", blocks=[], **yaml.safe_load(finding.ignore))
        assert repo.problems() == [other for other in findings if other != finding]


def test_slight_findings_of_one_code_are_cut_short_unless_all_are_asked_for(repo):
    repo.write({f".atl/wiki/{number}.md": f"Page {number}." for number in range(13)})
    assert "and 3 more like these, which --all prints. [orphan]" in repo.run("check").stdout
    assert repo.run("check", "--all").stdout.count("No other note links") == 13


def test_a_made_up_credential_is_masked_without_a_warning(repo):
    line = 'curl -d \'{"email":"ada@example.%s","password":"Kw7pZ2rq!x"}\''
    repo.write({".atl/wiki/a.md": line % "com", ".atl/wiki/b.md": line % "co"})
    assert [(one.severity, one.path[-4:]) for one in repo.problems("secret")] == [
        ("warning", "b.md"),
        ("info", "a.md"),
    ]
    assert "Kw7pZ2rq" not in repo.run("list", "--json").stdout
    repo.write({".atl/wiki/b.md": "COOKIE_SECRET=random_32_char_string"})
    assert [one.severity for one in repo.problems("secret")] == ["info", "info"]
