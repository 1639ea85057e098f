"""Working out which file or folder a cited path means, or meant when it was written."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.catalog.claims.claim import Claim
from learnsite.catalog.claims.code.codebase import Codebase
from learnsite.catalog.claims.code.past import age_of
from learnsite.catalog.claims.code.paths import Gone, is_data, is_own
from learnsite.catalog.claims.paths.mentions import Cited
from learnsite.text.markdown.slots import Form, Reference
from learnsite.text.paths import folder_of, folders_above, join_link, name_of

_LEADING_DOTS = re.compile(r"^(\.{0,2}/)+")
_TITLED_NOTE = re.compile(r"[^\W_]+([-_][^\W_]+){2,}\.md")  # three words are no common name
_YOUR = re.compile(r"\byour\b", re.IGNORECASE)  # then a loose match is likely the reader's own file


class Location(NamedTuple):
    """Where a cited path leads. If nothing is set, it is no path of this repository."""

    found: tuple[str, ...] = ()  # the existing paths that it may mean
    gone: Gone | None = None  # what it meant, if that has gone since the sentence was written
    tried: tuple[str, ...] = ()  # where it was looked for in vain, the likeliest first


def of(claim: Claim[Cited], code: Codebase) -> Location:
    location = _of_link(claim, code) if claim.subject.is_link else _of_mention(claim, code)
    for path in (*location.found[:1], *location.tried[:1]):
        code.files.rely_on(path)
    return location


def _of_link(claim: Claim[Cited], code: Codebase) -> Location:
    form: Form = "link" if claim.subject.form == "link" else "wikilink"
    target = code.resolver.resolve(claim.speaker.entry, Reference(form, claim.subject.path, 0, ""))
    if target.fault == "missing":
        return _gone_among(target.tried, claim, code) or Location(tried=target.tried)
    return Location((target.file,) if target.file else ())


def _of_mention(claim: Claim[Cited], code: Codebase) -> Location:
    """Look from the root and from each folder above the note, then anywhere.

    People leave out the folders that they take as known, so any path that ends the same way counts.
    """
    paths = code.paths
    typed = _without_tree_title(claim.subject, code)
    tail, exact = _places(typed, folder_of(claim.source))
    if not tail or not exact:
        return Location()
    anywhere = paths.present.ending_in(tail)
    if found := [path for path in (*exact, *_in_own_folder(claim)) if path in paths.present]:
        return Location(tuple(found if "/" in tail else anywhere or found))
    is_placed = "/" in tail or ("/" in typed and claim.speaker.is_about_here)
    # A note may say once that its paths start in some package.
    starts = (path.removesuffix(f"/{tail}") for path in anywhere)
    is_in_named_package = any(start in claim.speaker.entry.body for start in starts)
    if is_placed and not is_in_named_package and (gone := _gone_among(exact, claim, code)):
        return gone
    if anywhere:
        return Location(tuple(anywhere))
    former = _former_paths(claim, tail, exact, code)
    if any(path in paths.former for path in former) and _YOUR.search(claim.quote.before):
        return Location()
    return _gone_among(former, claim, code) or Location(tried=exact)


def _former_paths(
    claim: Claim[Cited], tail: str, exact: Sequence[str], code: Codebase
) -> Sequence[str]:
    """Return the paths that a mention may have meant, given that no file ends as it does."""
    anywhere = list(filter(is_own, code.paths.former.ending_in(tail)))
    if "/" in tail:
        return anywhere
    # Any project may have a `config.json`, an `index.js` or a `logs/`.
    is_common = is_data(tail) or tail.startswith("index.") or not claim.subject.has_extension
    candidates = exact if is_common and not _TITLED_NOTE.fullmatch(tail) else anywhere
    is_about_its_folder = name_of(claim.source).lower() in ("readme.md", "skill.md")
    if claim.speaker.is_instruction or not is_about_its_folder:
        return candidates
    return [path for path in candidates if folder_of(claim.source) in folders_above(path)]


@cached
def _places(typed: str, folder: str) -> tuple[str, tuple[str, ...]]:
    """Return a path without its leading dots, and what it is from the root and from each folder."""
    starts = dict.fromkeys(("", *folders_above(f"{folder}/")))
    paths = (join_link(start, typed) for start in starts)
    inside = tuple(path for path in paths if not path.startswith("../"))
    return _LEADING_DOTS.sub("", typed).rstrip("/"), inside


def _in_own_folder(claim: Claim[Cited]) -> list[str]:
    """Return a tree's item as a path in the note's folder, which its title may misname."""
    below_title = claim.subject.path.partition("/")[2].rstrip("/")
    folder = folder_of(claim.source)
    is_tree_item = claim.subject.form == "tree" and bool(below_title)
    return [f"{folder}/{below_title}"] if is_tree_item and folder else []


def _without_tree_title(cited: Cited, code: Codebase) -> str:
    """Drop the first line of a tree from a path, if that line names the repository itself."""
    top, _, rest = cited.path.partition("/")
    if cited.form != "tree" or not rest:
        return cited.path

    def is_known(tail: str) -> bool:
        return bool(code.paths.present.ending_in(tail) or code.paths.former.ending_in(tail))

    second = rest.partition("/")[0]
    is_above_the_root = second in code.paths.present and not is_known(f"{top}/{second}")
    is_title = is_above_the_root or not is_known(top)
    return rest if is_title else cited.path


def _gone_among(paths: Sequence[str], claim: Claim[Cited], code: Codebase) -> Location | None:
    """Return the location of the path that went last, if that was after the claim was written."""
    gone = [one for one in map(code.paths.gone, dict.fromkeys(paths)) if one]
    written = code.written(claim) if gone else None
    later = [one for one in gone if written and (one.commit is None or one.commit.follows(written))]
    is_module = not (claim.subject.has_extension or claim.subject.path.endswith("/"))
    if not later or (is_module and _has_module(later[0].path, code)):
        return None
    last = min(later, key=lambda one: age_of(one.commit))
    if len(later) > 1:  # then no new path is the one right answer
        last = last._replace(new_path=None)
    return Location(gone=last, tried=(last.path,))


def _has_module(folder: str, code: Codebase) -> bool:
    """Return whether a file has taken a folder's place, so that an import of it still works."""
    files = code.paths.present.sorted_files
    index = bisect_left(files, f"{folder}.")
    return index < len(files) and files[index].startswith(f"{folder}.")
