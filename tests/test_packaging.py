import os
import sys

import pytest

from tests.harness import Site, project_copy


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_builds_a_site(repo, tmp_path, source):
    checkout = project_copy(tmp_path / "checkout")
    if source == "wheel":
        checkout.call(sys.executable, "-m", "build", "--wheel", "--no-isolation")
        (package,) = checkout.root.glob("dist/*.whl")
    else:
        package = f"git+{checkout.commit().root.as_uri()}"
    target = tmp_path / "installed"
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    repo.call(sys.executable, "-m", "pip", "install", *offline, "--target", target, package)
    checkout.root.rename(tmp_path / "gone")

    environment = os.environ | {"PYTHONPATH": str(target)}
    script = "import learnsite; print(learnsite)"
    assert str(target) in repo.call(sys.executable, "-c", script, env=environment).stdout

    repo.write({".atl/wiki/a.md": "# A\n"})
    repo.call(target / "bin/learnsite", "build", "-d", tmp_path / "site", env=environment)
    site = Site(tmp_path / "site")
    assert list(site.catalog) == ["wiki:a"]
    assert site.dead_links() == []
