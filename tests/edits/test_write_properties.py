"""Seeded properties of writing, over generated documents."""

import re
import tempfile
from contextlib import contextmanager
from pathlib import Path
from random import Random

from hypothesis import example, given
from hypothesis import strategies as st

from learnsite.source.config.options import Options
from learnsite.systems.canon import commands as learnings
from learnsite.systems.sync import sync
from tests import samples
from tests.harness import Repo, child
from tests.samples import BEGIN, END

PROSE = [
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
    f"`{BEGIN}`",
    f"```\n{END}\n## Knowledge Base\n```",
    "<!-- other:start -->\n## Theirs\n<!-- other:end -->",
    "<!-- a\nb -->",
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


def write_pages(repo, folder, texts):
    for old in (repo.root / folder).rglob("*.md"):
        old.unlink()
    repo.write({f"{folder}/{name}.md": text.encode() for name, text in texts.items()})


def with_pages(repo, folder, texts):
    write_pages(repo, folder, texts)
    settle(repo)


@given(st.sampled_from(["", "\ufeff"]), prose, prose, st.lists(pages, min_size=1, max_size=3))
def test_bytes_outside_the_knowledge_map_never_change(mark, above, below, states):
    with scratch() as repo:
        head = f"{mark}Intro\n{above}\n{BEGIN}\n"
        tail = f"{END}\r\n{below}"
        repo.write({"CLAUDE.md": (head + tail).encode()})
        for state in states:
            with_pages(repo, ".atl/wiki", state)
            text = repo.read("CLAUDE.md")
            assert text.startswith(head)
            assert text.endswith(tail)
            assert len(re.findall(r"(?m)^- \[.*\]\(\.atl/wiki/", text)) == len(state)


@given(prose, pages.filter(bool))
def test_a_new_block_only_adds_bytes(text, state):
    with scratch() as repo:
        write_pages(repo.write({"CLAUDE.md": text.encode()}), ".atl/wiki", state)
        before = repo.snapshot()
        if sync(Options(repo.root), write=True).refused:
            # Only a text that would turn into front matter, with the block in it, is refused.
            assert text.startswith("---")
            assert repo.changed_since(before) == []
            return
        assert sync(Options(repo.root), write=True).changes == []
        after = repo.read("CLAUDE.md")
        assert any(
            after.startswith(text[:cut]) and after.endswith(text[cut:])
            for cut in range(len(text) + 1)
        )
        assert "Knowledge map" in after


@given(prose, prose, st.lists(pages, min_size=1, max_size=3))
@example("", "", [{"a": "- ```<!--"}])
def test_bytes_outside_a_knowledge_base_never_change(above, below, states):
    with scratch() as repo:
        head = f"Intro\n{above}\n## Knowledge Base\n\nPreamble.\n"
        tail = f"## Next\n{below}"
        repo.write({"agents/a/agent.md": f"{head}\n{tail}".encode()})
        for state in states:
            children = {name: child(text.replace("\\", "\\\\")) for name, text in state.items()}
            with_pages(repo, "agents/a/children", children)
            text = repo.read("agents/a/agent.md")
            assert text.startswith(head)
            assert text.endswith(tail)
            assert text.count("[Details]") == len(state)


STATUSES = ["UNPROMOTED", "dismissed", "`promoted → a.md, b.md`", "promoted", "on hold"]
TICKET_AND_STATUS = re.compile(r"(?m)^\| 20.*? \[(t-\d+)\].* \| (.*) \|$")  # of a row
tickets = st.integers(0, 90).map("t-{:04}".format)
requests = st.builds(learnings.SweepRequest, st.none() | tickets, refresh=st.booleans())


@given(
    st.integers(70, 82),
    st.integers().map(Random),
    st.dictionaries(tickets, summaries, max_size=6),
    st.lists(requests, max_size=3),
)
def test_no_sweep_loses_a_row_or_a_status(size, random, sources, sweeps):
    statuses = {f"t-{number:04}": random.choice(STATUSES) for number in range(size)}
    rows = []
    for ticket, status in statuses.items():
        finding = random.choice(["a", "`a|b`", "a \\| b"])
        rows.append(samples.row(ticket, finding, status, f"2026-0{random.randint(1, 9)}-01"))
    with scratch() as repo:
        repo.write(
            {"LEARNINGS.md": samples.learnings(*rows), "LEARNINGS-archive.md": samples.TABLE}
        )
        for ticket, finding in sources.items():
            repo.write(samples.candidate(ticket, evaluator=f"Found {finding}"))
        for request in [*sweeps, learnings.SweepRequest()]:
            assert not learnings.sweep(Options(repo.root), request, write=True)[0].refused
            assert learnings.sweep(Options(repo.root), request, write=True)[0].changes == []
        live = TICKET_AND_STATUS.findall(repo.read("LEARNINGS.md"))
        archive = TICKET_AND_STATUS.findall(repo.read("LEARNINGS-archive.md"))
        expected = dict.fromkeys(sources, "UNPROMOTED") | statuses
        assert sorted(live + archive) == sorted(expected.items())
        assert "UNPROMOTED" not in dict(archive).values()
