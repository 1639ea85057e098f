"""Writing a lesson into a file of lessons, in the form of the one beside it.

Such files follow no standard. So this module offers texts, the likeliest first. The caller takes
the first in which the reader finds the old lessons and one more.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from learnsite.authoring.lesson import Lesson, as_one_line
from learnsite.systems.layouts.lessons import labels, splitting
from learnsite.systems.layouts.lessons.entries import is_archive
from learnsite.text import dates
from learnsite.text.editing import blocks
from learnsite.text.markdown import tables
from learnsite.text.markdown.outline import Outline, Section
from learnsite.text.markdown.parser import plain

Model = splitting.Lesson  # a lesson that is there already

_DAY = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?"
_SEPARATOR = r"( ?[.:)|—–-]+ ?| )"
# What may stand before a title: `Lesson 12: `, `L-007 — `, `[2026-03-01] `, or both.
_LEAD = re.compile(
    rf"(?P<day>[\[(]?{_DAY}[\])]?{_SEPARATOR})?"
    r"(?P<number>((lesson|learning|l)[ #-]*)?(?P<digits>\d{1,4}) ?[.:)—–-] ?)?"
    rf"(?P<late_day>[\[(]?{_DAY}[\])]?{_SEPARATOR})?",
    re.IGNORECASE,
)
_DAY_AT_END = re.compile(rf"( \({_DAY}\)| \[{_DAY}\]| [—–-] {_DAY})$")
_MARKER = re.compile(r" *([-*+]|(?P<number>\d+)(?P<dot>[.)])) +(\[[ xX]\] )?")
_AFTER_BOLD_TITLE = re.compile(r"\*\*.+?(?P<end>[.:]?\*\*(:| [—–-])?) ")
_RULE = re.compile(r" *([-*_])( *\1){2,} *")
_STARTS_AS_PROSE = re.compile(r"(?!```|~~~|[>|]|([-*+]|\d+[.)]) )")  # the others need a new line
_LABELS = ("learning", *labels.ADVICE)  # a whole lesson is more than its `Action`
_DEFAULT_LABEL = "**Rule:** "


def drafts(
    outline: Outline, models: Sequence[Model], lesson: Lesson, near: int | None
) -> Iterator[str]:
    """Yield texts of the file with the lesson added. `near` is a line of the one most like it."""
    if current := [one for one in models if not any(map(is_archive, one.topics))]:
        is_newest_first = _is_newest_first(outline, current)
        peers = _of_topic(current, lesson, near)
        model = peers[0] if is_newest_first else peers[-1]
        for lines in _forms(outline, model, models, lesson):
            yield _placed(outline, model, lines, lesson, is_newest_first)
    else:  # a table may wait for its first row
        for line in (line for line, text in outline.prose() if tables.is_separator(text)):
            yield outline.replaced(line + 1, line + 1, [_row(outline, line, lesson)])
    for body in _bodies(lesson, ""):
        yield blocks.insert(outline, [f"## {lesson.day}: {lesson.title}", "", *body.split("\n")])


def texts_of(outline: Outline, models: Sequence[Model]) -> Counter[str]:
    """Return the text of each lesson, whatever blank lines and rules follow it."""
    return Counter(one.row or outline.text(one.start, _end_of(outline, one)) for one in models)


def without_headings(body: str) -> str:
    """Return a body with each heading in bold instead, since a heading could start a lesson."""
    outline = Outline(f"\n{body}")
    for section in reversed(outline.sections):
        outline.lines[section.start : section.body] = [f"**{section.title}**"]
    return "\n".join(outline.lines[1:])


# Where it goes


def _is_newest_first(outline: Outline, models: Sequence[Model]) -> bool:
    places = ((outline.lines[one.start], *reversed(one.topics)) for one in models)
    days = [day for texts in places if (day := dates.day_in(" ".join(texts)))]
    steps = [later < earlier for earlier, later in pairwise(days) if later != earlier]
    return 3 * sum(steps) > 2 * len(steps)  # an agent may guess a date, so a few do not count


def _of_topic(models: Sequence[Model], lesson: Lesson, near: int | None) -> Sequence[Model]:
    """Return the lessons of the topic that was asked for, or of the nearest lesson, or else all."""
    if named := [one for one in models if _has_topic(one, lesson.topic)]:
        return named
    topics = next((one.topics for one in models if near in range(one.start, one.end)), ())
    is_by_day = any(map(dates.day_in, topics))
    return [one for one in models if one.topics == topics] if topics and not is_by_day else models


def _has_topic(model: Model, topic: str) -> bool:
    return topic.lower() in map(str.lower, model.topics)


def _placed(
    outline: Outline, model: Model, lines: list[str], lesson: Lesson, is_above: bool
) -> str:
    """Return the text with the lines beside a model, or beside its group under a new heading."""
    beside: Model | Section = model
    if group := _new_group(outline, model, lesson):
        beside, heading = group
        head = _head_of_table(outline, model.body) if model.row else []
        lines = [f"{'#' * beside.level} {heading}", "", *head, *lines]
    is_tight = beside is model and (model.row or _MARKER.match(outline.lines[model.start]))
    gap = [] if is_tight else [""]
    if beside is model and model.row:
        at = model.body if is_above else model.end
        return outline.replaced(at, at, lines)
    if _is_ruled_off(outline, beside):
        gap = ["", "---", ""]
    if is_above:
        return outline.replaced(beside.start, beside.start, [*lines, *gap])
    at = _end_of(outline, beside)
    is_followed = at < len(outline.lines) and outline.lines[at].strip() and not is_tight
    return outline.replaced(at, at, [*gap, *lines, *([""] if is_followed else [])])


def _new_group(outline: Outline, model: Model, lesson: Lesson) -> tuple[Section, str] | None:
    """Return a model's group and the heading of a new one, if that is of another day or topic."""
    groups = [one for one in outline.sections if one.body <= model.start < one.end]
    for group in reversed([one for one in groups if one.title in model.topics]):
        if day := re.search(_DAY, group.title):
            is_today = dates.day_in(group.title) == lesson.day
            return (
                None if is_today else (group, group.title[: day.start()].rstrip("[(") + lesson.day)
            )
        if lesson.topic and not _has_topic(model, lesson.topic):
            return group, lesson.topic
    return None


