"""Finding the notes that quote an error which a command has printed.

Similar words are not enough, since a wrong note misleads. Either the output has a whole quotation
of the note's, or the note has a whole error line of the output's.
"""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from learnsite.recall.search.full_text import phrase, tokenizable
from learnsite.text.search_terms import STOP_WORDS
from learnsite.text.strings import lower_words

_MAX_LINES = 40  # of the error lines, and of the last lines
_MAX_PHRASES = 600
_PHRASE_LENGTH = 2
# The `about` of a lesson in a shared file is the text around it, which is not its own.
_SECTIONS = """
    SELECT entry, start, CASE WHEN start IS NULL
        THEN title || char(10) || char(10) || iif(instr(id, '#'), '', about)
        ELSE substr(body, start + 1, end - start) END
    FROM words JOIN sections ON sections.rowid = words.rowid JOIN entries ON entries.rowid = entry
    WHERE words MATCH ? AND breadth IS NOT NULL ORDER BY bm25(words) LIMIT 60
"""
_TELLS_OF_AN_ERROR = re.compile(
    r"error|exception|\berr\b|fail|fatal|panic|abort|crash|denied|refused|rejected|invalid|illegal"
    r"|unexpected|unable|unknown|unsupported|undefined|unresolved|missing|mismatch|exceeded|locked"
    r"|time[ds]? ?out|cannot|can['’]t|could ?n[o'’]t|does ?n[o'’]t|\bnot (found|a|an|be|\w+ed)\b"
    r"|\bno (such|module|space)\b|already|too many|out of|violat|symptom|throws|raises|exited"
    r"|(?-i:\bE[A-Z]{5,}\b|\bERR_)",
    re.IGNORECASE,
)
# Any error may have these words, so they do not tell one from another.
_GENERIC = STOP_WORDS | frozenset(
    """
    above abort aborted argument assert assertion attribute build call check code command
    compilation compile complete connection defined denied details directory due elifecycle enoent
    err error
    errors exception execute exit exited expected fail failed failing failure failures fatal file
    find found function info information invalid last line log make missing module more most named
    no non none not npm null object one out output passed permission previous process properties
    property raise read reading recent refused resolve result returned run running script see such
    status test tests timed timeout traceback try type unable undefined unexpected unknown value
    warning zero
    """.split()  # noqa: SIM905
)
# What differs from one run to the next: colours, folders, places in a file, addresses and times.
_VARIABLE = re.compile(
    r"\x1b\[[\d;]*m|(?<![^\s'\"`(\[])[^\s'\"`(\[]*[/\\](?=[\w-]+\.\w)"
    r"|(?<=[a-z])(:\d+){2}|\.[a-z]{1,4}:\d+"
    r"|\bline \d+|\b0x[\da-f]+|\d{4}-\d\d-\d\d|T?\d\d:\d\d:\d\d\S*"
    r"|\b\d+(\.\d+)? ?(ms|s|secs?|seconds?|minutes?|bytes|[kmg]i?b)\b",
    re.IGNORECASE,
)
_FENCE = re.compile(r"^ *(```|~~~).*\n(?P<code>(?s:.*?))^ *\1", re.MULTILINE)
_WORD = re.compile(r"[^\W_](?:[\w/-]*[^\W_])?(?:\[\])?")  # `react` is not `react-dom`
_QUOTATION = re.compile(
    r"``(?P<spaced>.+?)``|`(?P<code>[^`]+)`|[\"“](?P<quoted>[^\"”`]+)[\"”]"
    r"|^(?:symptoms?|errors?): (?P<stated>[^`]+)$",
    re.IGNORECASE,
)
_SET_OFF = re.compile(r"^(?:> ?| {4})([^`\n]+)$", re.MULTILINE)  # a quoted or an indented line
_LIKE_A_SENTENCE = re.compile(r"([^\W\d_]+[ ,:]+){3,}[^\W\d_]+\W?")
_GAP = re.compile(r"\.\.\.|…|<[\w -]+>|\{\w*\}")  # for what a quotation leaves out
_A_COMMAND = re.compile(r"\s*(\$ |(npm|npx|pnpm|yarn|make|cargo|go|git|python3?|uv|docker) [a-z-])")
_LEVEL = re.compile(r"^ ((e|npm|err|error|fatal|panic|\w+error|\w+exception) )+")


