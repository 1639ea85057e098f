import os
import sys
from pathlib import Path

import pytest
import yaml

from tests.harness import Site, project_copy

PROJECT = Path(__file__).parents[2]
WORKFLOW = ".github/workflows/pages.yml"


@pytest.mark.parametrize(
    ("remote", "repo_url", "site_url"),
    [
        (
            "https://bot:s3/cr@et@github.com/Team/shop.git",
            "https://github.com/Team/shop",
            "https://team.github.io/shop/",
        ),
        (
            "git@github.com:team/team.github.io.git",
            "https://github.com/team/team.github.io",
            "https://team.github.io/",
        ),
        (
            "ssh://git@gitlab.com:22/group/sub/shop",
            "https://gitlab.com/group/sub/shop",
            "https://group.gitlab.io/sub/shop/",
        ),
        (
            "https://git.example.invalid:8443/a/shop?token=x",
            "https://git.example.invalid:8443/a/shop",
            None,
        ),
        ("/srv/git/shop.git", None, None),
    ],
)
def test_the_remote_gives_the_urls_and_never_its_credentials(repo, remote, repo_url, site_url):
    repo.commit().git("remote", "add", "origin", remote)
    repo.run("init")
    config = yaml.safe_load(repo.read("mkdocs.yml"))
    assert config.get("repo_url") == repo_url
    assert config.get("site_url") == site_url


def test_folders_in_use_become_neither_docs_dir_nor_site_dir(repo):
    files = {
        "docs/internal.txt": "canary",
        "site/app.js": "",
        ".gitignore": "*.pyc",
        ".atl/wiki/a.md": "",
    }
    before = repo.write(files).snapshot()
    repo.run("init", "--dry-run")
    assert repo.changed_since(before) == []
    repo.run("init")
    repo.call(sys.executable, "-m", "mkdocs", "build", "--strict")
    assert repo.read(".gitignore") == "*.pyc\n/learnsite-site/\n*.local.md\n"
    assert Site(repo.root / "learnsite-site").holding("canary") == []
    assert repo.read("site/app.js") == ""


def test_nothing_is_overwritten(repo):
    files = {
        "mkdocs.yml": "site_name: Mine\n",
        WORKFLOW: "name: Mine\n",
        ".gitignore": "*.local.md\n",
    }
    before = repo.write(files).snapshot()
    advice = repo.run("init", "--pages").stdout
    assert "plugins:\n  - learnsite:\n      sections: [current]" in advice
    assert repo.changed_since(before) == []


def test_beside_other_plugins_it_advises_one_more_item_and_no_second_key(repo):
    config = "site_name: Mine\ntheme: material\nplugins:\n  - tags\n"
    advice = repo.write({"mkdocs.yml": config}).run("init").stdout
    assert "existing list" in advice
    assert "plugins:" not in advice
    (item,) = (line for line in advice.splitlines() if line.startswith("  - "))
    assert yaml.safe_load(config + item)["plugins"] == ["tags", "learnsite"]


def test_for_pages_it_names_a_stale_block_and_ignores_the_built_folder(repo):
    repo.write({"CLAUDE.md": "# P\n", ".atl/wiki/a.md": "About a."}).commit()
    advice = repo.run("init", "--pages", "--source", ".").stdout
    assert "Stale blocks: CLAUDE.md. Run `learnsite sync`" in advice
    built = yaml.safe_load(repo.read(WORKFLOW))["jobs"]["build"]["steps"][-1]["with"]["path"]
    assert repo.git("check-ignore", f"{built}/index.html", "site/index.html").count("\n") == 2


@pytest.mark.parametrize("file", ["docs/requirements.txt", "requirements-docs.txt", None])
def test_for_pages_it_installs_or_names_what_an_existing_site_needs(repo, file):
    site = {
        "theme": {"name": "kiln"},
        "plugins": ["material/blog", {"glightbox": {}}, "learnsite"],
        "markdown_extensions": ["toc", "pymdownx.details", "mdx_math"],
    }
    repo.configure(site=site).write({"requirements.txt": "django\n"})
    repo.write({file: "mkdocs-glightbox\n"} if file else {}).commit()
    advice = " ".join(repo.run("init", "--pages", "--source", ".").stdout.split())
    assert "needs the plugin `glightbox`, the theme `kiln`, the extension `mdx_math`, " in advice
    assert ("does not install" in advice) == (file is None)
    install = yaml.safe_load(repo.read(WORKFLOW))["jobs"]["build"]["steps"][3]["run"]
    assert install.split()[4:] == ([".", "-r", file] if file else ["."])


