"""What very large inputs give. How long they take is for the benchmark."""

from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from learnsite.catalog.claims.code_commits import CommitIndex
from learnsite.model.history import Commit
from tests.platforms import symlink


def test_folders_past_the_limit_are_refused_by_name(repo):
    link = f"[far]({'x/' * 1500}a.md)"
    repo.write({f".atl/wiki/{'d/' * 98}near.md": link, f".atl/wiki/{'d/' * 400}far.md": "Far."})
    assert [entry.title for entry in repo.entries().values()] == ["Near"]
    (problem,) = repo.problems("too-large")
    assert problem.path.count("/") == 100
    assert "100 deep" in problem.message
    assert len(repo.problems("dead-link")) == 1


def test_past_their_ceilings_tags_are_text_embeds_are_links_and_tabs_are_on_the_ticket(repo):
    repo.write(
        {
            ".atl/wiki/deep.md": f"{'<div>' * 103}word{'</div>' * 103}\n\nAfter.",
            ".atl/wiki/many.md": "![[big]]\n\n" * 9,
            ".atl/wiki/big.md": f"```\n{'x' * 1_000_000}\n```",
            ".tickets/t-0001/ticket.md": "Text.",
        }
    )
    repo.write({f".tickets/t-0001/{number}.md": "Text." for number in range(60)})
    site = repo.build()

    deep = site.note("wiki/deep/")
    assert deep.get_text().split() == ["<div><div><div>word</div></div></div>", "After."]
    assert len(deep.select("div")) == 100

    many = site.note("wiki/many/")
    assert len(many.select(".ls-embed")) == 5
    assert len(many.select("a[href*=big]")) == 9

    assert len(site.content("tickets/t-0001/").select(".ls-tabs a")) == 61
    assert len(site.content("tickets/t-0001/7/").select(".ls-tabs a")) == 2


def test_long_names_and_many_backticks_do_not_stall_a_load(repo):
    long = "a_long_name_of_forty_letters_or_even_more"
    repo.write({"a/util.py": "", "b/util.py": "", "docs/a.md": f"See a/{long}.py and util.py."})
    repo.write({".rota/KNOWLEDGE.md": f"## T\n- **Open {'`a` ' * 40}\n- **A ` b** — `c`\n"})
    assert repo.json("recall", "a/util.py")["results"] == []
    assert "A ` b" in [entry.title for entry in repo.entries().values()]


# A commit is drawn as: whether it touches the file, the age of the merge that brought it, its day.
COMMIT_SHAPES = st.tuples(st.booleans(), st.integers(0, 30), st.integers(1, 9))


@given(st.lists(COMMIT_SHAPES, min_size=1, max_size=30), st.data())
def test_the_quick_count_of_later_commits_is_the_plain_one(shapes, data):
    log = []
    commits = []
    for age, (touches, merged_by, day) in enumerate(shapes):
        is_merged = merged_by < age and log[merged_by].merge is None
        merge = log[merged_by] if is_merged else None
        log.append(Commit(str(age), "", age, f"2026-01-0{day}", merge))
        if touches:
            commits.append(log[-1])
    stamp = data.draw(st.sampled_from(log))

    def first_five_and_count(plain):
        return tuple(plain[:5]), len(plain)

    following = [commit for commit in commits if commit.follows(stamp)]
    assert CommitIndex(commits).following(stamp) == first_five_and_count(following)

    day = "2026-01-04"
    arrived = [commit for commit in commits if commit.arrived > day and commit is not stamp]
    assert CommitIndex(commits).arrived_after(day, stamp) == first_five_and_count(arrived)


def test_ten_folders_that_all_link_to_each_other_give_ten_entries(repo):
    notes = [f".atl/wiki/d{number}/note.md" for number in range(10)]
    repo.write(dict.fromkeys(notes, "Text."))
    for one, other in permutations(range(10), 2):
        symlink(repo.root / f".atl/wiki/d{one}/to-{other}", f"../d{other}")
    assert [entry.source for entry in repo.entries().values()] == notes
    assert [problem for problem in repo.problems() if problem.severity != "info"] == []


def test_ten_thousand_unclosed_brackets_stay_text_in_the_map_and_are_read_back(repo):
    line = f"Open {'[' * 10_000}"
    repo.write({"CLAUDE.md": "# P\n", ".atl/wiki/a.md": line, ".atl/wiki/b.md": "Next."})
    repo.run("sync")
    assert f"(.atl/wiki/a.md) — {line}\n- [b](.atl/wiki/b.md) — Next.\n" in repo.read("CLAUDE.md")
    assert repo.json("sync", "--check")["changes"] == []
