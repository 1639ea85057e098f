import os

import pytest

from learnsite.engine.sources import Sources, Surroundings
from learnsite.repo.options import Options
from learnsite.site.page import Page, Settings
from tests.changes import Changes
from tests.harness import example_copy

AROUND = Surroundings(Settings("Test"), {}, {})


def everything(sources):
    sources.disk.refresh()
    sources.sync()
    assembly = sources.assemble(AROUND)
    site = assembly.whole()
    files = {one.file: one.render() if isinstance(one, Page) else one.make() for one in site.outputs}
    return assembly.loaded, files | {
        "records": assembly.records(),
        "problems": site.problems,
        "sync": sources.unwritten,
    }


@pytest.mark.parametrize("seed", range(int(os.environ.get("LEARNSITE_SEEDS", 2))))
def test_after_any_change_the_amended_site_equals_a_fresh_one(tmp_path, seed):
    repo = example_copy(tmp_path).commit()
    changes, options = Changes(repo, seed), Options(repo.root, sync=("write", "check")[seed % 2])
    kept, done, amended = Sources(options, serving=True), [], 0
    loaded, _ = everything(kept)
    for _ in range(25):
        done.append(changes.make())
        before, (loaded, site) = loaded, everything(kept)
        synced = repo.snapshot()
        _, fresh = everything(Sources(options, serving=True))
        assert [name for name in site.keys() | fresh.keys() if site.get(name) != fresh.get(name)] == [], done
        assert repo.changed_since(synced) == [], done
        amended += loaded is before
    assert 5 <= amended < 25  # both ways were taken
