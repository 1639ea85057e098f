"""Renders LaTeX formulas as MathML, which browsers display without extra scripts or fonts."""

from __future__ import annotations

import re
from html import escape

from math_core import LatexError, LatexToMathML

from learnsite.cache import cached
from learnsite.text.markdown.slots import Formula

# The tags, attributes and styles that the converter emits. The HTML sanitizer allows them.
_TAGS = """
    math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow
    ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover
"""
_ATTRIBUTES = """
    accent accentunder columnspan depth display displaystyle form height largeop linethickness
    lspace mathvariant maxsize minsize movablelimits notation rspace scriptlevel stretchy symmetric
    voffset width
"""
TAGS = frozenset(_TAGS.split())
ATTRIBUTES = frozenset(_ATTRIBUTES.split())
STYLES = frozenset({"color", "justify-items", "padding-left", "padding-right", "width"})

# In characters. MathML does not wrap, so a longer formula may need to scroll on a phone.
_SCROLL_LENGTH = 24
_MAX_LENGTH = 4000  # characters; the converter recurses in native code

# LaTeX that GitHub and Obsidian accept but the converter rejects, each with a replacement.
_REPLACEMENTS = (
    (r"\\tag\s*\{([^{}]*)\}", r"\\qquad\\text{(\1)}"),
    (r"\\tag\*\s*\{([^{}]*)\}", r"\\qquad\\text{\1}"),
    (r"\\label\s*\{[^{}]*\}", ""),
    (r"\\(begin|end)\{split\}", r"\\\1{aligned}"),
    (r"\\mbox\b", r"\\text"),
)
_TEXT = re.compile(r"\\text[a-z]*\s*\{[^{}]*\}")
_BARE_UNDERSCORE = re.compile(r"(?<!\\)_")


@cached
def formula_html(formula: Formula) -> str:
    """Return a formula's MathML or, if it cannot be drawn, its source as code."""
    html = _mathml(formula) or _mathml(_with_replacements(formula))
    if html is None:
        source = escape(formula.latex.strip())
        html = f'<code class="ls-formula" title="This formula could not be drawn">{source}</code>'
    elif len(formula.latex) > _SCROLL_LENGTH and not formula.is_display:
        html = f'<span class="ls-long-formula">{html}</span>'
    return f'<span class="ls-display">{html}</span>' if formula.is_display else html


def _mathml(formula: Formula) -> str | None:
    if len(formula.latex) > _MAX_LENGTH:
        return None
    converter = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False, id_prefix="eq-")
    try:
        return converter.convert_with_local_state(formula.latex, displaystyle=formula.is_display)
    except LatexError:
        return None


def _with_replacements(formula: Formula) -> Formula:
    """Return the formula with unsupported LaTeX replaced by forms that the converter accepts."""
    latex = formula.latex
    for pattern, replacement in _REPLACEMENTS:
        latex = re.sub(pattern, replacement, latex)
    latex = _TEXT.sub(lambda text: _BARE_UNDERSCORE.sub(r"\\_", text[0]), latex)
    return Formula(latex, formula.is_display)
