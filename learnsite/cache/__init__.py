"""Caching: `cached` keeps a function's results in memory, and `stored` keeps them on disk.

Both go by the function's arguments. So a result is never invalidated: it falls out of use, and is
then removed.

The edit hook imports this package, so it must stay quick to import.
"""

from learnsite.cache.memory import GC_THRESHOLDS, Memory, cached, cached_for_reloads, using
from learnsite.cache.named_values import Content, NamedValue
from learnsite.cache.store import Store
from learnsite.cache.stored import in_batches, mark_incomplete, prefetch, stored, stored_each

__all__ = [
    "GC_THRESHOLDS",
    "Content",
    "Memory",
    "NamedValue",
    "Store",
    "cached",
    "cached_for_reloads",
    "in_batches",
    "mark_incomplete",
    "prefetch",
    "stored",
    "stored_each",
    "using",
]
