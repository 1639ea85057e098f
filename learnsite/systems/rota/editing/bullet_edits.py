"""Adding a bullet, and changing the body of a bullet or a term.

A body may be wrapped, and may have comments in it and sub-bullets below it.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from learnsite.systems.rota import knowledge_parser
from learnsite.systems.rota.editing.topic_edits import with_lines_at_end, with_topic
from learnsite.systems.rota.metadata import STAMP
from learnsite.text.markdown.outline import Outline
from learnsite.text.strings import CODE_SPAN, one_line

_COMMENT = re.compile(r"[ \t]*<!--.*?-->", re.DOTALL)
_ENDS_PARAGRAPH = re.compile(
    r"""
    \s*(?:
        [-*+]\s | \d+[.)]\s  # a list item
        | \#{1,6}\s          # a heading
        | > | \|             # a quotation, or a table
        | ``` | ~~~ | <!--   # a fence, or a comment
        | \*\*[^*]+:\*\*     # a label, such as **Aliases:**
        | $                  # a blank line
    )
    """,
    re.VERBOSE,
)
_SEPARATORS = ("—", "–", ":", "-")  # between a title and its body


class Added(NamedTuple):
    """The result of `with_bullet`: the file's text, and the topic and title as spelled there."""

    text: str
    topic: str
    title: str


def with_bullet(text: str, topic_name: str, title: str, line: str) -> Added:
    """Insert `line` as the first bullet of a topic, unless the topic already has the title."""
    topics = knowledge_parser.topics(text)
    topic = next(
        (existing for existing in topics if existing.name.lower() == topic_name.lower()), None
    )
    if topic is None:
        return Added(with_topic(text, topic_name, topics, [line]), topic_name, title)
    for bullet in topic.bullets:
        if bullet.title and bullet.has_title(title):
            return Added(text, topic.name, bullet.title)
    return Added(_with_first_bullet(Outline(text), topic, line), topic.name, title)


def _with_first_bullet(outline: Outline, topic: knowledge_parser.Topic, line: str) -> str:
    """Return the text with a bullet above the others, and below the topic's introduction."""
    if topic.bullets:
        at = topic.bullets[0].start
        return outline.replaced(at, at, [line])
    if any(prose.strip() for prose in topic.prose):
        return with_lines_at_end(outline, topic, [line])
    added = ["", line]
    if not topic.prose or topic.prose[0] != "":
        added.append("")
    return outline.replaced(topic.start + 1, topic.start + 1, added)


def body_length(lines: list[str]) -> int:
    """Return the number of lines in a bullet's body, which is its first paragraph.

    Unindented prose after the stamp is not part of the body.
    """
    for number in range(1, len(lines)):
        above = _mask_code("\n".join(lines[:number]))
        if above.rfind("<!--") > above.rfind("-->"):  # inside a multi-line comment
            continue
        line = lines[number]
        is_loose_prose = not line[:1].isspace() and STAMP.search(above)
        if is_loose_prose or _ENDS_PARAGRAPH.match(line):
            return number
    return len(lines)


def with_addition(body: list[str], addition: str) -> list[str]:
    """Return the body's lines with `addition` after the last word, unless already there."""
    text = "\n".join(body)
    words, comments = _split_comments(text)
    if f" {one_line(words)}".endswith(f" {one_line(addition)}"):
        return body
    end = _end_of_words(text)
    if len(body) == 1 and STAMP.search(_mask_code(text), 0, end):
        # rota sees a stamp only at the end of the line, so this one moves there.
        return [f"{words.rstrip()} {addition}{comments}"]
    has_words_after_title = bool(words[knowledge_parser.body_start(body[0]) :].strip())
    separator = " " if has_words_after_title or words.rstrip().endswith(_SEPARATORS) else " — "
    return f"{text[:end]}{separator}{addition}{text[end:]}".split("\n")


def with_replacement(body: list[str], replacement: str) -> list[str]:
    """Return the body's lines with the text after the title replaced.

    Comments are kept, with the stamp last.
    """
    if body_text(body) == one_line(replacement):
        return body
    _, comments = _split_comments("\n".join(body))
    head = body[0][: knowledge_parser.body_start(body[0])].rstrip()
    separator = " — " if head.endswith("*") else " "
    return f"{head}{separator}{replacement}{comments}".split("\n")


def body_text(body: list[str]) -> str:
    """Return the body's text after the title, on one line and without comments."""
    words, _ = _split_comments("\n".join(body))
    return one_line(words[knowledge_parser.body_start(body[0]) :])


def _split_comments(text: str) -> tuple[str, str]:
    """Return the text without its comments, and the comments joined, with the stamp last."""
    words = []
    comments = []
    position = 0
    for comment in _COMMENT.finditer(_mask_code(text)):
        words.append(text[position : comment.start()])
        comments.append(" " + text[comment.start() : comment.end()].lstrip())
        position = comment.end()
    words.append(text[position:])
    stamps = [comment for comment in comments if STAMP.fullmatch(comment)]
    others = [comment for comment in comments if comment not in stamps]
    return "".join(words), "".join(others + stamps)


def _end_of_words(text: str) -> int:
    """Return the position after the last character that is neither a space nor in a comment."""
    blanked = _COMMENT.sub(lambda comment: " " * len(comment[0]), _mask_code(text))
    return len(blanked.rstrip())


def _mask_code(text: str) -> str:
    """Return the text with each code span overwritten by `x`s, so that offsets do not change."""
    return CODE_SPAN.sub(lambda span: "x" * len(span[0]), text)
