from learnsite import cache
from learnsite.source.config.options import Options
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems import vault


def test_the_layout(repo):
    repo.write(
        {
            "wiki/concepts/ops/retry budget.md": "---\nstatus: Seed\ntags: [domain/ops]\n---\nText.\n",
            "wiki/entities/空.md": "",
            "wiki/decisions/queue.md": "# Queue\n",
            "wiki/outputs/old.md": "---\nstatus: archived\n---\n",
            "sources/2026-03/src-1.md": "# Source\n",
            "maps/all.md": "# All\n",
            "system/log.md": "# Log\n\n## 2026-03-09 - Ingest\n\n- a\n\n## 2026-04-01 - Lint\n\n- b\n",
            "system/review-queue.md": "# Queue\n",
            "system/templates/t.md": "{{title}}",
            "system/runs/2026-03/run/staging/copy.md": "# Copy\n",
            "Clippings/inbox.md": "# Inbox\n",
        }
    )
    repo.configure()
    assert {name: (entry.type, entry.layer) for name, entry in repo.entries().items()} == {
        "journal:log/2026-03#2026-03-09-ingest": ("log", "history"),
        "journal:log/2026-04#2026-04-01-lint": ("log", "history"),
        "decision:queue": ("decision", "current"),
        "wiki:concepts/ops/retry budget": ("concept", "current"),
        "wiki:entities/空": ("entity", "current"),
        "wiki:outputs/old": ("output", "history"),
        "note:sources/2026-03/src-1": ("source", "history"),
        "note:maps/all": ("map", "current"),
        "doc:Clippings/inbox": (None, "current"),
        "note:review-queue": ("review-queue", "current"),
    }
    assert repo.build("--strict").dead_links() == []


def test_a_changed_page_is_the_only_entry_that_is_made_anew(repo):
    def read():
        tree = Tree(WorkTree(repo.root), Options(repo.root))
        return list(vault.read(tree))

    repo.write(
        {
            "wiki/concepts/a.md": "# A\n",
            "wiki/concepts/b.md": "# B\n",
            "system/log.md": "# Log\n\n## 2026-03-09 - Ingest\n\n- a\n",
            "system/review-queue.md": "- [ ] Measure it.\n",
        }
    )
    with cache.using(cache.Memory()):
        before = read()
        repo.write({"wiki/concepts/a.md": "# A, changed\n"})
        assert [entry.id for entry in read() if entry not in before] == ["wiki:concepts/a"]


def test_a_wiki_folder_alone_is_no_vault(repo):
    repo.write({"wiki/page.md": "# Page\n", "sources/main.c": ""})
    assert repo.entries("wiki") == {}


def test_the_contract_moves_folders_but_never_out_of_the_root(repo):
    contract = {"path_contract": {"concepts": "ideas", "sources": "..", "maps": "/etc"}}
    repo.write(
        {
            "contracts/vault-contract.json": contract,
            "ideas/a.md": "# A\n",
            "../outside.md": "# Outside\n",
        }
    )
    assert list(repo.entries()) == ["wiki:concepts/a"]
