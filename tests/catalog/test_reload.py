"""A catalog that is made with a warm cache equals one that is made with none."""

import os

import pytest

from learnsite import cache
from learnsite.engine.serve.checkout_guard import CheckoutGuard
from learnsite.engine.snapshot import Snapshot
from learnsite.site.page import Page, Settings
from learnsite.source.config.options import Options
from learnsite.source.privacy.policy import SiteFacts, View
from tests.changes import Changes
from tests.harness import example_copy


def everything(options, memory):
    """Sync and load as a server does, and return all that it would show."""
    with cache.using(memory):
        memory.prune()
        moment = Snapshot(options, CheckoutGuard())
        moment.sync()
        assembly = moment.assemble(SiteFacts(View.PREVIEW), Settings("Test"))
        site = assembly.whole()
        shown = {
            output.file: output.render() if isinstance(output, Page) else output.make()
            for output in site.outputs
        }
        shown["records"] = list(assembly.records())
    return shown | {"problems": site.problems, "sync": moment.unwritten}


@pytest.mark.parametrize("seed", range(int(os.environ.get("LEARNSITE_SEEDS", 2))))
def test_after_any_change_the_warm_site_equals_a_cold_one(tmp_path, seed):
    repo = example_copy(tmp_path).commit()
    changes = Changes(repo, seed)
    options = Options(repo.root, sync=("write", "check")[seed % 2])
    memory = cache.Memory(reloads=True)
    everything(options, memory)
    done = []
    for _ in range(15):
        done.append(changes.make())
        warm = everything(options, memory)
        synced = repo.snapshot()
        cold = everything(options, cache.Memory(has_store=False))
        different = [name for name in warm.keys() | cold.keys() if warm.get(name) != cold.get(name)]
        assert different == [], done
        assert repo.changed_since(synced) == [], done
