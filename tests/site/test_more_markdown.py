"""Formulas, emoji, pictures, and what Markdown means in a vault."""

import unicodedata

import pytest

from tests.harness import Repo

PNG = b"\x89PNG\r\n\x1a\n"
OBSIDIAN = "==mark== and a == b,^[a note] #pumps/big #12 GPU[[vllm]] ~$4 (~$12) ~x~"
NOTES = {
    "math": r"$\{x \mid x_1 < y_2\}$, $\|x\|_2$ and $`a*b*c`$"
    + "\nText\n$$\na\n=\nb\n$$\n\n```math\n\\frac12\n```",
    "respelled": r"$$x \label{a} \tag{Eq. 1}$$ $\text{top_k}$ $\begin{split}a&=\mbox{b}\end{split}$",
    "math-beside-html": "<kbd>K</kbd> $x^2$ $\\text{<script>}$",
    "prices": "$5 and $10, $5-$10, $HOME/$USER, ${a}/${b}, `$x$` and \\$y$.",
    "prose": "$$ names the shell, and so does $$\n\nMove a.$$ and then b.$$ with std::thread::id. DO $$ BEGIN RAISE; END $$; $one and two$",
    "titled": "# Cost of $O(n^2) < m$",
    "broken": "$\\frac{a$ and $\\href{javascript:x}{y}$ and $" + "{" * 1500 + "$",
    "emoji": "# :rocket: Go\n\n:+1::tada: `:rocket:` :no_such_one: at 10:100:3",
    "outside-a-vault": OBSIDIAN,
    "pump": "# Pump\n\n## Seals\n### Checks\nDry.\n\n## Valves\n### Checks\nShut. ^p1\n\n## O(n²)\n",
    "links": "![Dial|120](dial.png)\n\n![](pump.md#^p1)\n\n[[pump#Valves#Checks]] [[café]] [c](café.md)",
    unicodedata.normalize("NFD", "café"): "",
    "picture": '<picture><source media="(prefers-color-scheme: dark)" srcset="dark.png 1x"><img src="dial.png" alt="D"></picture>',
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("more") / "repo")
    repo.write({f".atl/wiki/{name}.md": text for name, text in NOTES.items()})
    repo.write({".atl/wiki/dial.png": PNG, ".atl/wiki/dark.png": PNG + b"dark"})
    repo.write(
        {
            "wiki/concepts/in-a-vault.md": f"{OBSIDIAN}\n\n![Gauge](gauge.png) [far](far.md)",
            "wiki/entities/vllm.md": "",
            "wiki/entities/far.md": "",
            "attachments/gauge.png": PNG + b"gauge",
        }
    )
    return repo.build("--strict")


def texts(note, selector):
    return [found.get_text() for found in note.select(selector)]


def test_formulas_are_mathml(site):
    note = site.note("wiki/math/")
    assert texts(note, "math") == ["{x∣x1<y2}", "‖x‖2", "a∗b∗c", "a=b", "12"]
    assert len(note.select('math[display="block"]')) == 2
    assert note.select("h1, h2, em") == []


def test_tags_labels_and_other_usual_latex_are_drawn(site):
    assert texts(site.note("wiki/respelled/"), "math") == ["x(Eq.\xa01)", "top_k", "a=b"]


def test_formulas_survive_the_cleaning_of_html(site):
    note = site.note("wiki/math-beside-html/")
    assert texts(note, "math msup") == ["x2"]
    assert texts(note, "mtext") == ["<script>"]


def test_prices_and_variables_stay_text(site):
    assert (
        site.note("wiki/prices/").get_text().strip()
        == "$5 and $10, $5-$10, $HOME/$USER, ${a}/${b}, $x$ and $y$."
    )


def test_prose_between_dollars_or_colons_stays_text(site):
    assert site.note("wiki/prose/").get_text().split() == NOTES["prose"].split()


def test_a_list_draws_the_formula_in_a_title(site):
    assert texts(site.content("wiki/"), ".ls-row__title math") == ["O(n2)<m"]


def test_a_formula_that_cannot_be_drawn_shows_its_source(site):
    assert texts(site.note("wiki/broken/"), "code")[:2] == ["\\frac{a", "\\href{javascript:x}{y}"]


def test_emoji(site):
    note = site.note("wiki/emoji/")
    assert texts(note, "h1#rocket-go") == ["🚀 Go"]
    assert texts(note, "p") == ["👍🎉 :rocket: :no_such_one: at 10:100:3"]


def test_a_vault_reads_as_in_obsidian(site):
    note = site.note("wiki/concepts/in-a-vault/")
    assert texts(note, "mark") == ["mark"]
    assert "a note" in note.select_one(".footnotes").get_text()
    assert {"#pumps/big", "vllm", "far"} <= set(texts(note, "a"))
    assert "#12 GPUvllm ~$4 (~$12) ~x~" in note.get_text()
    assert note.img["src"].endswith("-gauge.png")
    assert site.catalog["wiki:concepts/in-a-vault"]["tags"] == ["pumps/big"]


def test_elsewhere_the_same_text_reads_as_on_github(site):
    note = site.note("wiki/outside-a-vault/")
    assert note.select("mark, a") == []
    assert texts(note, "s") == ["$4 (", "x"]


def test_sizes_embeds_nested_headings_and_decomposed_names(site):
    note = site.note("wiki/links/")
    assert (note.img["alt"], note.img["width"]) == ("Dial", "120")
    assert texts(note, ".ls-embed p") == ["Shut."]
    nested, by_name, by_path = (link["href"] for link in note.select("p > a"))
    assert nested.endswith("pump/#checks-1")
    assert by_name == by_path
    assert site.dead_links() == []


def test_an_anchor_drops_a_superscript(site):
    assert texts(site.note("wiki/pump/"), "#on") == ["O(n²)"]


def test_a_picture_follows_the_colour_scheme_and_its_switch(browse, site):
    page = browse(site, "wiki/picture/", color_scheme="dark")
    shows = "name => document.querySelector('.ls-note img').currentSrc.endsWith(name)"
    page.wait_for_function(shows, arg="-dark.png")
    page.get_by_title("Switch to light mode").click()
    page.wait_for_function(shows, arg="-dial.png")


def test_a_note_in_a_submodule_has_that_ones_date(repo, tmp_path):
    inner = Repo(tmp_path / "inner").write({"a.md": "Text."}).commit(date="2025-04-05")
    repo.commit(date="2026-01-01").add_submodule(inner, ".atl/wiki")
    assert repo.entries()["wiki:a"].date == "2025-04-05"
