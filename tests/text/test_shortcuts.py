"""Each quick way through a text finds just what the plain way does."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learnsite.text import search_terms, secrets
from learnsite.text.markdown import parser, shortcuts
from learnsite.text.markdown.dialects import MdxText, VaultText
from learnsite.text.secrets import assignments


def texts_of(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=25).map("".join)


MARKDOWN = texts_of(
    *("word", "w", "www.a.org", "https://a.org/x", "mailto:", "a@b.org", "é", "1", " ", "  ", "\t"),
    *("\n", "\n", "\n\n", "\n    ", "\n> ", "\n- ", "\n1. ", "\n# ", "\n```\n", "\n~~~\n", "\n$$"),
    *("\n---\n", "\n==\n", "\n> ---", "\n  -\n", "\n| a | b |\n|-|-|\n", "\n[a]: b\n", "\n[^a]: "),
    *("[a]", "[^a]", "^[n]", "[[", "]]", "](x)", "![", "[ ] ", "<b>", "</b>", "<!--", "-->"),
    *("\n<Tip>", "</Tip>\n", "\n:::tip\n", "\n:::\n", '\n!!! tip "T"\n'),
    *("&amp;", "**", *"*_`~$\\[]<>!^:#-+=|%{}&@"),
)


@pytest.fixture(scope="module", params=["notes", "vault", "mdx", "blocks"])
def parsers(request):
    """Return a parser with the shortcuts, and the same without them."""

    def make():
        if request.param == "blocks":
            return parser.blocks_only.__wrapped__()
        return parser.markdown.__wrapped__(
            {"vault": VaultText, "mdx": MdxText}.get(request.param, str)
        )

    with patch.object(shortcuts, "plugin", lambda md: None):
        plain = make()
    return make(), plain


@settings(max_examples=400)
@given(text=MARKDOWN)
def test_the_parser_gives_the_same_tokens_without_its_shortcuts(parsers, text):
    quick, plain = parsers
    assert quick.parse(text) == plain.parse(text)


@given(
    texts_of(
        *("DB_PASS", "API\\_KEY", "Password", "pwd", "GH_TOKEN", "SECRET", "Bearer ", "curl -u a:"),
        *("=", ": ", "; ", " ", "\n", '"', "İ", "x9Kq2mZt7w", "x9Kq2mZt7w", "user id="),
    )
)
def test_passwords_are_found_on_the_lines_that_name_one(text):
    found = sorted(match.span() for match in assignments.find(text))
    with patch.object(assignments, "lines_with", lambda text, _: [(0, len(text))]):
        assert found == sorted(match.span() for match in assignments.find(text))


@pytest.mark.parametrize("before", ["", "語", "«", "(", "\\n", "%20"])
@pytest.mark.parametrize(
    "token", ["xoxd-" + "a%+/=1" * 4, "xoxb\\-1a2b3c4d5e", "xapp-1-1a2b3c4d5e"]
)
def test_a_short_token_or_one_with_signs_is_found_beside_any_character(before, token):
    assert secrets.redact(f"{before}{token}」") == f"{before}{secrets.MASK}」"


def test_the_vocabulary_has_each_word_and_part_once_with_the_commonest_first():
    vocabulary = search_terms.Vocabulary()
    for text in ("ShardBalancer, zebra—Äpfel", "Zebra 42 zebra_shard", "zebra"):
        vocabulary.add(text)
    assert vocabulary.words() == ["zebra", "shard", "balancer", "shardbalancer", "äpfel"]
