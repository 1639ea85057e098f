"""MkDocs driven by a program, which may build several times in one process."""

import sys
from textwrap import dedent

from tests.harness import Site
from tests.platforms import needs_fork, not_on_windows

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
    assert site.has("wiki/a/")
    assert site.has("pagefind/pagefind.js")
    assert site.holding("Quince") == []


@needs_fork
def test_a_build_works_in_someone_elses_worker(repo):
    repo.write({f".atl/wiki/n{number}.md": f"Note {number}." for number in range(60)}).configure()
    script = "multiprocessing.get_context('fork').Pool(1).apply(build_to, ['out'])"
    repo.call(sys.executable, "-c", START + script)
    assert Site(repo.root / "out").has("wiki/n59/")


@not_on_windows("Windows cannot wait for any child")
def test_a_failed_build_leaves_no_process(repo):
    repo.write({".atl/wiki/a.md": "A.", "hook.py": "def on_nav(nav, **_): 1 / 0"})
    repo.configure(site={"hooks": ["hook.py"]})
    script = """
        try:
            build_to("out")
        except ZeroDivisionError:
            pass
        try:
            os.waitpid(-1, os.WNOHANG)
        except ChildProcessError:
            print("none left")
    """
    assert repo.call(sys.executable, "-c", START + dedent(script)).stdout == "none left\n"
