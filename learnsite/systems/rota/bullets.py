"""Changing the body of a bullet or a term, which may be wrapped and have comments and sub-bullets."""

from __future__ import annotations

import re

from learnsite.systems.rota import grammar
from learnsite.text.words import CODE_SPAN, one_line

_COMMENT = re.compile(r"[ \t]*<!--.*?-->", re.DOTALL)
_OPENS_BLOCK = re.compile(r"\s*(?:[-*+]\s|\d+[.)]\s|#{1,6}\s|>|\||```|~~~|<!--|\*\*[^*]+:\*\*|$)")


def body_length(bullet: grammar.Bullet) -> int:
    """Return how many of its lines are the body: its first paragraph, without the prose that merely follows."""
    for length, line in enumerate(bullet.lines[1:], 1):
        above = _without_code("\n".join(bullet.lines[:length]))
        if above.rfind("<!--") > above.rfind("-->"):  # a comment that is wrapped too
            continue
        is_loose = not line[:1].isspace() and grammar.STAMP.search(above)
        if is_loose or _OPENS_BLOCK.match(line):
            return length
    return len(bullet.lines)


def with_addition(body: list[str], addition: str) -> list[str]:
    """Return the lines with more text after their last word. If they end with it already, nothing changes."""
    text = "\n".join(body)
    words, comments = _divided(text)
    if f" {one_line(words)}".endswith(f" {one_line(addition)}"):
        return body
    masked = _COMMENT.sub(lambda comment: " " * len(comment[0]), _without_code(text))
    end = len(masked.rstrip())
    if len(body) == 1 and grammar.STAMP.search(_without_code(text), 0, end):
        return [
            f"{words.rstrip()} {addition}{comments}"
        ]  # rota sees a stamp only at the end of the line
    separator = (
        " "
        if words[grammar.body_start(body[0]) :].strip() or words.rstrip()[-1] in "—–:-"
        else " — "
    )
    return f"{text[:end]}{separator}{addition}{text[end:]}".split("\n")


def with_replacement(body: list[str], replacement: str) -> list[str]:
    """Return the lines with other text after the title. Their comments stay, the stamp last."""
    words, comments = _divided("\n".join(body))
    start = grammar.body_start(body[0])
    if one_line(words[start:]) == one_line(replacement):
        return body
    head = body[0][:start].rstrip()
    separator = " — " if head.endswith("*") else " "
    return f"{head}{separator}{replacement}{comments}".split("\n")


def words_of(body: list[str]) -> str:
    """Return what the lines say after the title, on one line."""
    return one_line(_divided("\n".join(body))[0][grammar.body_start(body[0]) :])


def _divided(text: str) -> tuple[str, str]:
    """Return the text without its comments, and those comments."""
    words, comments, done = [], [], 0
    for comment in _COMMENT.finditer(_without_code(text)):
        words.append(text[done : comment.start()])
        comments.append(" " + text[comment.start() : comment.end()].lstrip())
        done = comment.end()
    comments.sort(key=lambda comment: grammar.STAMP.fullmatch(comment) is not None)
    return "".join([*words, text[done:]]), "".join(comments)


def _without_code(text: str) -> str:
    """Return the text with its code spans filled in, so that every other character keeps its place."""
    return CODE_SPAN.sub(lambda span: "x" * len(span[0]), text)
