"""What a build reads while something else writes."""

from learnsite.engine.snapshot import Snapshot
from learnsite.source.config.options import Options


def test_a_build_reads_the_blocks_that_another_sync_wrote_during_its_own(repo):
    repo.write({"CLAUDE.md": "# P\n", ".atl/wiki/a.md": "About a."}).commit()
    moment = Snapshot(Options(repo.root), guard=None)
    assert moment.source.text("CLAUDE.md") == "# P\n"
    repo.run("sync")
    moment.sync()
    assert "About a." in moment.source.text("CLAUDE.md")
