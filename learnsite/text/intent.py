"""Guessing why a sentence mentions a path, a name or a command.

The guess relies on English keywords only.
"""

from __future__ import annotations

import re
from enum import Enum, auto

_WINDOW = 80  # characters on each side of the mention that are searched for keywords

# Words that make a mention an aside
_EXAMPLE = re.compile(
    r"\b(e\.?g\b|for (example|instance)|examples?(:| of\b| include)|such as|like\b|say,|something"
    r"|^\W*examples?\b|suppose|imagine|hypothetical)",
    re.IGNORECASE,
)
_GONE = (
    r"removed|deleted|renamed|moved|replaced|retired|deprecated|dropped|split|gone|obsolete"
    r"|superseded|migrated|legacy|no longer|used to|(do|does)( not|n['’]t) exist"
)
_EARLIER = (
    r"was|were|had|former(ly)?|previous(ly)?|old(er)?|original(ly)?|historical(ly)?|any ?more"
)
_PAST = re.compile(rf"\b({_GONE}|{_EARLIER})\b", re.IGNORECASE)
# These put the mention itself in the past, and not something else in its sentence.
_PAST_BEFORE = re.compile(rf"{_PAST.pattern}[^;—–]{{0,45}}$|^\W*{_PAST.pattern}", re.IGNORECASE)
_PAST_AFTER = re.compile(
    rf"^\W*(?!legacy |old |original ){_PAST.pattern}|^\W*\w+ (was|were|had)\b"
    rf"|\b(was|were|is|are|been|now|got) (\w+ )?({_GONE}|banned|forbidden)\b"
    rf"|[(\[] *({_GONE})\b|\| *({_GONE}) *($|\|)"
    r"|\b(no longer|used to|any ?more|deprecated|obsolete|replaced by)\b",
    re.IGNORECASE,
)
# These rule out what follows them in the same clause, or say that it is yet to be made.
_RULED_OUT = re.compile(
    r"(\b((never|not|don['’]t)(?! (\w+ly )?(forget|edit|modify|bypass|touch|change|skip|commit))"
    r"|no|nor|neither|avoid\w*|instead of|rather than|prefer .* over|bad|wrong|supersedes"
    r"|replac(e|es|ing)|remov(e|es|ing)|delet(e|es|ing)|renam(e|es|ing))\b|[❌🚫✗])[^,;—–]{0,40}$"
    r"|\b((creat|generat)(e|es|ed|ing)|save as):? (\w+ ){0,4}$"
    r"|\bcopy .* to $|\bmigrated from .*$",
    re.IGNORECASE,
)
# In "Create refunds with `a`" and "Never call `a` without a key", `a` is there to be used.
_AS_A_MEANS = re.compile(r"\b(with|by|using|via|through) $", re.IGNORECASE)
_WITH_A_PROVISO = re.compile(r"\W*(without|directly|unless|until)\b", re.IGNORECASE)
_WAS = re.compile(r"\b(was|were|had|used to|previously|formerly|no longer|originally)\b", re.I)
_NEW_NAME_FOLLOWS = re.compile(r"\)?\s*(→|->|=>)")

# These suggest that the thing is yet to be made, is optional, or lies elsewhere.
_CONDITION = re.compile(
    r"\b(if|when|unless|optional\w*|e\.?g|examples?|etc|todo|future)\b|^\W*(add|create|write) ",
    re.IGNORECASE,
)
_UNSURE_BEFORE = re.compile(
    r"\b((creat|generat|writ|sav|output|emit|produc|scaffold|propos|plan|ignor|gitignor)\w*"
    r"|add|adds|adding|new|will|would|could|might|may|not|copy|your|their|upstream|external|or"
    r"|repo|repository|download)\b"
    r"[^,;]*$",
    re.IGNORECASE,
)
_UNSURE_AFTER = re.compile(
    r"\b(created|generated|(git-?)?ignored|planned|proposed|to be|will|would|yet|not|never"
    r"|your|runtime|local|temporary|upstream|external)\b|\(new\b|^\W*or\b",
    re.IGNORECASE,
)
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u024f]")  # a letter that is not Latin
_READ = re.compile(r"\b(read|see|follow|consult|refer to|look (at|in)|load|review)\b", re.I)

