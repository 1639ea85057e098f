"""Notes look as they do where they were written for: a documentation tool, or an agent's prompt."""

import sys

import pytest
from playwright.sync_api import expect

from tests.harness import Repo, Site, search

GUIDE = """\
---
title: Firing a kiln
---
import Tabs from '@theme/Tabs';
import {
  Gauge,
} from "./canary.js";

export const peak = {

  canary: 1200,
};

{/* A canary remark,

```
with a fence that never ends */}

<Note>Never open a hot kiln.</Note>

Heat it <Badge tone={{ hot: 1 > 0 }}>slowly</Badge>. {/* canary */} Keep `{/* code */}`.

<Tabs
  values={[{ label: 'canary' }]}
>
    <TabItem value="gas" label="Gas">
        Open the valve:
        - **half** a turn

        ```js
        import kept from "kept"; {/* kept too */}
        ```

        The canary costs 90k. {/* learnsite:private */}

        ## Cooling {/* #cool */}
    </TabItem>
</Tabs>

<Card title="Glazes" href="/glazes" />

<div style={{ display: 'none' }}>canary</div>

<details>
  <summary>More</summary>

      Use <API_KEY> and [cones](./cones#cones).
</details>
"""
CONES = """\
# Cones

:::warning Mind the **door**
It is hot.

::::tip[Gloves]
Wear them.
::::
:::

!!! note "Log it"

    In the book.

??? tip
    Folded.

::: kiln.module

## Cone chart {#cones}

See [the chart](#cones), [cooling](guide.mdx#cool), [x](/integrations/x), [all](/docs/integrations/),
[by slug](/glazes) and ![the kiln](/img/kiln.png). `CLAUDE.md` is written for you.
"""
PLAN = """\
<objective>
Reline the kiln before winter.
</objective>

<success_criteria>
| Check | Limit |
|---|---|
| Leak | none |
</success_criteria>
<tasks>
  <task type="auto">
    <name>Strip the *bricks*</name>
    <files>kiln.py</files>
    <action>
      ## Steps
      1. Cool it <!-- canary -->
      2. Lift the lid
    </action>
  </task>
</tasks>

<!-- learnsite:private -->
<budget>

The canary is 90k.

</budget>

Public again.
"""
TWO_TITLES = (
    "## Before\n\nAmber.\n\n# Kilns\n\nBasalt.\n\n## Gas\n\nCobalt.\n\n# Wheels\n\nDolomite."
)


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("showing") / "repo")
    files = {
        "CLAUDE.md": "# Rules\n\nBe brief.",
        "web/docusaurus.config.ts": "",
        "web/static/img/kiln.png": b"\x89PNG\r\n\x1a\n",
        "web/docs/guide.mdx": GUIDE,
        "web/docs/cones.md": CONES,
        "web/docs/02-integrations/index.mdx": "All of them.",
        "web/docs/02-integrations/x.md": "The site's own.",
        "web/docs/recipes.md": "---\nslug: /glazes\n---\nimport A from '@site/canary';\n\nMix well.",
        "web/docs/secret.mdx": "{/* learnsite:private */}\n\n# Canary\n\nCanary.",
        "web/docs/mine.local.mdx": "Canary.",
        "docs/raw.mdx": "{/* Canary */}",
        "integrations/x/README.md": "A package. [Rules](/CLAUDE.md)",
        "notes/kiln.md": PLAN,
        "notes/jsx.md": "Write {/* this */} in JSX.\n\nimport a from 'b'",
        "notes/manual.md": "Add it to your `CLAUDE.md`, to any CLAUDE.md, or to `CLAUDE.md` in your app.",
        "notes/team.md": "Our rules are in `CLAUDE.md`.",
        "notes/titles.md": TWO_TITLES,
        "notes/chapters.md": "# Clay\n\nEmery.\n\n# Slip\n\n## Thin\n\n# Clay\n\nFeldspar.",
    }
    return repo.write(files).configure(layouts=["docs", "instructions"]).commit()


@pytest.fixture(scope="module")
def site(repo):
    return repo.build("--strict")


def note(site, key):
    return site.note(site.catalog[f"doc:{key}"]["url"])


def texts(part, selector):
    return [" ".join(found.get_text().split()) for found in part.select(selector)]


def test_an_mdx_page_shows_the_content_of_its_components_and_no_javascript(site):
    entry, page = site.catalog["doc:web/docs/guide"], note(site, "web/docs/guide")
    assert entry["title"] == "Firing a kiln"
    assert entry["summary"] == "Heat it slowly. Keep `{/* code */}`."
    assert texts(page, ".admonition.note p") == ["Note", "Never open a hot kiln."]
    assert texts(page, ".ls-box__title") == ["Gas", "Glazes"]
    assert texts(page, ".ls-box li strong") == ["half"]
    assert texts(page, "pre") == ['import kept from "kept"; {/* kept too */}']
    assert texts(page, "details > *") == ["More", "Use <API_KEY> and cones."]
    assert "Tab" not in page.get_text()


