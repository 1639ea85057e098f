"""Claims that the code has a name, such as a function, a key or a flag: `name-gone`.

A name fails if the code defined it when the sentence was written, and now has no such word at all.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from learnsite.catalog.claims.claim import Claim, Failure, Verdict, Words, changed
from learnsite.catalog.claims.code import renames
from learnsite.catalog.claims.code.codebase import Codebase
from learnsite.catalog.claims.code.former_names import FormerNames
from learnsite.catalog.claims.code.manifests import Packages
from learnsite.catalog.claims.passages import Passage
from learnsite.text.intent import Intent

Parts = tuple[str, ...]  # of a name: `Cache.get` has two

# In running text, only a name that cannot be an ordinary word counts.
_DISTINCTIVE = re.compile(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_]_[^\W_]|^--[a-z]")
_COMPOUND = re.compile(
    r"(?<![\w./\\@-])(?=[a-z]*+[A-Z0-9_.(-])(?P<name>[\w.-]*\w)(?P<call>\(\))?(?![\w/\\-])",
    re.ASCII,
)
_WHOLE_SPAN = re.compile(r"[$@]?(?P<name>[\w.-]*\w)(?P<call>\(\))?(\(.*\)|[:=].*)?", re.ASCII)
_FILE_NAME = re.compile(r"\.[a-z]{1,5}$")
_OTHER_PROGRAM = re.compile(
    r"(?<![\w./-])(git|gh|docker|kubectl|curl|pip|pytest|rsync|brew|apt"
    r"|(npm|pnpm|yarn|cargo|go|uv) (install|add|ci|test|build|publish|sync))(?![\w./-])"
)
# A note on style names these as a language's own words, even if some function has the same name.
_KEYWORDS = "async|await|assert|defer|match|never|readonly|satisfies|unknown|unsafe|unwrap|yield"
_PART = re.compile(rf"(?!({_KEYWORDS})$)(--)?[A-Za-z_][\w-]{{3,}}")


def find(passage: Passage, _: Packages) -> Iterator[Words[Parts]]:
    if passage.is_source_code:
        return  # sample code is full of names of its own
    text = passage.text
    spans = (mark for mark in passage.marks if mark.form == "code")
    whole = (_WHOLE_SPAN.fullmatch(text, span.start, span.end) for span in spans)
    alone = {match.start("name"): match for match in whole if match}
    matches = {match.start(): match for match in _COMPOUND.finditer(text)} | alone
    for start, match in matches.items():
        end = max(match.end("name"), match.end("call"))
        is_call = text.startswith("(", match.end("name"))
        if not (start in alone or is_call or _DISTINCTIVE.search(match["name"])):
            continue
        is_placeholder = text[start - 1 : end + 1] == f"<{match['name']}>" and text[start].islower()
        if is_placeholder or (_FILE_NAME.search(match["name"]) and not is_call):
            continue
        if match["name"].startswith("--") and _is_of_another_program(passage, start):
            continue
        parts = filter(_PART.fullmatch, match["name"].split("."))
        if names := tuple(parts if start in alone else filter(_DISTINCTIVE.search, parts)):
            yield Words(passage, start, end, names)


def _is_of_another_program(passage: Passage, start: int) -> bool:
    """Return whether a flag stands in a command, or a sentence, about a well-known program."""
    return bool(_OTHER_PROGRAM.search(passage.quote(start, start + 1).sentence))


def judge(claims: Sequence[Claim[Parts]], code: Codebase) -> list[Verdict]:
    if not (claims and code.history.commits and code.words.is_complete):
        return [None] * len(claims)
    missing = {
        claim: [one for one in claim.subject if not _is_present(one, code)] for claim in claims
    }
    suspects = (claim for claim in claims if missing[claim] and claim.intent is not Intent.ASIDE)
    written = {claim: commit for claim in suspects if (commit := code.written(claim))}
    sought = {(name, commit) for claim, commit in written.items() for name in missing[claim]}
    former = FormerNames(sought, code.past, code.history)

    def verdict(claim: Claim[Parts]) -> Verdict:
        if claim in written:
            failures = (_failure(claim, name, former, code) for name in missing[claim])
            return next(filter(None, failures), None)
        # A name such as `GitHub` in plain prose is hardly a claim, so it is not counted.
        return True if claim.words.is_in_code and not missing[claim] else None

    return list(map(verdict, claims))


def _is_present(name: str, code: Codebase) -> bool:
    if any(map(code.words.has, _spellings(name))) or name.lower() in code.paths.present.stems:
        return True
    # A library of settings may read `APP_MAX_SIZE` for the field `max_size`, given the prefix.
    prefix, *rest = name.split("_")
    fields = ("_".join(rest[start:]).lower() for start in range(len(rest) - 1))
    if not (name.isupper() and any(map(code.words.has, fields))):
        return False
    return code.words.has(prefix) or code.words.has(f"{prefix}_")


def _spellings(name: str) -> list[str]:
    """Return a name, and for `--dry-run` the names that a parser of options may derive it from."""
    if not name.startswith("--"):
        return [name]
    words = name.removeprefix("--").removeprefix("no-").split("-")
    camel_case = words[0] + "".join(map(str.capitalize, words[1:]))
    return [name, "-".join(words), "_".join(words), camel_case]


def _failure(claim: Claim[Parts], name: str, former: FormerNames, code: Codebase) -> Failure | None:
    """Return why a missing name fails, or None if the code did not define it back then."""
    written = code.written(claim)
    # A prompt or a manual names fields of its own, and those of the tools that it works with.
    is_prompt = claim.speaker.entry.kind in ("skill", "reference", "agent")
    as_key = not (is_prompt or code.resolver.doc_sites.of(claim.source))
    removal = former.removal(name, written, as_key) if written else None
    if removal is None:
        return None
    path, turn = removal
    code.files.rely_on(path)
    code.files.rely_on_missing_name(name)
    if not code.may_quote:
        return changed("name-gone", f"`{name}` left the code", turn)
    dashes = "--" if name.startswith("--") else ""
    new_name = renames.new_name(turn, name.removeprefix(dashes))
    if new_name and code.words.has(new_name):
        fact = f"`{name}` of `{path}` was renamed to `{dashes}{new_name}`"
    else:
        fact = f"`{name}` was removed from `{path}`"
    return changed("name-gone", fact, turn)
