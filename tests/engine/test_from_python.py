"""MkDocs driven by a program, which may build several times in one process."""

import sys

from tests.harness import Site

START = """
import multiprocessing, os
from mkdocs.commands import build, serve
from mkdocs.config import load_config

def build_to(folder):
    build.build(load_config(site_dir=folder))
"""


def test_a_build_after_serve_is_whole_and_public(repo):
    repo.write({".atl/wiki/a.md": "Open.", ".atl/wiki/b.md": "Quince.", ".gitignore": "b.md\n"})
    stop = "def on_serve(server, **_): server.serve = lambda **_: None"
    repo.write({"hook.py": stop}).configure(site={"hooks": ["hook.py"]}).commit()
    repo.call(sys.executable, "-c", f"{START}serve.serve(); build_to('out')")
    site = Site(repo.root / "out")
    assert (site.has("wiki/a/"), site.has("pagefind/pagefind.js"), site.holding("Quince")) == (
        True,
        True,
        [],
    )


def test_a_build_works_in_someone_elses_worker(repo):
    repo.write({f".atl/wiki/n{number}.md": f"Note {number}." for number in range(60)}).configure()
    repo.call(
        sys.executable,
        "-c",
        f"{START}multiprocessing.get_context('fork').Pool(1).apply(build_to, ['out'])",
    )
    assert Site(repo.root / "out").has("wiki/n59/")


def test_a_failed_build_leaves_no_process(repo):
    repo.write({".atl/wiki/a.md": "A.", "hook.py": "def on_nav(nav, **_): 1 / 0"}).configure(
        site={"hooks": ["hook.py"]}
    )
    script = f"{START}try: build_to('out')\nexcept ZeroDivisionError: pass\n"
    script += "try: os.waitpid(-1, os.WNOHANG)\nexcept ChildProcessError: print('none left')"
    assert repo.call(sys.executable, "-c", script).stdout == "none left\n"
