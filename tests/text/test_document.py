import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from learnsite.text.markdown.document import parse
from learnsite.text.markdown.slots import SLOT


def soup(text):
    return BeautifulSoup(SLOT.sub("", parse(text).html), "html.parser")


@pytest.mark.parametrize(
    "text",
    [
        "Return List<T> for <ticket-id>",
        "The word <textarea> in a sentence",
        "<script>alert(1)</script>",
        "<textarea>",
        "<style>",
        "<pre> is never closed",
        "<!-- never closed",
        "See agents/<a>/agent.md and <table>",
        "<?php echo 1 ?>",
        "if [[ -f x ]]; then",
        "two to the ^10",
    ],
)
def test_text_that_looks_like_markup_shows_as_typed(text):
    page = soup(f"{text}\n\n## The page goes on\n")
    assert page.p.get_text() == text
    assert page.h2.get_text() == "The page goes on"


def test_harmless_html_works_without_its_dangerous_attributes():
    page = soup(
        '<details open onclick="x()" class="md-header">\n<summary>More</summary>\n\n<kbd style="a">K</kbd><br>\n\n</details>'
    )
    assert page.details.attrs == {"open": ""}
    assert page.select_one("details > p > kbd").attrs == {}
    assert page.br


def test_comments_are_dropped_but_not_from_code():
    page = soup("<!-- a\n\nb -->\n\nx <!-- c --> `<!-- d -->`")
    assert page.get_text().split() == ["x", "<!--", "d", "-->"]


def test_heading_anchors_are_githubs():
    text = "# A & B\n## `f(x)` now!\n## Same\n## Same\n## Same-1\n## Привет мир\n## List<T>\n## 🚀 Go\n## snake_case"
    anchors = [
        "a--b",
        "fx-now",
        "same",
        "same-1",
        "same-1-1",
        "привет-мир",
        "list",
        "-go",
        "snake_case",
    ]
    assert [heading.anchor for heading in parse(text).headings] == anchors


@pytest.mark.parametrize(
    ("first", "selector", "title"),
    [
        ("[!NOTE]", "div.admonition.note > .admonition-title", "Note"),
        ("[!caution]", "div.admonition.danger > .admonition-title", "Caution"),
        ("[!Info] Own *title*", "div.admonition.info > .admonition-title", "Own title"),
        (
            "[!conflict] 2026-03-09",
            "div.admonition.warning > .admonition-title",
            "Conflict 2026-03-09",
        ),
        ("[!tip]- Folded", "details.tip:not([open]) > summary", "Folded"),
    ],
)
def test_callouts(first, selector, title):
    heading = soup(f"> {first}\n> Body").select_one(selector)
    assert heading.get_text() == title
    assert heading.find_next_sibling("p").get_text() == "Body"


@pytest.mark.parametrize("pipe", ["|", "\\|"])
def test_a_table_does_not_split_a_wikilink(pipe):
    text = f"| a | b |\n|---|---|\n| [[note{pipe}label]] | last |"
    assert [cell.get_text() for cell in soup(text).select("td")] == ["label", "last"]
    assert [reference.target for reference in parse(text).references] == ["note"]


def test_references_know_their_lines_and_skip_code():
    text = "[a](a.md)\nthen [[b]] `[[no]]`\n\n```\n[[no]]\n```\n\n- ![c](c.png)\n\n[[1]](d.md)"
    assert [(found.target, found.line) for found in parse(text).references] == [
        ("a.md", 0),
        ("b", 1),
        ("c.png", 7),
        ("d.md", 9),
    ]


def test_block_anchors_name_their_block():
    document = parse("One ^a\n\n- x\n- y ^b\n\n> quote\n\n^c\n")
    assert document.anchors == {"block-a": (0, 1), "block-b": (3, 4), "block-c": (5, 6)}
    assert "^" not in document.html


PIECES = [
    "[[", "]]", "|", "!", "[", "](", ")", "<a href=x>", "</a>", "<b>", "<!--", "-->", "`", "\n",
    "\n\n", "> ", "[!x]", " ^id", "# ", "- ", "a", "[^1]", ": ", "<script>", "|-|", "\0",
    "<img src=x onerror=y>",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_parses_to_inert_html(text):
    html = SLOT.sub("", parse(text).html)
    assert "\0" not in html
    assert BeautifulSoup(html, "html.parser").select("script, [onerror]") == []


def test_a_tag_named_in_prose_is_text_even_beside_a_real_one():
    page = soup("Use the <details> tag, and rows[[1]].\n\n<details><summary>x</summary>y</details>")
    assert page.p.get_text() == "Use the <details> tag, and rows[[1]]."
    assert len(page.select("details")) == 1
