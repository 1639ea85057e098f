"""Repositories of extreme size or shape. `share` scales each one, to show how the time grows."""

from __future__ import annotations

from collections.abc import Callable

from benchmarks.corpus import Writer

Files = dict[str, str]

_NOTE = ".atl/wiki/note.md"
_BYTES = 4_990_000


def _filled(share: float, piece: Callable[[], str]) -> str:
    """Concatenate calls of `piece`, up to the given share of `_BYTES`."""
    pieces, room = [], _BYTES * share
    while (room := room - len(text := piece())) > 0:
        pieces.append(text)
    return "".join(pieces)


def _lines(count: float, line: Callable[[int], str]) -> str:
    return "".join(f"{line(number)}\n" for number in range(int(count)))


def long_note(writer: Writer, share: float) -> Files:
    return {
        _NOTE: _filled(
            share, lambda: f"## {writer.title()}\n\n{writer.sentences(9)} [[note]] `src/a.py`\n\n"
        )
    }


def long_line(writer: Writer, share: float) -> Files:
    return {_NOTE: _filled(share, lambda: f"{writer.sentences(3)} *a* [[note]] ")}


def backlinks(writer: Writer, share: float) -> Files:
    names = (
        f".atl/{('wiki', 'journal')[number % 2]}/n{number}.md"
        for number in range(int(5000 * share))
    )
    return {_NOTE: "# Hub\n"} | {
        name: f"# {writer.title()}\n\n{writer.sentences(1)} [[note]]\n" for name in names
    }


def bullets(writer: Writer, share: float) -> Files:
    listed = _lines(
        10_000 * share,
        lambda _: f"- **{writer.title()}** — {writer.sentences(2)} <!-- 2026-01-01 -->",
    )
    return {".rota/KNOWLEDGE.md": f"# Knowledge\n\n## Topic\n\n{listed}"}


def nesting(writer: Writer, share: float) -> Files:
    depth = int(40_000 * share)
    lists = _lines(depth, lambda number: f"{'  ' * (number % 40)}- {writer.words(2)}")
    return {_NOTE: f"{lists}\n{'>' * depth} a\n\n{'<div>' * depth}a{'</div>' * depth}\n"}


def identical_notes(writer: Writer, share: float) -> Files:
    """Return identical notes: each link has many candidates, and each note many duplicates."""
    text = f"{writer.sentences(2)} [[same]]\n"
    return {f".atl/wiki/d{number}/same.md": text for number in range(int(4000 * share))}


def dead_anchors(writer: Writer, share: float) -> Files:
    return {_NOTE: _lines(10_000 * share, lambda number: f"## Same\n\n[a](#gone-{number})\n")}


def unclosed_brackets(writer: Writer, share: float) -> Files:
    """Return a note whose summary is full of `[`. Sync copies it into the knowledge map."""
    return {_NOTE: f"{writer.words(2)} {'[' * int(10_000 * share)}\n", "CLAUDE.md": "# Project\n"}


CASES = {
    "A 5 MB note": long_note,
    "A 5 MB line": long_line,
    "5,000 backlinks to one page": backlinks,
    "10,000 bullets in one topic": bullets,
    "Lists, quotes and tags, 40,000 deep or long": nesting,
    "4,000 notes of one name and text": identical_notes,
    "10,000 headings and dead anchors": dead_anchors,
    "10,000 unclosed `[` in a summary": unclosed_brackets,
}


def past_the_limits() -> Files:
    """Return a note that exceeds the size limit, and one with a YAML alias bomb."""
    bomb = "a0: &a0 [x, x]\n" + _lines(
        30, lambda n: f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]"
    )
    return {_NOTE: "word " * 1_000_001, ".atl/wiki/bomb.md": f"---\n{bomb}tags: *a30\n---\n"}
