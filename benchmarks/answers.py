"""Measuring how often a search finds the right note, for questions and for unique phrases."""

from __future__ import annotations

import csv
import json
import random
import re
import subprocess
from collections import Counter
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
    corpus: str
    text: str
    answers: tuple[str, ...]  # the sources that answer it


Results = dict[Question, list[str]]  # the sources that a search gave for each, the best first


def questions_in(file: Path) -> list[Question]:
    """Return the questions in a tab-separated file."""
    lines = [line for line in file.read_text("utf-8").splitlines() if not line.startswith("#")]
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    return [Question(row["corpus"], row["question"], (*row["answers"].split(),)) for row in rows]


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
    return [Question(repository.name, " ".join(pair), (unique[pair],)) for pair in chosen]


def results_of_command(program: Path, repository: Path, questions: list[Question]) -> Results:
    """Return what `learnsite search` finds."""
    results = {}
    for question in questions:
        command = [str(program), "search", "--json", "--", question.text]
        printed = subprocess.run(command, cwd=repository, capture_output=True, check=True).stdout
        results[question] = [hit["source"] for hit in json.loads(printed)["results"]]
    return results


def results_of_box(site: Path, questions: list[Question]) -> Results:
    """Return what the site's search box finds, in a browser."""
    sources = _sources_by_page(site)
    with browser.page_of(site) as (page, _):
        return {
            question: [sources.get(path, "") for path in browser.results(page, question.text)]
            for question in questions
        }


def share(results: Results, places: int) -> str:
    """Format how many questions have an answer in the top `places`, such as "3 of 4 (75%)"."""
    right = sum(bool({*found[:places]} & {*one.answers}) for one, found in results.items())
    return f"{right} of {len(results)} ({right / len(results):.0%})"


def _sources_by_page(site: Path) -> dict[str, str]:
    entries = json.loads((site / "catalog.json").read_text("utf-8"))["entries"]
    return {f"/{entry['url'].partition('#')[0]}": entry["source"] for entry in entries}
