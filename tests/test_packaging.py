import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.harness import Repo, Site

PROJECT = Path(__file__).parents[1]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_builds_a_site(repo, tmp_path, source):
    checkout = Repo(tmp_path / "checkout").write(
        {n: (PROJECT / n).read_bytes() for n in ("pyproject.toml", "README.md", "LICENSE")}
    )
    shutil.copytree(PROJECT / "learnsite", checkout.root / "learnsite", ignore=shutil.ignore_patterns("__pycache__"))
    if source == "wheel":
        checkout.call(sys.executable, "-m", "build", "--wheel", "--no-isolation")
        (package,) = checkout.root.glob("dist/*.whl")
    else:
        package = f"git+{checkout.commit().root.as_uri()}"
    target = tmp_path / "installed"
    repo.call(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--target",
        target,
        package,
    )
    shutil.rmtree(checkout.root)

    environment = os.environ | {"PYTHONPATH": str(target)}
    assert str(target) in repo.call(sys.executable, "-c", "import learnsite; print(learnsite)", env=environment).stdout
    repo.write({".atl/wiki/a.md": "# A\n"}).call(
        target / "bin/learnsite", "build", "-d", tmp_path / "site", env=environment
    )
    site = Site(tmp_path / "site")
    assert (list(site.catalog), site.dead_links()) == (["wiki:a"], [])