def test_what_is_hidden_in_mdx_or_in_a_wrapper_is_in_no_output(site):
    # The copy for agents keeps a component's tag, with its attributes.
    copies = [f"{site.catalog['doc:web/docs/guide']['url']}index.md", "llms-full.txt"]
    assert set(site.holding("canary")) <= set(copies)
    assert site.text(copies[0]).lower().count("canary") == 1
    assert "doc:web/docs/secret" not in site.catalog
    assert "Public again." in texts(note(site, "notes/kiln"), "p")


def test_what_an_mdx_page_hides_is_in_no_old_version_and_no_index(tmp_path):
    repo = Repo(tmp_path / "repo").configure(folders=[{"path": "guides"}], commits="diffs")
    repo.write({"AGENTS.md": "# Rules\n", "guides/a.md": "The same name."})
    for text in (
        "One. {/* canary */}",
        "Canary pay.\n\nTwo.",
        "Canary pay. {/* learnsite:private */}\n\nSix.",
    ):
        repo.write({"guides/a.mdx": f"import canary from 'x'\n\n{text}"}).commit()
    repo.write({"guides/b.mdx": "Old {/* canary */} words."}).commit()
    repo.write({"guides/b.mdx": "New {/* canary */} words."}).commit()
    repo.run("sync", "--add-index", "guides")
    assert "(guides/a.mdx) — Six.\n" in repo.read("AGENTS.md")
    site = repo.build()
    assert site.holding("The same name.") and site.holding("Six.") and site.holding("Old")
    assert site.holding("canary") == []


def test_javascript_in_plain_markdown_is_text(site):
    assert texts(note(site, "notes/jsx"), "p") == [
        "Write {/* this */} in JSX.",
        "import a from 'b'",
    ]


def test_callouts_and_heading_ids_of_documentation_tools(site):
    page = note(site, "web/docs/cones")
    assert texts(page, ".admonition-title") == ["Mind the door", "Gloves", "Log it"]
    assert texts(page, ".warning > .tip, details.tip") == ["Gloves Wear them.", "Tip Folded."]
    assert texts(page, "h2#cones") == ["Cone chart"]
    assert "::: kiln.module" in texts(page, "p")


def test_a_documentation_site_links_to_its_own_pages(repo, site):
    def links(key):
        return {link.removeprefix("doc:web/docs/") for link in site.catalog[f"doc:{key}"]["links"]}

    integrations = {"02-integrations/x", "02-integrations/index"}
    assert links("web/docs/cones") == {"guide", "recipes", *integrations}
    assert links("web/docs/guide") == {"cones", "recipes"}
    assert links("integrations/x/README") == {"instruction:CLAUDE"}
    assert note(site, "web/docs/cones").select("img")
    assert repo.problems("dead-link") == []


def test_the_readers_own_file_gets_no_backlink(site):
    linking = {key for key, entry in site.catalog.items() if "instruction:CLAUDE" in entry["links"]}
    assert linking == {"doc:notes/team", "doc:integrations/x/README"}


def test_wrapper_tags_show_as_text_around_their_markdown(site):
    page = note(site, "notes/kiln")
    assert site.catalog["doc:notes/kiln"]["summary"] == "Reline the kiln before winter."
    assert texts(page, "td, li, h2, em") == [
        *("Leak", "none", "bricks", "Steps", "Cool it", "Lift the lid")
    ]
    assert texts(page, "p")[:3] == ["<objective>", "Reline the kiln before winter.", "</objective>"]
    assert {"<name>Strip the bricks</name>", "<files>kiln.py</files>"} <= set(texts(page, "p"))
    assert not page.select("pre")


def test_a_line_is_credited_to_the_heading_above_it(repo, site, browse):
    page = browse(site)
    for word, heading, anchor in (
        ("basalt", "Kilns", "#kilns"),
        ("dolomite", "Wheels", "#wheels"),
        ("emery", "Clay", ""),
        ("feldspar", "Clay", "#clay-1"),
    ):
        assert repo.json("search", word)["results"][0]["section"] == heading
        address = search(page, word).first.get_attribute("href")
        assert address.endswith(anchor) if anchor else "#" not in address


def test_a_notes_page_in_an_export_has_its_sidebar(repo, site, browse):
    export = Repo(repo.export().folder)
    export.call(sys.executable, "-m", "mkdocs", "build", "--strict")
    page = browse(Site(export.root / "site"), site.catalog["instruction:CLAUDE"]["url"])
    expect(page.locator(".md-sidebar--primary .ls-tree a[aria-current]")).to_be_visible()
    expect(
        page.locator(".md-sidebar--primary").get_by_role("link", name="Instructions")
    ).to_be_visible()
