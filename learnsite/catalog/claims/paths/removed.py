"""Wording the failure of a path that was removed or renamed, and its correction."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable

from learnsite.catalog.claims.claim import Claim, Failure, changed
from learnsite.catalog.claims.code.codebase import Codebase
from learnsite.catalog.claims.code.past import Turn
from learnsite.catalog.claims.code.paths import Gone
from learnsite.catalog.claims.paths.mentions import Cited
from learnsite.text.paths import folder_of, name_of

_TARGET = re.compile(
    r"(?P<scheme>mdc:|file:|)(?P<dots>(?:\.{0,2}/)*)(?P<tail>.*?)(?P<rest>/?(?:[:#].*)?)", re.DOTALL
)
_PLAIN_PATH = re.compile(r"[\w./@+-]+")  # any other sign may need quotes or an escape


def failure(
    problem_code: str, gone: Gone, code: Codebase, rewrite: Callable[[str], str | None]
) -> Failure:
    """Return the failure of a claim to a path. `rewrite` makes a correction of its new path."""
    new_path = gone.new_path
    old_path = gone.path if code.may_name(gone.path) else name_of(gone.path)
    if new_path is None or not code.may_name(new_path):
        fact, correction = f"`{old_path}` was removed", None
    else:
        fact = f"`{old_path}` was renamed to `{new_path}`"
        correction = rewrite(new_path) if _PLAIN_PATH.fullmatch(new_path) else None
    return changed(problem_code, fact, Turn(gone.commit))._replace(
        correction=correction, path=gone.path
    )


def new_label(claim: Claim[Cited], old: str, new: str) -> str | None:
    """Return a link's label with a new path, if that label is the old path or its end."""
    path, colon, line = claim.quote.words.partition(":")
    if not (claim.subject.is_link and f"/{old}".endswith(f"/{path}")):
        return None
    segments = new.split("/")
    return "/".join(segments if path == old else segments[-1 - path.count("/") :]) + colon + line


def rewritten(claim: Claim[Cited], old: str, new: str) -> str | None:
    """Return a claim's target with a new path, written from the same folder as the old one."""
    if claim.subject.form == "tree" and folder_of(old) != folder_of(new):
        return None  # it belongs on another line of the tree
    parts = _TARGET.fullmatch(claim.target.replace("\\", "/"))
    assert parts
    scheme, dots, tail, rest = parts.groups()
    start = old.removesuffix(tail)  # the folder that the note leaves out
    here = folder_of(claim.source)
    if ".." in dots or (claim.subject.is_link and here and start == f"{here}/"):
        path = posixpath.relpath(f"/{new}", f"/{here}")
    elif old.endswith(tail) and new.startswith(start):
        path = dots + new.removeprefix(start)
    else:
        path = new
    written = scheme + path + rest
    return written.replace("/", "\\") if "\\" in claim.target else written
