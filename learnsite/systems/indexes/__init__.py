"""The shared engine for the indexes that `sync` keeps up to date.

An index is a list in a Markdown file, with an entry for each source (usually a note). The knowledge
map, an agent's or skill's section, rota's topics and the folder index all use this engine.

- `form` defines what each kind of index must provide.
- `items` parses an index.
- `reviser` updates a whole index, and `item_edits` updates one item.
- `sources` reads the current and earlier wordings of notes.
- `tracing` separates text copied from a source from text that a person wrote.
"""
