"""What very large inputs give. How long they take is for the benchmark."""

from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from learnsite.catalog.changes import Changes
from learnsite.model.history import Commit


def test_folders_past_the_limit_are_refused_by_name(repo):
    link = f"[far]({'x/' * 1500}a.md)"
    repo.write({f".atl/wiki/{'d/' * 98}near.md": link, f".atl/wiki/{'d/' * 400}far.md": "Far."})
    assert [entry.title for entry in repo.entries().values()] == ["Near"]
    (problem,) = repo.problems("too-large")
    assert (problem.path.count("/"), "100 deep" in problem.message) == (100, True)
    assert len(repo.problems("dead-link")) == 1


def test_past_their_ceilings_tags_are_text_embeds_are_links_and_tabs_are_on_the_ticket(repo):
    repo.write(
        {".atl/wiki/deep.md": f"{'<div>' * 103}word{'</div>' * 103}\n\nAfter."}
        | {
            ".atl/wiki/many.md": "![[big]]\n\n" * 9,
            ".atl/wiki/big.md": f"```\n{'x' * 1_000_000}\n```",
        }
        | {f".tickets/t-0001/{name}.md": "Text." for name in ("ticket", *range(60))}
    )
    site = repo.build()
    deep, many = site.note("wiki/deep/"), site.note("wiki/many/")
    assert deep.get_text().split() == ["<div><div><div>word</div></div></div>", "After."]
    assert (
        len(deep.select("div")),
        len(many.select(".ls-embed")),
        len(many.select("a[href*=big]")),
    ) == (100, 5, 9)
    assert [
        len(site.content(f"tickets/t-0001/{page}").select(".ls-tabs a")) for page in ("", "7/")
    ] == [61, 2]


@given(
    st.lists(
        st.tuples(st.booleans(), st.integers(0, 30), st.integers(1, 9)), min_size=1, max_size=30
    ),
    st.data(),
)
def test_the_quick_count_of_later_commits_is_the_plain_one(shapes, data):
    log = []
    for age, (_, merged_by, day) in enumerate(shapes):
        merge = log[merged_by] if merged_by < age and log[merged_by].merge is None else None
        log.append(Commit(str(age), "", age, f"2026-01-0{day}", merge))
    commits = [commit for commit, (touches, _, _) in zip(log, shapes, strict=True) if touches]
    stamp = data.draw(st.sampled_from(log))
    for found, plain in (
        (
            Changes(commits).following(stamp),
            [commit for commit in commits if commit.follows(stamp)],
        ),
        (
            Changes(commits).arrived_after("2026-01-04", stamp),
            [c for c in commits if c.arrived > "2026-01-04" and c is not stamp],
        ),
    ):
        assert found == (tuple(plain[:5]), len(plain))


def test_ten_folders_that_all_link_to_each_other_give_ten_entries(repo):
    wiki = (
        repo.write({f".atl/wiki/d{number}/note.md": "Text." for number in range(10)}).root
        / ".atl/wiki"
    )
    for one, other in permutations(range(10), 2):
        (wiki / f"d{one}/to-{other}").symlink_to(f"../d{other}")
    assert [entry.source for entry in repo.entries().values()] == [
        f".atl/wiki/d{n}/note.md" for n in range(10)
    ]
    assert [problem for problem in repo.problems() if problem.severity != "info"] == []


def test_ten_thousand_unclosed_brackets_stay_text_in_the_map_and_are_read_back(repo):
    line = f"Open {'[' * 10_000}"
    repo.write({"CLAUDE.md": "# P\n", ".atl/wiki/a.md": line, ".atl/wiki/b.md": "Next."}).run(
        "sync"
    )
    assert f"(.atl/wiki/a.md) — {line}\n- [b](.atl/wiki/b.md) — Next.\n" in repo.read("CLAUDE.md")
    assert repo.json("sync", "--check")["changes"] == []
