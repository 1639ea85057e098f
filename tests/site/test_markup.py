import base64

import pytest

from tests.harness import Repo

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
NOTES = {
    "template": "---\ntemplate: bug-report\nhide: [navigation]\n---\n{{ 7 * 7 }} {% raw %}",
    "lists": "Steps:\n- one\n  - nested\n- two\n  ```sh\n  ls\n  ```\n\n#123 fixed it\n",
    "tags": "Return List<T> for <ticket-id>. The word <textarea> here.\n\n<div align=left>\n\nNever closed <div></div>\n\n## After",
    "gfm": "| a |\n|--:|\n| ~~b~~ |\n\n- [x] done\n\nwww.example.invalid and a note[^1]\n\n[^1]: The note.\n\n<kbd>K</kbd>",
    "code": "```python\ndef f(): pass\n```\n\n```nonsense\n<b>\n```\n\n```mermaid\ngraph TD; A-->B\n```",
    "images": '![A dot](../../img/dot.png) ![[dot.png|20]] <img src="/img/dot.png" alt="raw"> ![Drawing](../../img/a.svg)',
    "links": "[code](../../src/a%20b.py#L3) [cite](../../src/a%20b.py:4) [js](javascript:alert(1)) [own](../../docs/guide.md)",
    "embeds": "![[parts#Two]]\n\n![[parts#^fact]]\n\n![[embeds]]",
    "parts": "# Parts\n\nA fact ^fact\n\n## Two\n\nSee [lists](lists.md). ![[embeds]]\n\n## Three\n\nNot embedded.",
    "hostile": '---\ntitle: </title><script>alert(1)</script>\ndescription: \'"><script>alert(2)</script>\'\ntags: ["<script>"]\n---\n## <script>\n## b',
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("markup") / "repo")
    repo.write({f".atl/wiki/{name}.md": text for name, text in NOTES.items()})
    repo.write(
        {
            "img/dot.png": PNG,
            "img/unused.png": PNG + b"x",
            "img/a.svg": "<svg/>",
            "src/a b.py": "",
            "docs/guide.md": "# G",
        }
    )
    return repo.configure(
        site={"repo_url": "https://gitlab.example.invalid/a/b.git", "edit_uri": "edit/trunk/docs/"}
    ).build("--strict")


def test_front_matter_and_template_syntax_are_only_text(site):
    assert site.note("wiki/template/").get_text(strip=True) == "{{ 7 * 7 }} {% raw %}"
    assert not site.page("wiki/template/").select_one(".md-sidebar--primary").has_attr("hidden")


def test_lists_are_as_on_github(site):
    note = site.note("wiki/lists/")
    assert note.select_one("p + ul > li > ul > li").get_text() == "nested"
    assert note.select_one("ul > li > .highlight code").get_text() == "ls\n"
    assert note.select("p")[-1].get_text() == "#123 fixed it"


def test_unknown_tags_show_and_open_ones_stay_inside_the_note(site):
    note = site.note("wiki/tags/")
    assert note.p.get_text() == "Return List<T> for <ticket-id>. The word <textarea> here."
    assert note.select_one("h2#after")
    assert note.select(".md-footer") == []


@pytest.mark.parametrize(
    ("page", "selector"),
    [
        ("gfm", 'td[style*="right"] s'),
        ("gfm", "li input[type=checkbox][checked][disabled]"),
        ("gfm", 'a[href="http://www.example.invalid"]'),
        ("gfm", '.footnote-ref a[href="#fn1"]'),
        ("gfm", "kbd"),
        ("code", ".highlight .k"),
        ("code", "code.language-nonsense:not(:has(b))"),
        ("code", "pre.mermaid code"),
        ("images", 'img[width="20"]'),
        ("images", 'img[alt=Drawing][src$=".svg"]'),
    ],
)
def test_github_features(site, page, selector):
    assert site.note(f"wiki/{page}/").select_one(selector)


def test_only_used_images_are_copied(site):
    copies = {path.suffix: path for path in site.folder.glob("assets/learnsite/images/*")}
    assert copies.keys() == {".png", ".svg"}
    assert copies[".png"].read_bytes() == PNG
    assert len(site.note("wiki/images/").select("img")) == 4


def test_links_to_other_files(site):
    code = "https://gitlab.example.invalid/a/b/-/blob/trunk/src/a%20b.py"
    assert [link["href"] for link in site.note("wiki/links/").select("a")] == [
        f"{code}#L3",
        f"{code}#L4",
        "../../guide/",
    ]


def test_without_a_repo_url_they_show_their_path(repo):
    repo.write({".atl/wiki/a.md": "[code](../../a.py)", "a.py": ""})
    note = repo.build("--strict").note("wiki/a/")
    assert note.get_text(" ", strip=True) == "code a.py"
    assert note.a is None


def test_embeds_show_their_part_once(site):
    section, block = site.note("wiki/embeds/").select(".ls-embed")
    assert section.select_one("p a")["href"] == "../../wiki/lists/"
    assert "Not embedded" not in section.get_text()
    assert block.p.get_text() == "A fact"


def test_the_theme_gets_no_markup_from_a_note(site):
    for url in ("wiki/hostile/", "wiki/", ""):
        for script in site.page(url).select("script"):
            assert "alert" not in script.get_text()
    assert site.page("wiki/hostile/").title.get_text() == "</title><script>alert(1)</script> - Test"


def test_no_link_is_dead(site):
    assert site.dead_links() == []
