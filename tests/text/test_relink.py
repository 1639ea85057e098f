import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnsite.text.editing.blocks import without_local_links
from learnsite.text.editing.relink import relink
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.link_offsets import LinkSpan, links_in
from learnsite.text.markdown.spans import Attribute, Comment, InlineLink, Tag, Unused, Wikilink


def moved(reference):
    if reference.target == "dead":
        return None, False
    return f"new/{reference.target}", reference.form == "embed"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('[a](b "T") ![c]( <d e> )', '[a](new/b "T") ![c](new/d%20e)'),
        ("[![a](b)](c) [![a](b)](dead)", "[![a](new/b)](new/c) ![a](new/b)"),
        ("[[a|b]] ![[c]] [[dead]]", "[b](new/a) ![c](new/c) dead"),
        ("[a][r]\n\n[r]: <b> 'T'", "[a][r]\n\n[r]: new/b 'T'"),
        ("[a][r]\n\n[r]: dead", "[a][r]\n\n"),
        ("> [r]:\n> b\n\n[r]", "> [r]:\n> new/b\n\n[r]"),
        ("<a href='a'>x</a> <img src=b>", '<a href="new/a">x</a> <img src="new/b">'),
        ('<p>\n  <img src="dead">\n</p>', "<p>\n  <img >\n</p>"),
        ("a <!-- b --> c\n\n<!-- d\n\n[e](f) -->\n", "a  c\n\n\n"),
        ("## [a](b) ##", "## [a](new/b) ##"),
        ("> - [ ] x [a\n>   b](c)  \n>\t[d](e)", "> - [ ] x [a\n>   b](new/c)  \n>\t[d](new/e)"),
        ("> [!note] 2026-1 [a](b)\n> [[c]]", "> [!note] 2026-1 [a](new/b)\n> [c](new/c)"),
        ("a\r\n[b](c)\r\n", "a\r\n[b](new/c)\r\n"),
        ("[^unused]: [a](dead) <!-- b -->", "[^unused]: a "),
    ],
)
def test_links_are_rewritten_and_comments_go(text, expected):
    assert relink(text, moved) == expected


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("| `[a](b)` | [a](b) |", "| `[a](b)` | [a](new/b) |"),
        (r"| x \| [[a\|b]] | [[c|d]] |", r"| x \| [b](new/a) | [d](new/c) |"),
        ("| x | y | [a](dead) | <!-- surplus -->", "| x | y | a | "),
    ],
)
def test_links_in_a_table(row, expected):
    head = "| a | b |\n|---|---|\n"
    assert relink(head + row, moved) == head + expected


@pytest.mark.parametrize(
    "text",
    ["`[a](b)`", "    [a](b)", "```\n[[a]] <!-- b -->\n```", r"\[a](b)", "<https://a.example>"],
)
def test_what_is_no_link_stays(text):
    assert relink(text, moved) == text


def test_the_address_is_asked_for_what_the_document_refers_to():
    text = (
        r"[a](é\_1.md) ![b](<b c.png>) [c][r] ![d][i] [[e#f | g]] ![[h]]"
        ' <a href="i?j&amp;k">l</a> <IMG SRC=m.png>\n\n[r]: ü.md\n[i]: n.png\n'
    )
    asked = []

    def address(reference):
        asked.append((reference.form, reference.target))
        return None, False

    relink(text, address)
    assert sorted(asked) == sorted((found.form, found.target) for found in parse(text).references)


def test_a_link_that_does_not_move_can_stay_as_typed():
    text = "[a]( <é 1.md> ) <img src='b'>"
    assert relink(text, lambda reference: (reference.target, False), keep_typed=True) == text


PIECES = [
    "[a](b)", "![a](b 't')", "[[a|b]]", "<img src=x>", "<!-- c -->", "[r]: d", "[", "](x)", "<!--",
    "-->", "`", "\n", "\n\n", "\r\n", "> ", "- ", "- [ ] ", "[!x] ", "# ", " #", "\t", "  ", "|",
    "\\|", "\n|-|-|\n", "\n===\n", "[^1]: ", "\0", "\xa0", "a",
]  # fmt: skip
DELIMITERS = {
    InlineLink: (("[", "!["), ")"),
    Wikilink: (("[[", "![["), "]]"),
    Attribute: ("src", ""),
    Comment: ("<!--", ">"),
    Tag: ("<", ">"),
    Unused: ("", ""),
}


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_a_span_covers_its_markup_in_any_text(text):
    for span in parse(text).spans:
        opening, closing = DELIMITERS.get(type(span), ("[", ""))
        assert text[span.start : span.end].startswith(opening)
        assert text[span.start : span.end].endswith(closing)


def test_unclosed_comments_in_html_take_no_time():
    started = time.process_time()
    relink("<div>\n" + "<!-- " * 20_000 + "</div>", moved)
    assert time.process_time() - started < 2


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("[a](b.md) ![c](d(1).png) [[e|f]] [[g]]", "a c f g"),
        ("[`a[0]`](b.md) [![c](d)](e)", "`a[0]` c"),
        ("[a](https://b.example) ``[c](d)``", "[a](https://b.example) ``[c](d)``"),
    ],
)
def test_only_local_links_are_reduced_to_their_labels(line, expected):
    assert without_local_links(line) == expected


def test_links_in_gives_positions_and_labels():
    assert links_in("x [![a](b)](é) `[c](d)`") == [
        LinkSpan("link", 2, 14, "![a](b)", "%C3%A9"),
        LinkSpan("image", 3, 10, "a", "b"),
    ]
