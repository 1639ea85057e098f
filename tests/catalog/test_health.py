import os
from datetime import date

import pytest

from tests.harness import child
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
        ("CLAUDE.md", "wiki:index", 2, 13),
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
