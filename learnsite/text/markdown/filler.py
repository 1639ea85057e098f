"""Recognising paragraphs that say nothing about a note: dates, metadata, navigation and pointers.

Such a paragraph makes no summary. Where the rules need words, they know English only.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from markdown_it.token import Token

from learnsite.text.markdown.parser import plain_text, shown
from learnsite.text.markdown.syntax import rawhtml
from learnsite.text.strings import CODE_SPAN, sentences

_FEW_WORDS = 3
_LABEL_WORDS = 6  # the most words of a link's label or of a bold line that is not yet a statement
_LONGEST_POINTER = 200  # characters
_BOLD = ("strong_open", "strong_close")

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+\.?"
# What a value may hold without saying anything: code, addresses, paths, dates and numbers.
_DATA = re.compile(
    rf"{CODE_SPAN.pattern}|(?<!\S)\S*?(?:\d|\w[./]\w)\S*+"
    rf"|\b{_MONTH}(?=,? \d)|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|\b(?:[ap]m|utc)\b",
    re.IGNORECASE | re.ASCII,
)
_UNSPACED_DATE = re.compile(r"\d+[年月日]")
# Chinese and Japanese put no spaces between words, so two of their characters count as a word.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\d_]+(?:['’-][^\W\d_]+)*")
_UNSPACED = re.compile(r"[\u3040-\u9fff]+")
_FIELD = re.compile(r"\W{0,3}(?P<key>\w[\w/&-]*(?: [\w/&()-]+){0,3}) ?(?:: |：)(?P<value>.+)")
_STATEMENT_KEYS = re.compile(
    r"(?:.* )?(?:goal|purpose|objective|summary|description|problem|decision|lesson|rule|why|fix"
    r"|note|warning|important|task|question)",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r" [|·•] |\n")
_TAGS_AT_AN_END = re.compile(
    rf"\A(?:(?:{rawhtml.ANY_TAG.pattern}) *(?:\n|\Z))+|(?:</[\w-]+>\s*+){{1,9}}\Z"
)
_NOTICE = re.compile(
    r"\W*(?:(?:this (?:file|page|document) (?:is|was) )?(?:auto(?:matically)?[- ]?)?generated"
    r" (?:from|by|on|with|at)\b|do not edit\b|copyright (?:\(c\)|©|\d)|spdx-"
    r"|(?:last )?(?:updated|reviewed|modified|edited|created|written|published|as of)(?: on| at)? "
    rf"(?:{_MONTH} )?\d"
    r"|(?:tbd|todo|n/a|none|(?:table of )?contents|(?:back|return) to (?:the )?\w+( \w+)?)\W*$)"
    r"|\[[^\]]*\]$",  # a placeholder
    re.IGNORECASE,
)
_POINTER = re.compile(
    r"\W*(?:for [^,]{1,80},? )?(?:please |also )?"
    r"(?:(?:see|refer to|visit)\b(?! (?:how|what|why|if|whether|that)\b)"
    r"|(?:read|check|consult)(?: out)?(?: the)? \S+(?:\W*$| for )"
    r"|(?:more |full |further )?(?:details|information|docs|documentation) "
    r"(?:are |is |can be found )?(?:in|at)\b)",
    re.IGNORECASE,
)
_ENDS_AS_POINTER = re.compile(
    r"for (?:[\w-]+ ){0,3}(?:details|information|info|more|context|instructions)\W*$", re.IGNORECASE
)
_PLACE = re.compile(r"\w\.[a-z]{2,}\b|\w/\w|#\d|\b(?:above|below|README)\b")


def without_filler(text: str, tokens: Sequence[Token]) -> str:
    """Return what a paragraph says, or "". `text` is its plain text, and `tokens` its content."""
    labels, rest = _link_labels_and_rest(tokens)
    lines = _lines(tokens)
    if not _names_a_topic(tokens) and (_is_navigation(labels, rest) or _is_metadata(lines)):
        return ""
    if (untagged := _TAGS_AT_AN_END.sub("", lines)) != lines:
        text = " ".join(untagged.split()) + text[len(plain_text(tokens, code_mark="`")) :]
    return without_pointers(text, labels)


def without_pointers(text: str, link_labels: Sequence[str] = ()) -> str:
    """Return plain text without the sentences at its start that only lead elsewhere, or ""."""
    for sentence in sentences(text):
        if not (_NOTICE.match(sentence) or _is_pointer(sentence, link_labels)):
            break
        text = text.partition(sentence)[2].lstrip()
    return text if _word_count(text) else ""


def is_label(text: str, tokens: Sequence[Token]) -> bool:
    """Return whether a paragraph stands for a heading: a word or two, or a short line in bold."""
    if text.endswith((".", "!", "?", "。")):
        return False
    visible = [token for token in tokens if token.type != "text" or token.content.strip(": ")]
    is_bold = bool(visible) and (visible[0].type, visible[-1].type) == _BOLD
    is_lead_in = text.endswith((":", "："))
    return len(_WORD.findall(text)) <= (_LABEL_WORDS if is_bold or is_lead_in else 2)


def _word_count(text: str) -> int:
    """Return how many words a text has, besides code, paths, dates and numbers."""
    spaced = _UNSPACED.sub(r" \g<0> ", _UNSPACED_DATE.sub(" ", text))
    return len(_WORD.findall(_DATA.sub(" ", spaced)))


def _lines(tokens: Sequence[Token]) -> str:
    """Return a paragraph's plain text with its line breaks."""
    pieces = ("\n" if token.type.endswith("break") else shown(token, "`") for token in tokens)
    return "".join(pieces).strip()