def _head_of_table(outline: Outline, row: int) -> list[str]:
    last = max(line for line in range(row + 1) if tables.is_separator(outline.lines[line]))
    return outline.lines[last - 1 : last + 1]


def _end_of(outline: Outline, part: Model | Section) -> int:
    """Return the line after a part's text, before any blank lines and horizontal rule."""
    end = part.end
    while not outline.lines[end - 1].strip() or _is_rule(outline, end - 1):
        end -= 1
    return end


def _is_rule(outline: Outline, line: int) -> bool:
    return bool(_RULE.fullmatch(outline.lines[line])) and not outline.lines[line - 1].strip()


def _is_ruled_off(outline: Outline, part: Model | Section) -> bool:
    """Return whether horizontal rules separate the parts like this one."""
    rules = sum(_is_rule(outline, number) for number, _ in outline.prose(1))
    around = range(max(part.start - 2, 1), part.end)
    is_heading = outline.lines[part.start].startswith("#")
    return is_heading and rules > 1 and any(_is_rule(outline, number) for number in around)


# How it looks


def _forms(
    outline: Outline, model: Model, models: Sequence[Model], lesson: Lesson
) -> Iterator[list[str]]:
    """Yield the lines of the lesson in each form that would look like the model."""
    if model.row:
        yield [_row(outline, model.body, lesson)]
        return
    text = outline.text(model.body, model.end)
    if model.heading:
        level = next(one.level for one in outline.sections if one.start == model.start)
        title = _titled_like(model.heading, [one.heading for one in models], lesson)
        gap = [] if outline.lines[model.body].strip() else [""]
        for body in _bodies(lesson, text):
            yield [f"{'#' * level} {title}", *gap, *body.split("\n")]
        return
    marker = _MARKER.match(text)
    start = _next_marker(marker) if marker else ""
    first = text[marker.end() if marker else 0 :]
    for item in _items(first, lesson):
        head, *rest = item.split("\n")
        yield [start + head, *(line and " " * len(start) + line for line in rest)]


