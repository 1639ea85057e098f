"""The English dictionary, which tells a real word from a typo."""

from __future__ import annotations

from importlib.resources import files

_FILE = "frequency_dictionary_en_82_765.txt"  # a word and its count on each line


def english_words() -> list[str]:
    """Return about 80,000 English words in all their forms, in lower case."""
    return files("symspellpy").joinpath(_FILE).read_text("utf-8").split()[::2]
