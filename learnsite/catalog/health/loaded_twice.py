"""Finding text that an agent loads from two files in every session."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from learnsite.cache import cached
from learnsite.catalog.health.agent_loads import tokens_in
from learnsite.model.catalog import Load
from learnsite.model.hosts import AGENTS, Host
from learnsite.model.problem import Problem, Severity
from learnsite.source.tree import Tree
from learnsite.text.strings import lower_words

_RUN = 8  # words in a row that two files must share; shorter phrases recur by chance
_MIN_TOKENS = 25
_FEW_TOKENS = 100  # fewer are only `info`
_MANY_TOKENS = 250  # so many are worth a warning, whatever share of the file they are


def find(tree: Tree, loads: Sequence[Load], hosts: Sequence[Host]) -> Iterator[Problem]:
    """Yield a problem for each file that repeats another, for each of the hosts."""
    agents: dict[tuple[str, str], list[str]] = {}
    for host in hosts:
        own = [load.path for load in loads if (load.agent, load.when) == (host.name, "always")]
        for pair in combinations(own, 2):
            known = pair[::-1] if pair[::-1] in agents else pair  # hosts load in different orders
            agents.setdefault(known, []).append(AGENTS[host.name])
    reported = set()
    for (first, second), names in agents.items():
        notes = tree.note(first), tree.note(second)
        if second in reported or not (notes[0] and notes[1]):
            continue
        line, tokens, share = _repeated(notes[0].text, notes[1].text)
        if tokens >= _MANY_TOKENS or (tokens >= _MIN_TOKENS and share >= 0.5):
            reported.add(second)
            verb = "loads" if len(names) == 1 else "load"
            message = (
                f"{' and '.join(names)} {verb} about {tokens:,} tokens twice in every session: "
                f"from this file, and from {first}."
            )
            remedy = "Keep the text in one file, and import or link to it."
            severity: Severity = "info" if tokens < _FEW_TOKENS else "warning"
            yield Problem(severity, "loaded-twice", second, line, message, remedy, first)


@cached
def _repeated(original: str, text: str) -> tuple[int, int, float]:
    """Return the first repeated line, the tokens repeated, and their share of the shorter text."""
    known = set(_runs(original))
    lines = [number for number, line in enumerate(text.split("\n"), 1) for _ in lower_words(line)]
    starts = [index for index, run in enumerate(_runs(text)) if run in known]
    if not starts:
        return 1, 0, 0
    repeated = len({start + offset for start in starts for offset in range(_RUN)})
    tokens = round(repeated / len(lines) * tokens_in(len(text.encode(errors="replace"))))
    return lines[starts[0]], tokens, repeated / min(len(lines), len(_runs(original)) + _RUN - 1)


@cached
def _runs(text: str) -> list[int]:
    """Return the hash of each run of words, in order."""
    words = [word for line in text.split("\n") for word in lower_words(line)]
    return list(map(hash, zip(*(words[offset:] for offset in range(_RUN)), strict=False)))