# Headings
_HEADING_OF_THE_PAST = re.compile(
    r"\b(removed|deleted|deprecat\w+|legacy|obsolete|retired|old|previous|former|original|renamed"
    r"|historical|change ?log|release notes|breaking|migrat\w+ (from|to|guide|path|notes)|upgrading"
    r"|anti-?patterns?|(?<!and )(?<!& )don['’]ts?|avoid|wrong|bad|rejected"
    r"|considered|root cause|didn['’]t work)\b"
    r"|^\[?v?\d+\.\d+\.\d+|\b20\d\d-\d\d-\d\d\b|\((resolved|fixed|completed?)\b"
    # These words are too common to count in a longer heading, such as "Background jobs".
    r"|^\W*(the |key |version )?(before|history|migration|changes|problem|symptoms?|background"
    r"|motivation|alternatives)( made| statement)?\s*($|[:(/])",
    re.IGNORECASE | re.MULTILINE,
)
_HEADING_OF_THE_UNMADE = re.compile(
    r"\b(examples?|samples?|templates?|tutorial|adding|creating|writing|new|future|planned"
    r"|proposed|roadmap|todo|target|naming|patterns?)\b",
    re.IGNORECASE,
)

# Names that stand for any other
_PLACEHOLDER = re.compile(
    r"(?<![a-z])(foo|bar|baz|my|your|some|example|sample|xxx+|xyz|abc|yyyy|nnn+|placeholder"
    r"|specific|index|file|filename|name|new|path to|todo|[xyn]|(?<= )0*1(?=\.))(?![a-z0-9])"
    r"|\[[a-z ]+\]"  # as in `debug-[purpose].ts`
)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|[/_-]")
# These end where a path starts, as in "your project's `CLAUDE.md`" and "any `CLAUDE.md`".
_QUALIFIERS = r"(?: (?:own|existing|new|root|global|local|[\w-]+['’]s|project|[\w-]+-level))* $"
_OF_THE_READER = re.compile(rf"\b(?:your|their|users?['’]s?){_QUALIFIERS}", re.IGNORECASE)
_ANY_OF_THE_NAME = re.compile(rf"\b(?:an?|any|each|every){_QUALIFIERS}", re.IGNORECASE)
_IN_THE_READERS = re.compile(r"(?: file)? (?:in|at|of|to) (?:the root of )?(?:your|their) ")


class Intent(Enum):
    ASIDE = auto()  # an example, a remark about the past, or something to avoid
    UNSURE = auto()  # it may be optional, generated, past, or yet to be made
    PLAIN = auto()  # the sentence takes it to exist
    TO_READ = auto()  # an instruction to read it


def names_no_file_here(path: str, text: str, start: int) -> bool:
    """Return whether the path at `start` means the reader's own file, or any file of its name."""
    before = text[max(0, start - _WINDOW) : start]
    if _OF_THE_READER.search(before):
        return True
    is_bare_name = "/" not in path and ":" not in path
    return is_bare_name and bool(
        _ANY_OF_THE_NAME.search(before) or _IN_THE_READERS.match(text, start + len(path))
    )


def is_placeholder(name: str) -> bool:
    """Return whether a path or name has a word that stands for any other, as `FooService` has."""
    return bool(_PLACEHOLDER.search(_WORD_START.sub(" ", name).lower()))


def classify(before: str, after: str, headings: str = "", lead: str = "") -> Intent:
    """Classify a mention by the parts of its sentence before and after it.

    `headings` are those above it, and `lead` is the sentence that introduces its list or code.
    """
    is_renaming = _NEW_NAME_FOLLOWS.match(after)
    before, after, lead = map(_prose_of, (before[-_WINDOW:], after[:_WINDOW], lead))
    read_verbs = list(_READ.finditer(before))
    # In "It was moved; see a.md", only what follows "see" is about the path.
    about = before[read_verbs[-1].start() :] if read_verbs else before
    if is_renaming or _EXAMPLE.search(about) or _HEADING_OF_THE_PAST.search(headings):
        return Intent.ASIDE
    if _RULED_OUT.search(before) or _PAST_BEFORE.search(about):
        is_in_use = _AS_A_MEANS.search(before) or _WITH_A_PROVISO.match(after)
        return Intent.UNSURE if is_in_use and not _WAS.search(before) else Intent.ASIDE
    is_past = _PAST_AFTER.search(after) or _PAST.search(lead)
    if _RULED_OUT.search(lead) or (is_past and not read_verbs):
        return Intent.ASIDE
    is_unsure = _UNSURE_BEFORE.search(f"{lead} {before}") or _UNSURE_AFTER.search(after)
    if is_unsure or _CONDITION.search(f"{lead} {before} {after}") or _EXAMPLE.search(lead):
        return Intent.UNSURE
    if read_verbs:
        return Intent.TO_READ
    is_doubtful = _PAST.search(f"{before} {after}") or _HEADING_OF_THE_UNMADE.search(headings)
    is_doubtful = is_doubtful or _OTHER_SCRIPT.search(before)  # its keywords are not known
    return Intent.UNSURE if is_doubtful else Intent.PLAIN


def _prose_of(text: str) -> str:
    """Drop the paths and flags, whose names may contain keywords, as `examples/old.md` does."""
    return re.sub(r"\S*\w/[^\s,;]*|--[\w-]+", "", text)