def test_actionlint_accepts_the_workflow_and_this_repository_uses_the_same(repo, program):
    assert "public" in repo.commit().run("init", "--pages", "--source", ".").stdout
    repo.call(program("actionlint"), WORKFLOW)
    assert repo.read(WORKFLOW) == (PROJECT / WORKFLOW).read_text("utf-8")


@pytest.mark.parametrize(("path", "root"), [("our web/mkdocs.yml", ".."), ("properdocs.yml", ".")])
def test_the_workflow_builds_from_settings_that_lie_elsewhere(repo, program, path, root):
    config = f"site_name: T\nplugins:\n  - learnsite: {{root: {root}, exclude: [pay.md]}}\n"
    repo.write({path: config, Path(path).with_name("docs") / "guide.md": "# Guide"})
    repo.write({".atl/wiki/pay.md": "canary", ".atl/wiki/open.md": "Quince."}).commit()
    before = repo.snapshot()
    assert f"{path} is left as it is" in repo.run("init", "--pages", "--source", ".").stdout
    assert repo.changed_since(before) == [WORKFLOW, ".gitignore"]

    repo.call(program("actionlint"), WORKFLOW)
    *_, build, upload = yaml.safe_load(repo.read(WORKFLOW))["jobs"]["build"]["steps"]
    repo.call(program("bash"), "-ec", build["run"], env=runner(repo.root / "unused"))
    site = Site(repo.root / upload["with"]["path"])
    assert list(site.catalog) == ["wiki:open"]
    assert site.holding("canary") == []


def runner(folder):
    """Return an environment that installs into its own folder, and has our dependencies."""
    offline = {
        "PIP_NO_DEPS": "1",
        "PIP_NO_INDEX": "1",
        "PIP_NO_COMPILE": "0",  # as for the next, pip takes this for "do not"
        "PIP_NO_BUILD_ISOLATION": "0",
        "PIP_TARGET": str(folder),
    }
    path = os.pathsep.join(
        [str(folder / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
    )
    return os.environ | offline | {"PATH": path, "PYTHONPATH": str(folder)}


def test_the_workflows_shell_steps_run_in_a_fresh_clone(repo, tmp_path, program):
    origin = project_copy(tmp_path / "origin")
    source = f"git+{origin.commit().root.as_uri()}"

    repo.write(
        {".atl/wiki/a.md": "About a.", ".atl/journal/2026-01-01.md": "canary", "CLAUDE.md": "# P\n"}
    ).commit()
    repo.call(
        program("sh"),
        "-ec",
        f"python -m pip install {source}; learnsite init --pages; learnsite sync",
        env=runner(tmp_path / "laptop"),
    )
    clone = repo.commit().clone()
    steps = yaml.safe_load(clone.read(WORKFLOW))["jobs"]["build"]["steps"]
    scripts = [step["run"] for step in steps if "run" in step]
    assert f"{source}@{origin.head}" in scripts[0]
    clone.call(program("bash"), "-ec", "\n".join(scripts), env=runner(tmp_path / "ci"))
    site = Site(clone.root / steps[-1]["with"]["path"])
    assert list(site.catalog) == ["wiki:a", "instruction:CLAUDE"]
    assert site.holding("canary") == []
    assert site.dead_links() == []


def test_the_pull_request_workflow_reports_and_fails_only_on_what_is_new(repo, tmp_path, program):
    source = f"git+{project_copy(tmp_path / 'origin').commit().root.as_uri()}"
    repo.write({".atl/wiki/a.md": "[old](gone.md)"}).commit()
    before = repo.snapshot()
    repo.run("init", "--pull-request", "--source", source)
    (path,) = repo.changed_since(before)
    repo.call(program("actionlint"), path)
    workflow = yaml.safe_load(repo.read(path))
    assert workflow["permissions"] == {"contents": "read"}
    install, *steps = [
        step["run"] for step in workflow["jobs"]["knowledge"]["steps"] if "run" in step
    ]

    # GitHub checks out the merge of the branch with its base, on no branch.
    base = repo.commit().head
    clone = repo.write({".atl/wiki/b.md": "# Second"}).commit().clone()
    clone.git("checkout", "-q", "--detach")
    summary = tmp_path / "summary.md"
    environment = runner(tmp_path / "ci") | {"BASE": base, "GITHUB_STEP_SUMMARY": str(summary)}
    clone.call(program("bash"), "-ec", "\n".join([install, *steps]), env=environment)
    assert "### Added (1)\n\n- **Second**" in summary.read_text("utf-8")

    clone.write({".atl/wiki/b.md": "[new](lost.md)"}).commit()
    assert (
        "lost.md"
        in clone.call(program("bash"), "-ec", "\n".join(steps), env=environment, status=1).stdout
    )
