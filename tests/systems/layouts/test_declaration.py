from learnsite.model.entry import Entry, Relation
from learnsite.source.config.options import Options
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems.layouts.readers.layout import Taken
from learnsite.systems.layouts.readers.note_folders import NoteFolders, Place
from learnsite.systems.notes.fields import Fields

# This is the example in docs_src/development.md.
INCIDENTS = NoteFolders(
    name="incidents",
    places=[Place("ops/incidents", "journal", prefix="incidents")],
    fields=Fields(summary=("impact",), date=("began",), relations=(("replaces", "supersedes"),)),
    key=lambda note, path: note.fields.text("id") or path,
    boilerplate=(r"ops/incidents/blank\.md$",),
)


def test_a_declaration_gives_the_place_the_fields_the_ids_and_the_relations(repo):
    head = "id: i-7\nimpact: No checkout.\nbegan: 3 May 2026\nreplaces: i-6"
    repo.write({"Ops/incidents/2026/outage.md": f"---\n{head}\n---\n# Outage", "Ops/other.md": ""})
    tree = Tree(WorkTree(repo.root), Options(repo.root))
    (entry,) = (one for one in INCIDENTS.read(tree, Taken(tree)) if isinstance(one, Entry))
    assert entry.system == "incidents"
    assert entry.id == "journal:incidents/i-7"
    assert entry.summary == "No checkout."
    assert entry.date == "2026-05-03"
    assert entry.relations == (Relation("supersedes", "i-6"),)