class Match(NamedTuple):
    strength: int  # how many telling words agree
    entry: int
    section: str  # its text


def find(database: sqlite3.Connection, output: str) -> list[Match]:
    """Return the entries that quote an error of the output, the surest first."""
    lines = [line[:1000] for line in output.splitlines() if line.strip()]
    errors = list(dict.fromkeys(filter(_TELLS_OF_AN_ERROR.search, lines)))
    errors = errors[: _MAX_LINES // 2] + errors[_MAX_LINES // 2 :][-_MAX_LINES // 2 :]
    phrases = list(dict.fromkeys(_phrases([*errors, *reversed(lines[-_MAX_LINES:])])))
    if not phrases:
        return []
    printed = _words("\n".join(lines))
    printed_errors = [_LEVEL.sub(" ", _words(line)) for line in errors]
    found: dict[int, Match] = {}
    for entry, _, text in database.execute(_SECTIONS, (" OR ".join(phrases[:_MAX_PHRASES]),)):
        strength = max(_agreements(text, printed, printed_errors), default=0)
        if strength > (found[entry].strength if entry in found else 0):
            found[entry] = Match(strength, entry, text)
    return sorted(found.values(), reverse=True)


def _phrases(lines: Sequence[str]) -> Iterator[str]:
    """Yield the pairs of adjacent words by which to find the sections worth comparing."""
    for words in (lower_words(tokenizable(line)) for line in lines):
        for start in range(len(words) - 1):
            pair = words[start : start + _PHRASE_LENGTH]
            if any(map(_is_telling, pair)):
                yield phrase(pair)


def _agreements(text: str, printed: str, printed_errors: Sequence[str]) -> Iterator[int]:
    """Yield the strength of each way in which a section quotes the output."""
    for fence in _FENCE.finditer(text):
        # One common line of a long error, such as a build tool's last, proves nothing.
        lines = filter(_TELLS_OF_AN_ERROR.search, fence["code"].split("\n"))
        strengths = [_strength(line, printed) for line in lines if _telling_count(_words(line))]
        if 2 * sum(map(bool, strengths)) > len(strengths):
            yield sum(strengths)
    prose = _FENCE.sub("", text)
    set_off = filter(_TELLS_OF_AN_ERROR.search, _SET_OFF.findall(prose))
    yield from (_strength(line, printed) for line in set_off)
    for paragraph in re.split(r"\n\s*\n|\n(?=\s*[-*|#])", prose):
        paragraph = " ".join(paragraph.split())
        for quoted in (found[found.lastindex or 0] for found in _QUOTATION.finditer(paragraph)):
            strength = _strength(quoted, printed)
            if _TELLS_OF_AN_ERROR.search(quoted):
                yield strength
            elif _LIKE_A_SENTENCE.fullmatch(quoted) and (
                _TELLS_OF_AN_ERROR.search(paragraph) or not paragraph.isascii()
            ):  # the words for an error are English
                yield strength if strength > 1 else 0
        words = _words(paragraph)
        in_note = (line for line in printed_errors if line.count(" ") > 3 and line in words)
        yield from (count for count in map(_telling_count, in_note) if count > 1)


def _strength(quoted: str, printed: str) -> int:
    """Return how many telling words a quotation has, or 0 unless the output has all of it."""
    parts = [_LEVEL.sub(" ", _words(part)) for part in _GAP.split(quoted)]
    if _A_COMMAND.match(quoted) or len(lower_words(tokenizable(quoted))) < 3:
        return 0
    return sum(map(_telling_count, parts)) if all(part in printed for part in parts) else 0


def _words(text: str) -> str:
    """Return a text's lasting words, each between spaces."""
    return " ".join(["", *_WORD.findall(tokenizable(_VARIABLE.sub(" ", text)).lower()), ""])


def _telling_count(words: str) -> int:
    return sum(map(_is_telling, words.split()))


def _is_telling(word: str) -> bool:
    is_long = len(word.encode()) > 2
    return is_long and word not in _GENERIC and not word.endswith(("error", "exception"))
