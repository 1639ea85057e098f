"""Looking back for names that today's code lacks: where each was defined, and when it went."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain, filterfalse, groupby, islice

from learnsite.cache import cached, stored_each
from learnsite.catalog.claims.code import definitions
from learnsite.catalog.claims.code.past import Earlier, Past, Turn, age_of, passes, test_of
from learnsite.catalog.claims.code.paths import is_own
from learnsite.catalog.claims.code.words import is_code
from learnsite.model.history import Commit, History
from learnsite.source.git.objects import Objects
from learnsite.source.old_content import Blob, data_of_each
from learnsite.text import code_words

_MAX_DEFINING_FILES = 5  # in which the commit that removed a name is looked for
_MAX_FILES_IN_A_MOVE = 50  # a commit that writes more is not searched for a name's new place


class FormerNames:
    """The past of some names, each of which is asked about as of one commit."""

    def __init__(self, sought: Set[tuple[str, Commit]], past: Past, history: History) -> None:
        """Read each version of a file that stood at one of the commits, once for all names."""
        self._past = past
        self._history = history
        self._words = frozenset(_word_of(name).encode() for name, _ in sought)
        tests, others = _code_paths(history)
        of_tests = {commit for name, commit in sought if definitions.is_of_a_test(name)}
        self._holders = self._holders_among(
            chain(
                past.versions_at(others, {commit for _, commit in sought}),
                past.versions_at(tests, of_tests),
            )
        )

    def removal(self, name: str, since: Commit, as_key: bool) -> tuple[str, Turn] | None:
        """Return the last file to have a name, and the change that took it out.

        Return None if the code did not define the name at the commit, as `defines` has it.
        """
        files = [
            earlier.path
            for earlier in self._holders.get(_word_of(name), ())
            if earlier.stood_at(since) and self._defines(earlier, name, as_key)
        ]
        has_name = test_of(_has_word, _word_of(name))
        last = None
        while files:
            turns = {
                one: self._past.turn(one, since, has_name) for one in files[:_MAX_DEFINING_FILES]
            }
            last = min(turns.items(), key=lambda item: age_of(item[1].commit))
            commit = last[1].commit
            if commit is None or commit.age >= since.age:
                break
            files, since = self._moved_to(name, commit), commit
        return last

    def _moved_to(self, name: str, commit: Commit) -> list[str]:
        """Return the files that a commit wrote, and that define a name after it."""
        changes = self._history.by_commit[commit].items()
        written = [
            Earlier(path, one.new, commit, None)
            for path, one in changes
            if one.new and is_code(path)
        ]
        holders = self._holders_among(written) if len(written) <= _MAX_FILES_IN_A_MOVE else {}
        return [one.path for one in holders.get(_word_of(name), ()) if self._defines(one, name)]

    def _defines(self, earlier: Earlier, name: str, as_key: bool = True) -> bool:
        if not definitions.may_define(earlier.path, name):
            return False
        return passes(self._past.blob(earlier.version), test_of(definitions.defines, name, as_key))

    def _holders_among(self, versions: Iterable[Earlier]) -> Mapping[str, list[Earlier]]:
        with_blobs = tuple((one, self._past.blob(one.version)) for one in versions)
        return _scan(with_blobs, self._words) if with_blobs else {}


def _word_of(name: str) -> str:
    """Return a name without a flag's dashes, which many parsers of options add themselves."""
    return name.removeprefix("--")


def _has_word(word: str, text: str) -> bool:
    lines = "\n".join(line for line in text.split("\n") if word in line)
    return word.encode() in code_words.words_in(lines.encode(errors="replace"))


@cached
def _code_paths(history: History) -> tuple[list[str], list[str]]:
    """Return every file of code that the repository has had: the tests, and the others."""
    paths = sorted(path for path in history.code_edits if is_code(path) and is_own(path))
    return list(filter(definitions.is_test, paths)), list(filterfalse(definitions.is_test, paths))


@cached
def _scan(
    versions: tuple[tuple[Earlier, Blob], ...], wanted: frozenset[bytes]
) -> dict[str, list[Earlier]]:
    """Return the versions that may have each of some words.

    A word counts for the newest version of a file that has it, and for all the older ones.
    """
    by_part: dict[bytes, list[bytes]] = {}  # a word with hyphens is found by its longest part
    for word in wanted:
        by_part.setdefault(max(word.split(b"-"), key=len), []).append(word)
    parts = set(by_part)
    by_file = [list(some) for _, some in groupby(versions, key=lambda item: item[0].path)]
    blobs = [[blob.id for _, blob in of_file] for of_file in by_file]
    found: dict[str, list[Earlier]] = {}
    for of_file, texts in zip(by_file, _new_words(blobs, versions[0][1].objects), strict=True):
        newest: dict[bytes, int] = {}
        for index, text in enumerate(texts):
            for part in parts.intersection(text.replace(b"-", b" ").split()):
                for word in filter(text.__contains__, by_part[part]):
                    newest.setdefault(word, index)
        for word, index in newest.items():
            found.setdefault(word.decode(), []).extend(earlier for earlier, _ in of_file[index:])
    return found


@stored_each
def _new_words(files: Sequence[list[str]], objects: Objects) -> Iterator[list[bytes]]:
    """Yield, for the blobs of each file, the words that each has and those before it lack.

    The versions of a file share most of their paragraphs, so only new ones are split into words.
    """
    contents = data_of_each([blob for blobs in files for blob in blobs], objects)
    for blobs in files:
        seen_paragraphs: set[bytes] = set()
        seen_words: set[bytes] = set()
        texts = []
        for data in islice(contents, len(blobs)):
            new_paragraphs = set(data.split(b"\n\n")) - seen_paragraphs
            seen_paragraphs |= new_paragraphs
            new_words = set(code_words.identifiers(b" ".join(new_paragraphs))) - seen_words
            seen_words |= new_words
            texts.append(b" ".join(new_words))
        yield texts