def _next_marker(marker: re.Match[str]) -> str:
    return f"{int(marker['number']) + 1}{marker['dot']} " if marker["number"] else f"{marker[1]} "


def _items(model: str, lesson: Lesson) -> Iterator[str]:
    """Yield the text of a list item or a paragraph: with a title in bold, or after a label."""
    title = _titled_like(model.lstrip("*").partition("\n")[0], [model.lstrip("*")], lesson)
    bold = _AFTER_BOLD_TITLE.match(model)
    end = bold["end"] if bold else ".**"
    if not title[-1].isalnum():
        end = end.removeprefix(".")
    body = without_headings(lesson.body)
    gap = " " if _STARTS_AS_PROSE.match(body) else "\n"
    yield f"**{title}{end}{gap}{body}"
    if label := labels.as_typed(model, [labels.leading(model)]):  # `Mistake:`, in each lesson
        yield f"{label}{lesson.title}\n{_DEFAULT_LABEL.rstrip()}{gap}{body}"


def _titled_like(model: str, all_titles: Sequence[str], lesson: Lesson) -> str:
    """Return a title with today's date and the next number, where the model has its own."""
    lead = _LEAD.match(model)
    assert lead
    start = lead[0]
    if digits := lead["digits"]:
        numbers = (_LEAD.match(title) for title in all_titles)
        last = max(int(one["digits"]) for one in numbers if one and one["digits"])
        number = f"{last + 1:0{len(digits)}}"
        start = start[: lead.start("digits")] + number + start[lead.end("digits") :]
    end = _DAY_AT_END.search(model)
    start, finish = (re.sub(_DAY, lesson.day, part) for part in (start, end[0] if end else ""))
    return f"{start.rstrip()} {lesson.title}{finish}".lstrip()


def _bodies(lesson: Lesson, model: str) -> Iterator[str]:
    """Yield a section's text: labelled only if the model is, and then labelled in any case."""
    body = without_headings(lesson.body)
    has_labels = any(map(labels.is_known, labels.parts_of(body)))
    gap = "" if _STARTS_AS_PROSE.match(body) else "\n\n"
    for label in ("" if has_labels else labels.as_typed(model, _LABELS), _DEFAULT_LABEL):
        yield (label.rstrip() + gap if label and gap else label) + body


def _row(outline: Outline, line: int, lesson: Lesson) -> str:
    """Return a row for the table whose row, or empty end, is at this line.

    The body goes under the advice, and the title under the first other column of words.
    """
    head, _ = _head_of_table(outline, line)
    names = [plain(name).lower() for name in _cells(head)]
    samples = dict(zip(names, _cells(outline.lines[line]), strict=False))
    advice = next((label for label in labels.ADVICE if label in names), names[-1])
    cells = dict.fromkeys(names, "")
    title = lesson.title
    for name in (name for name in names if name != advice):
        sample = samples.get(name, "")
        if name == "date" or dates.leading_day(sample):
            cells[name] = lesson.day
        elif number := re.fullmatch(r"(\D{0,4})(\d+)", sample):
            cells[name] = f"{number[1]}{int(number[2]) + 1:0{len(number[2])}}"
        elif title and (" " in sample or labels.is_known(name)):
            cells[name], title = title, ""
    body = as_one_line(lesson, "this table")
    cells[advice] = f"**{title}:** {body}" if title else body
    return f"| {' | '.join(map(tables.as_cell, cells.values()))} |"


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in tables.PIPE.split(row.strip(" |"))]
