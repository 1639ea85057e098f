"""A hub's site: what it publishes, how it is joined and served, and how it works in a browser."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from tests.harness import Repo, Site, eventually, search
from tests.hub.team import PRIVATE, configure, member, team
from tests.platforms import symlink

WORKFLOW = ".github/workflows/pages.yml"


def build(hub, *flags, name="site", **options):
    folder = hub.root.with_name(name)
    return Site(folder, hub.run("build", "-d", folder, *flags, **options).stderr)


def published(site):
    entries = json.loads(site.text("catalog.json"))["entries"]
    return {f"{entry['repository']}/{entry['source']}" for entry in entries}


def links(site, page):
    return {link.text: link["href"] for link in site.note(page).select("p a")}


@pytest.fixture(scope="module")
def clones(tmp_path_factory):
    return team(tmp_path_factory.mktemp("hub") / "work")


@pytest.fixture(scope="module")
def site(clones):
    before = clones.snapshot()
    built = build(clones, "--strict")
    assert clones.changed_since(before) == []
    return built


@pytest.fixture
def hub(clones, tmp_path):
    return Repo(shutil.copytree(clones.root, tmp_path / "work"))


def test_the_front_page_has_each_members_summary_news_and_failed_claims(site):
    api, infra, web = site.content("").select(".ls-repository")
    assert api.p.text == "Takes the payments."
    assert api.select_one("a[href='./api/health/']").text == "1 claim fails"
    assert [link.text for link in web.select("li a")] == ["Checkout", "Release"]
    assert infra.h2.a["href"] == "./infra/"
    assert "- [api](api/llms.txt): Takes the payments." in site.text("llms.txt")


def test_a_member_with_only_plain_documents_has_news_too(tmp_path):
    hub = Repo(tmp_path / "work")
    rfcs = member(hub, "rfcs").write({"README.md": "# RFCs\n\nProposals.", "rfc-1.md": "# Queues"})
    rfcs.commit()
    assert [link.text for link in build(hub).content("").select(".ls-repository li a")] == [
        "Queues"
    ]


def test_no_link_is_dead_and_nothing_private_is_published(site):
    assert site.dead_links() == []
    assert site.holding("canary") == []
    assert "infra/docs/README.md" in published(site)
    assert {name.partition("/")[0] for name in site.holding("acme/ops/infra")} == {"web"}


def test_a_forge_address_leads_to_the_note_if_that_is_published(site):
    assert links(site, "web/solutions/checkout/") == {
        "refunds": "../../../api/solutions/refunds/#the-fix",
        "the lesson": "../../../api/knowledge/tasks/lessons/#log-the-key",
        "the outage": "https://github.com/acme/api/blob/main/docs/solutions/outage.md",
        "the code": "https://github.com/acme/api/blob/main/src/pay.py",
        "a runbook": "../../../infra/docs/docs/README/",
    }


@pytest.mark.parametrize("width", [1280, 360])
def test_a_reader_searches_all_narrows_to_one_and_moves_across(site, browse, axe, width):
    page = browse(site, viewport={"width": width, "height": 700})
    names = page.locator(".ls-search__results .ls-search__repository")
    search(page, "changelog")
    assert sorted(names.all_inner_texts()) == ["api", "infra", "web"]
    assert axe(page) == []
    search(page, "kubernetse").first.click()
    page.wait_for_url("**/repo/infra/docs/**")

    assert search(page, "refund paid twice").first.inner_text().startswith("Refunds")
    page.select_option("[name=repository]", "web")
    page.wait_for_url("**q-repository=web*")
    assert names.all_inner_texts() == ["web"]
    page.select_option("[name=repository]", "")
    assert search(page, "api/src/pay.py").first.get_attribute("href").endswith("/refunds/")
    assert page.locator(".ls-search output").inner_text() == "1 note on this file"

    page.keyboard.press("Escape")
    page.click(".ls-hub summary")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.locator(".ls-hub").get_by_role("link", name="web").click()
    page.wait_for_url("**/repo/web/")
    page.locator(".ls-hub").get_by_role("link", name="work").click()
    page.wait_for_url("**/repo/")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_hub_publishes_no_more_than_a_member_would_and_runs_nothing_of_it(hub, monkeypatch):
    monkeypatch.setenv("HUB_SECRET", "canary")
    api, infra = member(hub, "api"), member(hub, "infra")
    api.write({"hook.py": "open(__file__ + '.ran', 'w')", "pages/index.md": "# canary"})
    api.write({".atl/wiki/a.md": "# Unsynced", "tasks/lessons.md": "## canary\n\nNot named.\n"})
    runs = {"hooks": ["hook.py"], "markdown_extensions": ["hook"]}
    configure(api, runs, layouts=["solutions", "instructions"], exclude=["release.md"])
    api.write({"mkdocs.yml": api.read("mkdocs.yml") + "site_description: !ENV HUB_SECRET\n"})
    infra.write({"pages/guide.md": "# Guide", "pages/draft.md": "# canary", "pages/no.md": PRIVATE})
    infra.write({".tickets/t-0001/ticket.md": "---\nstatus: open\n---\n# canary"})
    symlink(infra.root / "pages/taken.md", api.root / "tasks/lessons.md")
    configure(infra, {"exclude_docs": "draft.md"})
    member(hub, "web").write({"CLAUDE.md": "# canary", "docs/solutions/hr.md": "# canary"})
    limits = {"sections": ["current"], "exclude": ["web/docs/solutions/hr.md"]}
    configure(hub, layouts=["solutions"], repositories=["api", "web", "infra"], **limits)

    before = hub.snapshot()
    site = hub.build()
    assert hub.changed_since(before) == []
    assert site.holding("canary") == []
    assert published(site) == {
        "api/.atl/wiki/a.md",
        "api/CLAUDE.md",
        "api/docs/solutions/refunds.md",
        "web/docs/solutions/checkout.md",
        "web/docs/solutions/release.md",
    }
    assert site.has("infra/guide/")
    assert "api: Left out its own pages, which may rest on its `hooks`." in site.log


def test_settings_that_lie_elsewhere_in_a_member_still_hold(tmp_path):
    hub = Repo(tmp_path / "work")
    notes = {"CLAUDE.md": "# Rules", "docs/a/hidden.md": "# canary"}
    deep = "plugins: [learnsite: {root: ../.., layouts: [instructions]}]"
    member(hub, "deep").write(notes | {"tools/site/mkdocs.public.yml": deep}).commit()
    member(hub, "plain").write(notes | {"mkdocs.yml": "exclude_docs: hidden.md"}).commit()
    below = "docs_dir: ../docs\ndraft_docs: /a/"
    member(hub, "below").write(notes | {"web/mkdocs.yml": below}).commit()
    member(hub, "unknown").write(notes | {"web/mkdocs.yml": "INHERIT: absent.yml"}).commit()
    mono = member(hub, "mono").write({f"pay/{name}": text for name, text in notes.items()})
    configure(mono, layouts="auto", exclude=["/pay/docs/a/"], commits="dates").commit("canary")
    listed = ["deep", "plain", "below", "unknown", "mono/pay", "mono"]
    site = configure(hub, layouts="auto", repositories=listed).build()
    assert site.holding("canary") == []
    assert published(site) == {f"{name}/CLAUDE.md" for name in ("deep", "plain", "below", "pay")}
    assert "'unknown' is left out: web/mkdocs.yml may limit what is published" in site.log
    assert "'mono' has the same notes as 'pay'" in site.log


def test_a_hub_that_holds_its_member_shows_nothing_of_it_as_its_own(repo):
    repo.write({".atl/wiki/a.md": "# A", "pay/README.md": "# Pay", "pay/outage.md": PRIVATE})
    configure(repo, layouts="auto", repositories=["pay"]).commit("Tell of the canary")
    site = repo.build()
    assert published(site) == {"None/.atl/wiki/a.md", "pay/README.md"}
    assert site.holding("canary") == []


def test_a_bad_member_costs_a_problem_and_the_hubs_own_notes_give_way(hub):
    member(hub, "web").write({"mkdocs.yml": "plugins: [learnsite]\nrepo_url: 5"})
    hub.write({".atl/wiki/plan.md": "# Plan", "old/index.html": "no card"})
    listed = [{"path": "api", "name": "wiki"}, "web", "gone", "api", {"site": "old"}]
    site = configure(hub, layouts=["lessons"], repositories=listed).build()
    assert re.findall(r"ERROR .* \[(\S+)-repository]", site.log) == [
        *("missing", "duplicate", "broken", "broken")
    ]
    cards = site.content("").select(".ls-repository")
    assert [card.h2.text for card in cards if "Left out" in card.text] == ["web", "old", "gone"]
    assert site.content("wiki/").h1.text == "wiki"
    assert published(site) == {"None/.atl/wiki/plan.md", "wiki/tasks/lessons.md"}
    assert site.dead_links() == []
    hub.build("--strict", status=1)


def test_a_build_never_empties_or_fills_a_member(hub, site):
    shutil.copytree(site.folder, hub.root / "site")
    configure(hub, repositories=["api", {"site": "site/web"}])
    before = hub.snapshot()
    for folder in ("site", "api/out"):
        assert "would write into" in hub.run("build", "-d", folder, status=3).stderr
    assert "would write into" in hub.call(sys.executable, "-m", "mkdocs", "build", status=1).stderr
    assert hub.changed_since(before) == []


def test_a_site_that_was_built_on_its_own_is_joined(hub, browse):
    built = build(member(hub, "api"), name="built")
    Repo(built.folder).write({".git/config": "canary"})
    symlink(built.folder / "taken.txt", hub.root / "api/docs/solutions/outage.md")
    listed = [{"site": "built", "name": "pay"}, "web"]
    site = configure(hub, layouts=["solutions"], repositories=listed).build("--strict")
    assert site.holding("canary") == []
    assert links(site, "web/solutions/checkout/")["refunds"].startswith("../../../pay/solutions/")
    assert "/pay/solutions/refunds/" in search(browse(site), "twice").first.get_attribute("href")
    assert "'pay' is a built site" in hub.run("search", "twice").stderr


@pytest.mark.skipif(sys.platform == "win32", reason="the workflow's steps are for bash")
def test_the_workflow_builds_each_member_apart_and_joins_them(hub, tmp_path, program):
    assert "'infra' has no remote on GitHub" in hub.run("init", "--pages", "--source", ".").stdout
    hub.commit().call(program("actionlint"), WORKFLOW)
    jobs = yaml.safe_load(hub.read(WORKFLOW))["jobs"]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run(job, workspace, **variables):
        (step,) = (one for one in job["steps"] if one.get("run", "").startswith("learnsite"))
        environment = os.environ | {"PATH": path, "RUNNER_TEMP": str(tmp_path)} | variables
        workspace.call("bash", "-c", step["run"], env=environment)

    assert "has no site" in hub.run("build", "--sites", "none", "-d", "out", status=3).stderr
    api, _, web = jobs["member"]["strategy"]["matrix"]["include"]
    assert api == {"name": "api", "repository": "acme/api", "path": "api"}
    for one in (api, web):
        workspace = hub.clone()
        workspace.git("clone", "-q", hub.root / one["name"], one["path"])
        workspace.git("-C", one["path"], "remote", "set-url", "origin", _github(one["repository"]))
        run(jobs["member"], workspace, NAME=one["name"])
        shutil.rmtree(workspace.root)
    workspace = hub.clone()
    run(jobs["build"], workspace)

    site = Site(workspace.root / "_site")
    assert "api/docs/solutions/refunds.md" in published(site)
    assert "api/README.md" not in published(site)  # `init --pages` names no plain documents
    assert links(site, "web/solutions/checkout/")["refunds"].startswith("../../../api/")
    assert "Left out" in site.content("").text
    assert site.dead_links() == []


def _github(repository):
    return f"https://github.com/{repository}"


def test_in_serve_an_edit_reloads_only_its_member(hub, browse):
    web = configure(member(hub, "web"), layouts=["solutions"])
    with hub.serve("learnsite") as live:
        page = browse(live, "api/solutions/refunds/")
        other = browse(live, "web/solutions/checkout/")
        assert (
            other.get_by_role("link", name="refunds").first.get_attribute("href").startswith("../")
        )
        other.evaluate("window.isSamePage = true")
        assert search(other, "zebra").count() == 0
        member(hub, "api").write({"docs/solutions/refunds.md": "# Refunds\n\nZebra.\n"})
        member(hub, "api").write({"README.md": "# API\n\nMoves the money.\n"})
        page.get_by_text("Zebra.").wait_for()
        eventually(lambda: "Moves the money." in live.get(""))
        assert set(re.findall(r"(\w+): Detected file changes", live.log)) == {"api"}
        assert other.evaluate("window.isSamePage")
        search(other, "zebra")
        other.locator(".ls-search__results mark", has_text="Zebra").wait_for()
        other.close()
        page.close()

        config = web.read("mkdocs.yml")
        web.write({"mkdocs.yml": "plugins: [learnsite: {"})
        eventually(lambda: "Left out" in live.get(""))
        assert live.fetch("web/solutions/checkout/") is None
        assert "<h1>infra</h1>" in live.get("infra")
        web.write({"mkdocs.yml": config})
        eventually(lambda: "Checkout" in live.get("web/solutions/checkout/"))
        configure(member(hub, "api"), layouts=["instructions"])
        eventually(lambda: live.fetch("api/solutions/refunds/") is None)
        assert "Traceback" not in live.log
