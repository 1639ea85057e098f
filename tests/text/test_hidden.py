"""What leaves a note: marked passages, comments and hidden HTML. `M` stands for the private mark."""

import pytest

from learnsite.text.markdown.dialects import VaultText
from learnsite.text.privacy import hidden
from tests.samples import MARK

FENCE = "```\ncanary\n\ncanary\n```"
TABLE = "| canary | b |\n|-|-|\n| canary | d |"
LIST = "- canary\n\n  canary\n- canary"
BLOCKS = [FENCE, TABLE, LIST, "> canary\n>\n> canary", "canary\ncanary"]
BLOCKS += ["<details>\n<summary>canary</summary>\n\ncanary\n\n</details>", "$$\ncanary\n$$"]


def shown(text):
    text = type(text)(text.replace("M", MARK))
    left = hidden.without_all_marked(text)
    assert left.count("\n") == text.count("\n")
    return left


def words(text):
    return shown(text).replace("<!---->", "").split()


@pytest.mark.parametrize("block", BLOCKS)
@pytest.mark.parametrize("form", ["M\n{}", "M\n\n{}", "{}\nM", "   M\n{}", "    M\n{}"])
def test_a_mark_beside_a_block_takes_all_of_it_and_no_more(block, form):
    assert words(f"Before.\n\n{form.format(block)}\n\nAfter.") == ["Before.", "After."]


@pytest.mark.parametrize(
    "hiding",
    [
        "Canary\n------\nM\n\ncanary\n\n### Canary\n\ncanary",
        "## Canary M\n\ncanary",
        "M\n## Canary\n\ncanary",
        "canary\n    M\ncanary",
        "canary\nM canary\ncanary",
        "M\n<!-- prettier-ignore -->\n| canary |\n|-|",
        "| canary M |\n|-|\n| canary |",
        "> [!note] canary M\n> canary\n>\n> canary",
        "canary <!-- learnsite: private -->",
        "canary <!--LearnSite:PRIVATE-->",
        "canary <!--\nlearnsite:private\n-->",
        "canary <!-- learnsite:private pay > 90k -->",
        "canary <!-- learnsite:private",
        "`a\nb` canary M `c`",
        "canary <!-- learnsite-private -->",
        "M\n\ncanary\n\ncanary\n\ncanary\n\n<!-- /learnsite:private -->",
        "<!-- learnsite:private:start -->\ncanary\n\ncanary\n\n<!-- learnsite:private:end -->",
        "Canary: M\n\n- canary\n- canary",
        "M\n**Canary**\n```\ncanary\n```",
        "```sh M\ncanary\n```",
        "    canary M",
        "<!-- canary\n\ncanary -->",
        "[^unused]: canary\n\n    canary",
        "[//]: # (canary)",
        "canary[^a] [b] M\n\n[^a]: canary\n\n[b]: canary.md",
        "<div hidden>\n\n<div>canary</div>\n\ncanary\n\n</div>",
        '<p style="display: none">canary</p>',
    ],
)
def test_what_is_hidden_goes_and_the_text_around_it_stays(hiding):
    assert words(f"Before.\n\n{hiding}\n\n## After") == ["Before.", "##", "After"]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("- a\n- canary M\n  - canary\n- b", "- a\n\n\n- b"),
        ("- a\n- canary\nM\n- canary\n- b", "- a\n\n\n\n- b"),
        ("| a |\n|-|\n| canary M |\n| b |", "| a |\n|-|\n| |\n| b |"),
        ("---\na: b\nc: canary M\nd:\n  - canary M\n---\ne", "---\na: b\n\n\n\n---\ne"),
        ("---\na: b <!-- canary -->\n---\n", "---\na: b\n---\n"),
        ("---\na: canary\n---\nM\n\n# Canary", "\n\n\n\n\n"),
        ("One <!-- canary --> two. <!-- canary -->\nThree.", "One two.\nThree."),
        ("a <!-- canary\n\ncanary --> b", "a\n\n b"),
        ("<p>\n  <!-- canary\ncanary -->\n  a\n</p>", "<p>\n  <!---->\n<!---->\n  a\n</p>"),
        ("# T\n\nM\n```\ncanary\n```\n\nb", "# T\n\n\n\n\n\n\nb"),
        ("a\n\ncanary\n\nM\n\n# Canary", "a\n\n\n\n\n\n"),
        ("# C\n\nM\n\n# Canary", "\n\n\n\n"),
        ("- a\n  <!-- canary -->\n- b", "- a\n  <!---->\n- b"),
        ("## C M\n<!-- wiki:index:start -->\n## B", "\n<!-- wiki:index:start -->\n## B"),
        (VaultText("a %%canary\n\nM\ncanary%%\n\nb"), "a \n\n\n\n\nb"),
    ],
)
def test_the_structure_around_it_survives(text, left):
    assert str(shown(text)) == left


@pytest.mark.parametrize(
    "text",
    ["Type `M`.", "```\nM\n<!-- a -->\n```", "Use <input hidden> there.", "a[^1]\n\n[^1]: b"],
)
def test_what_only_looks_hidden_stays(text):
    assert shown(text) == text.replace("M", MARK)
