"""What the markers call the blocks that sync keeps in instruction files, as patterns."""

LISTS_OF_FILES = r"wiki:index|learnsite:index"
LISTS_OF_TOPICS = r"(?:rota|hv)[-:](?:knowledge|decisions)"
