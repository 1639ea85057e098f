"""Seeded properties of writing, over generated documents."""

import re
import tempfile
from contextlib import contextmanager
from pathlib import Path
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from learnsite.source.options import Options
from learnsite.systems.canon import commands as learnings
from learnsite.systems.sync import sync
from tests import samples
from tests.harness import Repo, child
from tests.samples import BEGIN, END

PROSE = [
    *(
        "",
        "",
        "Text.",
        "# Title",
        "## Section",
        "- item",
        "> quote",
        "---",
        "trailing  ",
        "\ttabbed",
        "Ünï\u2028code",
        "@AGENTS.md x",
    ),
    *(
        f"`{BEGIN}`",
        f"```\n{END}\n## Knowledge Base\n```",
        "<!-- other:start -->\n## Theirs\n<!-- other:end -->",
        "<!-- a\nb -->",
    ),
]
WORDS = [
    "a",
    " ",
    "|",
    "`",
    "@x/y",
    "-->",
    "<!--",
    END,
    "#",
    "\\",
    "[l](children/a.md)",
    "*",
    "é",
    "- ",
    "→ ",
    "```",
    "[[w]]",
    "<b>",
]

endings = st.sampled_from(["\n", "\n", "\r\n"])
prose = st.lists(st.tuples(st.sampled_from(PROSE), endings), max_size=8).map(
    lambda lines: "".join(map("".join, lines))
)
summaries = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map("".join)
pages = st.dictionaries(
    st.sampled_from(["a", "b c", "d(1)", "sub/e", "Z", "@f"]), summaries, max_size=4
)


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Repo(Path(folder).resolve())


def settle(repo):
    assert not sync(Options(repo.root), write=True).refused
    assert sync(Options(repo.root), write=True).changes == []


def with_pages(repo, folder, texts):
    for old in (repo.root / folder).rglob("*.md"):
        old.unlink()
    repo.write({f"{folder}/{name}.md": text.encode() for name, text in texts.items()})
    settle(repo)


@given(st.sampled_from(["", "\ufeff"]), prose, prose, st.lists(pages, min_size=1, max_size=3))
def test_bytes_outside_the_knowledge_map_never_change(mark, above, below, states):
    with scratch() as repo:
        head, tail = f"{mark}Intro\n{above}\n{BEGIN}\n", f"{END}\r\n{below}"
        repo.write({"CLAUDE.md": (head + tail).encode()})
        for state in states:
            with_pages(repo, ".atl/wiki", state)
            text = repo.read("CLAUDE.md")
            assert (text[: len(head)], text[-len(tail) :]) == (head, tail)
            assert len(re.findall(r"(?m)^- \[.*\]\(\.atl/wiki/", text)) == len(state)


@given(prose, pages.filter(bool))
def test_a_new_block_only_adds_bytes(text, state):
    with scratch() as repo:
        with_pages(repo.write({"CLAUDE.md": text.encode()}), ".atl/wiki", state)
        after = repo.read("CLAUDE.md")
        assert any(
            after.startswith(text[:cut]) and after.endswith(text[cut:])
            for cut in range(len(text) + 1)
        )
        assert "Knowledge map" in after


@given(prose, prose, st.lists(pages, min_size=1, max_size=3))
def test_bytes_outside_a_knowledge_base_never_change(above, below, states):
    with scratch() as repo:
        head, tail = f"Intro\n{above}\n## Knowledge Base\n\nPreamble.\n", f"## Next\n{below}"
        repo.write({"agents/a/agent.md": f"{head}\n{tail}".encode()})
        for state in states:
            with_pages(
                repo,
                "agents/a/children",
                {n: child(s.replace("\\", "\\\\")) for n, s in state.items()},
            )
            text = repo.read("agents/a/agent.md")
            assert (text[: len(head)], text[-len(tail) :]) == (head, tail)
            assert text.count("[Details]") == len(state)


STATUSES = ["UNPROMOTED", "dismissed", "`promoted → a.md, b.md`", "promoted", "on hold"]
tickets = st.integers(0, 90).map("t-{:04}".format)
requests = st.builds(learnings.Request, st.none() | tickets, refresh=st.booleans())


@given(
    st.integers(70, 82),
    st.integers().map(Random),
    st.dictionaries(tickets, summaries, max_size=6),
    st.lists(requests, max_size=3),
)
def test_no_sweep_loses_a_row_or_a_status(size, random, sources, sweeps):
    statuses = {f"t-{number:04}": random.choice(STATUSES) for number in range(size)}
    rows = [
        samples.row(
            t, random.choice(["a", "`a|b`", "a \\| b"]), s, f"2026-0{random.randint(1, 9)}-01"
        )
        for t, s in statuses.items()
    ]
    with scratch() as repo:
        repo.write(
            {"LEARNINGS.md": samples.learnings(*rows), "LEARNINGS-archive.md": samples.TABLE}
        )
        for ticket, finding in sources.items():
            repo.write(samples.candidate(ticket, evaluator=f"Found {finding}"))
        for request in [*sweeps, learnings.Request()]:
            assert not learnings.sweep(Options(repo.root), request, write=True)[0].refused
            assert learnings.sweep(Options(repo.root), request, write=True)[0].changes == []
        live, archive = (
            re.findall(r"(?m)^\| 20.*? \[(t-\d+)\].* \| (.*) \|$", repo.read(n))
            for n in ("LEARNINGS.md", "LEARNINGS-archive.md")
        )
        assert sorted(live + archive) == sorted(
            (dict.fromkeys(sources, "UNPROMOTED") | statuses).items()
        )
        assert "UNPROMOTED" not in dict(archive).values()
