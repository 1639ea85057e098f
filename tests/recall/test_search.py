import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnsite.recall import indexes
from learnsite.source.config.hub import Hub
from tests.harness import Repo
from tests.samples import FIRST_RESULTS, ONLY_RESULTS, SEARCHED


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("search") / "repo").write(SEARCHED)


@pytest.fixture(scope="module")
def index(notes):
    return indexes.open_each(Hub.at(notes.root))


def titles(index, query):
    return [hit["title"] for hit in indexes.search(index, query, (), 10).hits]


def test_a_question_gives_the_section_with_its_line_and_sentence(notes):
    hit = notes.json("search", "why do the uploads keep timing out behind our proxy?")["results"][0]
    lines = notes.read(hit["source"]).split("\n")
    assert hit["id"] == "wiki:operations"
    assert hit["section"] == "Slow transfers"
    assert lines[hit["line"] - 1].startswith("Nothing else changed. An upload times")
    assert (
        hit["excerpt"]
        == "An upload times out when the proxy buffers the whole body before it passes it on."
    )


def test_a_property_counts_and_is_the_excerpt(index):
    (hit,) = indexes.search(index, "checksum mismatch", (), 10).hits
    assert hit["id"] == "wiki:mirror"
    assert hit["excerpt"] == "symptoms: Checksum mismatch on resume"
    assert hit["line"] == 4


@pytest.mark.parametrize(
    ("query", "line", "excerpt"),
    [
        ("moths", 1, "They fly."),
        ("narwhal", 7, "| Narwhal | Thin |"),
        ("flamingo", 11, "feed flamingo"),
    ],
)
def test_an_excerpt_stays_inside_its_block(index, query, line, excerpt):
    (hit,) = indexes.search(index, query, (), 10).hits
    assert (hit["line"], hit["excerpt"]) == (line, excerpt)


def test_a_match_in_the_title_shows_the_summary_and_not_a_date_line(index):
    (hit,) = indexes.search(index, "quokka", (), 10).hits
    assert (hit["line"], hit["excerpt"]) == (1, "Jobs were lost at each restart.")


def test_a_word_with_a_dash_before_it_gets_the_way_to_search_for_it(notes):
    assert "put `--` before them" in notes.run("search", "--rev-parse", status=2).stderr
    assert "plain.md" in notes.run("search", "--", "--rev-parse").stdout


@pytest.mark.parametrize(("query", "expected"), ONLY_RESULTS.items())
def test_a_name_is_found_whole_and_in_part_and_nothing_else_is(index, query, expected):
    assert titles(index, query) == expected


@pytest.mark.parametrize(("query", "first"), FIRST_RESULTS.items())
def test_what_comes_first(index, query, first):
    assert titles(index, query)[0] == first


def test_a_note_is_found_by_its_absolute_path(notes, index):
    assert titles(index, str(notes.root / ".atl/wiki/dual-write.md"))[0] == "Two stores"


def test_a_typo_is_corrected_and_that_is_said(notes):
    printed = notes.run("search", "reveiw", "zzqqx").stdout.splitlines()
    assert printed[:2] == ["Corrected to: review zzqqx", "No note has: zzqqx"]
    assert printed[2].startswith(".atl/wiki/checks.md:3: ")
    report = notes.json("search", "balancre")
    assert report["corrected"] == "balancer"
    assert [hit["id"] for hit in report["results"]] == ["wiki:shards"]
    assert notes.json("search", "review")["corrected"] is None


def test_a_query_of_filler_words_alone_is_still_searched(index):
    assert "Operations" in titles(index, "when the")


@given(st.text(st.sampled_from("aB1 -_/\"'*():^+#\\\0\n.é预热นำ้") | st.characters(), max_size=20))
def test_no_query_is_an_error(index, query):
    for hit in indexes.search(index, query, (), 3).hits:
        assert hit["line"] >= 1
