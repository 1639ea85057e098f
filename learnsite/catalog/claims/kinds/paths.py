"""Claims that a file or folder exists: `code-gone`, `dead-path`, or a script's `dead-command`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from learnsite.catalog.claims.claim import Claim, Failure, Verdict, Words
from learnsite.catalog.claims.code.codebase import Codebase
from learnsite.catalog.claims.code.manifests import Packages
from learnsite.catalog.claims.code.paths import Gone, is_data
from learnsite.catalog.claims.passages import Passage
from learnsite.catalog.claims.paths import locate, mentions, removed, unknown
from learnsite.catalog.claims.paths.locate import Location
from learnsite.catalog.claims.paths.mentions import Cited
from learnsite.model.kinds import KINDS
from learnsite.text.intent import Intent
from learnsite.text.paths import folder_of, folders_above, is_markdown, name_of

_Located = Mapping[Claim[Cited], Location]


def find(passage: Passage, _: Packages) -> Iterator[Words[Cited]]:
    return (words for words in mentions.find(passage) if not words.subject.lines)


def judge(claims: Sequence[Claim[Cited]], code: Codebase) -> list[Verdict]:
    return judge_located({claim: locate.of(claim, code) for claim in claims}, code)


def judge_located(located: _Located, code: Codebase) -> list[Verdict]:
    """Return the verdict on each claim's path, given where it leads."""
    foreign = _in_foreign_trees(located)
    verdicts = {
        claim: None if claim in foreign else _verdict(claim, location, code)
        for claim, location in located.items()
    }
    failed = [claim for claim, verdict in verdicts.items() if isinstance(verdict, Failure)]
    missing = {path for claim in failed for path in located[claim].tried}
    ignored = code.source.ignores.ignored_among(missing | {f"{path}/" for path in missing})
    for claim in failed:
        code.files.rely_on_missing_name(name_of(claim.subject.path.rstrip("/")))
        tried = located[claim].tried
        if any(path in ignored or f"{path}/" in ignored for path in tried):
            verdicts[claim] = unknown.not_in_a_clone(claim, tried[0], code)
    verdicts.update(dict.fromkeys(_below_missing_branches(failed)))
    return list(verdicts.values())


def _in_foreign_trees(located: _Located) -> set[Claim[Cited]]:
    """Return the items of the directory trees that mostly show what this repository never had."""
    items = [claim for claim in located if claim.subject.form == "tree"]
    balance: Counter[Passage] = Counter()
    for item in items:
        balance[item.words.passage] += 1 if located[item].found or located[item].gone else -1
    return {item for item in items if balance[item.words.passage] < 0}


def _below_missing_branches(failed: Sequence[Claim[Cited]]) -> list[Claim[Cited]]:
    """Return the failed items of trees whose folders fail too. One finding says it all."""
    items = {
        (claim.words.passage, claim.subject.path.rstrip("/")): claim
        for claim in failed
        if claim.subject.form == "tree"
    }
    return [claim for (tree, path), claim in items.items() if (tree, folder_of(path)) in items]


def _verdict(claim: Claim[Cited], location: Location, code: Codebase) -> Verdict:
    if location.found:
        path = location.found[0]
        is_in_git = path in code.files.committed or path in code.paths.present.folders
        return is_in_git or unknown.not_in_a_clone(claim, path, code) or True
    if not location.tried:
        return None
    if _is_no_claim(claim, code) or _is_left_to_links(claim, location):
        return None
    if any(folder in code.paths.present.files for folder in folders_above(location.tried[0])):
        return None  # it is behind a symlink, or in a submodule
    if location.gone:
        is_made = _is_made_at_run_time(claim, location.gone, code)
        return None if is_made else _failure(claim, location.gone, code, was_there=True)
    return _never_there(claim, location.tried, code)


def _is_no_claim(claim: Claim[Cited], code: Codebase) -> bool:
    """Return whether a missing path is named for some other reason than that it exists."""
    if claim.intent is Intent.ASIDE:
        return True
    cited = claim.subject
    is_output = claim.words.passage.is_plain_block and cited.form == "mention"
    is_data_or_folder = is_data(cited.path) or cited.path.endswith("/")
    is_anyones = is_data_or_folder and "/" not in cited.path[:-1] and cited.form == "mention"
    if (is_output or is_anyones) and code.resolver.doc_sites.of(claim.source):
        return True  # a product's manual shows what the product prints, and its reader's files
    # Markdown takes the underscores of `__tests__` for emphasis, and the path then looks wrong.
    line = code.source_line(claim)
    return not claim.subject.is_link and claim.target not in line and "_" in line


def _is_left_to_links(claim: Claim[Cited], location: Location) -> bool:
    """Return whether a claim is a link that `dead-link` reports well enough."""
    if not claim.subject.is_link or claim.speaker.is_always_loaded:
        return False
    is_warned_of = not KINDS[claim.speaker.entry.kind].is_secondary  # elsewhere it is only `info`
    if location.gone and not (is_markdown(location.gone.path) and is_warned_of):
        return False
    is_sent_there = claim.speaker.entry.kind == "instruction" and claim.intent is Intent.TO_READ
    return not (is_sent_there or claim.target.startswith("mdc:"))


def _is_made_at_run_time(claim: Claim[Cited], gone: Gone, code: Codebase) -> bool:
    """Return whether the code still names a file that git has dropped, and that it may make."""
    if claim.subject.is_link or gone.new_path:
        return False
    is_bare_name = "/" not in claim.subject.path and claim.subject.form == "mention"
    may_be_made = is_bare_name or code.paths.held_only_data(gone.path)
    return may_be_made and code.words.has(name_of(gone.path))


def _never_there(claim: Claim[Cited], tried: Sequence[str], code: Codebase) -> Failure | None:
    if not unknown.is_meant(claim, tried, code):
        return None
    if gone := next(filter(None, map(code.paths.gone, tried)), None):
        return _failure(claim, gone, code, was_there=False)
    if found := code.source.find("", *tried):  # git ignores it, or it has another letter case
        return unknown.not_in_a_clone(claim, found, code)
    name = tried[0] if claim.subject.form == "tree" else claim.target
    return Failure(_code_of(claim, was_there=False), f"`{name}` is not there", path=tried[0])


def _failure(claim: Claim[Cited], gone: Gone, code: Codebase, *, was_there: bool) -> Failure | None:
    before, _, after = claim.quote
    if gone.new_path and "/".join(gone.new_path.split("/")[-2:]) in f"{before} {after}":
        return None  # the sentence tells of the move itself
    rewrite = partial(removed.rewritten, claim, gone.path)
    failure = removed.failure(_code_of(claim, was_there=was_there), gone, code, rewrite)
    if not (failure.correction and gone.new_path):
        return failure
    return failure._replace(new_label=removed.new_label(claim, gone.path, gone.new_path))


def _code_of(claim: Claim[Cited], *, was_there: bool) -> str:
    """Return a failure's code. `was_there` says whether the path existed when it was written."""
    if claim.subject.form == "script":
        return "dead-command"
    is_pointer = claim.speaker.is_always_loaded or (claim.speaker.is_instruction and not was_there)
    return "dead-path" if is_pointer else "code-gone"
