"""Regular expressions for the names of the blocks that sync maintains in instruction files."""

LISTS_OF_FILES = r"wiki:index|learnsite:index"
LISTS_OF_TOPICS = r"(?:rota|hv)[-:](?:knowledge|decisions)"
