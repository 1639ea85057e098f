"""Claims that the project uses a package which its manifests have dropped: `name-gone`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from learnsite.cache import cached
from learnsite.catalog.claims.claim import Claim, Verdict, Words, changed
from learnsite.catalog.claims.code.codebase import Codebase
from learnsite.catalog.claims.code.definitions import is_test
from learnsite.catalog.claims.code.manifest_formats import Manifest
from learnsite.catalog.claims.code.manifests import Packages
from learnsite.catalog.claims.passages import Passage
from learnsite.text.intent import Intent
from learnsite.text.paths import name_of

_OBJECT_OF_A_VERB = re.compile(r" (?!(for|is|as|and|with|\w+s)\b)[a-z]")
_WORD = re.compile(r"(?<![\w./@-])@?\w[\w./-]*\w", re.ASCII)


def find(passage: Passage, packages: Packages) -> Iterator[Words[str]]:
    names = _spoken_names(packages.dropped)
    if (
        not names
        or passage.is_source_code
        or names.keys().isdisjoint(_WORD.findall(passage.text.lower()))
    ):
        return
    for word in _WORD.finditer(passage.text):
        if word[0].lower() in names and not _may_be_ordinary(passage, word):
            yield Words(passage, *word.span(), names[word[0].lower()])


def _may_be_ordinary(passage: Passage, word: re.Match[str]) -> bool:
    """Return whether a package's name may be just a word, as in "Mock external services"."""
    if not word[0].isalpha() or passage.code_at(word.start()):
        return False
    before, _, after = passage.quote(*word.span())
    return word[0].islower() or (not before.strip() and bool(_OBJECT_OF_A_VERB.match(after)))


@cached
def _spoken_names(packages: frozenset[str]) -> dict[str, str]:
    """Return the packages by what people call them: `@biomejs/biome` is also `biome`."""
    short = {name_of(one): one for one in sorted(packages) if one.startswith(f"@{name_of(one)}")}
    return short | {one.lower(): one for one in sorted(packages)}


def judge(claims: Sequence[Claim[str]], code: Codebase) -> list[Verdict]:
    return [_verdict(claim, code) for claim in claims]


def _verdict(claim: Claim[str], code: Codebase) -> Verdict:
    package = claim.subject
    # It may still come with another package, or be installed in some other way.
    word = name_of(package).lower()
    spellings = (claim.target, word, word.replace("-", "_"))
    if (
        not code.words.is_complete
        or any(map(code.words.has, spellings))
        or claim.intent is Intent.ASIDE
    ):
        return None
    if re.search(rf"\b(npx|bunx|uvx|dlx) (-\S+ )*{re.escape(package)}", claim.speaker.entry.body):
        return None
    written = code.written(claim)
    for path, manifest in code.manifests.replaced_since(written).items():
        if written and _depends_on(manifest, package) and not is_test(path):
            turn = code.manifests.turn(path, written, _depends_on, package)
            fact = f"`{claim.target}` was removed from `{path}`"
            return changed("name-gone", fact, turn)
    return None


def _depends_on(manifest: Manifest, package: str) -> bool:
    return package in manifest.versions
