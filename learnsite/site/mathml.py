"""Formulas as MathML, which a browser draws with no script and no font of ours."""

from __future__ import annotations

from html import escape

from math_core import LatexError, LatexToMathML

from learnsite.cache import cached
from learnsite.text.document import Formula

# All that the converter writes, for the cleaner to let through.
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

_MAX_LENGTH = 4000  # characters; the converter recurses in native code


@cached
def formula_html(formula: Formula) -> str:
    """Return a formula's MathML or, if it cannot be drawn, its source as code."""
    html = _mathml(formula)
    if html is None:
        source = escape(formula.latex.strip())
        html = f'<code class="ls-formula" title="This formula could not be drawn">{source}</code>'
    return f'<span class="ls-display">{html}</span>' if formula.is_display else html


def _mathml(formula: Formula) -> str | None:
    if len(formula.latex) > _MAX_LENGTH:
        return None
    converter = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False, id_prefix="eq-")
    try:
        return converter.convert_with_local_state(formula.latex, displaystyle=formula.is_display)
    except LatexError:
        return None
