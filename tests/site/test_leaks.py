import json
from pathlib import Path

from playwright.sync_api import expect

from tests.harness import Site, eventually, search
from tests.platforms import allowed
from tests.samples import credentials, learnings, row


def test_no_credential_and_no_path_of_this_machine_reaches_any_output(repo):
    planted = credentials()
    short = [text for text, _ in planted if "\n" not in text]
    repo.write(
        {
            f".atl/wiki/{n}.md": f"Line one.\n{text}\n\n```\n{text}\n```".encode()
            for n, (text, _) in enumerate(planted)
        }
    )
    repo.write(
        {
            ".atl/journal/2026-01-01.md": f"---\ntags: [{short[0]}]\n---\n# {short[1]}\n\n[x](gone/{short[2]}) ![a](a.svg)",
            ".atl/journal/a.svg": f"<svg>{short[3]}</svg>",
            f".atl/journal/{short[4]}.md": "Named so.",
            ".atl/wiki/paths.md": f"In {repo.root}/src/a.py and {Path.home()}/notes.",
            "LEARNINGS.md": learnings(row("t-0001", short[5])),
            ".rota/KNOWLEDGE.md": f"## T\n- **A** — {short[6]}",
            ".rota/knowledge-contradictions.json": {
                "pending": [{"topic": "T", "title": "A", "correctionText": short[7]}]
            },
            ".learning-ledger/raw/2026-01-01.ndjson": json.dumps(
                {"reason_summary": short[8], "text": "raw-canary"}
            ),
        }
    )
    site = repo.configure().commit(f"Add {short[9]}").build()
    repo.run("export", "-d", "../export")
    printed = repo.run("check", status=1).stdout + site.log.replace(str(site.folder), "")
    export = Site(repo.root.parent / "export")
    canaries = [value for _, value in planted]
    canaries += ["raw-canary", str(repo.root), str(Path.home()), "committer@"]
    for canary in canaries:
        assert site.holding(canary) == []
        assert export.holding(canary) == []
        assert canary not in printed
    assert "In src/a.py and ~/notes." in site.note("wiki/paths/").get_text()
    found = [problem for problem in repo.problems("secret") if problem.path == ".atl/wiki/0.md"]
    assert [problem.line for problem in found] == [2, 5]


def test_allow_secrets(repo):
    text, value = credentials()[0]
    repo.write({".atl/wiki/a.md": text}).configure(allow_secrets=[value])
    assert repo.build("--strict").holding(text)


def test_a_note_that_turns_private_leaves_the_served_site(repo):
    repo.write({".atl/wiki/a.md": "# Canary", ".atl/wiki/b.md": "![[a]]"})
    with repo.configure().serve() as live:
        places = ("wiki/a/", "wiki/a/index.md", "wiki/b/", "wiki/", "catalog.json", "llms-full.txt")
        assert all("Canary" in live.get(place) for place in places)
        repo.write({".atl/wiki/a.md": "---\nprivate: true\n---\n# Canary"})
        eventually(lambda: "Reloading" in live.log)
        assert [place for place in places if "Canary" in live.get(place)] == []


def test_hostile_input_stays_inert(browse, repo):
    run = "window.owned=1"
    payload = f"""'"></title></script><img src=x onerror={run}><script>{run}</script>"""
    links = f"""[a](javascript:{run}) <a href="java&#9;script:{run}" onmouseover="{run}">b</a> [c](data:text/html,x) [d](x.svg '{run}" onmouseover="{run}')"""
    repo.write(
        {
            allowed(
                f".atl/wiki/<img src=x onerror={run}>.md"
            ): f"---\ntitle: {payload}\ntags: {payload}\nstatus: {payload}\n---\nhostile {payload}\n\n## {payload}\n\n{links} ![e](x.svg) [[{payload}]] t-0001",
            ".atl/wiki/x.svg": f'<svg xmlns="http://www.w3.org/2000/svg" onload="{run}"><script>{run}</script></svg>',
            ".tickets/t-0001/ticket.md": f"---\ntitle: hostile {payload}\ntype: {payload}\ncreated: 2026-01-01\nassignee: {payload}\n---\n```{payload}\n```",
            ".rota/KNOWLEDGE.md": f"## {payload}\n- **hostile {payload}** — {payload}",
            ".learning-ledger/raw/2026-01-01.ndjson": json.dumps(
                {"reason_summary": payload, "event_type": payload, "outcome_tag": payload}
            ),
        }
    )
    site = repo.commit(payload).build()
    page = browse(site)
    for file in sorted(set(site.folder.rglob("index.html"))):
        page.goto(file.parent.relative_to(site.folder).as_posix() + "/")
        for link in page.locator(".ls-note a:not(.headerlink), .ls-note img").all():
            link.hover()
        assert page.evaluate("window.owned") is None
        live = page.locator("[onerror], [onmouseover], [href^='java'], [href^='data:text']")
        assert live.count() == 0
    expect(search(page, "hostile")).to_have_count(3)
    expect(page.locator(".ls-search__results")).to_contain_text("<img src=x onerror")
    assert page.evaluate("window.owned") is None
    (image,) = site.folder.rglob("*.svg")
    page.goto(image.relative_to(site.folder).as_posix())
    assert page.evaluate("window.owned") is None
    assert "<img" not in site.text("feed.xml")
