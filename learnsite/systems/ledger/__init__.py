"""The learning ledger: daily files of events, and summaries of them.

A day's events move through these tiers as they age:

- raw: the file that events are appended to.
- daily: a compressed copy. A day too large for that is "compacted" to counts and sample events.
- aggregate: a week's counts and notable events. Only the latest few are kept.
- snapshot: a week's counts, day by day, without free text. Snapshots are never deleted.

"The original script" is the tool that defined this format. Its files are read too.
"""

from learnsite.systems.ledger.entries import NAME
from learnsite.systems.ledger.listing import FOLDER
from learnsite.systems.ledger.reading import read

__all__ = ["NAME", "PLACES", "read"]

PLACES = (f"{FOLDER}/",)
