"""Judging a path that git did not have when the sentence was written.

No history vouches for such a path, so the sentence must show that it is meant.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from learnsite.catalog.claims.claim import Claim, Failure
from learnsite.catalog.claims.code.codebase import Codebase
from learnsite.catalog.claims.code.paths import is_data
from learnsite.catalog.claims.paths.mentions import Cited
from learnsite.source.privacy.policy import View
from learnsite.text import intent
from learnsite.text.intent import Intent
from learnsite.text.paths import folder_of, is_local, is_markdown, is_note, name_of

_USUAL_SCRIPT = re.compile(r"(\./)?(scripts?|tools|hack)/")
_INSTALLED = re.compile(r"(^|/)(node_modules|\.?venv|dist|build|target|out|coverage|tmp|\.git)/")


def is_meant(claim: Claim[Cited], tried: Sequence[str], code: Codebase) -> bool:
    """Return whether a note takes a missing path to be one of this repository's."""
    cited = claim.subject
    was_once_there = any(map(code.paths.gone, tried))
    if cited.is_link or _is_import(claim):
        return was_once_there or not intent.is_placeholder(name_of(cited.path))
    is_tree_title = cited.form == "tree" and "/" not in cited.path.rstrip("/")
    if claim.intent is Intent.UNSURE or is_tree_title:  # a title may be the name of the clone
        return False
    name = name_of(cited.path.rstrip("/"))
    if claim.intent is not Intent.TO_READ and is_data(name) and code.words.has(name):
        return False  # the code makes it, or looks for it
    if was_once_there:
        is_readers = is_data(name) and not code.is_for_contributors(claim)
        return _is_shown_as_present(claim) and not is_readers
    if intent.is_placeholder(cited.path) or _INSTALLED.search(cited.path) or is_local(cited.path):
        return False
    if claim.words.passage.is_prose and claim.quote.before.count('"') % 2:
        return False  # it is in a quotation, such as a sample message
    if cited.form == "script":
        is_usual = claim.speaker.is_about_here and bool(_USUAL_SCRIPT.match(cited.path))
        is_placed = is_usual or ("/" in cited.path and _is_in_a_real_folder(tried, code))
        return is_placed and code.is_for_contributors(claim)
    return claim.speaker.is_instruction and _is_meant_by_instruction(claim, tried, code)


def _is_shown_as_present(claim: Claim[Cited]) -> bool:
    """Return whether a path that was gone already is named by mistake.

    A sentence of a note may name it on purpose, in words or a language that `intent` misses.
    """
    if claim.intent is Intent.TO_READ or claim.subject.form == "script":
        return True
    return "/" in claim.subject.path and (claim.speaker.is_instruction or claim.words.is_listed)


def _is_meant_by_instruction(claim: Claim[Cited], tried: Sequence[str], code: Codebase) -> bool:
    cited = claim.subject
    is_in_sample_code = claim.words.passage.is_source_code
    if not claim.speaker.is_about_here:  # a skill or an agent may be copied from another project
        is_source = cited.has_extension and not is_data(cited.path)
        is_placed = "/" in cited.path.lstrip("./") and _is_in_a_real_folder(tried, code)
        return is_source and is_placed and not is_in_sample_code
    if cited.form == "tree" or (claim.intent is Intent.TO_READ and is_note(cited.path)):
        return True
    if not cited.has_extension or is_in_sample_code:
        return False
    is_listed_source = claim.words.start == 0 and claim.words.is_in_code and not is_data(cited.path)
    if "/" not in cited.path:  # as opposed to `object.field`, it ends as the repository's files do
        return is_listed_source and cited.path.rpartition(".")[2] in code.paths.present.endings
    return _starts_here(cited, tried, code)


def _is_in_a_real_folder(tried: Sequence[str], code: Codebase) -> bool:
    return any(folder_of(path) in code.paths.present.folders for path in tried)


def _is_import(claim: Claim[Cited]) -> bool:
    cited = claim.subject
    return cited.form == "import" and is_markdown(cited.path) and not claim.words.is_in_code


def _starts_here(cited: Cited, tried: Sequence[str], code: Codebase) -> bool:
    """Return whether a path starts with one of the repository's folders."""
    typed = posixpath.normpath(cited.path)
    top, slash, _ = typed.partition("/")
    folders = (path.removesuffix(typed) + top for path in tried)
    return bool(slash and top) and any(one in code.paths.present.folders for one in folders)


def not_in_a_clone(claim: Claim[Cited], path: str, code: Codebase) -> Failure | None:
    """Fail an instruction to read a file that git ignores or does not track.

    A site never reports this, since that would reveal the file's name.
    """
    source = code.source
    if code.tree.view is not View.ALL or not code.history.commits:
        return None
    is_file = claim.subject.has_extension and ("/" in path or is_note(path))
    if not is_file or is_local(path) or _INSTALLED.search(path) or source.ignores.is_nested(path):
        return None
    is_to_read = claim.intent is Intent.TO_READ or _is_import(claim)
    if not (is_to_read and claim.speaker.is_instruction):
        return None
    # A file that is not ignored is probably about to be committed, with the line that names it.
    is_new = path in code.files.paths and claim.source in source.uncommitted
    if is_new or source.is_tracked(path) or not source.is_tracked(claim.source):
        return None
    return Failure("dead-path", f"A fresh clone lacks `{claim.target}`", path=path)
