"""Measuring how often a search finds the right note, for questions and for unique phrases."""

from __future__ import annotations

import csv
import json
import random
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from benchmarks import browser
from learnsite.text import frontmatter
from learnsite.text.markdown.document import parse
from learnsite.text.strings import lower_words

_PHRASES = 30
_TWO_WORDS = re.compile(r"(?<!\S)([a-z]{2,}) (?=([a-z]{2,})(?!\S))")


class Question(NamedTuple):
    text: str
    answers: Collection[str]  # the sources that answer it


def questions_in(file: Path) -> dict[str, list[Question]]:
    """Return the questions of each corpus, from a tab-separated file."""
    lines = [line for line in file.read_text("utf-8").splitlines() if not line.startswith("#")]
    found = defaultdict(list)
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        found[row["corpus"]].append(Question(row["question"], row["answers"].split()))
    return found


def phrases_in(repository: Path, site: Path, seed: int = 1) -> list[Question]:
    """Return random two-word phrases from the notes' prose that each occur in only one file."""
    sources = sorted(set(_sources_by_page(site).values()))
    texts = {source: (repository / source).read_text("utf-8") for source in sources}
    files_with = Counter(
        pair for text in texts.values() for pair in set(pairwise(lower_words(text)))
    )
    unique = {
        pair: source
        for source, text in texts.items()
        for pair in _TWO_WORDS.findall(parse(frontmatter.split(text)[1]).text)
        if files_with[pair] == 1
    }
    chosen = random.Random(seed).sample(sorted(unique), _PHRASES)
    return [Question(" ".join(pair), [unique[pair]]) for pair in chosen]


def ranks_of_command(
    program: Path, repository: Path, questions: list[Question]
) -> list[int | None]:
    """Return the rank of the first right result of `learnsite search` for each question.

    Ranks start at 1. None means that no result was right.
    """
    ranks = []
    for question in questions:
        command = [str(program), "search", "--json", "--", question.text]
        printed = subprocess.run(command, cwd=repository, capture_output=True, check=True).stdout
        ranks.append(_rank([hit["source"] for hit in json.loads(printed)["results"]], question))
    return ranks


def ranks_of_box(site: Path, questions: list[Question]) -> list[int | None]:
    """Like `ranks_of_command`, but for the site's search box in a browser."""
    sources = _sources_by_page(site)
    with browser.page_of(site) as (page, _):
        return [
            _rank(
                [sources.get(path, "") for path in browser.results(page, question.text)], question
            )
            for question in questions
        ]


def share(ranks: list[int | None], places: int) -> str:
    """Format how many ranks are in the top `places`, such as "3 of 4 (75%)"."""
    within = sum(1 for rank in ranks if rank is not None and rank <= places)
    return f"{within} of {len(ranks)} ({within / len(ranks):.0%})"


def _sources_by_page(site: Path) -> dict[str, str]:
    entries = json.loads((site / "catalog.json").read_text("utf-8"))["entries"]
    return {f"/{entry['url'].partition('#')[0]}": entry["source"] for entry in entries}


def _rank(sources: list[str], question: Question) -> int | None:
    places = (place for place, source in enumerate(sources, start=1) if source in question.answers)
    return next(places, None)
