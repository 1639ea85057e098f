import pytest

from learnsite.text import dates, frontmatter
from learnsite.text.privacy import publish_flags


def fields(head):
    return frontmatter.split(f"---\n{head}\n---\nBody\n")[0]


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("Use when: the cache is cold", "Use when: the cache is cold"),
        ("Bug #2", "Bug #2"),
        ("010", "010"),
        ("2031-01-09", "2031-01-09"),
        ("no", "no"),
        ("`tkt` fails", "`tkt` fails"),
        ("[ui] Fix the bar", "[ui] Fix the bar"),
        ("[WIP]", "[WIP]"),
        ("*bold* start", "*bold* start"),
        ('"Say \\"hi\\""', 'Say "hi"'),
        ('"Say "hi" twice"', 'Say "hi" twice'),
        ("'It''s'", "It's"),
        (">\n  Folded\n  text", "Folded text"),
        ("Wrapped\n  over lines", "Wrapped over lines"),
        ('\n  "Below"', "Below"),
    ],
)
def test_a_value_stays_as_typed_and_spares_its_neighbours(typed, value):
    found = fields(f"before: a\ntitle: {typed}\nafter: b")
    assert found.text("before") == "a"
    assert found.text("title") == value
    assert found.text("after") == "b"


@pytest.mark.parametrize(
    "typed", ["a, b", "a,b", "[a, b]", '["a", "b"]', "\n  - a\n  - b", "\n- a\n- b", "[a, b, a]"]
)
def test_lists(typed):
    assert fields(f"Tags: {typed}").items("tags") == ("a", "b")


@pytest.mark.parametrize(
    "head",
    [
        "private: true",
        "Private: YES",
        'private: "true"',
        "private: true # hr",
        "private:true",
        '{"private": true}',
        '  "private" : on',
    ],
)
def test_private_in_any_spelling(head):
    assert publish_flags.request(f"---\n{head}\n---\n") == publish_flags.Request("private")


@pytest.mark.parametrize(
    "text", ["---\nJust a rule\n", "---\nProse between rules\n---\nMore\n", "No front matter\n"]
)
def test_a_rule_is_not_front_matter(text):
    _, body, line = frontmatter.split(text)
    assert body == text
    assert line == 1


def test_the_body_knows_its_line():
    _, body, line = frontmatter.split("---\na: b\n---\n\n# Title\n")
    assert line + body.split("\n").index("# Title") == 5


@pytest.mark.parametrize(
    "typed",
    [
        "2026-03-14",
        "2026/3/14",
        "2026-03-14T23:30:00-05:00",
        "14.03.2026",
        "03/14/2026",
        "March 14, 2026",
        "14 Mar 2026",
        "2026年3月14日",
        "20260314",
    ],
)
def test_date_spellings(typed):
    assert dates.day(typed) == "2026-03-14"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("03/04/2026", "could be"),
        ("March 2026", "one day"),
        ("soon", "not a date"),
        ("2026-13-01", "not a date"),
    ],
)
def test_an_unclear_date_names_the_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        dates.day(typed)