def _link_labels_and_rest(tokens: Sequence[Token]) -> tuple[list[str], str]:
    """Return the label of each link in a paragraph, and the text outside its links."""
    labels: list[str] = []
    rest = []
    is_in_link = False
    for token in tokens:
        if token.tag == "a" and token.nesting:
            is_in_link = token.nesting > 0
            labels += [""] if is_in_link else []
        elif token.type == "wikilink":
            labels.append(token.content)
        elif is_in_link:
            labels[-1] += shown(token)
        else:
            rest.append(shown(token, "`"))
    return labels, "".join(rest)


def _names_a_topic(tokens: Sequence[Token]) -> bool:
    """Return whether a line is one wikilink, alone or with words after it.

    A vault's maps and logs consist of such lines, so there they are the content.
    """
    kinds = [token.type for token in tokens]
    if kinds == ["wikilink"]:
        return True
    return kinds == ["text", "wikilink", "text"] and tokens[-1].content.strip()[:1].isalpha()


def _is_navigation(labels: Sequence[str], rest: str) -> bool:
    """Return whether a paragraph is links or badges with hardly a word between them."""
    if not labels:
        return False
    words = _word_count(rest)
    if words == 0:
        return len(labels) > 1 or _word_count(labels[0]) <= _LABEL_WORDS
    is_a_row = bool(re.search(r"[|·•←→«»›]", rest))
    return is_a_row and words <= len(labels) + 1 and not rest.rstrip().endswith(".")


def _is_metadata(lines: str) -> bool:
    """Return whether a paragraph is one short `Key: value`, or a row or a block of such fields."""
    parts = _SEPARATOR.split(lines)
    fields = [field for field in map(_FIELD.fullmatch, parts) if field]
    if not fields or any(_STATEMENT_KEYS.fullmatch(field["key"]) for field in fields):
        return False
    most_words = 1 if lines.endswith((".", "。")) else _FEW_WORDS
    if len(parts) == 1:
        return _word_count(fields[0]["value"]) <= most_words
    short = sum(_word_count(field["value"]) <= _FEW_WORDS for field in fields)
    return short > 0 and 2 * len(fields) >= len(parts) and (len(fields) > 1 or "\n" not in lines)


def _is_pointer(sentence: str, link_labels: Sequence[str]) -> bool:
    """Return whether a sentence only sends the reader elsewhere, as "See X for details" does."""
    if len(sentence) > _LONGEST_POINTER or not _POINTER.match(sentence):
        return False
    has_link = any(label and label in sentence for label in link_labels)
    return has_link or bool(_PLACE.search(sentence) or _ENDS_AS_POINTER.search(sentence))
